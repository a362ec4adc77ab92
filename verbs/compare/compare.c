#include "verbs/compare/compare.h"

#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "runner/batch/reproduce.h"
#include "runner/batch/worker.h"
#include "runner/replay/replay.h"
#include "runner/report/report.h"
#include "runner/result/result.h"
#include "runner/util/builds.h"
#include "runner/util/computer.h"
#include "runner/util/json.h"
#include "verbs/compare/pairing.h"

// Once a scenario is worse, so is the comparison, and the others get no more seeds than this.
enum { SEEDS_AFTER_WORSE = 16 };

enum { COMPARISON_FORMAT = 2 };

typedef struct {
  const CompareRequest* request;
  Pairings* pairings;
  Error* error;
  bool failed;
} Comparison;

//---------------------------------- Rounds --------------------------------------------------------

// What a job is a run of.
typedef struct {
  Comparison* comparison;
  Pairing* pairing;
  int side;
} JobOwner;

static int count_open(const Pairings* pairings) {
  int count = 0;
  for (int i = 0; i < pairings->count; i++) count += !pairings->items[i].settled;
  return count;
}

// A console line that stops only one side is that side's failure. But A's failure counts for B, so
// it must come from input that B takes. A's runs are in before B's.
static bool is_bad_input(const JobOwner* owner, const json_t* result) {
  const Pairing* pairing = owner->pairing;
  const SeedRuns* runs = pairing->runs;
  if (result_outcome(result) != OUTCOME_ERROR) return false;
  if (!json_object_get(result, "images") || flag_of(result, "complete")) return true;
  if (owner->side == 1) return !runs[0].count || runs[0].items[runs[1].count].is_error;
  return owner->comparison->request->sides[0].own_overrides ||
         files_differ(pairing->paths[0], pairing->paths[1]);
}

// The result is emptied at once, since thousands of them would fill the memory.
static void take_result(const Job* job) {
  const JobOwner* owner = job->context;
  Comparison* comparison = owner->comparison;
  if (!comparison->failed && is_bad_input(owner, job->result)) {
    error_set(comparison->error, "side %c: %s", 'A' + owner->side, text_of(job->result, "problem"));
    comparison->failed = true;
  }
  seed_runs_add(&owner->pairing->runs[owner->side], job->result);
  if (job->figures) owner->pairing->figures[owner->side] = json_incref(job->figures);
  json_object_clear(job->result);
}

// The seeds numbered `from` up to `to`, for each scenario that is still open.
static void run_round(Comparison* comparison, int from, int to) {
  const CompareRequest* request = comparison->request;
  const Pairings* pairings = comparison->pairings;
  const int open = count_open(pairings);
  fprintf(stderr, "Seeds %lld..%lld of %d scenario%s, on both sides\n",
          (long long)request->first_seed + from, (long long)request->first_seed + to - 1, open,
          open == 1 ? "" : "s");
  AUTO_FREE Job* jobs = allocate((size_t)open * SIDES, (size_t)(to - from) * sizeof(Job));
  AUTO_FREE JobOwner* owners = allocate((size_t)pairings->count, SIDES * sizeof(JobOwner));
  int count = 0;
  for (int i = 0; i < SIDES * pairings->count; i++) {
    Pairing* pairing = &pairings->items[i / SIDES];
    const int side = i % SIDES;
    owners[i] = (JobOwner){comparison, pairing, side};
    for (int seed = from; seed < to && !pairing->settled && pairing->paths[side]; seed++) {
      jobs[count++] =
          (Job){.scenario = pairing->paths[side],
                .options = &request->sides[side].options,
                .has_seed = true,
                .seed = request->first_seed + seed,
                .keeps_figures = request->draws && !seed ? FIGURES_ALWAYS : FIGURES_NEVER,
                .context = &owners[i]};
    }
  }
  batch_run(
      &(Batch){
          .workers = request->workers, .shows_progress = request->shows_bar, .report = take_result},
      jobs, count);
  for (int i = 0; i < count; i++) job_free(&jobs[i]);
}

