// Loading, stepping and the result.
#include "runner/library/handle.h"

#include <time.h>

#include "base/hash.h"
#include "runner/result/result.h"
#include "runner/result/result_text.h"
#include "runner/run/firmware_use.h"
#include "runner/signals/quantity.h"
#include "runner/util/builds.h"
#include "runner/util/discover.h"
#include "runner/util/json.h"

// The longest time that a scenario can give.
static const char FOR_EVER[] = "1000000";

const char* jcbsim_version(void) {
  return JCBSIM_VERSION;
}

JcbsimRun* jcbsim_run_new(void) {
  return allocate(1, sizeof(JcbsimRun));
}

void handle_unload(JcbsimRun* handle) {
  Loaded* loaded = &handle->loaded;
  handle_drop_events(loaded, 0);
  adapter_close(&loaded->adapter);
  status_log_free(&loaded->statuses);
  run_close(&loaded->run);
  for (int i = 0; i < loaded->inbox_count; i++) {
    free(loaded->inboxes[i].frames);
    free(loaded->inboxes[i].bytes);
  }
  free(loaded->inboxes);
  free((void*)loaded->added);
  free(loaded->usable_ctrl);
  free((void*)loaded->trace.columns);
  free(loaded->trace.rows);
  pile_free(&loaded->kept);
  pile_free(&loaded->given_names);
  pile_free(&loaded->given_frames);
  pile_free(&loaded->given_result);
  *loaded = (Loaded){0};
}

void jcbsim_run_free(JcbsimRun* run) {
  if (!run) return;
  handle_unload(run);
  if (!run->adopt) {
    mj_deleteData(run->d);
    mj_deleteModel(run->m);
  }
  free(run);
}

const char* jcbsim_run_error(const JcbsimRun* run) {
  return run->error.text;
}

// The plugin would meet another timestep, or RK4, with a fatal error in whichever call came next.
bool handle_is_loaded(JcbsimRun* handle) {
  if (!handle->loaded.ready) {
    return FAIL(&handle->error, "the run holds no scenario, as none has loaded; load or reset it");
  }
  const mjOption* options = &handle->m->opt;
  return (options->timestep == handle->loaded.timestep &&
          (options->integrator == mjINT_RK4) == handle->loaded.has_rk4) ||
         FAIL(&handle->error,
              "the model's timestep or integrator has changed since the run was loaded; put it "
              "back, or load the run with the setting 'timestep'");
}

bool handle_can_go_on(JcbsimRun* handle) {
  return handle_is_loaded(handle) && handle_check_data(handle) &&
         (!jcbsim_run_done(handle) ||
          FAIL(&handle->error, "the run %s at %.9g s; restore or reset it%s",
               handle->loaded.stopped_as ? "stopped" : "ended", jcbsim_run_time(handle),
               handle->loaded.stopped_as ? "" : ", or set a longer duration"));
}

//---------------------------------- Loading -------------------------------------------------------

typedef bool Opener(Run* run, const char* path, const RunOptions* options, Error* error);

static void observe(void* observer) {
  JcbsimRun* handle = observer;
  status_log_sample(&handle->loaded.statuses);
  handle_keep_row(&handle->loaded);
  if (handle->observe) handle->observe(handle);
}

static JcbsimStatus open_with(JcbsimRun* handle, Opener* open, const char* path,
                              RunOptions options) {
  Loaded* loaded = &handle->loaded;
  options.keep = handle_keep_model;
  options.keeper = handle;
  loaded->bus_hash = HASH_START;
  loaded->ready = open(&loaded->run, path, &options, &handle->error);
  if (!loaded->ready) return JCBSIM_BAD_INPUT;
  loaded->timestep = handle->m->opt.timestep;
  loaded->has_rk4 = handle->m->opt.integrator == mjINT_RK4;
  adapter_open(&loaded->adapter, &loaded->run.network, ADAPTER_OF_CALLER);
  handle_mark_data(handle);
  status_log_open(&loaded->statuses, &loaded->run);
  loaded->run.observe = observe;
  loaded->run.observer = handle;
  return JCBSIM_OK;
}

JcbsimStatus handle_open(JcbsimRun* handle, const char* path, const RunOptions* options) {
  return open_with(handle, run_open, path, *options);
}

static char* keep_text(Loaded* loaded, const char* text) {
  return pile_keep(&loaded->kept, format_text("%s", text));
}

static bool read_firmware(RunOptions* options, Loaded* loaded, const char* const* folders,
                          Error* error) {
  int count = 0;
  while (folders && folders[count]) count++;
  const char** own = (const char**)pile_keep(&loaded->kept, allocate((size_t)count, sizeof(char*)));
  for (int i = 0; i < count; i++) {
    if (!build_check(folders[i], error)) return false;
    own[i] = keep_text(loaded, folders[i]);
  }
  options->firmware_dirs = own;
  options->firmware_dir_count = count;
  return builds_check_environment(error);
}

