// jcbsim identify
#include "verbs/analysis/identify.h"

#include <string.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/util/json.h"

// The caller frees them.
static Trial* list_trials(int* count, const Arguments* arguments) {
  Trial* trials =
      allocate((size_t)arguments->operand_count + (size_t)arguments->given_count, sizeof(Trial));
  *count = 0;
  for (int i = 1; i < arguments->operand_count; i++) {
    trials[(*count)++] = (Trial){{.path = arguments->operands[i]}, ROLE_FITTED};
  }
  for (int i = 0; i < arguments->given_count; i++) {
    const Given* given = &arguments->given[i];
    if (!strcmp(given->option->name, "--tip")) continue;
    const bool baseline = !strcmp(given->option->name, "--baseline");
    trials[(*count)++] = (Trial){{.path = given->value}, baseline ? ROLE_BASELINE : ROLE_HELD_OUT};
  }
  return trials;
}

// A scenario with a log is not run, so only the keys that cut the log have an effect on it.
static bool check_settings(const SourceMap* settings, const Trial* trials, int count,
                           Error* error) {
  for (int i = 0; i < settings->count; i++) {
    const Source* key = &settings->items[i].key;
    const bool of_model = strchr(key->text, '.') || !strcmp(key->text, "seed");
    bool used = false;
    for (int j = 0; j < count; j++) {
      used |= of_model ? trials[j].motion.was_run : trials[j].motion.from_scenario;
    }
    if (used) continue;
    return FAIL_AT(error, key,
                   "%s would change only a scenario that is run, and no motion is one; remove it",
                   key->text);
  }
  return true;
}

static Outcome examine(const Arm* arm, const Arguments* arguments) {
  int count = 0;
  AUTO_FREE Trial* trials = list_trials(&count, arguments);
  Error error;
  Outcome outcome = OUTCOME_PASSED;
  for (int i = 0; outcome == OUTCOME_PASSED && i < count; i++) {
    outcome = motion_read(&trials[i].motion, arm, trials[i].motion.path, &arguments->run, &error);
  }
  const bool ready =
      outcome == OUTCOME_PASSED && check_settings(&arguments->run.overrides, trials, count, &error);
  json_t* result = ready ? identify(arm, trials, count, &error) : NULL;
  for (int i = 0; i < count; i++) motion_free(&trials[i].motion);
  if (!result) {
    complain(error.text);
    return outcome == OUTCOME_PASSED ? OUTCOME_ERROR : outcome;
  }
  if (!flag_of(result, "matches")) outcome = OUTCOME_FAILED;
  return reports_finish(arguments, result, identify_report(result), outcome);
}

static Outcome execute(const Arguments* arguments) {
  const Source tip = {.text = arguments_value(arguments, "--tip"), .file = "--tip"};

  // --seed and --set are for the scenarios, which stand for the real arm.
  Arguments plain = *arguments;
  plain.run.overrides.count = 0;
  ModelRequest request;
  AUTO(arm_close) Arm arm = {0};
  Error error;
  const bool ready =
      arguments_model(&request, &plain, &error) && arm_open(&arm, &request, &tip, &error);
  return ready ? examine(&arm, arguments) : complain(error.text);
}

static const Option own[] = {
    {0, "--baseline", "MOTION", "the same arm without the payload; may be repeated"},
    {0, "--holdout", "MOTION", "predict this one, and do not fit it; may be repeated"},
    {0, "--tip", "NAME", "the site or body in whose frame the payload is given"},
    {0}};

const Verb identify_verb = {
    .name = "identify",
    .operand = "MODEL MOTION...",
    .summary = "find an arm's inertias, friction and payload",
    .details =
        "Fits an arm's base inertial parameters, friction and payload to its positions and\n"
        "currents. A MOTION is a CSV file or a scenario; --seed and --set change the scenarios,\n"
        "and not MODEL. docs/analysis.md has the columns.",
    .options = OPTION_FIRMWARE | OPTION_SEED | OPTION_SET | OPTION_OUT | OPTION_HTML | OPTION_JSON,
    .execute = execute,
    .own = own,
    .result = "identify.json",
    .takes_logs = true};