// Those that are still open.
static void judge_round(Pairings* pairings, const SeedBudget* budget) {
  TestFamily family = {0};
  for (int i = 0; i < pairings->count; i++) {
    if (pairing_is_whole(&pairings->items[i])) family_add(&family, pairings->items[i].runs);
  }
  for (int i = 0; i < pairings->count; i++) {
    Pairing* pairing = &pairings->items[i];
    bool wants_seeds = false;
    if (pairing->settled && pairing->judged) continue;
    json_decref(pairing->judged);
    pairing->judged = pairing_is_whole(pairing)
                          ? judge_scenario(&wants_seeds, pairing->runs, &family, budget)
                          : judge_one_sided(pairing->runs);
    pairing->settled = !wants_seeds;
  }
}

static bool run_rounds(Comparison* comparison) {
  const SeedBudget* budget = &comparison->request->budget;
  for (int done = 0; count_open(comparison->pairings);) {
    const int next = budget_next(budget, done);
    run_round(comparison, done, next);
    if (comparison->failed) return false;
    done = next;
    judge_round(comparison->pairings, budget);
    if (pairings_worst(comparison->pairings) == CHANGE_WORSE && done >= SEEDS_AFTER_WORSE) break;
  }
  return true;
}

//---------------------------------- Where they part -----------------------------------------------

static JcbsimOptions folders_of(const Side* side) {
  return (JcbsimOptions){.firmware_dirs = side->options.firmware_dirs,
                         .firmware_dir_count = side->options.firmware_dir_count};
}

// Records A and replays B on that. The recording is in memory, and goes with this process.
static json_t* replay_task(const Job* job) {
  const Side* sides = job->context;
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("recording", MFD_CLOEXEC));
  Job recording = *job;
  recording.record = path;
  json_decref(worker_run(&recording, &sides[0].options, &(Progress){0}));
  const ReplayRequest request = {.path = path,
                                 .replayed = folders_of(&sides[1]),
                                 .recorded = folders_of(&sides[0]),
                                 .first_only = true,
                                 .jobs = 1};
  Error error;
  json_t* replay = replay_run(&request, &error);
  return replay ? replay : json_object();
}

static bool needs_replay(const Pairing* pairing) {
  return result_images_differ(pairing->loaded[0], pairing->loaded[1]) &&
         change_of(pairing->judged) != CHANGE_IDENTICAL;
}

static void replay_all(Pairings* pairings, const CompareRequest* request) {
  AUTO_FREE Job* jobs = allocate((size_t)pairings->count, sizeof(Job));
  int count = 0;
  for (int i = 0; i < pairings->count; i++) {
    if (!needs_replay(&pairings->items[i])) continue;
    jobs[count++] = (Job){.scenario = pairings->items[i].paths[0],
                          .has_seed = true,
                          .seed = request->first_seed,
                          .task = replay_task,
                          .context = request->sides};
  }
  if (count) batch_run(&(Batch){.workers = request->workers}, jobs, count);
  for (int i = 0, done = 0; i < pairings->count; i++) {
    if (needs_replay(&pairings->items[i])) pairings->items[i].replay = jobs[done++].result;
  }
}

//---------------------------------- The result ----------------------------------------------------

// Takes the first of that title out of the list.
static json_t* take_figure(json_t* figures, const char* title) {
  FOR_EACH(figure, figures) {
    if (strcmp(text_of(figure, "title"), title) != 0) continue;
    json_incref(figure);
    json_array_remove(figures, figure_at);
    return figure;
  }
  return NULL;
}

