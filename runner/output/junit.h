// Results as JUnit XML: a suite for each scenario, with a case for the run and one for each check.
#ifndef JCBSIM_RUNNER_OUTPUT_JUNIT_H_
#define JCBSIM_RUNNER_OUTPUT_JUNIT_H_

#include "runner/batch.h"

void junit_print(FILE* out, const Job* jobs, int count);

#endif  // JCBSIM_RUNNER_OUTPUT_JUNIT_H_
