// What happened in a run and when: the scenario's events, and the boards' faults and modes.
#ifndef JCBSIM_RUNNER_RESULT_MARKS_H_
#define JCBSIM_RUNNER_RESULT_MARKS_H_

#include <jansson.h>

#include "runner/run/run.h"

// A list of {at, kind, label, text} in time order. The kind is "event", "mode", "fault" or
// "failure". The label is short enough for a plot, and the text says it all.
json_t* marks_of_run(const Run* run, const json_t* result);

#endif  // JCBSIM_RUNNER_RESULT_MARKS_H_
