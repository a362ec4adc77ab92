// One list of fields serves both directions, so saving and restoring cannot drift apart.
#include "runner/run/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/run/outside.h"
#include "runner/run/snapshot_upgrade.h"

typedef struct {
  Snapshot* out;       // when saving
  const Snapshot* in;  // when restoring
  size_t at;
  bool broken;
  bool whole;
  int format;
} Archive;

// Where the next `size` bytes are; NULL, when restoring, if there are not so many.
static uint8_t* claim(Archive* archive, size_t size) {
  Snapshot* out = archive->out;
  if (out && (!out->bytes || archive->at + size > out->capacity)) {
    out->capacity = (archive->at + size) * 9 / 8 + 2048;
    uint8_t* larger = allocate(out->capacity, 1);
    if (out->bytes) memcpy(larger, out->bytes, archive->at);
    free(out->bytes);
    out->bytes = larger;
  }
  archive->broken |= !out && size > archive->in->size - archive->at;
  if (archive->broken) return NULL;
  archive->at += size;
  return (out ? out->bytes : archive->in->bytes) + archive->at - size;
}

static void transfer(Archive* archive, void* data, size_t size) {
  uint8_t* place = size ? claim(archive, size) : NULL;
  if (place) memcpy(archive->out ? place : data, archive->out ? data : place, size);
}

#define TRANSFER(archive, field) transfer(archive, &(field), sizeof(field))

// A number that comes back only if it is from 0 to `most`.
static int64_t transfer_count(Archive* archive, int64_t count, int64_t most) {
  TRANSFER(archive, count);
  archive->broken |= archive->in && (count < 0 || count > most);
  return archive->broken ? 0 : count;
}

// A number that the run must have in common with the snapshot.
static void expect(Archive* archive, int64_t own) {
  if (transfer_count(archive, own, own) != own) archive->broken = true;
}

static void expect_text(Archive* archive, const char* own) {
  const size_t length = strlen(own);
  expect(archive, (int64_t)length);
  uint8_t* place = claim(archive, length);
  if (place && archive->out)
    memcpy(place, own, length);  // NOLINT(bugprone-not-null-terminated-result)
  archive->broken |= place && memcmp(place, own, length) != 0;
}

// What has grown since it was saved gets zeros at its end.
static void transfer_growing(Archive* archive, mjtNum* numbers, int count) {
  const int64_t saved = transfer_count(archive, count, count);
  transfer(archive, numbers, (size_t)saved * sizeof *numbers);
  if (archive->in) mju_zero(numbers + saved, count - (int)saved);
}

// When a type's version rises, the migration of its earlier states goes here.
static void transfer_device(Archive* archive, const Model* model, int index) {
  const JcbsimDevice device = jcbsim_device(model->m, model->d, index);
  const JcbsimState state = jcbsim_state(model->m, model->d, index);
  expect_text(archive, index == JCBSIM_SHARED ? "" : device.name);
  expect_text(archive, index == JCBSIM_SHARED ? "" : device.type->name);
  expect(archive, state.version);
  transfer_growing(archive, model->d->plugin_state + state.start, state.fixed);
  transfer_growing(archive, model->d->plugin_state + state.start + state.fixed, state.variable);
}

static void transfer_plugins(Archive* archive, const Model* model) {
  const mjModel* m = model->m;
  const int count = jcbsim_device_count(m, model->d);
  expect(archive, count);
  for (int i = JCBSIM_SHARED; i < count; i++) transfer_device(archive, model, i);
  for (int i = 0; i < m->nplugin; i++) {
    if (jcbsim_instance_type(m, i)) continue;
    expect(archive, m->plugin_statenum[i]);
    transfer(archive, model->d->plugin_state + m->plugin_stateadr[i],
             (size_t)m->plugin_statenum[i] * sizeof(mjtNum));
  }
}

// Before format 3 the plugins' state was the end of MuJoCo's, and counted with it.
static void transfer_physics(Archive* archive, const Model* model) {
  static const int PARTS = mjSTATE_INTEGRATION & ~mjSTATE_PLUGIN;
  const int64_t count = mj_stateSize(model->m, PARTS);
  const int64_t block = transfer_count(archive, count, INT32_MAX) - count;
  archive->broken |= archive->format < 3 ? block < 0 : block != 0;
  mjtNum* state = allocate((size_t)count, sizeof *state);
  if (archive->out) mj_getState(model->m, model->d, state, PARTS);
  transfer(archive, state, (size_t)count * sizeof *state);
  if (archive->in && !archive->broken) {
    mj_setState(model->m, model->d, state, PARTS);
    memset(model->d->warning, 0, sizeof model->d->warning);
  }
  free(state);
  if (archive->format >= 3) {
    transfer_plugins(archive, model);
  } else if (!archive->broken) {
    const uint8_t* bytes = claim(archive, (size_t)block * sizeof(mjtNum));
    archive->broken = !bytes || !snapshot_upgrade(model, bytes, block);
  }
}

