// When each board's mode and fault changed during a run.
#ifndef JCBSIM_RUNNER_RESULT_STATUS_LOG_H_
#define JCBSIM_RUNNER_RESULT_STATUS_LOG_H_

#include <jansson.h>

#include "runner/run/run.h"

// It keeps so many changes of each mode and each fault.
enum { MOST_CHANGES = 200 };

typedef struct {
  int status;  // in Signals.statuses
  int64_t time_ns;
  bool is_brief, is_repeat;  // it did not last; the status has had that value before
  double value;
} StatusChange;

typedef struct {
  double value;
  int count;  // of its changes in the log
} StatusTally;

typedef struct {
  Run* run;
  StatusTally* tallies;  // for each status
  StatusChange* changes;
  int count;
} StatusLog;

void status_log_open(StatusLog* log, Run* run);
void status_log_free(StatusLog* log);

// Call it from Run.observe.
void status_log_sample(StatusLog* log);

// The "changes" of result.json, in time order.
json_t* status_log_result(const StatusLog* log);

// One of those in words, as in "fault FAULT_STALL (6)". The caller frees it.
char* status_change_text(const json_t* change);

#endif  // JCBSIM_RUNNER_RESULT_STATUS_LOG_H_
