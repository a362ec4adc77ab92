#include "runner/compare/compare.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "plugin/base/memory.h"
#include "runner/base/json.h"
#include "runner/compare/compare_result.h"
#include "runner/compare/contest.h"
#include "runner/compare/judge.h"
#include "runner/replay/replay.h"
#include "runner/report/report.h"
#include "runner/result/result.h"

// Seeds double from FEWEST_SEEDS to MOST_ADDED_SEEDS.
enum { ADDING_LOOKS = 3 };

typedef struct {
  const CompareRequest* request;
  Contests contests;
} Comparison;

typedef struct {
  char text[32];
} FilePath;

// A worker inherits the file, and opens it by this name.
static FilePath recording_path(const Contest* contest) {
  FilePath path;
  snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", contest->recording);
  return path;
}

//---------------------------------- Rounds --------------------------------------------------------

static int count_open(const Contests* contests) {
  int count = 0;
  for (int i = 0; i < contests->count; i++) count += !contests->items[i].settled;
  return count;
}

// The first seed also gives the figures, and A's recording.
static void make_jobs(Job* jobs, FilePath* path, Contest* contest, const CompareRequest* request,
                      int from, int to) {
  for (int i = 0; i < SIDES * (to - from); i++) {
    const int seed = from + i / SIDES;
    jobs[i] = (Job){.scenario = contest->paths[i % SIDES],
                    .options = &request->sides[i % SIDES].options,
                    .has_seed = true,
                    .seed = request->first_seed + seed,
                    .keeps_figures = request->draws && seed == 0 ? FIGURES_ALWAYS : FIGURES_NEVER};
  }
  if (from > 0 || !contest_images_differ(contest)) return;
  contest->recording = memfd_create("recording", MFD_CLOEXEC);
  *path = recording_path(contest);
  if (contest->recording >= 0) jobs->record = path->text;
}

// A line that only one side refuses is a difference. One that both do is bad input.
static bool take_results(Contest* contest, Job* jobs, int count, Error* error) {
  bool ok = true;
  for (int i = 0; i < count; i++) {
    const json_t* result = jobs[i].result;
    const bool both = i % SIDES && result_outcome(jobs[i - 1].result) == OUTCOME_ERROR;
    if (result_outcome(result) == OUTCOME_ERROR && (both || !json_object_get(result, "images"))) {
      ok = FAIL(error, "side %c: %s", 'A' + i % SIDES, text_of(result, "problem"));
    }
    json_array_append_new(contest->results[i % SIDES], jobs[i].result);
    if (jobs[i].figures) contest->figures[i % SIDES] = jobs[i].figures;
  }
  return ok;
}

// The seeds numbered `from` up to `to`, for each scenario that is still open.
static bool run_round(Comparison* comparison, int from, int to, Error* error) {
  const CompareRequest* request = comparison->request;
  const Contests* contests = &comparison->contests;
  const int open = count_open(contests);
  const int each = SIDES * (to - from);
  fprintf(stderr, "Seeds %lld..%lld of %d scenario%s, on both sides\n",
          (long long)request->first_seed + from, (long long)request->first_seed + to - 1, open,
          open == 1 ? "" : "s");
  Job* jobs = allocate((size_t)open, (size_t)each * sizeof(Job));
  FilePath* paths = allocate((size_t)contests->count, sizeof(FilePath));
  Job* next = jobs;
  for (int i = 0; i < contests->count; i++) {
    if (contests->items[i].settled) continue;
    make_jobs(next, &paths[i], &contests->items[i], request, from, to);
    next += each;
  }
  batch_run(&(Batch){.workers = request->workers, .shows_progress = request->shows_bar}, jobs,
            open * each);
  bool ok = true;
  next = jobs;
  for (int i = 0; i < contests->count; i++) {
    if (contests->items[i].settled) continue;
    if (!take_results(&contests->items[i], next, each, error)) ok = false;
    next += each;
  }
  free(paths);
  free(jobs);
  return ok;
}

// Runs that are identical can raise no false alarm, so they take no share of the risk.
static Family family_of(const Comparison* comparison) {
  Family family = {.looks = comparison->request->seed_count ? 1 : ADDING_LOOKS};
  for (int i = 0; i < comparison->contests.count; i++) {
    const Contest* contest = &comparison->contests.items[i];
    if (judge_identical(contest->results[0], contest->results[1])) continue;
    family.scenarios++;
    family.metrics += (int)json_array_size(json_object_get(contest->loaded[1], "checks"));
  }
  family.scenarios += !family.scenarios;
  family.metrics += !family.metrics;
  return family;
}

static bool run_rounds(Comparison* comparison, Error* error) {
  const int given = comparison->request->seed_count;
  const Contests* contests = &comparison->contests;
  for (int from = 0, to = given ? given : FEWEST_SEEDS; count_open(contests); from = to, to *= 2) {
    if (!run_round(comparison, from, to, error)) return false;
    const Family family = family_of(comparison);
    for (Contest* contest = contests->items; contest < contests->items + contests->count;
         contest++) {
      if (contest->settled) continue;
      json_decref(contest->judged);
      contest->judged = judge_scenario(contest->results[0], contest->results[1], &family);
      contest->settled = given || to >= MOST_ADDED_SEEDS ||
                         change_of(contest->judged) != CHANGE_INCONCLUSIVE ||
                         !json_array_size(json_object_get(contest->judged, "metrics"));
    }
  }
  return true;
}

//---------------------------------- Where they part -----------------------------------------------

static JcbsimOptions folders_of(const Side* side) {
  return (JcbsimOptions){.firmware_dirs = side->options.firmware_dirs,
                         .firmware_dir_count = side->options.firmware_dir_count};
}

static json_t* replay_task(const Job* job) {
  const Side* sides = job->context;
  const ReplayRequest request = {job->scenario, folders_of(&sides[1]), folders_of(&sides[0]), true,
                                 1};
  Error error;
  json_t* replay = replay_run(&request, &error);
  return replay ? replay : json_object();
}

static bool needs_replay(const Contest* contest) {
  return contest->recording >= 0 && change_of(contest->judged) != CHANGE_IDENTICAL;
}

static void replay_all(Comparison* comparison) {
  const Contests* contests = &comparison->contests;
  Job* jobs = allocate((size_t)contests->count, sizeof(Job));
  FilePath* paths = allocate((size_t)contests->count, sizeof(FilePath));
  int count = 0;
  for (int i = 0; i < contests->count; i++) {
    if (!needs_replay(&contests->items[i])) continue;
    paths[i] = recording_path(&contests->items[i]);
    jobs[count++] = (Job){
        .scenario = paths[i].text, .task = replay_task, .context = comparison->request->sides};
  }
  if (count) batch_run(&(Batch){.workers = comparison->request->workers}, jobs, count);
  for (int i = 0, done = 0; i < contests->count; i++) {
    if (needs_replay(&contests->items[i])) contests->items[i].replay = jobs[done++].result;
  }
  free(paths);
  free(jobs);
}

json_t* compare_run(const CompareRequest* request, Error* error) {
  Comparison comparison = {.request = request};
  json_t* result = NULL;
  if (contests_open(&comparison.contests, request, error) && run_rounds(&comparison, error)) {
    replay_all(&comparison);
    result = comparison_result(&comparison.contests, request);
  }
  contests_free(&comparison.contests);
  return result;
}