static bool read_settings(RunOptions* options, Loaded* loaded, const char* const* settings,
                          Error* error) {
  for (; settings && *settings; settings++) {
    char* key = keep_text(loaded, *settings);
    char* equals = strchr(key, '=');
    const char* origin = pile_keep(&loaded->kept, format_text("--set %s", key));
    if (!equals || equals == key) return FAIL(error, "%s: write KEY=VALUE", origin);
    *equals = '\0';
    loaded->endless &= strcmp(key, "duration") != 0;
    source_map_add(&options->overrides, key, equals + 1, origin);
  }
  return true;
}

static uint64_t hash_of_ctrl(const JcbsimRun* handle) {
  return hash_bytes(HASH_START, handle->d->ctrl, (size_t)handle->m->nu * sizeof(mjtNum));
}

// The plugin's options belong to a thread, and a run may move to another. So they are cleared once
// the model has what it needs of them.
JcbsimStatus jcbsim_run_load(JcbsimRun* run, const char* path, const char* const* firmware,
                             const char* const* settings) {
  Loaded* loaded = &run->loaded;
  Error* error = &run->error;
  handle_unload(run);
  RunOptions options = {0};
  loaded->endless = path_is_model(path);
  if (loaded->endless) source_map_add(&options.overrides, "duration", FOR_EVER, "jcbsim");
  bool ok = (jcbsim_mujoco_fits() ||
             FAIL(error, "jcbsim was built for another MuJoCo than %s", mj_versionString())) &&
            read_firmware(&options, loaded, firmware, error) &&
            read_settings(&options, loaded, settings, error) &&
            open_with(run, run_open_either, keep_text(loaded, path), options) == JCBSIM_OK;
  if (ok) {
    const Model* model = &loaded->run.model;
    loaded->awaits_caller = loaded->run.needs_host && !bus_input_is_given(&loaded->run.bus_input);
    loaded->run.needs_host &= !loaded->awaits_caller;
    loaded->ctrl_hash = hash_of_ctrl(run);
    json_auto_t* images = firmware_in_use(model);
    ok = firmware_dirs_check(&options, images, error);
    if (options.firmware_dir_count || model->options.override_count) {
      jcbsim_keep_options(model->m, model->d);
    }
  }
  jcbsim_set_options(NULL);
  pile_keep(&loaded->kept, options.overrides.items);
  if (!ok) handle_unload(run);
  return status_of_input(ok);
}

bool jcbsim_run_scatters(const JcbsimRun* run) {
  return run->loaded.run.scenario.scatter.count > 0;
}

JcbsimStatus jcbsim_run_reseed(JcbsimRun* run, int64_t seed) {
  char text[24];
  snprintf(text, sizeof text, "%lld", (long long)seed);
  if (!handle_is_loaded(run) ||
      !read_seed(&seed, &(Source){.text = text, .file = "--seed"}, 0, &run->error)) {
    return JCBSIM_BAD_INPUT;
  }
  if (jcbsim_run_scatters(run)) {
    return status_of_input(FAIL(&run->error,
                                "the scenario has a scatter, so another seed is another robot; "
                                "load or reset the run with that seed"));
  }
  run->loaded.run.seed = (uint64_t)seed;
  jcbsim_set_seed(run->m, run->d, (uint64_t)seed);
  run->loaded.fresh = false;
  return JCBSIM_OK;
}

//---------------------------------- Stepping ------------------------------------------------------

double jcbsim_run_time(const JcbsimRun* run) {
  return (double)run->loaded.run.time_ns / 1e9;
}

double jcbsim_run_duration(const JcbsimRun* run) {
  return run->loaded.endless ? INFINITY : (double)run->loaded.run.duration_ns / 1e9;
}

bool jcbsim_run_done(const JcbsimRun* run) {
  return run->loaded.run.complete || run->loaded.stopped_as;
}

static void on_frame(void* context, const JcbsimFrame* frame) {
  JcbsimRun* handle = context;
  Loaded* loaded = &handle->loaded;
  const int64_t words[] = {frame->device, frame->end_ns, frame->address, frame->answered,
                           frame->can_flags << 8 | frame->can_length};
  uint8_t head[sizeof words];
  memcpy(head, words, sizeof head);
  loaded->bus_hash = hash_bytes(hash_bytes(loaded->bus_hash, head, sizeof head), frame->data,
                                (size_t)frame->length);
  if (frame->tag == ADAPTER_OF_CALLER) {
    adapter_hear(&loaded->adapter, network_bus(&loaded->run.network, frame->device), frame);
  }
  if (loaded->inbox_count) handle_hear(loaded, frame);
  if (handle->watcher.frame) handle->watcher.frame(handle, frame);
}

typedef struct {
  JcbsimRun* handle;
  int64_t end_ns;
} Stretch;

static bool step_stretch(void* argument, Error* error) {
  const Stretch* stretch = argument;
  JcbsimRun* handle = stretch->handle;
  Run* run = &handle->loaded.run;
  if (!run->time_ns && !stretch->end_ns) run_warm_start(run);
  while (!run->complete && run->time_ns < stretch->end_ns) {
    if (!run_step(run, error) || (handle->goes_on && !handle->goes_on(handle))) return false;
  }
  if (!run->complete) return true;
  run->stopped_as = OUTCOME_FAILED;
  if (!handle->loaded.awaits_caller) {
    return adapter_was_heard(&handle->loaded.adapter, "this program", error);
  }
  run->stopped_as = OUTCOME_ERROR;
  return FAIL_AT(error, &run->scenario.host,
                 "the scenario needs a host (%s), and this program set no ctrl and sent nothing",
                 run->scenario.host.text);
}

