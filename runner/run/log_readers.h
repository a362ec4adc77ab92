// Which of a run's checks and events read which columns of its log, directly or through the
// scenario's signals.
#ifndef JCBSIM_RUNNER_RUN_LOG_READERS_H_
#define JCBSIM_RUNNER_RUN_LOG_READERS_H_

#include "runner/run/run.h"

// Where the checks take their samples. Fails if a check or an event now reads a column at a time
// that the log does not cover.
bool log_readers_check(const Run* run, Error* error);

// Whether anything in the scenario names the column.
bool log_readers_exist(const Run* run, const LogColumn* column);

#endif  // JCBSIM_RUNNER_RUN_LOG_READERS_H_
