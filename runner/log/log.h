// A scenario's log: columns of a CSV file as signals, as commands, and as what the run should
// match.
#ifndef JCBSIM_RUNNER_LOG_LOG_H_
#define JCBSIM_RUNNER_LOG_LOG_H_

#include <stdio.h>

#include "runner/input/scenario.h"
#include "runner/log/samples.h"
#include "runner/signals/expression.h"

typedef struct {
  const ColumnSpec* spec;
  Samples samples;  // in SI units, at the run's times before the delay
  Unit unit;        // as it was logged
  double delay;     // may be changed before the first step
  bool holds;       // between samples
  int ctrl;         // index into mjData.ctrl, or -1
  const Signals* signals;
  double first, last, longest_gap;  // what it covers, before the delay

  Expression matches;  // may be empty
  double from;
  double* simulated;  // by sample: what `matches` was then; NAN before `from`, and until then
  double last_time, last_value;
} LogColumn;

// All zero if the scenario has none.
typedef struct {
  char* path;
  LogColumn* columns;
  int count;
  int rows;
  double start;     // the log's time at the run's start
  double end;       // the run's time at its last row
  double interval;  // between most rows
  double duration;  // of the run, up to which what reads a column must find rows in it
  json_t* notes;    // what the user should know of it
} RobotLog;

// Reads the file, and sets the duration to the log's if the scenario gives none. Call log_close
// even on failure.
bool log_open(RobotLog* log, int64_t* duration_ns, const Scenario* scenario, Error* error);
void log_close(RobotLog* log);

// The first adds the signals log/NAME. The second comes after the scenario's own signals.
bool log_add_signals(RobotLog* log, Signals* signals, Error* error);
bool log_bind_matches(RobotLog* log, const Scenario* scenario, Signals* signals, Error* error);

// Before and after each mj_forward: the first sets ctrl, and the second fills `simulated`.
void log_apply(const RobotLog* log);
void log_sample(RobotLog* log);

// The unit in which to show a column.
Unit column_unit(const LogColumn* column);

// Appends, for each column that matches something, a figure of the log and the run together.
void log_add_figures(json_t* figures, const RobotLog* log);

// The "log" of result.json, or JSON's null; and that for the terminal and for a report's section.
json_t* log_result(const RobotLog* log);
void log_print(FILE* out, const json_t* result);
void log_report(json_t* section, const json_t* result);

#endif  // JCBSIM_RUNNER_LOG_LOG_H_
