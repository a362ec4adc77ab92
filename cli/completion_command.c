// jcbsim completion: scripts for the shells, made from the table of verbs and their options.
#include <string.h>

#include "cli/cli.h"

static void print_bash(void) {
  fputs("_jcbsim() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n", stdout);
  fputs("  if [[ $COMP_CWORD == 1 || ${COMP_WORDS[1]} == help ]]; then\n    words='", stdout);
  for (int i = 0; verbs[i]; i++) printf("%s ", verbs[i]->name);
  puts("--help --version'\n  elif [[ $word == -* ]]; then\n    case ${COMP_WORDS[1]} in");
  for (int i = 0; verbs[i]; i++) {
    printf("      %s) words='", verbs[i]->name);
    for (int j = 0; option_at(verbs[i], j); j++) printf(" %s", option_at(verbs[i], j)->name);
    puts("' ;;");
  }
  puts(
      "    esac\n  fi\n  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
      "complete -o default -F _jcbsim jcbsim");
}

static void print_for_fish(const char* help) {
  fputs(" -d '", stdout);
  for (; *help; help++) printf(strchr("'\\", *help) ? "\\%c" : "%c", *help);
  puts("'");
}

static void print_fish(void) {
  for (int i = 0; verbs[i]; i++) {
    printf("complete -c jcbsim -f -n __fish_use_subcommand -a %s", verbs[i]->name);
    print_for_fish(verbs[i]->summary);
    for (int j = 0; option_at(verbs[i], j); j++) {
      const Option* option = option_at(verbs[i], j);
      printf("complete -c jcbsim -n '__fish_seen_subcommand_from %s' -l %s%s", verbs[i]->name,
             option->name + strlen("--"), option->value ? " -r" : "");
      print_for_fish(option->help);
    }
  }
}

static Outcome execute(const Arguments* arguments) {
  const char* shell = arguments->operands[0];
  if (!strcmp(shell, "fish")) {
    print_fish();
  } else if (!strcmp(shell, "zsh") || !strcmp(shell, "bash")) {
    if (*shell == 'z')
      puts(
          "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || "
          "compinit\nbashcompinit");
    print_bash();
  } else {
    return complain("jcbsim completion knows bash, zsh and fish; give one of those");
  }
  return OUTCOME_PASSED;
}

const Verb completion_verb = {.name = "completion",
                              .operand = "SHELL",
                              .summary = "print a script that completes commands and options",
                              .details =
                                  "Add a line to the shell's start-up file:\n\n"
                                  "  bash  eval \"$(jcbsim completion bash)\"\n"
                                  "  zsh   eval \"$(jcbsim completion zsh)\"\n"
                                  "  fish  jcbsim completion fish | source",
                              .execute = execute};
