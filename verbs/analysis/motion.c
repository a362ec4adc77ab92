#include "verbs/analysis/motion.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "runner/run/log_readers.h"
#include "runner/util/discover.h"

// The polynomial, and how far to either side it reaches: in seconds, and at least in samples.
enum { TERMS = 5 };
static const double REACH = 0.06, LEAST_REACH = 4.5;

// A sample this far from the polynomial, in rad or m, is a glitch or the first after power-up.
static const double JUMP = 0.02;

enum { POSITION, TORQUE, CURRENT, QUANTITIES };

// By quantity, for a hinge and for a slide.
static const char* const quantities[][2] = {
    {"angle", "position"}, {"torque", "force"}, {"current", "current"}};
static const char* const units[][2] = {{"rad", "m"}, {"N·m", "N"}, {"A", "A"}};

// One of the three kinds of source. `find` returns a handle, or -1 if there is no such series.
typedef struct Reader {
  int (*find)(struct Reader* reader, const char* name);
  bool (*read)(Samples* samples, Unit* unit, struct Reader* reader, int handle, Error* error);
  const char* way_out;
  Motion* motion;
  CsvTable table;
  Timeline timeline;
  Run run;
  struct {
    const Signal* signal;
    Samples* samples;
  } taps[2 * ARM_MOST_JOINTS];
  int tap_count;
  const LogColumn* columns[2 * ARM_MOST_JOINTS];  // of the scenario's log, that were read
  int column_count;
} Reader;

static void scale_samples(Samples* samples, double scale) {
  for (int i = 0; i < samples->count; i++) samples->values[i] *= scale;
}

//---------------------------------- Sources -------------------------------------------------------

// A trace has both the truth and log/NAME, and the second is what was measured.
static int find_in_table(Reader* reader, const char* name) {
  int column = -1;
  if (!table_search(&column, &reader->table, name)) {
    table_search(&column, &reader->table, name + strlen("log/"));
  }
  return column;
}

static bool read_from_table(Samples* samples, Unit* unit, Reader* reader, int column,
                            Error* error) {
  const CsvHeading* heading = &reader->table.headings[column];
  *unit = heading->unit;
  if (table_find(&reader->table, heading->name, error) < 0) return false;
  if (*heading->spelled && !unit->known) {
    return FAIL(error, "%s: '%s' is in %s, which is no known unit; write one like deg, N·m or mA",
                reader->table.path, heading->name, heading->spelled);
  }
  if (!samples_read(samples, reader->motion->notes, &reader->table, column, &reader->timeline,
                    error)) {
    return false;
  }
  if (unit->known) scale_samples(samples, unit->scale);
  return true;
}

static int find_in_log(Reader* reader, const char* name) {
  const RobotLog* log = &reader->run.log;
  for (int i = 0; i < log->count; i++) {
    if (!strcmp(log->columns[i].spec->name.text, name + strlen("log/"))) return i;
  }
  return -1;
}

static bool read_from_log(Samples* samples, Unit* unit, Reader* reader, int index, Error* error) {
  (void)error;
  const LogColumn* column = &reader->run.log.columns[index];
  const size_t most = (size_t)column->samples.count;
  reader->columns[reader->column_count++] = column;
  *unit = column->unit;
  *samples = (Samples){allocate(most, sizeof(double)), allocate(most, sizeof(double)), 0};
  for (int i = 0; i < column->samples.count; i++) {
    const double time = column->samples.times[i] + column->delay;
    if (time < column->from || time > (double)reader->run.duration_ns / 1e9) continue;
    samples->times[samples->count] = time;
    samples->values[samples->count++] = column->samples.values[i];
  }
  return true;
}

static int find_in_run(Reader* reader, const char* name) {
  reader->taps[reader->tap_count].signal = signals_find(&reader->run.signals, name);
  return reader->taps[reader->tap_count].signal ? reader->tap_count : -1;
}

// The samples come when it runs.
static bool read_from_run(Samples* samples, Unit* unit, Reader* reader, int tap, Error* error) {
  (void)error;
  *unit = unit_named(reader->taps[tap].signal->unit);
  reader->taps[reader->tap_count++].samples = samples;
  return true;
}

static bool run_to_end(void* argument, Error* error) {
  Reader* reader = argument;
  Run* run = &reader->run;
  const int64_t stride =
      run->trace.every_ns > run->step_ns ? run->trace.every_ns / run->step_ns : 1;
  reader->motion->interval = (double)(stride * run->step_ns) / 1e9;

  // After a step the firmware's variables and the physics are both a step further.
  for (int64_t step = 0; !run->complete; step++) {
    if (!run_step(run, error)) return false;
    for (int i = 0; step % stride == 0 && i < reader->tap_count; i++) {
      Samples* samples = reader->taps[i].samples;
      samples->times = grow(samples->times, samples->count, sizeof(double));
      samples->values = grow(samples->values, samples->count, sizeof(double));
      samples->times[samples->count] = (double)run->sampled_ns / 1e9;
      samples->values[samples->count++] = signal_value(reader->taps[i].signal);
    }
  }
  return true;
}

