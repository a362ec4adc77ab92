// A scenario's log: columns of a CSV file as signals, as commands, and as what the run should
// match.
#ifndef JCBSIM_RUNNER_LOG_LOG_H_
#define JCBSIM_RUNNER_LOG_LOG_H_

#include <stdio.h>

#include "runner/log/columns.h"

// Reads the file, and sets the duration to the log's if the scenario gives none. Call log_close
// even on failure.
bool log_open(RobotLog* log, int64_t* duration_ns, const Scenario* scenario, Error* error);
void log_close(RobotLog* log);

// The column whose signal has that name, or NULL.
const LogColumn* log_column_named(const RobotLog* log, const char* signal);

// The first adds the signals log/NAME. The second comes after the scenario's own signals.
bool log_add_signals(RobotLog* log, Signals* signals, Error* error);
bool log_bind_matches(RobotLog* log, const Scenario* scenario, Signals* signals, Error* error);

// Before and after each mj_forward: the first sets what columns command, and the second fills
// `simulated`.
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
