// jcbsim mutate
#include <unistd.h>

#include "cli/cli.h"
#include "runner/signals/quantity.h"
#include "verbs/mutate/mutate.h"

static const Option own[] = {
    {0, "--count", "N", "try N mutants (default: 100)"},
    {0, "--seed", "N", "draw them with seed N (default: 1)"},
    {0, "--only", "PATH", "change only the sources in that file or folder; may be repeated"},
    {0, "--except", "PATH", "leave those sources alone; may be repeated"},
    {0, "--since", "REVISION", "change only the lines that differ from a git revision"},
    {0, "--min-score", "N", "exit with 1 if fewer than N% are killed"},
    {0}};

static void request_free(MutationRequest* request) {
  path_list_free(&request->scenarios);
  path_list_free(&request->only);
  path_list_free(&request->except);
}

static bool read_request(MutationRequest* request, const Arguments* arguments, Error* error) {
  const char* seed = arguments_value(arguments, "--seed");
  const char* end = "";
  *request =
      (MutationRequest){.build = arguments->operands[0],
                        .batch = {arguments->run, arguments->jobs, isatty(STDERR_FILENO), NULL},
                        .count = 100,
                        .seed = seed ? seed_at(&end, seed) : 1,
                        .since = arguments_value(arguments, "--since")};
  if (request->seed < 0 || *end) return FAIL(error, "--seed %s: give a whole number from 0", seed);
  for (const Given* given = arguments->given; given < arguments->given + arguments->given_count;
       given++) {
    PathList* list = !strcmp(given->option->name, "--only")     ? &request->only
                     : !strcmp(given->option->name, "--except") ? &request->except
                                                                : NULL;
    if (list) APPEND(list->paths, list->count, format_text("%s", given->value));
  }
  for (int i = 1; i < arguments->operand_count; i++) {
    if (!discover_scenarios(&request->scenarios, arguments->operands[i], error)) return false;
  }
  return option_count(&request->count, "--count", arguments_value(arguments, "--count"), 1, 1000000,
                      error);
}

static Outcome execute(const Arguments* arguments) {
  AUTO(request_free) MutationRequest request;
  Error error;
  int least = 0;
  if (!read_request(&request, arguments, &error) ||
      !option_count(&least, "--min-score", arguments_value(arguments, "--min-score"), 0, 100,
                    &error)) {
    return complain(error.text);
  }
  json_t* result = NULL;
  const Outcome outcome = mutation_run(&result, &request, &error);
  if (!result) {
    complain(error.text);
    return outcome;
  }
  return reports_finish(arguments, result, mutation_report(result, least),
                        mutation_passes(result, least) ? OUTCOME_PASSED : OUTCOME_FAILED);
}

const Verb mutate_verb = {
    .name = "mutate",
    .operand = "BUILD PATH...",
    .summary = "list the small firmware bugs that the scenarios miss",
    .details =
        "Makes small changes to the firmware of the CMake build in BUILD, one at a time and in a\n"
        "copy. Runs the scenarios under the paths on each, and lists the changes that pass them "
        "all.",
    .options =
        OPTION_FIRMWARE | OPTION_SET | OPTION_HOST | OPTION_JOBS | (OPTION_REPORTS & ~OPTION_JUNIT),
    .execute = execute,
    .own = own,
    .result = "mutation.json",
    .checks_firmware = true};
