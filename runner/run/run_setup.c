// From a scenario file to a run that is ready for its first step.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "runner/model/storage_file.h"
#include "runner/run/effects.h"
#include "runner/run/outside.h"
#include "runner/run/response/response.h"
#include "runner/run/run.h"
#include "runner/signals/lines.h"
#include "runner/signals/quantity.h"
#include "runner/util/discover.h"

RunOptions run_options_copy(const RunOptions* options) {
  RunOptions copy = *options;
  copy.overrides = (SourceMap){0};
  source_map_append(&copy.overrides, &options->overrides);
  return copy;
}

static bool open_model(Run* run, const RunOptions* options, Error* error) {
  const Scenario* scenario = &run->scenario;
  run->model_path = scenario_model_path(scenario);
  const ModelRequest request = {run->model_path,        scenario->model,
                                scenario->timestep,     {scenario->set, options->overrides},
                                options->firmware_dirs, options->firmware_dir_count};
  if (!model_open(&run->model, &request, error)) return false;
  if (options->keep && !options->keep(options->keeper, &run->model, error)) return false;
  run->step_ns = llround(run->model.m->opt.timestep * 1e9);
  return run->step_ns > 0 ||
         FAIL(error, "%s: the timestep is under 1 ns; raise it", run->model_path);
}

static bool choose_seed(Run* run, Error* error) {
  int64_t seed = (int64_t)jcbsim_seed(run->model.m, run->model.d);
  if (run->scenario.seed.text && !read_seed(&seed, &run->scenario.seed, 0, error)) return false;
  run->seed = (uint64_t)seed;
  return true;
}

static bool place_joint(const Run* run, const SourcePair* pair, Error* error) {
  const Model* model = &run->model;
  const mjModel* m = model->m;
  const int joint = model_find(m, mjOBJ_JOINT, &pair->key, error);
  if (joint < 0) return false;
  const int type = m->jnt_type[joint];
  if (type != mjJNT_HINGE && type != mjJNT_SLIDE) {
    return FAIL_AT(error, &pair->key, "only a hinge or slide can be placed here; use a keyframe");
  }
  const Unit unit = unit_named(type == mjJNT_HINGE ? "rad" : "m");
  mjtNum* position = model->d->qpos + m->jnt_qposadr[joint];
  const LogColumn* column = log_column_named(&run->log, pair->value.text);
  if (!column) return read_quantity(position, NULL, &pair->value, &unit, error);
  *position = samples_at(&column->samples, -column->delay);
  return units_agree(&column->unit, &unit) ||
         FAIL_AT(error, &pair->value, "this column is in %s; name one in %s", column->unit.text,
                 unit.text);
}

// A scenario's own warm start, even one of 0, takes the place of the model's.
static bool choose_warm_start(Run* run, Error* error) {
  static const char SETTING[] = "*" JCBSIM_WARM_START;
  const Source* written = &run->scenario.warm_start;
  const mjModel* m = run->model.m;
  if (!written->text) return true;
  if (!read_time(&run->warm_ns, written, error)) return false;
  for (int i = 0; i < m->nnumeric; i++) {
    if (!pattern_matches(SETTING, strlen(SETTING), m->names + m->name_numericadr[i])) continue;
    m->numeric_data[m->numeric_adr[i]] = 0;
  }
  if (run->warm_ns && !jcbsim_device_count(m, run->model.d)) {
    return FAIL_AT(error, written, "the model has nothing of jcbsim's to start; remove this");
  }
  return run->warm_ns <= JCBSIM_LONGEST_WARM_START * INT64_C(1000000000) ||
         FAIL_AT(error, written, "this is too long; give %d s or less", JCBSIM_LONGEST_WARM_START);
}

static bool set_start(void* argument, Error* error) {
  Run* run = argument;
  const Scenario* scenario = &run->scenario;
  const Model* model = &run->model;
  if (!choose_seed(run, error) || !choose_warm_start(run, error) ||
      !scatter_open(&run->scatter, model->m, model->d, scenario, run->seed, error)) {
    return false;
  }
  if (scenario->keyframe.text) {
    const int key = model_find(model->m, mjOBJ_KEY, &scenario->keyframe, error);
    if (key < 0) return false;
    mj_resetDataKeyframe(model->m, model->d, key);
  }
  for (int i = 0; i < scenario->initial.count; i++) {
    if (!place_joint(run, &scenario->initial.items[i], error)) return false;
  }
  if (scenario->storage.text) {
    AUTO_FREE char* path = scenario_path(&scenario->storage);
    if (!storage_file_read(model, &run->storage_hash, path, error)) return false;
  }
  jcbsim_set_seed(model->m, model->d, run->seed);
  mj_forward(model->m, model->d);
  return true;
}

// Each may use those before it.
static bool derive_signals(Run* run, Error* error) {
  const SourceMap* map = &run->scenario.signals;
  run->derived = allocate((size_t)map->count, sizeof(Derived));
  for (int i = 0; i < map->count; i++) {
    const Source* name = &map->items[i].key;
    Derived* derived = &run->derived[i];
    if (signals_find(&run->signals, name->text) || !strcmp(name->text, "pi")) {
      return FAIL_AT(error, name, "'%s' is taken; choose another name", name->text);
    }
    if (!expression_compile_filtered(&derived->expression, &map->items[i].value, &run->signals,
                                     error)) {
      return false;
    }
    Unit* unit = &derived->expression.unit;
    Signal* signal = signals_add(&run->signals, format_text("%s", name->text),
                                 unit->known ? unit->text : NULL, &derived->value);
    const Signal* converted = derived->expression.converted;
    if (converted && !expression_takes_bare(&derived->expression, unit, &(Error){""})) {
      signal->written_unit = converted->written_unit;
    }
  }
  return true;
}

