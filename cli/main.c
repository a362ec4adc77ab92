// Finds the verb and runs it.
#include <signal.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/cli.h"
#include "cli/device_crash.h"
#include "cli/outputs.h"
#include "runner/util/text.h"

// In the order of the help. A verb that starts a group has the group's heading.
#define VERBS(X)                   \
  X(new, "Start")                  \
  X(info, NULL)                    \
  X(run, "Run scenarios")          \
  X(test, NULL)                    \
  X(view, NULL)                    \
  X(debug, NULL)                   \
  X(compare, "Judge a change")     \
  X(sweep, NULL)                   \
  X(replay, NULL)                  \
  X(mutate, NULL)                  \
  X(avr, NULL)                     \
  X(bode, "Tune a loop")           \
  X(tune, NULL)                    \
  X(characterize, "Study a robot") \
  X(identify, NULL)                \
  X(fit, NULL)                     \
  X(help, "Look up")               \
  X(completion, NULL)

#define DECLARE(name, heading) extern const Verb name##_verb;
#define LIST(name, heading) &name##_verb,
#define HEADING(name, heading) heading,
VERBS(DECLARE)
const Verb* const verbs[] = {VERBS(LIST) NULL};
static const char* const headings[] = {VERBS(HEADING)};

Outcome complain(const char* text) {
  fflush(stdout);
  print_terminal(stderr, "%s\n", text);
  return OUTCOME_ERROR;
}

void print_help(FILE* out) {
  fputs(
      "jcbsim runs joint-controller firmware against robots in MuJoCo.\n\n"
      "Usage: jcbsim COMMAND [OPTION]...\n",
      out);
  for (int i = 0; verbs[i]; i++) {
    if (headings[i]) fprintf(out, "\n%s:\n", headings[i]);
    fprintf(out, "  %s %-*s %s\n", verbs[i]->name, 30 - (int)strlen(verbs[i]->name),
            verbs[i]->operand, verbs[i]->summary);
  }
  fputs(
      "\n'jcbsim COMMAND --help' lists a command's options, 'jcbsim help' the other topics, and\n"
      "'jcbsim --version' the versions. The manual is in docs/, or once installed in\n"
      "share/jcbsim/docs/. It starts with tutorial.md.\n\n"
      "Exit status: 0 all that was asked for happened and held; 1 the firmware or the robot "
      "failed;\n"
      "2 bad usage or input; 3 compare could not decide.\n",
      out);
}

static Outcome run_verb_with(const Verb* verb, int argc, char** argv) {
  AUTO(arguments_free) Arguments arguments;
  Error error;
  if (!arguments_parse(&arguments, verb, argc, argv, &error)) {
    if (!arguments.help) outputs_withdraw(&arguments);
    return complain(error.text);
  }
  if (arguments.help) {
    print_verb_help(stdout, verb);
    return OUTCOME_PASSED;
  }
  const bool ready = outputs_claim(&arguments, &error) && firmware_check(&arguments, &error);
  return ready ? verb->execute(&arguments) : complain(error.text);
}

static Outcome dispatch(int argc, char** argv) {
  if (argc < 2) {
    print_help(stderr);
    return OUTCOME_ERROR;
  }
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
    print_help(stdout);
    return OUTCOME_PASSED;
  }
  if (!strcmp(argv[1], "--version")) {
    printf("jcbsim %s, MuJoCo %s\n", JCBSIM_VERSION, mj_versionString());
    return OUTCOME_PASSED;
  }
  Suggestion suggestion = {.typed = argv[1]};
  for (int i = 0; verbs[i]; i++) {
    if (!strcmp(argv[1], verbs[i]->name)) return run_verb_with(verbs[i], argc - 2, argv + 2);
    suggestion_offer(&suggestion, verbs[i]->name);
  }
  Error error;
  error_set(&error, "jcbsim has no command '%s'", argv[1]);
  suggestion_append(&error, &suggestion, "see jcbsim --help");
  return complain(error.text);
}

int main(int argc, char** argv) {
  if (!jcbsim_mujoco_fits()) return OUTCOME_ERROR;  // the plugin has said why
  signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then a write error like any other
  device_crash_watch();
  const Outcome outcome = dispatch(argc, argv);
  if (fflush(stdout) || ferror(stdout)) return (int)complain("cannot write to standard output");
  return (int)outcome;
}
