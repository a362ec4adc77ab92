// jcbsim test
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "cli/outputs.h"
#include "runner/batch/run_report.h"
#include "runner/batch/summary.h"
#include "runner/result/result.h"
#include "runner/util/discover.h"

// The scenario's path under `root`, less its suffix. ".." becomes "__", to stay inside.
static char* folder_for(const char* root, const char* scenario, bool keeps_suffix) {
  char* folder = allocate(strlen(root) + strlen(scenario) + 2, 1);
  char* end = stpcpy(folder, root);
  for (const char* part = scenario; *part; part += strspn(part, "/")) {
    const size_t length = strcspn(part, "/");
    if (length > 1 || (length == 1 && *part != '.')) {
      *end++ = '/';
      end = mempcpy(end, length == 2 && !strncmp(part, "..", 2) ? "__" : part, length);
    }
    part += length;
  }
  char* dot = strrchr(folder + strlen(root), '.');
  if (!keeps_suffix && dot && !strchr(dot, '/') && dot[-1] != '/') *dot = '\0';
  return folder;
}

// a.yaml and a.yml must not share a folder. `taken` has the folders so far as its keys.
static char* own_folder(json_t* taken, const char* scenario, const char* root) {
  char* folder = folder_for(root, scenario, false);
  for (int number = 1; json_object_get(taken, folder); number++) {
    AUTO_FREE char* whole = folder_for(root, scenario, true);
    free(folder);
    folder = number == 1 ? format_text("%s", whole) : format_text("%s-%d", whole, number);
  }
  json_object_set_new_nocheck(taken, folder, json_true());
  return folder;
}

// Each scenario on each seed.
static Job* make_jobs(int* count, const PathList* list, const Arguments* arguments) {
  const int seeds = arguments->seed_count ? arguments->seed_count : 1;
  *count = list->count * seeds;
  Job* jobs = allocate((size_t)*count, sizeof(Job));
  json_auto_t* taken = json_object();
  for (int i = 0; i < list->count; i++) {
    AUTO_FREE char* folder =
        arguments->out ? own_folder(taken, list->paths[i], arguments->out) : NULL;
    for (int j = 0; j < seeds; j++) {
      Job* job = &jobs[i * seeds + j];
      *job = (Job){.scenario = list->paths[i],
                   .needs_checks = true,
                   .has_seed = arguments->seed_count > 0,
                   .seed = arguments->first_seed + j};
      if (folder || arguments->html) job->keeps_figures = j ? FIGURES_IF_FAILED : FIGURES_ALWAYS;
      if (!folder) continue;
      job->out = job->has_seed ? format_text("%s/seed-%" PRId64, folder, job->seed)
                               : format_text("%s", folder);
      job->failure_snapshot = format_text("%s/failure.snapshot", job->out);
    }
  }
  return jobs;
}

static void print_job(const Job* job) {
  summary_print_brief(stdout, job);
  fflush(stdout);
}

// Returns the worst outcome of any job.
static Outcome conclude(const Arguments* arguments, const Job* jobs, int count) {
  Outcome worst = OUTCOME_PASSED;
  int passed = 0;
  json_t* results = json_array();
  for (int i = 0; i < count; i++) {
    const Outcome outcome = result_outcome(jobs[i].result);
    if (outcome > worst) worst = outcome;
    passed += outcome == OUTCOME_PASSED;
    json_array_append(results, jobs[i].result);
  }
  json_auto_t* all = json_pack("{si sb so}", "format", RESULT_FORMAT, "passed", passed == count,
                               "results", results);
  if (!arguments->json) printf("%d passed, %d failed\n", passed, count - passed);
  json_auto_t* report = report_of_jobs("jcbsim test", jobs, count);
  return reports_save(arguments, report, all, worst);
}

static Outcome execute(const Arguments* arguments) {
  AUTO(path_list_free) PathList list = {0};
  Error error;
  for (int i = 0; i < arguments->operand_count; i++) {
    if (!discover_scenarios(&list, arguments->operands[i], &error)) return complain(error.text);
  }
  const Batch batch = {arguments->run, arguments->jobs, isatty(STDERR_FILENO),
                       arguments->json ? NULL : print_job};
  int count = 0;
  AUTO_FREE Job* jobs = make_jobs(&count, &list, arguments);
  const bool claimed = outputs_claim_runs(arguments, jobs, count, &error);
  if (claimed) batch_run(&batch, jobs, count);
  const Outcome outcome = claimed ? conclude(arguments, jobs, count) : complain(error.text);
  for (int i = 0; i < count; i++) job_free(&jobs[i]);
  return outcome;
}

const Verb test_verb = {
    .name = "test",
    .operand = "PATH...",
    .summary = "run every scenario under the paths, in parallel",
    .details =
        "Runs each file that is named, and every .yaml and .yml file in each folder. With --out,\n"
        "each scenario gets a folder named after its path.",
    .options = OPTION_FIRMWARE | OPTION_SEED | OPTION_SEEDS | OPTION_SET | OPTION_HOST |
               OPTION_JOBS | OPTION_REPORTS,
    .execute = execute,
    .result = "results.json",
    .keeps_runs = true};
