#include "verbs/sweep/sweep.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "runner/batch/batch.h"
#include "runner/batch/firmware_dirs.h"
#include "runner/result/result.h"
#include "runner/util/json.h"

// Runs whose whole results are in memory at once.
enum { CHUNK = 512 };

typedef struct {
  const Plan* plan;
  const SweepRequest* request;
  json_t* header;
  json_t* runs;  // null for those that are not done, and false for those to do again
  int journal;   // or -1
  int write_error;
  json_t* images;  // as keys: the firmware that any run has loaded

  // The chunk that is running.
  Job* jobs;
  const int* numbers;
} Sweep;

//---------------------------------- One run -------------------------------------------------------

// How far a check is inside its limits, as a share of the limit, or of `within`.
static double margin_of(const json_t* check) {
  const double value = number_of(check, "value");
  const double below = number_of(check, "below");
  const double above = number_of(check, "above");
  const double within = number_of(check, "within");
  const double margin = fmin(fmin((below - value) / fabs(below), (value - above) / fabs(above)),
                             1 - fabs(value - number_of(check, "equals")) / within);
  if (isfinite(margin)) return margin;
  return flag_of(check, "passed") ? 1 : -1;
}

static json_t* build_of(const json_t* result) {
  uint64_t hash = HASH_START;
  FOR_EACH_KEY(name, json_object_get(result, "images")) {
    hash = hash_text(hash, result_image_hash(result, name));
  }
  return json_hash(hash);
}

static json_t* entry_of(const Plan* plan, int run, const json_t* result) {
  json_t* values = json_array();
  for (int i = 0; i < plan->axis_count; i++) {
    json_array_append_new(values, json_owned(plan_choice(plan, run, i)));
  }
  const json_t* worst = NULL;
  json_t* measured = json_array();
  FOR_EACH(check, json_object_get(result, "checks")) {
    json_array_append_new(measured, json_finite(number_of(check, "value")));
    if (!worst || margin_of(check) < margin_of(worst)) worst = check;
  }
  const bool stopped = *text_of(result, "problem");
  return json_pack(
      "{si sI so sb so so so so so so so}", "run", run, "seed", (json_int_t)plan_seed(plan, run),
      "values", values, "passed", flag_of(result, "passed"), "worst",
      json_text(stopped ? text_of(result, "problem") : text_of(worst, "name")), "margin",
      json_finite(worst && !stopped ? margin_of(worst) : NAN), "metrics", measured, "build",
      build_of(result), "inputs_hash", json_text(text_of(result, "inputs_hash")), "trajectory_hash",
      json_text(text_of(result, "trajectory_hash")), "cpu",
      json_text(text_of(json_object_get(result, "machine"), "cpu")));
}

//---------------------------------- Many ----------------------------------------------------------

static void keep(const Job* job) {
  Sweep* sweep = *(Sweep* const*)job->context;
  const int run = sweep->numbers[job - sweep->jobs];
  if (result_outcome(job->result) == OUTCOME_ERROR) return;
  json_object_update(sweep->images, json_object_get(job->result, "images"));
  json_t* entry = entry_of(sweep->plan, run, job->result);
  if (sweep->journal >= 0 && !journal_append(sweep->journal, entry)) {
    sweep->write_error = errno;
  }
  json_array_set_new(sweep->runs, (size_t)run, entry);
}

static Job job_of(const Plan* plan, int run, const RunOptions* options) {
  return (Job){.scenario = plan->scenario,
               .options = options,
               .needs_checks = true,
               .has_seed = true,
               .seed = plan_seed(plan, run)};
}

// The result of a run that is not kept, with one axis as in another run. `whole` is false to only
// load it. The caller releases it.
static json_t* try_run(const Sweep* sweep, int run, int axis, int other, bool whole) {
  AUTO(pile_free) Pile kept = {0};
  const RunOptions options = plan_options(&kept, sweep->plan, run, axis, other);
  AUTO(job_free) Job job = job_of(sweep->plan, run, &options);
  job.has_until = !whole;
  batch_run(&(Batch){.workers = 1}, &job, 1);
  json_object_update(sweep->images, json_object_get(job.result, "images"));
  return json_incref(job.result);
}

static bool run_chunk(Sweep* sweep, const int* numbers, int count, Error* error) {
  const Plan* plan = sweep->plan;
  AUTO(pile_free) Pile kept = {0};
  AUTO_FREE RunOptions* options = allocate((size_t)count, sizeof(RunOptions));
  AUTO_FREE Job* jobs = allocate((size_t)count, sizeof(Job));
  for (int i = 0; i < count; i++) {
    options[i] = plan_options(&kept, plan, numbers[i], -1, 0);
    jobs[i] = job_of(plan, numbers[i], &options[i]);
    jobs[i].context = (const void*)&sweep;
  }
  sweep->jobs = jobs;
  sweep->numbers = numbers;
  batch_run(&(Batch){plan->options, sweep->request->workers, sweep->request->shows_progress, keep},
            jobs, count);

  bool ok =
      !sweep->write_error ||
      FAIL(error, "%s: cannot keep the runs there: %s; make room, and run the same command again",
           sweep->request->out, strerror(sweep->write_error));
  for (int i = 0; i < count; i++) {
    if (ok && result_outcome(jobs[i].result) == OUTCOME_ERROR) {
      ok = FAIL(error, "%s", text_of(jobs[i].result, "problem"));
    }
    job_free(&jobs[i]);
  }
  return ok;
}

