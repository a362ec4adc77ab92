#include "runner/log/log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/model/model.h"
#include "runner/signals/quantity.h"
#include "runner/util/json.h"

//---------------------------------- Reading -------------------------------------------------------

// The column's number, or -1 with an error.
static int find_column(const CsvTable* table, const ColumnSpec* spec, Error* error) {
  const Source* name = spec->column.text ? &spec->column : &spec->name;
  const int column = table_find(table, name->text, error);
  if (column < 0) error_locate(error, name);
  return column;
}

// The scenario and the file must not contradict each other.
static bool choose_unit(Unit* unit, const ColumnSpec* spec, const CsvHeading* heading,
                        Error* error) {
  *unit = heading->unit;
  if (!spec->unit.text && !spec->scale.text && !unit->known && name_hints_at_unit(heading->name)) {
    return FAIL_AT(
        error, &spec->where,
        "the heading '%s' seems to end in a unit; say which, as in 'unit: deg', or write "
        "'scale: 1' to take the cells as they are",
        heading->name);
  }
  if (!spec->unit.text) {
    return unit->known || !*heading->spelled || spec->scale.text ||
           FAIL_AT(error, &spec->where,
                   "the log has '%s' in %s, which is no known unit; give the column a unit, and a "
                   "scale if it needs one",
                   heading->name, heading->spelled);
  }
  if (!unit_of_heading(unit, spec->unit.text)) {
    return FAIL_AT(error, &spec->unit,
                   "unknown unit '%s'; write one like ms, deg, rad/s, N·m or mA, and give counts a "
                   "scale",
                   spec->unit.text);
  }
  const Unit* own = &heading->unit;
  return !own->known || spec->scale.text ||
         (units_agree(unit, own) && fabs(unit->scale / own->scale - 1) < 1e-9) ||
         FAIL_AT(error, &spec->unit,
                 "the log's heading says that '%s' is in %s; correct one of them", heading->name,
                 own->text);
}

// What a cell of 1 stands for, in `unit->scale` times `*scale`.
static bool read_scale(double* scale, Unit* unit, const ColumnSpec* spec, const CsvHeading* heading,
                       Error* error) {
  *scale = 1;
  if (!choose_unit(unit, spec, heading, error) || !read_optional(scale, &spec->scale, "1", error)) {
    return false;
  }
  if (unit->known) *scale *= unit->scale;
  return *scale != 0 ||
         FAIL_AT(error, &spec->scale, "the scale is 0; give what one count is worth");
}

static int find_time(const CsvTable* table, const ColumnSpec* spec, Error* error) {
  return spec->column.text ? find_column(table, spec, error) : timeline_column(table, error);
}

static bool choose_decimal(CsvTable* table, const Records* columns, const ColumnSpec* time,
                           Error* error) {
  const ColumnSpec* specs = columns->items;
  for (int i = -1; i < columns->count; i++) {
    if (i >= 0 && &specs[i] == time) continue;
    const int column = i < 0 ? find_time(table, time, error) : find_column(table, &specs[i], error);
    if (column < 0) return false;
    table->headings[column].used = true;
  }
  return table_choose_decimal(table, error);
}

static bool read_timeline(Timeline* timeline, RobotLog* log, const CsvTable* table,
                          const ColumnSpec* spec, Error* error) {
  if (spec->zero.text || spec->delay.text || spec->between.text || column_command(spec) ||
      spec->matches.text || spec->from.text) {
    return FAIL_AT(error, &spec->where,
                   "the time has only a column, a unit and a scale; log_start shifts it");
  }
  const int column = find_time(table, spec, error);
  const Unit second = unit_named("s");
  Unit unit;
  double scale = 1;
  if (column < 0 || !read_scale(&scale, &unit, spec, &table->headings[column], error)) return false;
  if (!units_agree(&unit, &second)) {
    return FAIL_AT(error, &spec->where, "the time is in %s; give a unit like s or ms", unit.text);
  }
  unit.known |= spec->scale.text != NULL;
  unit.scale = scale;
  return timeline_read(timeline, log->notes, table, column, &unit, error);
}

