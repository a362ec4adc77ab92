// A scenario's log: columns of a CSV file as signals, as commands, and as what the run should
// match.
#ifndef JCBSIM_RUNNER_LOG_LOG_H_
#define JCBSIM_RUNNER_LOG_LOG_H_

#include <stdio.h>

#include "runner/input/scenario.h"
#include "runner/log/timeline.h"
#include "runner/signals/expression.h"

typedef struct {
  const ColumnSpec* spec;
  Samples samples;  // in SI units, at the run's times before the delay
  Unit unit;        // as it was logged
  double delay;     // may be changed before the first step
  bool holds;       // between samples
  int ctrl;         // index into mjData.ctrl, or -1
  const Signals* signals;

  Expression matches;  // may be empty
  double from;
  double* simulated;  // by sample: what `matches` was then; NAN before `from`, and until then
  double last_time, last_value;
} Column;

// All zero if the scenario has none.
typedef struct {
  char* path;
  Column* columns;
  int count;
  int rows;
  double start;     // the log's time at the run's start
  double end;       // the run's time at its last row
  double interval;  // between most rows
  json_t* notes;    // what the user should know of it
} Log;

// Reads the file, and sets a duration that is 0 to the log's. Call log_close even on failure.
bool log_open(Log* log, int64_t* duration_ns, const Scenario* scenario, Error* error);
void log_close(Log* log);

// The first adds the signals log/NAME. The second comes after the scenario's own signals.
bool log_add_signals(Log* log, Signals* signals, Error* error);
bool log_bind_matches(Log* log, Signals* signals, Error* error);

// Before and after each mj_forward: the first sets ctrl, and the second fills `simulated`.
void log_apply(const Log* log);
void log_sample(Log* log);

// The "log" of result.json, or JSON's null; and that in words.
json_t* log_result(const Log* log);
void log_print(FILE* out, const json_t* result);

#endif  // JCBSIM_RUNNER_LOG_LOG_H_