static bool is_own(const Sweep* sweep, int run) {
  return run % sweep->request->shards == sweep->request->shard - 1;
}

// Lists may choose other models and images, so with those only all the runs together can tell.
static bool check_builds(const Sweep* sweep, bool finished, Error* error) {
  const RunOptions* options = &sweep->plan->options;
  bool can_tell = finished || json_object_size(sweep->images);
  for (int i = 0; i < sweep->plan->axis_count; i++) {
    can_tell &= !sweep->plan->axes[i].count || (finished && sweep->request->shards == 1);
  }
  return !can_tell || firmware_dirs_check(options, sweep->images, error);
}

// The first chunk is short, so that bad input shows at once.
static bool run_missing(Sweep* sweep, Error* error) {
  const int total = (int)json_array_size(sweep->runs);
  int numbers[CHUNK];
  int most = sweep->request->workers < CHUNK ? sweep->request->workers : CHUNK;
  for (int run = 0; run < total; most = CHUNK) {
    int count = 0;
    for (; run < total && count < most; run++) {
      const json_t* entry = json_array_get(sweep->runs, (size_t)run);
      if (!is_own(sweep, run) || json_is_object(entry)) continue;
      if (json_is_null(entry) && sweep->request->only_merges) {
        return FAIL(error,
                    "%s: run %d is missing; finish its shard, or drop --merge to run the rest here",
                    sweep->request->out, run);
      }
      numbers[count++] = run;
    }
    if (count && sweep->request->shows_progress && total > CHUNK) {
      fprintf(stderr, "from run %d of %d\n", numbers[0], total);
    }
    if (count && (!run_chunk(sweep, numbers, count, error) || !check_builds(sweep, false, error)))
      return false;
  }
  return true;
}

//---------------------------------- Resuming ------------------------------------------------------

static json_t* header_of(const Plan* plan) {
  json_t* vary = json_array();
  json_t* set = json_array();
  for (int i = 0; i < plan->axis_count; i++) {
    json_array_append_new(vary, json_text(plan->axes[i].option + strlen("--vary ")));
  }
  for (int i = 0; i < plan->options.overrides.count; i++) {
    const SourcePair* pair = &plan->options.overrides.items[i];
    json_array_append_new(set, json_owned(format_text("%s=%s", pair->key.text, pair->value.text)));
  }
  return json_pack("{si so sI si so so}", "format", SWEEP_FORMAT, "scenario",
                   json_text(plan->scenario), "first_seed", (json_int_t)plan->first_seed, "seeds",
                   plan->seed_count, "vary", vary, "set", set);
}

// Of each set of inputs that the kept runs have, one run is loaded again to see that they are still
// the same. A run without their hash, as of one that crashed its process, is made again. No
// hash covers a host's files, so with a host that run is repeated, and must come out the same.
static bool check_kept(Sweep* sweep, Error* error) {
  json_auto_t* seen = json_object();
  FOR_EACH(kept, sweep->runs) {
    const char* hash = text_of(kept, "inputs_hash");
    if (json_is_null(kept) || json_object_get(seen, hash)) continue;
    if (!*hash) {
      json_array_set_new(sweep->runs, kept_at, json_false());
      continue;
    }
    json_object_set_new(seen, hash, json_true());
    const bool hosted = sweep->plan->options.host.command;
    json_auto_t* now = try_run(sweep, (int)kept_at, -1, 0, hosted);
    if (result_outcome(now) == OUTCOME_ERROR) return FAIL(error, "%s", text_of(now, "problem"));
    if (!strcmp(text_of(now, "inputs_hash"), hash) &&
        (!hosted || !strcmp(text_of(now, "trajectory_hash"), text_of(kept, "trajectory_hash")))) {
      continue;
    }
    return FAIL(error,
                "%s: the scenario, model, log, host or firmware has changed since these runs; "
                "remove the folder, or give another --out",
                sweep->request->out);
  }
  return true;
}

static int is_journal(const struct dirent* entry) {
  return pattern_matches("runs-*.jsonl", strlen("runs-*.jsonl"), entry->d_name);
}

static bool resume_all(Sweep* sweep, Error* error) {
  struct dirent** names = NULL;
  const int count = scandir(sweep->request->out, &names, is_journal, alphasort);
  bool ok = true;
  for (int i = 0; i < count; i++) {
    AUTO_FREE char* path = format_text("%s/%s", sweep->request->out, names[i]->d_name);
    ok = ok && journal_read(sweep->runs, path, sweep->header, error);
    free(names[i]);
  }
  free((void*)names);
  return ok;
}

