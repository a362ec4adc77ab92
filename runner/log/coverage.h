// The times at which a log's column tells its value. Anywhere else the value is made up, and
// nothing may be judged or commanded by it.
#ifndef JCBSIM_RUNNER_LOG_COVERAGE_H_
#define JCBSIM_RUNNER_LOG_COVERAGE_H_

#include "runner/log/log.h"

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

#endif  // JCBSIM_RUNNER_LOG_COVERAGE_H_