static bool bind_responses(Run* run, Error* error) {
  const ResponseSpec* specs = run->scenario.responses.items;
  run->responses = allocate((size_t)run->scenario.responses.count, sizeof(Response));
  for (int i = 0; i < run->scenario.responses.count; i++) {
    for (int j = 0; j < i && specs[i].name.text; j++) {
      if (!specs[j].name.text || strcmp(specs[i].name.text, specs[j].name.text) != 0) continue;
      return FAIL_AT(error, &specs[i].name, "two responses have this name; rename one");
    }
    if (!response_bind(&run->responses[i], &specs[i], &run->signals, error)) return false;
  }
  return true;
}

static bool bind_checks(Run* run, Error* error) {
  const CheckSpec* specs = run->scenario.checks.items;
  run->checks = allocate((size_t)run->scenario.checks.count, sizeof(Check));
  for (int i = 0; i < run->scenario.checks.count; i++) {
    for (int j = 0; j < i && specs[i].name.text; j++) {
      if (!specs[j].name.text || strcmp(specs[i].name.text, specs[j].name.text) != 0) continue;
      return FAIL_AT(error, &specs[i].name, "the check at %s:%d has this name too; rename one",
                     specs[j].name.file, specs[j].name.line);
    }
    const CheckSpec* spec = &specs[i];
    if (spec->printed.text || spec->by.text) {
      spec = printed_bind(&run->printed, spec, &run->transcript, &run->signals, error);
    }
    if (!spec || !check_bind(&run->checks[i], spec, &run->events, error)) return false;
    if (run->checks[i].metric->quantity &&
        !check_bind_response(&run->checks[i], run->responses, run->scenario.responses.count,
                             error)) {
      return false;
    }
  }
  return true;
}

bool run_open_signals(Run* run, const char* path, const RunOptions* options, Error* error) {
  *run = (Run){0};
  const Scenario* scenario = &run->scenario;
  if (!scenario_open(&run->scenario, path, &options->overrides, error) ||
      !read_time(&run->duration_ns, &scenario->duration, error) ||
      !log_open(&run->log, &run->duration_ns, scenario, error)) {
    return false;
  }
  if (run->duration_ns == 0)
    return FAIL_AT(error, &scenario->duration, "the duration is 0; give more");
  if (!open_model(run, options, error) || !model_guard(set_start, run, error)) return false;
  signals_open(&run->signals, run->model.m, run->model.d);
  lines_explain_crashes();
  transcript_open(&run->transcript, run->model.m, run->model.d);
  sizing_open(&run->sizing, run->model.m, run->model.d);
  return log_add_signals(&run->log, &run->signals, error) &&
         network_open(&run->network, scenario, &run->signals, error);
}

bool run_open(Run* run, const char* path, const RunOptions* options, Error* error) {
  const Scenario* scenario = &run->scenario;
  return run_open_signals(run, path, options, error) && derive_signals(run, error) &&
         log_bind_matches(&run->log, scenario, &run->signals, error) &&
         events_bind(&run->events, scenario, &run->network, error) && bind_responses(run, error) &&
         outside_open(run, options, error) && bind_checks(run, error) &&
         effects_foresee(run, error) &&
         trace_bind(&run->trace, scenario, &run->signals, run->checks, error);
}

// A model's scenario is a file in memory, and the model is given as --set would give it.
bool run_open_either(Run* run, const char* path, const RunOptions* options, Error* error) {
  static const char EMPTY[] = "duration: 1 s\n";
  if (!path_is_model(path)) return run_open(run, path, options, error);
  RunOptions own = *options;
  own.overrides = (SourceMap){0};
  source_map_add(&own.overrides, "model", path, "jcbsim");
  source_map_append(&own.overrides, &options->overrides);

  *run = (Run){0};
  const int file = memfd_create("scenario", MFD_CLOEXEC);
  char* name = format_text("/proc/self/fd/%d", file);
  const bool ok = write(file, EMPTY, strlen(EMPTY)) > 0 ? run_open(run, name, &own, error)
                                                        : FAIL(error, "out of memory or files");
  run->scenario.where.file = path;
  close(file);
  free(name);
  free(own.overrides.items);
  return ok;
}

void run_close(Run* run) {
  outside_close(run);
  for (int i = 0; run->responses && i < run->scenario.responses.count; i++) {
    response_free(&run->responses[i]);
  }
  free(run->responses);
  for (int i = 0; run->checks && i < run->scenario.checks.count; i++) check_free(&run->checks[i]);
  for (int i = 0; run->derived && i < run->scenario.signals.count; i++) {
    expression_free(&run->derived[i].expression);
  }
  free(run->checks);
  free(run->derived);
  free(run->model_path);
  log_close(&run->log);
  sizing_close(&run->sizing);
  trace_free(&run->trace);
  transcript_close(&run->transcript);
  printed_free(&run->printed);
  events_free(&run->events);
  network_close(&run->network);
  signals_close(&run->signals);
  scatter_close(&run->scatter);
  model_close(&run->model);
  scenario_close(&run->scenario);
}
