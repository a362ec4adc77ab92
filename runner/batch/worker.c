#include "runner/batch/worker.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/library/handle.h"
#include "runner/model/storage_file.h"
#include "runner/replay/recorder.h"
#include "runner/result/failure_picture.h"
#include "runner/result/mcap_trace.h"
#include "runner/result/result.h"
#include "runner/result/traffic.h"
#include "runner/run/scenario_copy.h"
#include "runner/util/json.h"

typedef struct {
  const Job* job;
  const RunOptions* options;
  Progress* progress;
  JcbsimRun* handle;
  Run* run;  // the handle's
  Plots plots;
  FailurePicture picture;
  McapTrace mcap;
  Recorder recorder;
  Traffic traffic;
  OutputFile bus_log, vcd, candump;
} Work;

//---------------------------------- The tap -------------------------------------------------------

static Work* work_of(const void* handle) {
  return ((const JcbsimRun*)handle)->owner;
}

static void before_call(void* handle, const JcbsimCall* call) {
  recorder_before_call(&work_of(handle)->recorder, call);
}

static void after_call(void* handle, const JcbsimCall* call) {
  recorder_after_call(&work_of(handle)->recorder, call);
}

static void on_frame(void* handle, const JcbsimFrame* frame) {
  traffic_add(&work_of(handle)->traffic, frame);
}

static void on_level(void* handle, int line, bool level, int64_t time_ns) {
  traffic_add_level(&work_of(handle)->traffic, line, level, time_ns);
}

//---------------------------------- Files ---------------------------------------------------------

static bool open_folder(Run* run, const char* folder, Error* error) {
  AUTO_FREE char* trace = format_text("%s/trace.csv", folder);
  AUTO_FREE char* console = format_text("%s/console.txt", folder);
  return trace_open(&run->trace, trace, error) &&
         (!run->transcript.reader_count || transcript_open_file(&run->transcript, console, error));
}

static bool has_bus(const Model* model, bool can) {
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    if (can ? traffic_is_can(model, i) : traffic_type(model, i) != NULL) return true;
  }
  return false;
}

// Whether the run can do all that the job asks.
static bool check_job(const Job* job, const Run* run, Error* error) {
  if (job->needs_checks && !run->scenario.checks.count) {
    return FAIL_AT(error, &run->scenario.where,
                   "the scenario has no checks, so it cannot pass; add 'checks:' at the start of a "
                   "line, and below it one like '- {signal: knee/angle, metric: peak, below: 1}'");
  }
  if (job->save && job->has_until && job->until_ns >= run->duration_ns + run->step_ns) {
    return FAIL(error, "--save: the run ends before --until, at %g s; add --set duration=%gs",
                (double)run->duration_ns / 1e9, (double)job->until_ns / 1e9);
  }
  if (job->has_until && job->until_ns < run->sampled_ns - run->step_ns) {
    return FAIL(error,
                "--until: the snapshot is already at %g s; give a later time, or drop --resume",
                (double)run->time_ns / 1e9);
  }
  if (job->storage && !storage_file_possible(&run->model)) {
    return FAIL(error, "%s has no board with storage; drop --save-storage", run->model_path);
  }
  if (job->candump && !has_bus(&run->model, true)) {
    return FAIL(error, "%s has no CAN bus; drop --candump", run->model_path);
  }
  return (!job->bus_log && !job->vcd) || has_bus(&run->model, false) ||
         FAIL(error, "%s has no bus and no line; drop --bus-log and --vcd", run->model_path);
}

static bool prepare(void* argument, Error* error) {
  Work* work = argument;
  const Job* job = work->job;
  return check_job(job, work->run, error) &&
         (!job->record || recorder_open(&work->recorder, work->run, job->record, error)) &&
         (!job->bus_log || output_open(&work->bus_log, job->bus_log, error)) &&
         (!job->vcd || output_open(&work->vcd, job->vcd, error)) &&
         (!job->candump || output_open(&work->candump, job->candump, error)) &&
         (!job->mcap || mcap_trace_open(&work->mcap, work->run, job->mcap, error)) &&
         (!job->out || open_folder(work->run, job->out, error));
}

// One of the files that grow with each step, if a write to it has failed; or NULL.
static OutputFile* failed_file(Work* work) {
  if (output_failed(&work->run->trace.file)) return &work->run->trace.file;
  if (output_failed(&work->run->transcript.file)) return &work->run->transcript.file;
  if (output_failed(&work->mcap.file)) return &work->mcap.file;
  return output_failed(&work->recorder.writer.file) ? &work->recorder.writer.file : NULL;
}

// Each is tried, whatever became of the others. But if a failed write cut the run short, none
// stays.
static bool commit_files(Work* work, Error* error) {
  if (failed_file(work)) return output_commit(failed_file(work), error);
  OutputFile* const files[] = {&work->run->trace.file, &work->run->transcript.file, &work->bus_log,
                               &work->vcd, &work->candump};
  traffic_sort(&work->traffic);
  if (work->bus_log.stream)
    traffic_print_text(work->bus_log.stream, &work->traffic, &work->run->model);
  if (work->vcd.stream) traffic_print_vcd(work->vcd.stream, &work->traffic, &work->run->model);
  if (work->candump.stream)
    traffic_print_candump(work->candump.stream, &work->traffic, &work->run->model);
  bool ok = recorder_commit(&work->recorder, error);
  for (int i = 0; i < COUNT_OF(files); i++) {
    if (files[i]->stream && !output_commit(files[i], error)) ok = false;
  }
  return ok;
}

//---------------------------------- The run -------------------------------------------------------

static int64_t end_of(const Work* work) {
  const Job* job = work->job;
  return job->has_until && job->until_ns < work->run->duration_ns ? job->until_ns
                                                                  : work->run->duration_ns;
}

