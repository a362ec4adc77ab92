// Reading, writing and recording signals by name.
#include "base/hash.h"
#include "runner/library/handle.h"
#include "runner/run/effects.h"

static const Signal* require(JcbsimRun* handle, const char* name) {
  Signals* signals = &handle->loaded.run.signals;
  const Signal* signal = signals_find(signals, name);
  return signal ? signal : signals_require(signals, name, &handle->error);
}

static bool refresh(void* run, Error* error) {
  (void)error;
  run_refresh(run);
  return true;
}

// The signal's place in the array that it is an element of, or -1.
static int index_in(const Signal* signal, const mjtNum* array, mjtSize count) {
  const size_t index = ((uintptr_t)signal->source - (uintptr_t)array) / sizeof(mjtNum);
  return !signal->read && index < (size_t)count ? (int)index : -1;
}

static bool is_state(const JcbsimRun* handle, const Signal* signal) {
  const mjModel* m = handle->m;
  const mjData* d = handle->d;
  return index_in(signal, d->qpos, m->nq) >= 0 || index_in(signal, d->qvel, m->nv) >= 0 ||
         index_in(signal, d->ctrl, m->nu) >= 0 || index_in(signal, d->act, m->na) >= 0 ||
         index_in(signal, d->plugin_state, m->npluginstate) >= 0 || signal_is_variable(signal) ||
         signal->source == &handle->loaded.run.signals.time;
}

// Of what a caller may write into the data.
static uint64_t hash_of_inputs(const mjModel* m, const mjData* d) {
  const struct {
    const mjtNum* values;
    mjtSize count;
  } arrays[] = {{d->qpos, m->nq},
                {d->qvel, m->nv},
                {d->act, m->na},
                {d->ctrl, m->nu},
                {d->qfrc_applied, m->nv},
                {d->xfrc_applied, 6 * m->nbody},
                {d->mocap_pos, 3 * m->nmocap},
                {d->mocap_quat, 4 * m->nmocap}};
  uint64_t hash = HASH_START;
  for (int i = 0; i < COUNT_OF(arrays); i++) {
    hash = hash_bytes(hash, arrays[i].values, (size_t)arrays[i].count * sizeof(mjtNum));
  }
  return hash;
}

// A step leaves what MuJoCo derives from the state, such as the places of bodies, as it was before
// that step. It is brought up to date only when it is read, since that costs nearly as much as a
// step. A run that has stopped stays as it is, for whoever looks for the cause.
JcbsimStatus jcbsim_run_read(JcbsimRun* run, const char* const* names, int count, double* values) {
  Loaded* loaded = &run->loaded;
  if (!handle_is_loaded(run)) return JCBSIM_BAD_INPUT;
  loaded->run.signals.time = jcbsim_run_time(run);
  loaded->fresh = loaded->fresh && loaded->fresh_hash == hash_of_inputs(run->m, run->d);
  for (int i = 0; i < count; i++) {
    const Signal* signal = require(run, names[i]);
    if (!signal) return JCBSIM_BAD_INPUT;
    if (!loaded->fresh && !loaded->stopped_as && !is_state(run, signal)) {
      loaded->fresh = model_guard(refresh, &loaded->run, &run->error);
      if (!loaded->fresh) handle_stop(run, OUTCOME_FAILED, &run->error);
      if (!loaded->fresh) return JCBSIM_FAILED;
      loaded->fresh_hash = hash_of_inputs(run->m, run->d);
    }
    values[i] = signal_value(signal);
  }
  return JCBSIM_OK;
}

static bool can_write(JcbsimRun* handle, const Signal* signal, double value) {
  Loaded* loaded = &handle->loaded;
  const mjModel* m = handle->m;
  Error* error = &handle->error;
  const int ctrl = index_in(signal, handle->d->ctrl, m->nu);
  if (ctrl < 0 && !signal_is_variable(signal)) {
    return FAIL(error, "'%s' cannot be written; write an ACTUATOR/ctrl or a BOARD:variable",
                signal->name);
  }
  if (!isfinite(value)) {
    return FAIL(error, "'%s' cannot be %g; write a finite number", signal->name, value);
  }
  if (!loaded->usable_ctrl) loaded->usable_ctrl = allocate((size_t)m->nu, sizeof(bool));
  if (ctrl < 0 || loaded->usable_ctrl[ctrl]) return true;
  int actuator = 0;
  while (m->actuator_ctrladr[actuator] + m->actuator_ctrlnum[actuator] <= ctrl) actuator++;
  loaded->usable_ctrl[ctrl] = effects_of_ctrl(&loaded->run, actuator, error);
  return loaded->usable_ctrl[ctrl] || FAIL_IN(error, "%s", signal->name);
}