static double wall_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void handle_stop(JcbsimRun* handle, Outcome outcome, const Error* problem) {
  Loaded* loaded = &handle->loaded;
  loaded->run.stopped_as = outcome;
  loaded->stopped_as = strstr(problem->text, JCBSIM_NOT_SIMULATED) ? OUTCOME_ERROR : outcome;
  loaded->problem = *problem;
  handle->error = loaded->problem;
  handle->d->pstack = handle->d->pbase = 0;  // a crash leaves a frame open
}

JcbsimStatus handle_step_until(JcbsimRun* handle, int64_t end_ns) {
  Loaded* loaded = &handle->loaded;
  Run* run = &loaded->run;
  JcbsimTap tap = handle->watcher;
  tap.context = handle;
  tap.frame = on_frame;
  if (loaded->awaits_caller) loaded->awaits_caller = loaded->ctrl_hash == hash_of_ctrl(handle);
  const double began = wall_clock();
  const JcbsimTap* before = jcbsim_set_tap(&tap);
  const bool ok = model_guard(step_stretch, &(Stretch){handle, end_ns}, &handle->error);
  jcbsim_set_tap(before);
  loaded->wall_seconds += wall_clock() - began;
  handle_mark_data(handle);
  loaded->fresh = false;
  if (loaded->awaits_caller) loaded->ctrl_hash = hash_of_ctrl(handle);
  if (!ok) handle_stop(handle, run->stopped_as, &handle->error);
  if (jcbsim_run_done(handle)) {
    transcript_flush(&run->transcript, run->time_ns);
    jcbsim_set_options(NULL);  // a response has set them
  }
  return (JcbsimStatus)loaded->stopped_as;
}

// A run that gets to its duration takes the last sample too.
JcbsimStatus jcbsim_run_advance(JcbsimRun* run, double seconds) {
  Loaded* loaded = &run->loaded;
  if (loaded->stopped_as) {
    run->error = loaded->problem;
    return (JcbsimStatus)loaded->stopped_as;
  }
  if (!handle_can_go_on(run)) return JCBSIM_BAD_INPUT;
  if (!(seconds >= 0 && seconds <= 1e6)) {
    return status_of_input(
        FAIL(&run->error, "cannot advance by %g s; give a time from 0 to 1000000 s", seconds));
  }
  const int64_t step_ns = loaded->run.step_ns;
  loaded->wanted_ns += llround(seconds * 1e9);
  const int64_t end_ns = (loaded->wanted_ns + step_ns / 2) / step_ns * step_ns;
  return handle_step_until(run, end_ns >= loaded->run.duration_ns ? INT64_MAX : end_ns);
}

//---------------------------------- The result ----------------------------------------------------

json_t* handle_result(JcbsimRun* handle) {
  const Loaded* loaded = &handle->loaded;
  json_t* result = result_of_run(&loaded->run, loaded->stopped_as ? loaded->problem.text : NULL);
  json_object_set_new(result, "bus_hash",
                      loaded->resumed ? json_null() : json_hash(loaded->bus_hash));
  json_object_set_new(result, "changes", status_log_result(&loaded->statuses));
  return result;
}

JcbsimStatus jcbsim_run_finish(JcbsimRun* run) {
  Loaded* loaded = &run->loaded;
  if (!handle_is_loaded(run)) return JCBSIM_BAD_INPUT;
  if (!jcbsim_run_done(run)) {
    if (!handle_check_data(run)) return JCBSIM_BAD_INPUT;
    const int64_t duration_ns = loaded->run.duration_ns;
    if (loaded->endless) loaded->run.duration_ns = loaded->run.time_ns;
    handle_step_until(run, INT64_MAX);
    loaded->run.duration_ns = duration_ns;
  }
  json_auto_t* result = handle_result(run);
  AUTO_FREE char* tally = summary_of_run(result);
  error_set(&run->error, "%s", loaded->stopped_as ? loaded->problem.text : tally);
  return (JcbsimStatus)result_outcome(result);
}

JcbsimStatus jcbsim_run_result(JcbsimRun* run, const char** json, const char** text) {
  if (!handle_is_loaded(run)) return JCBSIM_BAD_INPUT;
  json_auto_t* result = handle_result(run);
  char* printed = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&printed, &size);
  if (!out) return status_of_input(FAIL(&run->error, "out of memory"));
  summary_print_run(out, result, run->loaded.wall_seconds);
  if (run->loaded.stopped_as) fprintf(out, "%s\n", run->loaded.problem.text);
  fclose(out);
  Pile* given = &run->loaded.given_result;
  pile_free(given);
  *text = pile_keep(given, printed);
  *json = pile_keep(given, json_dumps(result, JSON_COMPACT));
  return JCBSIM_OK;
}
