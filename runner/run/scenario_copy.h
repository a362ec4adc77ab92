// Writes a run's scenario to a file of its own, with all that the command line has changed in it.
#ifndef JCBSIM_RUNNER_RUN_SCENARIO_COPY_H_
#define JCBSIM_RUNNER_RUN_SCENARIO_COPY_H_

#include "runner/run/run.h"

// `changed` is the run's scenario, or a shallow copy with other events, checks or duration. The
// remark goes in the first line. What has come in through ports goes in a second file, PATH.input.
bool scenario_copy_save(const Scenario* changed, const Run* run, const SourceMap* overrides,
                        const char* path, const char* remark, Error* error);

#endif  // JCBSIM_RUNNER_RUN_SCENARIO_COPY_H_
