// jcbsim fit
#include "verbs/fit/fit.h"

#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "runner/util/discover.h"

static void on_interrupt(int number) {
  static const char text[] = "\nInterrupted. The same command goes on from the last round.\n";
  (void)!write(STDERR_FILENO, text, sizeof text - 1);
  signal(number, SIG_DFL);
  raise(number);
}

// Logs that follow a scenario take the place of its own. One that is held out has the first
// scenario.
static bool list_experiments(Problem* problem, const Arguments* arguments, Error* error) {
  const char* scenario = arguments->operands[0];
  if (!path_is_scenario(scenario)) {
    return FAIL(error, "%s: this is no .yaml file; start with the scenario that names the columns",
                scenario);
  }
  for (int i = 0; i < arguments->operand_count + arguments->given_count; i++) {
    const bool held_out = i >= arguments->operand_count;
    const char* path =
        held_out ? arguments->given[i - arguments->operand_count].value : arguments->operands[i];
    if (held_out) scenario = arguments->operands[0];
    if (path_is_scenario(path)) scenario = path;
    if (scenario == path && i + 1 < arguments->operand_count &&
        !path_is_scenario(arguments->operands[i + 1]))
      continue;
    if (scenario != path) {
      problem_add_log(problem, scenario, path, held_out);
    } else if (!problem_add_scenario(problem, path, held_out, error)) {
      return false;
    }
  }
  return true;
}

static Outcome execute(const Arguments* arguments) {
  Problem problem = {.options = arguments->run,
                     .workers = arguments->jobs,
                     .shows_progress = isatty(STDERR_FILENO)};
  Fit fit;
  Error error;
  Outcome outcome = OUTCOME_ERROR;
  if (list_experiments(&problem, arguments, &error) && problem_open(&problem, &error)) {
    signal(SIGINT, on_interrupt);
    outcome = fit_problem(&fit, &problem, arguments->out, &error);
    signal(SIGINT, SIG_DFL);
  }
  problem_close(&problem);
  if (outcome == OUTCOME_PASSED) {
    outcome = reports_finish(arguments, fit.result, fit.report, fit.outcome);
    if (fit.outcome == OUTCOME_PASSED) return outcome;
    error = fit.reason;
  }
  complain(error.text);
  return outcome;
}

static const Option own[] = {
    {0, "--holdout", "FILE", "score on this log or scenario, and do not fit it; may be repeated"},
    {0}};

const Verb fit_verb = {
    .name = "fit",
    .operand = "SCENARIO...",
    .summary = "adjust a model until it matches a robot's logs",
    .details =
        "Adjusts the scenarios' parameters until their runs, firmware included, match their\n"
        "logs. CSV files after a scenario take the place of its log. It writes fitted.xml,\n"
        "fit.json and report.html under --out, by default 'fitted'. If it is interrupted, the\n"
        "same command resumes. docs/fitting.md walks through the job.",
    .options = OPTION_FIRMWARE | OPTION_SEED | OPTION_SET | OPTION_OUT | OPTION_JOBS | OPTION_JSON,
    .execute = execute,
    .own = own,
    .result = "fit.json",
    .usual_out = "fitted",
    .takes_logs = true};