static bool goes_on(void* handle) {
  Work* work = work_of(handle);
  if (failed_file(work)) return false;
  atomic_store_explicit(&work->progress->time_ns, work->run->time_ns, memory_order_relaxed);
  return true;
}

static bool has_failed(const Run* run) {
  for (int i = 0; i < run->scenario.checks.count; i++) {
    if (check_verdict(&run->checks[i], run->sampled_ns, false).failed_ns != NOT_YET) return true;
  }
  return false;
}

// A look at the checks costs about as much as a step, so it is taken now and then.
static bool step_to_end(Work* work) {
  const Run* run = work->run;
  const int64_t end_ns = end_of(work) + run->step_ns;
  for (int64_t until_ns = 0; until_ns < end_ns && !(until_ns && has_failed(run));) {
    until_ns = work->job->stops_at_failure ? until_ns + 64 * run->step_ns : end_ns;
    if (until_ns > end_ns) until_ns = end_ns;
    if (handle_step_until(work->handle, until_ns) != JCBSIM_OK) return false;
  }
  return true;
}

static bool run_to_end(Work* work) {
  const Job* job = work->job;
  JcbsimRun* handle = work->handle;
  const bool draws_lines = job->bus_log || job->vcd;
  handle->owner = work;
  handle->goes_on = goes_on;
  handle->watcher = (JcbsimTap){.before_call = job->record ? before_call : NULL,
                                .after_call = job->record ? after_call : NULL,
                                .frame = draws_lines || job->candump ? on_frame : NULL,
                                .level = draws_lines ? on_level : NULL};
  work->progress->duration_ns = end_of(work) + 1;
  if (!step_to_end(work)) return false;
  if (!job->save || jcbsim_run_save_file(handle, job->save) == JCBSIM_OK) return true;
  handle_stop(handle, OUTCOME_ERROR, &handle->error);
  return false;
}

// A calibration that has failed must not replace a good one.
static bool save_storage(const Job* job, Run* run, Error* error) {
  json_auto_t* result = result_of_run(run, NULL);
  return !json_is_true(json_object_get(result, "passed")) ||
         storage_file_write(&run->model, job->storage, error);
}

// Also of a run that has failed, which it then repeats up to the failure.
static bool save_scenario(const Work* work, Error* error) {
  const Run* run = work->run;
  const bool failed = !run->complete && run->stopped_as == OUTCOME_FAILED;
  AUTO_FREE char* duration = format_text("%.15g s", (double)run->sampled_ns / 1e9);
  Scenario scenario = run->scenario;
  if (!failed && run->sampled_ns && (!run->complete || bus_input_is_interrupted(&run->bus_input))) {
    scenario.duration.text = duration;
  }
  return scenario_copy_save(&scenario, run, &work->options->overrides, work->job->scenario_copy,
                            "Its bus_input has what came in through the ports.", error);
}

static void observe(void* handle) {
  Work* work = work_of(handle);
  plots_sample(&work->plots);
  failure_picture_sample(&work->picture);
  mcap_trace_sample(&work->mcap);
}

// Its log ends with the failures, which it takes from a result.
static bool commit_mcap(Work* work, Error* error) {
  json_auto_t* result = handle_result(work->handle);
  return mcap_trace_commit(&work->mcap, result, error);
}

static json_t* carry_out(Work* work) {
  const Job* job = work->job;
  Run* run = work->run;
  const bool draws = job->out || job->keeps_figures != FIGURES_NEVER;
  if (draws) {
    plots_open(&work->plots, run, end_of(work));
    failure_picture_open(&work->picture, run);
  }
  work->handle->observe = observe;
  Error error;
  bool ok = run_to_end(work);
  transcript_flush(&run->transcript, run->time_ns);
  if ((job->scenario_copy && !save_scenario(work, &error)) || !commit_files(work, &error) ||
      (job->mcap && !commit_mcap(work, &error)) ||
      (ok && job->storage && !save_storage(job, run, &error))) {
    handle_stop(work->handle, OUTCOME_ERROR, &error);
    ok = false;
  }

  json_t* result = handle_result(work->handle);
  if (ok && job->save)
    json_object_set_new(result, "saved_at", json_real((double)run->time_ns / 1e9));
  if (draws) {
    json_t* figures = plots_figures(&work->plots, result);
    failure_picture_finish(&work->picture, figures, result);
    json_object_set_new(result, "figures", figures);
  }
  return result;
}

json_t* worker_run(const Job* job, const RunOptions* options, Progress* progress) {
  char seed[24];
  snprintf(seed, sizeof seed, "%" PRId64, job->seed);
  RunOptions own = run_options_copy(options);
  if (job->has_seed) source_map_add(&own.overrides, "seed", seed, "--seeds");
  own.host.never_rewinds = !job->save && !job->resume;
  JcbsimRun* handle = jcbsim_run_new();
  Work work = {.job = job,
               .options = &own,
               .progress = progress,
               .handle = handle,
               .run = &handle->loaded.run};
  const bool ready = handle_open(handle, job->scenario, &own) == JCBSIM_OK &&
                     (!job->resume || handle_resume(handle, job->resume)) &&
                     model_guard(prepare, &work, &handle->error);
  json_t* result = ready
                       ? carry_out(&work)
                       : result_without_run(job->scenario, OUTCOME_ERROR, jcbsim_run_error(handle));
  output_abandon(&work.bus_log);
  output_abandon(&work.vcd);
  output_abandon(&work.candump);
  traffic_free(&work.traffic);
  recorder_free(&work.recorder);
  plots_free(&work.plots);
  mcap_trace_free(&work.mcap);
  jcbsim_run_free(handle);
  free(own.overrides.items);
  return result;
}
