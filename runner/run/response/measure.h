// Measures a whole frequency response: an even grid, then more points where they tell the most.
#ifndef JCBSIM_RUNNER_RUN_RESPONSE_MEASURE_H_
#define JCBSIM_RUNNER_RUN_RESPONSE_MEASURE_H_

#include "runner/run/response/response.h"
#include "runner/run/run.h"

// From the run's present state, which it keeps. What goes wrong is left in Response.problem.
void response_measure(Response* response, Run* run);

#endif  // JCBSIM_RUNNER_RUN_RESPONSE_MEASURE_H_