static int find_quantity(Reader* reader, const ArmJoint* joint, int quantity) {
  char name[sizeof joint->name + 16];
  snprintf(name, sizeof name, "log/%s/%s", joint->name, quantities[quantity][joint->linear]);
  return reader->find(reader, name);
}

static bool open_table(Reader* reader, const Arm* arm, Error* error) {
  Motion* motion = reader->motion;
  CsvTable* table = &reader->table;
  reader->find = find_in_table;
  reader->read = read_from_table;
  reader->way_out = "give a column that heading, or name the columns in a scenario";
  const int time = table_open(table, motion->path, error) ? timeline_column(table, error) : -1;
  if (time < 0) return false;
  table->headings[time].used = true;
  for (const ArmJoint* joint = arm->joints; joint < arm->joints + arm->count; joint++) {
    const int torque = find_quantity(reader, joint, TORQUE);
    const int columns[] = {find_quantity(reader, joint, POSITION),
                           torque >= 0 ? torque : find_quantity(reader, joint, CURRENT)};
    for (int i = 0; i < COUNT_OF(columns); i++) {
      if (columns[i] >= 0) table->headings[columns[i]].used = true;
    }
  }
  const bool ok =
      table_choose_decimal(table, error) && timeline_read(&reader->timeline, motion->notes, table,
                                                          time, &table->headings[time].unit, error);
  motion->interval = reader->timeline.interval;
  return ok;
}

static bool open_scenario(Reader* reader, const RunOptions* options, Error* error) {
  Motion* motion = reader->motion;
  if (!run_open(&reader->run, motion->path, options, error)) return false;
  if (reader->run.scenario.listed_log_count > 1) {
    return FAIL(error,
                "%s lists several logs, and a motion is one; give each a scenario that extends one "
                "without logs",
                motion->path);
  }
  const RobotLog* log = &reader->run.log;
  reader->find = log->path ? find_in_log : find_in_run;
  reader->read = log->path ? read_from_log : read_from_run;
  reader->way_out = log->path ? "give one of its columns that name"
                              : "define it under signals, with log/ in front";
  motion->interval = log->interval;
  motion->from_scenario = true;
  motion->was_run = !log->path;
  if (log->path) json_array_extend(motion->notes, log->notes);
  return true;
}

//---------------------------------- Joints --------------------------------------------------------

// Reads `quantity`, or the current in place of a torque, and then sets `scale` to its worth.
static bool read_quantity_of(Samples* samples, double* scale, Reader* reader, const ArmJoint* joint,
                             int quantity, Error* error) {
  const char* path = reader->motion->path;
  const char* wanted = quantities[quantity][joint->linear];
  int handle = find_quantity(reader, joint, quantity);
  if (handle < 0 && quantity == TORQUE) handle = find_quantity(reader, joint, quantity = CURRENT);
  if (handle < 0) {
    return FAIL(error, "%s: it has no %s/%s%s; %s", path, joint->name, wanted,
                quantity == CURRENT ? ", nor a current" : "", reader->way_out);
  }
  *scale = quantity == CURRENT ? joint->torque_constant : 1;
  if (isnan(*scale)) {
    return FAIL(error,
                "%s: %s has no jcbsim.drive, whose torque constant would turn its current into a "
                "torque; give %s/%s, as a column with a scale if need be",
                path, joint->name, joint->name, wanted);
  }
  Unit unit;
  const Unit expected = unit_named(units[quantity][joint->linear]);
  return reader->read(samples, &unit, reader, handle, error) &&
         (units_agree(&unit, &expected) ||
          FAIL(error, "%s: %s/%s is in %s, which is the wrong kind of unit; give it in %s", path,
               joint->name, quantities[quantity][joint->linear], unit.text, expected.text));
}

// Degrees or counts that were taken for radians would give a fit, and a wrong one.
static bool check_joint(const Motion* motion, const Arm* arm, int index, Error* error) {
  const mjModel* m = arm->model.m;
  const ArmJoint* joint = &arm->joints[index];
  const Samples* position = &motion->position[index];
  const mjtNum* range = m->jnt_range + 2 * (ptrdiff_t)joint->id;
  const double margin = 0.1 * (range[1] - range[0]);
  for (int i = 0; i < position->count; i++) {
    const double value = position->values[i];
    const bool inside =
        !m->jnt_limited[joint->id] || (value >= range[0] - margin && value <= range[1] + margin);
    if (inside && isfinite(value)) continue;
    return FAIL(error,
                "%s: %s is at %g %s after %g s, far out of its range; if that is in another unit, "
                "say so, as in '%s/%s [%s]'",
                motion->path, joint->name, value, units[POSITION][joint->linear],
                position->times[i], joint->name, quantities[POSITION][joint->linear],
                joint->linear ? "mm" : "deg");
  }
  return (position->count > 1 && motion->torque[index].count > 1) ||
         FAIL(error, "%s: %s has no samples; check log_start and duration", motion->path,
              joint->name);
}