// A shard reads only its own file, as the others are being written.
static bool open_folder(Sweep* sweep, Error* error) {
  const SweepRequest* request = sweep->request;
  AUTO_FREE char* path =
      format_text("%s/runs-%d-of-%d.jsonl", request->out, request->shard, request->shards);
  bool ok = request->shards == 1
                ? resume_all(sweep, error)
                : access(path, F_OK) != 0 || journal_read(sweep->runs, path, sweep->header, error);
  if (!ok || !check_kept(sweep, error)) return false;
  if (request->only_merges) return true;
  sweep->journal = journal_open(path, sweep->header, error);
  return sweep->journal >= 0;
}

//---------------------------------- Whether varying changes anything ------------------------------

static bool are_alike(const json_t* a, const json_t* b) {
  return json_equal(json_object_get(a, "metrics"), json_object_get(b, "metrics")) &&
         !strcmp(text_of(a, "trajectory_hash"), text_of(b, "trajectory_hash"));
}

// Runs are made again with another run's value, until one comes out otherwise. Nearly always that
// is the first. They are taken from all over the grid.
static bool check_axis(const Sweep* sweep, int axis, Error* error) {
  const Plan* plan = sweep->plan;
  const int64_t total = (int64_t)json_array_size(sweep->runs);
  for (int64_t i = 0; i < total; i++) {
    const int run = (int)(i * (MOST_RUNS + 3) % total);  // a prime, so each comes once
    const int other = plan_other_run(plan, run, axis);
    if (other < 0) continue;
    json_auto_t* result = try_run(sweep, run, axis, other, true);
    json_auto_t* entry = entry_of(plan, run, result);
    if (!are_alike(entry, json_array_get(sweep->runs, (size_t)run))) return true;
  }
  return FAIL(error,
              "%s: this changes no run's motion, sensors or checks; vary something that the "
              "scenario feels, or over a wider range",
              plan->axes[axis].option);
}

//---------------------------------- The result ----------------------------------------------------

void rate_interval(double bounds[2], double passed, double runs) {
  const double z = 1.959964;
  const double middle = passed + z * z / 2;
  const double reach = z * sqrt(passed * (runs - passed) / runs + z * z / 4);
  bounds[0] = passed > 0 ? (middle - reach) / (runs + z * z) : 0;
  bounds[1] = passed < runs ? (middle + reach) / (runs + z * z) : 1;
}

double distinct_runs(const json_t* runs) {
  json_auto_t* seen = json_object();
  FOR_EACH(run, runs) {
    AUTO_FREE char* values = json_dumps(json_object_get(run, "values"), JSON_COMPACT);
    AUTO_FREE char* measured = json_dumps(json_object_get(run, "metrics"), JSON_COMPACT);
    AUTO_FREE char* key = format_text("%s%s%s", text_of(run, "trajectory_hash"),
                                      values ? values : "", measured ? measured : "");
    json_object_set_new(seen, key, json_true());
  }
  const size_t count = json_object_size(seen);
  return (double)count;
}

static json_t* conclude(const Sweep* sweep) {
  json_t* runs = json_array();
  int passed = 0;
  for (size_t i = 0; i < json_array_size(sweep->runs); i++) {
    if (!is_own(sweep, (int)i)) continue;
    json_array_append(runs, json_array_get(sweep->runs, i));
    passed += flag_of(json_array_get(sweep->runs, i), "passed");
  }
  double bounds[2];
  const double distinct = distinct_runs(runs);
  rate_interval(bounds, distinct * (passed / (double)json_array_size(runs)), distinct);
  json_t* result = json_copy(sweep->header);
  json_object_update_new(result, json_pack("{si s[ff] so}", "passed", passed, "interval", bounds[0],
                                           bounds[1], "runs", runs));
  return result;
}

json_t* sweep_run(const Plan* plan, const SweepRequest* request, Error* error) {
  Sweep sweep = {plan,         request,       header_of(plan),
                 json_array(), .journal = -1, .images = json_object()};
  for (int i = (int)plan_size(plan); i > 0; i--) json_array_append_new(sweep.runs, json_null());
  bool ok = (!request->out || open_folder(&sweep, error)) && run_missing(&sweep, error) &&
            check_builds(&sweep, true, error);
  json_auto_t* result = ok ? conclude(&sweep) : NULL;

  // Firmware that is broken may feel nothing, and then its failure is the news.
  const bool green = request->shards == 1 && number_of(result, "passed") == plan_size(plan);
  for (int i = 0; green && ok && i < plan->axis_count; i++) ok = check_axis(&sweep, i, error);
  if (sweep.journal >= 0) close(sweep.journal);
  json_decref(sweep.header);
  json_decref(sweep.runs);
  json_decref(sweep.images);
  return ok ? json_incref(result) : NULL;
}