static bool read_interpolation(LogColumn* column, Error* error) {
  const Source* between = &column->spec->between;
  column->holds = between->text ? !strcasecmp(between->text, "hold")
                                : column->spec->ctrl.text || column->spec->enable.text;
  return !between->text || column->holds || !strcasecmp(between->text, "linear") ||
         FAIL_AT(error, between, "'%s' is no way between rows; write linear or hold",
                 between->text);
}

static bool read_column(LogColumn* column, RobotLog* log, const CsvTable* table,
                        const Timeline* timeline, Error* error) {
  const ColumnSpec* spec = column->spec;
  const int index = find_column(table, spec, error);
  double scale = 1;
  double zero = 0;
  if (index < 0 || !read_scale(&scale, &column->unit, spec, &table->headings[index], error) ||
      !read_optional(&zero, &spec->zero, "1", error) ||
      !read_optional(&column->delay, &spec->delay, "s", error) ||
      !read_optional(&column->from, &spec->from, "s", error) ||
      !read_interpolation(column, error) ||
      !samples_read(&column->samples, log->notes, table, index, timeline, error)) {
    return false;
  }
  for (int i = 0; i < column->samples.count; i++) {
    column->samples.times[i] += timeline->origin - log->start;
    column->samples.values[i] = (column->samples.values[i] - zero) * scale;
  }
  coverage_measure(column, log);
  return true;
}

static bool place_start(RobotLog* log, const Timeline* timeline, const Source* start,
                        Error* error) {
  log->start = timeline->origin;
  if (!read_optional(&log->start, start, "s", error)) return false;
  log->end = timeline->origin - log->start + timeline->length;
  log->interval = timeline->interval;
  if (log->start != 0) notes_add(log->notes, "the run's time 0 is the log's %.13g s", log->start);
  if (log->start < timeline->origin) {
    notes_add(log->notes,
              "the run starts %.6g s before the first row, and has its values till then",
              timeline->origin - log->start);
  }
  return log->end > 0 ||
         FAIL_AT(error, start, "the log goes from %.13g to %.13g s; give a time before its end",
                 timeline->origin, timeline->origin + timeline->length);
}

static bool check_names(const ColumnSpec** time, const Records* records, Error* error) {
  const ColumnSpec* specs = records->items;
  for (int i = 0; i < records->count; i++) {
    const Source* name = &specs[i].name;
    if (!name->text) return FAIL_AT(error, &specs[i].where, "the column has no name; give it one");
    for (int j = 0; j < i; j++) {
      if (strcmp(name->text, specs[j].name.text) != 0) continue;
      return FAIL_AT(error, name, "two columns are named '%s'; rename one", name->text);
    }
    if (!strcmp(name->text, "time")) *time = &specs[i];
  }
  return true;
}

static bool read_columns(RobotLog* log, CsvTable* table, const Scenario* scenario, Error* error) {
  const ColumnSpec* specs = scenario->columns.items;
  const ColumnSpec unnamed = {.where = scenario->log};
  const ColumnSpec* time = &unnamed;
  AUTO(timeline_free) Timeline timeline = {0};
  log->rows = table->count;
  log->columns = allocate((size_t)scenario->columns.count, sizeof(LogColumn));
  bool ok = check_names(&time, &scenario->columns, error) &&
            choose_decimal(table, &scenario->columns, time, error) &&
            read_timeline(&timeline, log, table, time, error) &&
            place_start(log, &timeline, &scenario->log_start, error);
  for (int i = 0; ok && i < scenario->columns.count; i++) {
    if (&specs[i] == time) continue;
    LogColumn* column = &log->columns[log->count++];
    *column = (LogColumn){.spec = &specs[i], .ctrl = -1, .last_time = -INFINITY};
    ok = read_column(column, log, table, &timeline, error);
  }
  return ok && (log->count || FAIL_AT(error, &scenario->log,
                                      "no column of the log is used; list some under 'columns'"));
}

