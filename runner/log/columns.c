#include "runner/log/columns.h"

#include <math.h>

// In usual intervals between a column's samples: how far it reaches beyond its first and its last,
// and the longest gap that is bridged unasked, as a few lost frames leave one.
static const double REACH = 1.5, LONGEST_GAP = 10;

// A column that has few samples in many rows must still have one in each such share of the log.
static const double LONGEST_SHARE = 0.25;

const Source* column_command(const ColumnSpec* spec) {
  if (spec->ctrl.text) return &spec->ctrl;
  if (spec->supply.text) return &spec->supply;
  return spec->enable.text ? &spec->enable : NULL;
}

void coverage_measure(LogColumn* column, const RobotLog* log) {
  const Samples* samples = &column->samples;
  const double own = median_interval(samples->times, samples->count);
  const double length = samples->times[samples->count - 1] - samples->times[0];
  const double longest =
      fmin(LONGEST_GAP * own, fmax(LONGEST_GAP * log->interval, LONGEST_SHARE * length));
  const double reach = fmin(REACH * own, longest);
  const bool asked = column->spec->between.text;
  column->longest_gap = asked ? INFINITY : longest;
  column->first = samples->times[0] - reach;
  column->last = samples->times[samples->count - 1] + reach;

  // Such a column may have a cell only where it changes.
  if (asked && column->holds) column->last = log->end + REACH * log->interval;
}

// The sample before the hole that a time of the log is in, or -1.
static int hole_at(const LogColumn* column, double time) {
  const Samples* samples = &column->samples;
  const int i = samples_before(samples, time - 1e-9);
  const bool within = i >= 0 && i + 1 < samples->count && time < samples->times[i + 1] - 1e-9;
  return within && samples->times[i + 1] - samples->times[i] > column->longest_gap ? i : -1;
}

bool coverage_has(const LogColumn* column, double time) {
  time -= column->delay;
  return time >= column->first && time <= column->last && hole_at(column, time) < 0;
}

void coverage_explain(Error* error, const RobotLog* log, const LogColumn* column, double time,
                      bool is_check) {
  const Samples* samples = &column->samples;
  const double delay = column->delay;
  const int hole = hole_at(column, time - delay);
  error_append(error, "column '%s' of %s ", column->spec->name.text, log->path);
  if (hole >= 0) {
    error_append(error,
                 "has no rows from %.6g s to %.6g s of the run; %sgive the column 'between: hold' "
                 "or 'between: linear' if it is meant to bridge that",
                 samples->times[hole] + delay, samples->times[hole + 1] + delay,
                 is_check ? "keep the check's window clear of that, or " : "give a whole log, or ");
  } else if (time - delay < column->first) {
    error_append(error, "starts only at %.6g s of the run; ", samples->times[0] + delay);
    if (is_check) error_append(error, "start the check's window then, or ");
    error_append(error, "write 'log_start: %.13g s'", log->start + samples->times[0] + delay);
  } else {
    const double end = samples->times[samples->count - 1] + delay;
    error_append(error,
                 "ends at %.6g s of the run; give a whole log, %sor write 'duration: %.6g s'", end,
                 is_check ? "end the check's window by then, " : "", end);
  }
}

// A delay shifts a command on purpose, so its ends count both with and without it.
static double first_uncovered(const LogColumn* column, double duration) {
  const Samples* samples = &column->samples;
  if (column->first + fmin(column->delay, 0) > 0) return 0;
  for (int i = 1; i < samples->count; i++) {
    const double from = fmax(samples->times[i - 1] + column->delay, 0);
    const double to = fmin(samples->times[i] + column->delay, duration);
    if (to - from > column->longest_gap) return (from + to) / 2;
  }
  return column->last + fmax(column->delay, 0) < duration ? duration : NAN;
}

bool coverage_check(const RobotLog* log, const LogColumn* column, Error* error) {
  const ColumnSpec* spec = column->spec;
  const Source* command = column_command(spec);
  const double lacking = command ? first_uncovered(column, log->duration) : NAN;
  if (!isnan(lacking)) {
    error_set(error, "the run needs this command at %.6g s, but ", lacking);
    coverage_explain(error, log, column, lacking, false);
    return LOCATE(error, command);
  }
  const Samples* samples = &column->samples;
  const int before = samples_before(samples, fmax(column->from, 0) - column->delay - 1e-9);
  const int last = samples_before(samples, log->duration - column->delay + 1e-9);
  return (!spec->matches.text && !command) || last > before ||
         (command && !spec->matches.text && last >= 0 && column->holds && spec->between.text) ||
         FAIL_AT(error, &spec->where,
                 "no row of this column falls within the run; check log_start, duration, delay and "
                 "from");
}