JcbsimStatus jcbsim_run_write(JcbsimRun* run, const char* const* names, int count,
                              const double* values) {
  Loaded* loaded = &run->loaded;
  if (!handle_can_go_on(run)) return JCBSIM_BAD_INPUT;
  AUTO_FREE const Signal** signals = (const Signal**)allocate((size_t)count, sizeof(Signal*));
  for (int i = 0; i < count; i++) {
    signals[i] = require(run, names[i]);
    if (!signals[i] || !can_write(run, signals[i], values[i])) return JCBSIM_BAD_INPUT;
  }
  for (int i = 0; i < count; i++) {
    const int ctrl = index_in(signals[i], run->d->ctrl, run->m->nu);
    if (ctrl < 0) {
      signal_store(&loaded->run.signals, signals[i], values[i]);
    } else {
      loaded->run.events.controls[ctrl] = NULL;
      run->d->ctrl[ctrl] = values[i];
    }
  }
  loaded->fresh = false;
  loaded->awaits_caller &= !count;
  return JCBSIM_OK;
}

JcbsimStatus jcbsim_run_signals(JcbsimRun* run, const char* pattern, const char* const** names) {
  if (!handle_is_loaded(run)) return JCBSIM_BAD_INPUT;
  Signals* signals = &run->loaded.run.signals;
  const Trace* trace = &run->loaded.run.trace;
  const bool plain = pattern && !strchr(pattern, '*');
  Pile* given = &run->loaded.given_names;
  pile_free(given);
  const char** list = NULL;
  int count = 0;
  if (plain) {
    if (!require(run, pattern)) return JCBSIM_BAD_INPUT;
    APPEND(list, count, pile_keep(given, format_text("%s", pattern)));
  } else if (pattern) {
    int cursor = 0;
    for (const Signal* signal; (signal = signals_match(signals, pattern, &cursor));) {
      APPEND(list, count, signal->name);
    }
  } else {
    for (int i = 0; i < trace->count; i++) APPEND(list, count, trace->columns[i]->name);
  }
  APPEND(list, count, NULL);
  *names = (const char* const*)pile_keep(given, (void*)list);
  return status_of_input(
      count > 1 || !pattern ||
      FAIL(&run->error, "no signal matches '%s'; 'jcbsim info MODEL' lists them", pattern));
}

//---------------------------------- The trace -----------------------------------------------------

static int64_t next_row_after(const Run* run, int64_t time_ns) {
  const int64_t every_ns = run->trace.every_ns;
  return every_ns ? (time_ns / every_ns + 1) * every_ns : 0;
}

void handle_keep_row(Loaded* loaded) {
  KeptTrace* trace = &loaded->trace;
  if (!trace->columns || loaded->run.time_ns < trace->next_ns) return;
  trace->next_ns = next_row_after(&loaded->run, loaded->run.time_ns);
  const size_t width = 1 + (size_t)trace->count;
  if (trace->row_count == trace->capacity) {
    trace->capacity = 2 * trace->capacity + 256;
    double* larger = allocate((size_t)trace->capacity * width, sizeof(double));
    if (trace->rows) memcpy(larger, trace->rows, (size_t)trace->row_count * width * sizeof(double));
    free(trace->rows);
    trace->rows = larger;
  }
  double* row = trace->rows + (size_t)trace->row_count++ * width;
  row[0] = loaded->run.signals.time;
  for (int i = 0; i < trace->count; i++) row[1 + i] = signal_value(trace->columns[i]);
}

JcbsimStatus jcbsim_run_record(JcbsimRun* run, const char* const* names, int count) {
  Loaded* loaded = &run->loaded;
  if (!handle_can_go_on(run)) return JCBSIM_BAD_INPUT;
  const Signal** columns = (const Signal**)allocate((size_t)count, sizeof(Signal*));
  for (int i = 0; i < count; i++) {
    columns[i] = require(run, names[i]);
    if (columns[i]) continue;
    free((void*)columns);
    return JCBSIM_BAD_INPUT;
  }
  free((void*)loaded->trace.columns);
  free(loaded->trace.rows);
  loaded->trace = (KeptTrace){.columns = columns, .count = count};
  return JCBSIM_OK;
}

const double* jcbsim_run_trace(const JcbsimRun* run, int64_t* rows) {
  *rows = run->loaded.trace.row_count;
  return run->loaded.trace.rows;
}

// A complete run has sampled the present already, and keeps that row.
void handle_cut_trace(Loaded* loaded) {
  KeptTrace* trace = &loaded->trace;
  const Run* run = &loaded->run;
  const int64_t last_ns = run->complete ? run->time_ns : run->time_ns - run->step_ns;
  const size_t width = 1 + (size_t)trace->count;
  while (trace->row_count &&
         trace->rows[(size_t)(trace->row_count - 1) * width] > (double)last_ns / 1e9) {
    trace->row_count--;
  }
  trace->next_ns = last_ns < 0 ? 0 : next_row_after(run, last_ns);
}
