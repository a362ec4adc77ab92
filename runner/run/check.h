// A check: a metric of a signal over a window of time, held against limits.
#ifndef JCBSIM_RUNNER_RUN_CHECK_H_
#define JCBSIM_RUNNER_RUN_CHECK_H_

#include "runner/run/events.h"
#include "runner/run/metric.h"

typedef struct Response Response;

typedef struct {
  const CheckSpec* spec;
  const Metric* metric;
  Expression signal, target;  // the target may be empty
  const Response* response;   // in their place, for a metric that reads one
  const Event* after;         // or NULL
  int64_t from_ns, to_ns;     // from the start, or from `after`; INT64_MAX for the run's end
  double below, above, equals, within;  // NAN if not given; `within` is absolute
  Unit shown;                           // the unit in which the user wrote the limits
  double tolerance;  // for comparing builds; NAN if not given, INFINITY for "none"
  bool tolerance_is_share;
  Series series;
  int64_t bad_ns;      // when the signal was first not finite, or NOT_YET
  int trend;           // 1 if more samples can only raise the metric, -1 if only lower it; else 0
  int64_t crossed_ns;  // when it passed a limit that it cannot come back from, or NOT_YET
} Check;

typedef struct {
  double value;  // SI; NAN if there is none
  bool passed;
  int64_t failed_ns;  // when it was sure to fail; NOT_YET if it passed, or if more of the run could
                      // tell
  char reason[240];   // why there is none
} Verdict;

// Call check_free even on failure.
bool check_bind(Check* check, const CheckSpec* spec, const Events* events, Error* error);

// For a check whose metric has a quantity: finds its response, which it marks as checked.
bool check_bind_response(Check* check, Response* responses, int count, Error* error);
void check_free(Check* check);

// The signal less its target, now.
double check_value(const Check* check);

void check_sample(Check* check, int64_t time_ns);

// A check fails without a value if it saw no samples or a NaN, or if the run, whose last sample was
// at `end_ns`, did not cover its window.
Verdict check_verdict(const Check* check, int64_t end_ns, bool run_complete);

#endif  // JCBSIM_RUNNER_RUN_CHECK_H_
