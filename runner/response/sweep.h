// Measures a whole frequency response: an even grid, then more points where they tell the most.
#ifndef JCBSIM_RUNNER_RESPONSE_SWEEP_H_
#define JCBSIM_RUNNER_RESPONSE_SWEEP_H_

#include "runner/response/response.h"
#include "runner/run.h"

// From the run's present state, which it keeps. What goes wrong is left in Response.problem.
void response_measure(Response* response, Run* run);

#endif  // JCBSIM_RUNNER_RESPONSE_SWEEP_H_
