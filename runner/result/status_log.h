// When each board's mode and fault changed during a run.
//
// A target binary or a sketch has no HalCore to show them in. For such a board the log follows the
// recorded variables of an enum type that are called a mode, a state, a fault or an error.
#ifndef JCBSIM_RUNNER_RESULT_STATUS_LOG_H_
#define JCBSIM_RUNNER_RESULT_STATUS_LOG_H_

#include <jansson.h>

#include "runner/run/run.h"

// It keeps so many changes of each mode and each fault.
enum { MOST_CHANGES = 200 };

typedef struct {
  int status;  // in StatusLog.followed
  int64_t time_ns;
  bool is_brief, is_repeat;  // it did not last; the status has had that value before
  double value;
} StatusChange;

typedef struct {
  const Signal* signal;
  int device;
  bool is_fault;
} FollowedStatus;

typedef struct {
  double value;
  int count;  // of its changes in the log
} StatusTally;

// It points into no run, so that it can be saved with one and restored into another.
typedef struct {
  StatusTally* tallies;  // for each of StatusLog.followed
  int tally_count;
  StatusChange* changes;
  int count;
} StatusHistory;

typedef struct {
  Run* run;
  FollowedStatus* followed;  // each of Signals.statuses, and then each variable
  StatusHistory history;
} StatusLog;

// Replaces `to`, which may be all zero.
void status_history_copy(StatusHistory* to, const StatusHistory* from);
void status_history_free(StatusHistory* history);

void status_log_open(StatusLog* log, Run* run);
void status_log_free(StatusLog* log);

// For a snapshot file: the changes so far, and the last value of each signal, by its name.
json_t* status_log_save(const StatusLog* log);

// Goes on from those, which may be NULL. A signal that they lack starts from its present value.
void status_log_resume(StatusLog* log, const json_t* saved);

// Call it from Run.observe.
void status_log_sample(StatusLog* log);

// The "changes" of result.json, in time order.
json_t* status_log_result(const StatusLog* log);

// One of those in words, as in "fault FAULT_STALL (6)". The caller frees it.
char* status_change_text(const json_t* change);

#endif  // JCBSIM_RUNNER_RESULT_STATUS_LOG_H_
