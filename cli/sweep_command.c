// jcbsim sweep
#include "verbs/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/util/json.h"

enum { USUAL_SEEDS = 20 };

static bool read_plan(Plan* plan, const Arguments* arguments, Error* error) {
  for (int i = 0; i < arguments->given_count; i++) {
    const Given* given = &arguments->given[i];
    if (!strcmp(given->option->name, "--vary") && !plan_vary(plan, given->value, error))
      return false;
  }
  if (arguments_override(arguments, "seed")) return FAIL(error, "give the seeds as --seeds A..B");
  if (!plan_vary_as_written(plan, error)) return false;
  return plan_size(plan) <= (double)MOST_RUNS ||
         FAIL(error, "that makes %.0f runs, and a sweep has %d at most; take fewer seeds or values",
              plan_size(plan), MOST_RUNS);
}

static bool read_shard(SweepRequest* request, const char* text, double runs, Error* error) {
  if (text) {
    char* end = NULL;
    const long shard = strtol(text, &end, 10);
    const long shards = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > shards || (double)shards > runs) {
      return FAIL(error, "--shard %s: write I/N, with I from 1 to N, and N up to the %.0f runs",
                  text, runs);
    }
    request->shard = (int)shard;
    request->shards = (int)shards;
  }
  if (text && request->only_merges) return FAIL(error, "give either --shard or --merge");
  return request->out || (!text && !request->only_merges) ||
         FAIL(error, "--shard and --merge need --out DIR, where the shards meet");
}

static Outcome conclude(const Arguments* arguments, const Plan* plan, bool whole, json_t* result) {
  const double passed = number_of(result, "passed");
  const size_t count = json_array_size(json_object_get(result, "runs"));
  const Outcome outcome = passed == (double)count ? OUTCOME_PASSED : OUTCOME_FAILED;
  if (whole) return reports_finish(arguments, result, sweep_report(plan, result), outcome);
  if (arguments->json) {
    json_print(stdout, result);
  } else {
    printf("%.0f of this shard's %zu runs pass; --merge in place of --shard gives the report\n",
           passed, count);
  }
  json_decref(result);
  return outcome;
}

static Outcome execute(const Arguments* arguments) {
  AUTO(plan_free)
  Plan plan = {.scenario = arguments->operands[0],
               .options = arguments->run,
               .first_seed = arguments->seed_count ? arguments->first_seed : 1,
               .seed_count = arguments->seed_count ? arguments->seed_count : USUAL_SEEDS};
  SweepRequest request = {.out = arguments->out,
                          .shard = 1,
                          .shards = 1,
                          .only_merges = arguments_value(arguments, "--merge") != NULL,
                          .workers = arguments->jobs,
                          .shows_progress = isatty(STDERR_FILENO)};
  const char* shard = arguments_value(arguments, "--shard");
  Error error;
  const bool ready =
      read_plan(&plan, arguments, &error) && read_shard(&request, shard, plan_size(&plan), &error);
  json_t* result = ready ? sweep_run(&plan, &request, &error) : NULL;
  return result ? conclude(arguments, &plan, !shard, result) : complain(error.text);
}

static const Option own[] = {
    {0, "--vary", "KEY=VALUE", "as --set, with a grid or distribution in braces; may be repeated"},
    {0, "--shard", "I/N", "make only every Nth run, from the Ith on"},
    {0, "--merge", NULL, "report on the shards under --out; fail if a run is missing"},
    {0}};

const Verb sweep_verb = {
    .name = "sweep",
    .operand = "SCENARIO",
    .summary = "find how often and where a scenario fails, over seeds and parameters",
    .details =
        "Runs each point of a grid on each seed, 1..20 by default. The braces hold {A,B,C},\n"
        "{FIRST..LAST:COUNT}, {uniform(LOW,HIGH)}, {loguniform(LOW,HIGH)},\n"
        "{normal(MEAN,DEVIATION)} or {choice(A,B,C)}. The scenario's own 'vary' is added. With\n"
        "--out, the same command resumes a sweep that was interrupted. See docs/sweeps.md.",
    .options = OPTION_FIRMWARE | OPTION_SEEDS | OPTION_SET | OPTION_HOST | OPTION_JOBS |
               OPTION_OUT | OPTION_HTML | OPTION_JSON,
    .execute = execute,
    .own = own,
    .result = "sweep.json",
    .checks_firmware = true};