static void transfer_event(Archive* archive, Events* events, Event* event) {
  TRANSFER(archive, event->fired_ns);
  TRANSFER(archive, event->first_line);
  TRANSFER(archive, event->last_line);
  TRANSFER(archive, event->duration_ns);
  if (event->spec->stop.count) TRANSFER(archive, event->in_vain);
  expect(archive, event->control_count);
  for (int i = 0; i < event->control_count; i++) {
    const Expression** latest = &events->controls[event->controls[i].ctrl];
    if (!transfer_count(archive, *latest == &event->controls[i].value, 1)) continue;
    *latest = &event->controls[i].value;
    events->controlling = true;
  }
}

static void transfer_events(Archive* archive, Events* events) {
  if (archive->in) {
    for (int i = 0; i < events->signals->m->nu; i++) events->controls[i] = NULL;
    events->controlling = false;
  }
  expect(archive, events->count);
  for (int i = 0; i < events->count; i++) transfer_event(archive, events, &events->items[i]);
}

// Samples come back through series_add, which sizes their array as it expects to find it, and takes
// the longer lists of formats 1 and 2 as well. A count past theirs says that a spectrum follows.
static void transfer_samples(Archive* archive, Series* series) {
  enum { HAS_SPECTRUM = (1 << 24) + 1 };
  const int64_t kept =
      transfer_count(archive, series->spectrum ? HAS_SPECTRUM : series->count, HAS_SPECTRUM);
  if (archive->in) series_free(series);
  if (archive->in && kept == HAS_SPECTRUM) series->spectrum = allocate(1, sizeof *series->spectrum);
  LongSpectrum* spectrum = series->spectrum;
  if (spectrum) {
    TRANSFER(archive, *spectrum);
    archive->broken |= spectrum->count <= SPECTRUM_BLOCK || spectrum->count > INT64_MAX / 4;
  } else if (archive->out) {
    transfer(archive, series->samples, (size_t)kept * sizeof(double));
  } else {
    for (series->count = 0; series->count < kept && !archive->broken;) {
      double sample = 0;
      TRANSFER(archive, sample);
      series_add(series, sample);
    }
  }
}

static void transfer_check(Archive* archive, Check* check) {
  Series* series = &check->series;
  expect(archive, check->metric - metrics);
  if (series->keeps_samples) transfer_samples(archive, series);
  const int64_t held = series->count;
  series->count = transfer_count(archive, series->count, INT64_MAX);
  archive->broken |= series->keeps_samples && !series->spectrum && series->count != held;
  TRANSFER(archive, series->unsettled);
  TRANSFER(archive, series->first);
  TRANSFER(archive, series->last);
  TRANSFER(archive, series->min);
  TRANSFER(archive, series->max);
  TRANSFER(archive, series->sum);
  TRANSFER(archive, series->sum_of_squares);
  TRANSFER(archive, check->bad_ns);
  TRANSFER(archive, check->crossed_ns);
}

static void transfer_line(Archive* archive, const Transcript* transcript, PrintedLine* line) {
  int64_t reader = 0;
  while (archive->out && transcript->readers[reader].name != line->board) reader++;
  reader = transfer_count(archive, reader, transcript->reader_count - 1);
  const int64_t length =
      transfer_count(archive, archive->out ? (int64_t)strlen(line->text) : 0, UINT16_MAX);
  if (archive->in) {
    line->board = archive->broken ? "" : transcript->readers[reader].name;
    line->text = allocate((size_t)length + 1, 1);
  }
  TRANSFER(archive, line->time_ns);
  transfer(archive, line->text, (size_t)length);
}

