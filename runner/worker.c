#include "runner/worker.h"

#include <inttypes.h>
#include <stdlib.h>

#include "plugin/base/memory.h"
#include "runner/output/result.h"

typedef struct {
  Run run;
  Progress* progress;
} Work;

static bool run_to_end(void* argument, Error* error) {
  Work* work = argument;
  while (!work->run.complete) {
    if (!run_step(&work->run, error)) return false;
    atomic_store_explicit(&work->progress->time_ns, work->run.time_ns, memory_order_relaxed);
  }
  return true;
}

// An earlier run's files go, so that they cannot be taken for this one's.
static bool open_folder(Run* run, const char* folder, Error* error) {
  char* trace = format_text("%s/trace.csv", folder);
  char* result = format_text("%s/result.json", folder);
  const bool ok = trace_open(&run->trace, trace, error);
  if (ok) remove(result);
  if (ok && run->trace.file.partial) remove(trace);
  free(trace);
  free(result);
  return ok;
}

json_t* worker_run(const Job* job, const RunOptions* shared, Progress* progress) {
  char seed[24];
  snprintf(seed, sizeof seed, "%" PRId64, job->seed);
  RunOptions own = *shared;
  const RunOptions* options = &own;
  own.overrides.items = allocate((size_t)own.overrides.count + 1, sizeof(SourcePair));
  for (int i = 0; i < own.overrides.count; i++) own.overrides.items[i] = shared->overrides.items[i];
  if (job->has_seed) {
    own.overrides.items[own.overrides.count++] =
        (SourcePair){{.text = "seed", .file = "--seeds"}, {.text = seed, .file = "--seeds"}};
  }
  Work work = {.progress = progress};
  Run* run = &work.run;
  Error error;
  json_t* result = NULL;
  if (run_open(run, job->scenario, options, &error) &&
      (!job->out || open_folder(run, job->out, &error))) {
    progress->duration_ns = run->duration_ns;
    bool ok = model_guard(run_to_end, &work, &error);
    transcript_flush(&run->transcript, run->time_ns);
    if (job->out && !output_commit(&run->trace.file, &error)) {
      run->stopped_as = OUTCOME_ERROR;
      ok = false;
    }
    result = result_of_run(run, ok ? NULL : error.text);
  } else {
    result = result_without_run(job->scenario, OUTCOME_ERROR, error.text);
  }
  run_close(run);
  free(own.overrides.items);
  return result;
}
