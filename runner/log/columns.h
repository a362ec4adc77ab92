// A log's columns, and the times at which each tells its value. Anywhere else the value is made up,
// and nothing may be judged or commanded by it.
#ifndef JCBSIM_RUNNER_LOG_COLUMNS_H_
#define JCBSIM_RUNNER_LOG_COLUMNS_H_

#include "plugin/jcbsim.h"
#include "runner/input/scenario.h"
#include "runner/log/samples.h"
#include "runner/signals/expression.h"

typedef struct {
  const ColumnSpec* spec;
  Samples samples;                  // in SI units, at the run's times before the delay
  Unit unit;                        // as it was logged
  double delay;                     // may be changed before the first step
  bool holds;                       // between samples
  int ctrl;                         // index into mjData.ctrl, or -1
  JcbsimPower *supplied, *enabled;  // what its `supply` and `enable` name, or NULL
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

// The key by which a column acts on the run, or NULL.
const Source* column_command(const ColumnSpec* spec);

// Once its samples are read.
void coverage_measure(LogColumn* column, const RobotLog* log);

// At a time of the run.
bool coverage_has(const LogColumn* column, double time);

// Says what the column lacks at a time that it does not cover, and what to write. `is_check` tells
// whether the reader has a window of its own.
void coverage_explain(Error* error, const RobotLog* log, const LogColumn* column, double time,
                      bool is_check);

// A command must cover the whole run, and a column that matches something needs a row within it.
bool coverage_check(const RobotLog* log, const LogColumn* column, Error* error);

#endif  // JCBSIM_RUNNER_LOG_COLUMNS_H_