static void transfer_transcript(Archive* archive, Transcript* transcript) {
  expect(archive, transcript->reader_count);
  for (int i = 0; i < transcript->reader_count; i++) {
    ConsoleReader* reader = &transcript->readers[i];
    TRANSFER(archive, reader->cursor);
    reader->length =
        (size_t)transfer_count(archive, (int64_t)reader->length, sizeof reader->line - 1);
    transfer(archive, reader->line, reader->length);
  }
  TRANSFER(archive, transcript->dropped);
  const int count = (int)transfer_count(archive, transcript->count, UINT16_MAX);
  while (archive->in && transcript->count) free(transcript->lines[--transcript->count].text);
  for (int i = 0; i < count; i++) {
    if (archive->in) {
      transcript->lines = grow(transcript->lines, transcript->count++, sizeof(PrintedLine));
    }
    transfer_line(archive, transcript, &transcript->lines[i]);
  }
}

static void transfer_log(Archive* archive, RobotLog* log) {
  expect(archive, log->count);
  for (int i = 0; i < log->count; i++) {
    LogColumn* column = &log->columns[i];
    const int count = column->simulated ? column->samples.count : 0;
    expect(archive, count);
    transfer(archive, column->simulated, (size_t)count * sizeof(double));
    TRANSFER(archive, column->last_time);
    TRANSFER(archive, column->last_value);
  }
}

static void transfer_block(void* archive, void* data, size_t size) {
  transfer(archive, data, size);
}

// These take no room in a run that has none, as none had before format 3.
static void transfer_network(Archive* archive, Run* run) {
  network_visit_state(&run->network, transfer_block, archive);
  for (int i = 0; i < run->printed.count; i++) {
    TRANSFER(archive, run->printed.texts[i]->count);
    transfer(archive, run->printed.texts[i]->matched, (size_t)run->transcript.reader_count);
  }
}

// Nor does this.
static void transfer_outside(Archive* archive, Run* run) {
  if (!outside_is_used(run)) return;
  AUTO_FREE char* text = archive->out ? outside_save(run, archive->whole) : NULL;
  const size_t length =
      (size_t)transfer_count(archive, text ? (int64_t)strlen(text) : 0, INT64_MAX);
  char* place = length ? (char*)claim(archive, length) : NULL;
  if (place && text) memcpy(place, text, length);  // NOLINT(bugprone-not-null-terminated-result)
  archive->broken |= place && !text && !outside_restore(run, place, length);
}

static void transfer_run(Archive* archive, Run* run) {
  expect(archive, run->step_ns);
  transfer_physics(archive, &run->model);
  transfer_events(archive, &run->events);
  expect(archive, run->scenario.checks.count);
  for (int i = 0; i < run->scenario.checks.count; i++) transfer_check(archive, &run->checks[i]);
  expect(archive, run->scenario.signals.count);
  for (int i = 0; i < run->scenario.signals.count; i++) TRANSFER(archive, run->derived[i].value);
  expect(archive, run->signals.memory_size);
  transfer(archive, run->signals.memory, (size_t)run->signals.memory_size * sizeof(double));
  transfer_transcript(archive, &run->transcript);
  expect(archive, run->sizing.count);
  transfer(archive, run->sizing.duties, (size_t)run->sizing.count * sizeof(Duty));
  transfer_log(archive, &run->log);
  transfer_network(archive, run);
  transfer_outside(archive, run);
  TRANSFER(archive, run->trace.next_ns);
  TRANSFER(archive, run->time_ns);
  TRANSFER(archive, run->sampled_ns);
  TRANSFER(archive, run->trajectory_hash);
  run->complete = transfer_count(archive, run->complete, 1);
}

static void save(Snapshot* snapshot, Run* run, bool whole) {
  Archive archive = {.out = snapshot, .whole = whole, .format = SNAPSHOT_FORMAT};
  transfer_run(&archive, run);
  snapshot->size = archive.at;
}

void snapshot_save(Snapshot* snapshot, Run* run) {
  save(snapshot, run, false);
}

void snapshot_save_whole(Snapshot* snapshot, Run* run) {
  save(snapshot, run, true);
}

bool snapshot_restore(Run* run, const Snapshot* snapshot) {
  return snapshot_restore_format(run, snapshot, SNAPSHOT_FORMAT);
}

bool snapshot_restore_format(Run* run, const Snapshot* snapshot, int format) {
  Archive archive = {.in = snapshot, .format = format};
  run->model.d->pstack = run->model.d->pbase = 0;  // a crash leaves a frame open
  transfer_run(&archive, run);
  if (archive.broken || archive.at != snapshot->size) return false;
  run->signals.time = (double)run->time_ns / 1e9;
  mj_forward(run->model.m, run->model.d);
  return true;
}

void snapshot_free(Snapshot* snapshot) {
  free(snapshot->bytes);
  *snapshot = (Snapshot){0};
}
