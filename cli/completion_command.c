// jcbsim completion: scripts for the shells, made from the table of verbs and their options.
#include <string.h>

#include "cli/cli.h"

static const char SHELLS[] = "bash zsh fish";

static void print_verbs(void) {
  for (int i = 0; verbs[i]; i++) printf("%s ", verbs[i]->name);
}

// Where it offers no word, the shell completes a file's name.
static void print_bash(const char* topics) {
  fputs(
      "_jcbsim() {\n"
      "  local word=${COMP_WORDS[COMP_CWORD]} words=\n"
      "  case $COMP_CWORD:${COMP_WORDS[1]}:$word in\n"
      "    1:*) words='",
      stdout);
  print_verbs();
  puts("--help --version' ;;");
  for (int i = 0; verbs[i]; i++) {
    printf("    *:%s:-*) words='", verbs[i]->name);
    for (int j = 0; option_at(verbs[i], j); j++) printf(" %s", option_at(verbs[i], j)->name);
    puts("' ;;");
  }
  printf("    2:completion:*) words='%s' ;;\n    2:help:*) words='", SHELLS);
  print_verbs();
  printf("%s' ;;\n", topics);
  puts(
      "  esac\n"
      "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
      "}\n"
      "complete -o default -F _jcbsim jcbsim");
}

static void print_for_fish(const char* help) {
  fputs(" -d '", stdout);
  for (; *help; help++) printf(strchr("'\\", *help) ? "\\%c" : "%c", *help);
  puts("'");
}

// Only the first word is the verb: a folder may be called test.
static void print_fish(const char* topics) {
  puts(
      "function __jcbsim_is; contains -- $argv[1] (commandline -opc)[2]; end\n"
      "complete -c jcbsim -n __fish_use_subcommand -l help\n"
      "complete -c jcbsim -n __fish_use_subcommand -l version");
  for (int i = 0; verbs[i]; i++) {
    printf("complete -c jcbsim -f -n __fish_use_subcommand -a %s", verbs[i]->name);
    print_for_fish(verbs[i]->summary);
    for (int j = 0; option_at(verbs[i], j); j++) {
      const Option* option = option_at(verbs[i], j);
      printf("complete -c jcbsim -n '__jcbsim_is %s' -l %s%s", verbs[i]->name,
             option->name + strlen("--"), option->value ? " -r" : "");
      print_for_fish(option->help);
    }
  }
  printf("complete -c jcbsim -f -n '__jcbsim_is completion' -a '%s'\n", SHELLS);
  fputs("complete -c jcbsim -f -n '__jcbsim_is help' -a '", stdout);
  print_verbs();
  printf("%s'\n", topics);
}

static Outcome execute(const Arguments* arguments) {
  const char* shell = arguments->operands[0];
  AUTO_FREE char* topics = help_topics();
  if (!strcmp(shell, "fish")) {
    print_fish(topics);
  } else if (!strcmp(shell, "zsh") || !strcmp(shell, "bash")) {
    if (*shell == 'z') {
      puts("autoload -Uz compinit bashcompinit");
      puts("(( $+functions[compdef] )) || compinit");
      puts("bashcompinit");
    }
    print_bash(topics);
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