bool log_open(RobotLog* log, int64_t* duration_ns, const Scenario* scenario, Error* error) {
  *log = (RobotLog){0};
  if (!scenario->log.text) {
    return (!scenario->columns.count && !scenario->log_start.text) ||
           FAIL_AT(error, &scenario->where, "no log; add a line like 'log: robot.csv'");
  }
  log->path = scenario_path(&scenario->log);
  log->notes = json_array();
  if (scenario->logs.count && !scenario->listed_log) {
    notes_add(log->notes, "it is not listed under logs, so it has none of their settings");
  }
  AUTO(table_free) CsvTable table;
  if (!table_open(&table, log->path, error) || !read_columns(log, &table, scenario, error))
    return false;

  if (!scenario->duration.text) {
    if (log->end > 1e6) {
      return FAIL_AT(error, &scenario->log,
                     "the log ends after %g s; check the unit of its time, and log_start",
                     log->end);
    }
    *duration_ns = llround(log->end * 1e6) * 1000;
  }
  log->duration = (double)*duration_ns / 1e9;
  for (int i = 0; i < log->count && *duration_ns; i++) {
    if (!coverage_check(log, &log->columns[i], error)) return false;
  }
  const double beyond = log->duration - log->end;
  if (beyond > log->interval) {
    notes_add(log->notes, "the run goes on for %.6g s after the last row, with its values", beyond);
  }
  return true;
}

void log_close(RobotLog* log) {
  for (int i = 0; i < log->count; i++) {
    samples_free(&log->columns[i].samples);
    expression_free(&log->columns[i].matches);
    free(log->columns[i].simulated);
  }
  free(log->columns);
  free(log->path);
  json_decref(log->notes);
  *log = (RobotLog){0};
}

//---------------------------------- Running -------------------------------------------------------

// A held value starts at the nearest step, so that rounding in a time cannot make it a step late.
static double value_now(const LogColumn* column) {
  const double time = column->signals->time - column->delay;
  if (!column->holds) return samples_at(&column->samples, time);
  const int i = samples_before(&column->samples, time + 0.499 * column->signals->m->opt.timestep);
  return column->samples.values[i < 0 ? 0 : i];
}

static double read_signal(const Signal* signal) {
  return value_now(signal->source);
}

// The supply or drive of that name, or -1.
static int find_powered(const Signals* signals, const Source* name, Error* error) {
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < jcbsim_device_count(signals->m, signals->d); i++) {
    if (!jcbsim_power(signals->m, signals->d, i)) continue;
    const char* own = jcbsim_device(signals->m, signals->d, i).name;
    if (!strcmp(own, name->text)) return i;
    suggestion_offer(&suggestion, own);
  }
  error_set(error, "the model has no supply or drive '%s'", name->text);
  suggestion_append(error, &suggestion, "'jcbsim info MODEL' lists them");
  error_locate(error, name);
  return -1;
}

static bool bind_supply(LogColumn* column, Error* error) {
  const Signals* signals = column->signals;
  const Source* name = &column->spec->supply;
  const int device = find_powered(signals, name, error);
  if (device < 0) return false;
  JcbsimDrive drive;
  if (jcbsim_drive(&drive, signals->m, signals->d, device) && drive.supply) {
    return FAIL_AT(error, name, "this drive is on a supply; write 'supply: %s'", drive.supply);
  }
  const Unit volt = unit_named("V");
  if (!units_agree(&column->unit, &volt)) {
    return FAIL_AT(error, name, "the column is in %s; give one in V", column->unit.text);
  }
  for (int i = 0; i < column->samples.count; i++) {
    if (column->samples.values[i] >= 0) continue;
    return FAIL_AT(error, name, "the column has %g V at %.6g s; check its scale and zero",
                   column->samples.values[i], column->samples.times[i]);
  }
  column->supplied = jcbsim_power(signals->m, signals->d, device);
  return true;
}

static bool bind_enable(LogColumn* column, Error* error) {
  const int device = find_powered(column->signals, &column->spec->enable, error);
  column->enabled = jcbsim_power(column->signals->m, column->signals->d, device);
  return device >= 0;
}

static bool bind_commands(LogColumn* column, const RobotLog* log, Error* error) {
  const ColumnSpec* spec = column->spec;
  if (spec->ctrl.text) column->ctrl = model_find_ctrl(column->signals->m, &spec->ctrl, error);
  if ((spec->ctrl.text && column->ctrl < 0) || (spec->supply.text && !bind_supply(column, error)) ||
      (spec->enable.text && !bind_enable(column, error))) {
    return false;
  }
  for (const LogColumn* other = log->columns; other < column; other++) {
    const char* shared = column->ctrl >= 0 && other->ctrl == column->ctrl          ? "ctrl"
                         : column->supplied && other->supplied == column->supplied ? "supply"
                         : column->enabled && other->enabled == column->enabled    ? "enable"
                                                                                   : NULL;
    if (shared)
      return FAIL_AT(error, column_command(spec), "two columns set this %s; keep one", shared);
  }
  return true;
}

