// jcbsim run
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "plugin/base/memory.h"
#include "runner/output/result.h"
#include "runner/output/summary.h"
#include "runner/output/text.h"

static Outcome execute(const Arguments* arguments) {
  const Batch batch = {arguments->run, 1, isatty(STDERR_FILENO), NULL};
  Job job = {.scenario = format_text("%s", arguments->operands[0]),
             .out = arguments->out ? format_text("%s", arguments->out) : NULL};
  batch_run(&batch, &job, 1);

  const Outcome outcome = result_outcome(job.result);
  const char* problem = text_of(job.result, "problem");
  if (arguments->json) {
    result_print(stdout, job.result);
  } else if (outcome != OUTCOME_ERROR) {
    summary_print_run(stdout, job.result, job.seconds);
  }
  if (*problem) complain(problem);
  json_decref(job.result);
  free(job.scenario);
  free(job.out);
  return outcome;
}

const Verb run_verb = {
    "run",
    "SCENARIO",
    "run one scenario and print its checks",
    "Runs a scenario, and prints what the boards say and how each check came out.\n"
    "docs/scenarios.md describes scenario files.",
    OPTION_FIRMWARE | OPTION_SEED | OPTION_SET | OPTION_OUT | OPTION_JSON,
    execute,
    NULL};