// B's figures, with A's curves added.
static json_t* overlay(const Pairing* pairing) {
  FOR_EACH(figure, pairing->figures[1]) {
    json_t* curves = json_object_get(figure, "curves");
    if (!curves) {
      json_object_set_new(figure, "title",
                          json_owned(format_text("B: %s", text_of(figure, "title"))));
      continue;
    }
    json_auto_t* other = take_figure(pairing->figures[0], text_of(figure, "title"));
    json_t* curve = json_array_get(json_object_get(other, "curves"), 0);
    json_object_set_new(json_array_get(curves, 0), "name", json_string("B"));
    if (curve) {
      json_object_set_new(curve, "name", json_string("A"));
      json_array_insert(curves, 0, curve);
    }
  }
  return pairing->figures[1];
}

// On the first seed that fails there, if any does.
static json_t* describe_command(const Pairing* pairing, const CompareRequest* request, int side) {
  if (!pairing->paths[side]) return json_null();
  const json_t* failed =
      json_array_get(json_object_get(json_object_get(pairing->judged, "failed"), "b"), 0);
  const int64_t seed = failed ? (int64_t)number_of(failed, "seed") : request->first_seed;
  return json_owned(reproduce_command(pairing->paths[side], seed, &request->sides[side].options));
}

static json_t* describe_pairing(const Pairing* pairing, const CompareRequest* request) {
  json_t* scenario = json_pack("{so}", "scenario", json_text(pairing->name));
  json_object_set_new(scenario, "description",
                      json_text(text_of(pairing->loaded[1], "description")));
  json_object_update(scenario, pairing->judged);
  json_object_set_new(scenario, "scenario_differs",
                      json_boolean(pairing_is_whole(pairing) &&
                                   files_differ(pairing->paths[0], pairing->paths[1])));
  json_object_update_new(
      scenario,
      json_pack("{sO? s{so so}}", "first_difference",
                json_array_get(json_object_get(pairing->replay, "differences"), 0), "commands", "a",
                describe_command(pairing, request, 0), "b", describe_command(pairing, request, 1)));
  if (pairing->figures[1]) json_object_set(scenario, "figures", overlay(pairing));
  return scenario;
}

static json_t* describe_side(const Pairings* pairings, const CompareRequest* request, int index) {
  const Side* side = &request->sides[index];
  json_t* images = json_object();
  json_t* set = json_array();
  for (int i = 0; i < side->options.overrides.count; i++) {
    const SourcePair* pair = &side->options.overrides.items[i];
    if (strcmp(pair->key.text, "seed") != 0)
      notes_add(set, "%s=%s", pair->key.text, pair->value.text);
  }
  for (int i = 0; i < pairings->count; i++) {
    json_object_update(images, json_object_get(pairings->items[i].loaded[index], "images"));
  }
  return json_pack("{so so so so so}", "name", json_text(side->name), "build",
                   json_text(side->options.firmware_dirs[0]), "tree", json_text(side->tree), "set",
                   set, "images", images);
}

static json_t* comparison_result(const Pairings* pairings, const CompareRequest* request) {
  json_t* scenarios = json_array();
  for (int i = 0; i < pairings->count; i++) {
    json_array_append_new(scenarios, describe_pairing(&pairings->items[i], request));
  }
  return json_pack("{si ss sI so so so so so}", "format", COMPARISON_FORMAT, "verdict",
                   change_name(pairings_worst(pairings)), "first_seed",
                   (json_int_t)request->first_seed, "scenarios", scenarios, "a",
                   describe_side(pairings, request, 0), "b", describe_side(pairings, request, 1),
                   "versions", computer_versions(), "machine", computer_describe());
}

json_t* compare_run(const CompareRequest* request, Error* error) {
  AUTO(pairings_free) Pairings pairings;
  if (!pairings_open(&pairings, request, error) || !side_check_builds(&pairings, request, error) ||
      !run_rounds(&(Comparison){request, &pairings, error, false}) ||
      !side_check_settings(&pairings, request, error)) {
    return NULL;
  }
  replay_all(&pairings, request);
  return comparison_result(&pairings, request);
}