const LogColumn* log_column_named(const RobotLog* log, const char* signal) {
  for (int i = 0; i < log->count && !strncmp(signal, "log/", strlen("log/")); i++) {
    if (!strcmp(signal + strlen("log/"), log->columns[i].spec->name.text)) return &log->columns[i];
  }
  return NULL;
}

bool log_add_signals(RobotLog* log, Signals* signals, Error* error) {
  for (int i = 0; i < log->count; i++) {
    LogColumn* column = &log->columns[i];
    const ColumnSpec* spec = column->spec;
    char* name = format_text("log/%s", spec->name.text);
    const bool taken = signals_find(signals, name);
    column->signals = signals;
    signals_add(signals, name, column->unit.known ? column->unit.text : NULL, column)->read =
        read_signal;
    if (taken) return FAIL_AT(error, &spec->name, "'%s' is taken; choose another name", name);
    if (!bind_commands(column, log, error)) return false;
  }
  return true;
}

// The event would win without a word.
static bool check_events(const LogColumn* column, const Scenario* scenario, Error* error) {
  const EventSpec* events = scenario->events.items;
  for (int i = 0; column->ctrl >= 0 && i < scenario->events.count; i++) {
    for (int j = 0; j < events[i].ctrl.count; j++) {
      const Source* actuator = &events[i].ctrl.items[j].key;
      if (strcmp(actuator->text, column->spec->ctrl.text) != 0) continue;
      return FAIL_AT(error, actuator,
                     "a column sets this ctrl too; drop its ctrl, and use log/%s here",
                     column->spec->name.text);
    }
  }
  return true;
}

bool log_bind_matches(RobotLog* log, const Scenario* scenario, Signals* signals, Error* error) {
  for (int i = 0; i < log->count; i++) {
    LogColumn* column = &log->columns[i];
    const Source* matches = &column->spec->matches;
    if (!check_events(column, scenario, error)) return false;
    if (!matches->text) continue;
    if (!expression_compile(&column->matches, matches, signals, error)) return false;
    if (!units_agree(&column->matches.unit, &column->unit)) {
      return FAIL_AT(error, matches, "'%s' is in %s, and the column in %s; correct one of them",
                     matches->text, column->matches.unit.text, column->unit.text);
    }
    column->simulated = allocate((size_t)column->samples.count, sizeof(double));
    for (int j = 0; j < column->samples.count; j++) column->simulated[j] = NAN;
  }
  return true;
}

void log_apply(const RobotLog* log) {
  for (int i = 0; i < log->count; i++) {
    const LogColumn* column = &log->columns[i];
    if (column->ctrl >= 0) column->signals->d->ctrl[column->ctrl] = value_now(column);
    if (column->supplied) {
      column->supplied->voltage = value_now(column);
      column->supplied->sets_voltage = true;
    }
    if (column->enabled) {
      column->enabled->enabled = fabs(value_now(column)) >= 0.5;
      column->enabled->sets_enabled = true;
    }
  }
}

// The simulation is brought to the log's times, and not the reverse, so that no sample is made up.
static void sample_column(LogColumn* column) {
  const Samples* samples = &column->samples;
  const double step = column->signals->m->opt.timestep;
  const double slack = 0.002 * step;
  const double now = column->signals->time;
  const double value = expression_value(&column->matches);
  const double before = fabs(now - step - column->last_time) < slack ? column->last_value : value;
  for (int i = samples_before(samples, now - column->delay + slack); i >= 0; i--) {
    const double time = samples->times[i] + column->delay;
    if (time < now - step + slack || time < column->from - slack) break;
    column->simulated[i] =
        now - time < slack ? value : value + (before - value) * (now - time) / step;
  }
  column->last_time = now;
  column->last_value = value;
}

void log_sample(RobotLog* log) {
  for (int i = 0; i < log->count; i++) {
    if (log->columns[i].simulated) sample_column(&log->columns[i]);
  }
}