// A misspelt elbow/torque would leave the elbow's current to stand in for it.
static bool check_columns(const Reader* reader, Error* error) {
  const RobotLog* log = &reader->run.log;
  for (int i = 0; i < log->count; i++) {
    const LogColumn* column = &log->columns[i];
    bool used = column_command(column->spec) || column->spec->matches.text ||
                log_readers_exist(&reader->run, column);
    for (int j = 0; j < reader->column_count; j++) used |= reader->columns[j] == column;
    if (used) continue;
    return FAIL_AT(error, &column->spec->where,
                   "this column would not be used; keep one JOINT/angle, and one JOINT/torque or "
                   "JOINT/current, for each joint up to the tip");
  }
  return true;
}

Outcome motion_read(Motion* motion, const Arm* arm, const char* path, const RunOptions* options,
                    Error* error) {
  *motion = (Motion){.path = path, .notes = json_array()};
  AUTO_FREE Reader* reader = allocate(1, sizeof *reader);
  reader->motion = motion;
  Joints scales = {0};
  Outcome failure = OUTCOME_ERROR;
  bool ok = path_is_scenario(path) ? open_scenario(reader, options, error)
                                   : open_table(reader, arm, error);
  for (int i = 0; ok && i < arm->count; i++) {
    const ArmJoint* joint = &arm->joints[i];
    ok = read_quantity_of(&motion->position[i], &scales[i], reader, joint, POSITION, error) &&
         read_quantity_of(&motion->torque[i], &scales[i], reader, joint, TORQUE, error);
  }
  ok = ok && check_columns(reader, error);
  if (ok && reader->tap_count && !model_guard(run_to_end, reader, error)) {
    ok = FAIL_IN(error, "%s", path);
    failure = reader->run.stopped_as;
  }
  for (int i = 0; ok && i < arm->count; i++) {
    scale_samples(&motion->torque[i], scales[i]);
    ok = check_joint(motion, arm, i, error);
  }
  run_close(&reader->run);
  timeline_free(&reader->timeline);
  table_free(&reader->table);
  return ok ? OUTCOME_PASSED : failure;
}

void motion_free(Motion* motion) {
  for (int i = 0; i < ARM_MOST_JOINTS; i++) {
    samples_free(&motion->position[i]);
    samples_free(&motion->torque[i]);
  }
  json_decref(motion->notes);
  *motion = (Motion){0};
}

// Weighted least squares, which has no lag and takes the samples where they are.
bool motion_state(double state[3], const Motion* motion, int joint, double time) {
  const Samples* samples = &motion->position[joint];
  const double reach = fmax(REACH, LEAST_REACH * motion->interval);
  const int first = samples_before(samples, time - reach);
  const int last = samples_before(samples, time + reach);
  if (first < 0 || last + 1 >= samples->count || last - first < TERMS) return false;

  double moments[2 * TERMS - 1] = {0};
  double right[TERMS] = {0};
  const double origin = samples->values[first];
  for (int i = first + 1; i <= last; i++) {
    const double interval = samples->times[i] - samples->times[i - 1];
    if (interval > GAP_INTERVALS * motion->interval && interval > reach / 4) return false;
    const double x = (samples->times[i] - time) / reach;
    double term = 1 - x * x;
    for (int k = 0; k < COUNT_OF(moments); k++, term *= x) {
      moments[k] += term;
      if (k < TERMS) right[k] += term * (samples->values[i] - origin);
    }
  }
  if (samples->times[last] < time + reach / 2) return false;

  double normal[TERMS * TERMS];
  double terms[TERMS];
  for (int i = 0; i < TERMS * TERMS; i++) normal[i] = moments[i / TERMS + i % TERMS];
  if (mju_cholFactor(normal, TERMS, 1e-12) < TERMS) return false;
  mju_cholSolve(terms, normal, right, TERMS);
  for (int i = first + 1; i <= last; i++) {
    const double x = (samples->times[i] - time) / reach;
    double fitted = 0;
    for (int k = TERMS - 1; k >= 0; k--) fitted = fitted * x + terms[k];
    if (fabs(origin + fitted - samples->values[i]) > JUMP) return false;
  }
  state[0] = origin + terms[0];
  state[1] = terms[1] / reach;
  state[2] = 2 * terms[2] / (reach * reach);
  return true;
}

double motion_torque(const Motion* motion, int joint, double time) {
  const Samples* samples = &motion->torque[joint];
  const int i = samples_before(samples, time);
  const double before = i < 0 ? INFINITY : time - samples->times[i];
  const double after = i + 1 == samples->count ? INFINITY : samples->times[i + 1] - time;
  const bool known = fmin(before, after) <= motion->interval ||
                     before + after <= fmax(REACH, GAP_INTERVALS * motion->interval);
  return known ? samples_at(samples, time) : NAN;
}

bool motions_equal(const Motion* a, const Motion* b, const Arm* arm) {
  for (int i = 0; i < arm->count; i++) {
    const Samples* own = &a->torque[i];
    const Samples* other = &b->torque[i];
    if (own->count != other->count ||
        memcmp(own->values, other->values, (size_t)own->count * sizeof(double)) != 0) {
      return false;
    }
  }
  return true;
}
