// Hashes of what decides a run, by which whatever stays on disk is tied to it. They cover what the
// files hold, and not the folders that they are in. Each reads the log again, so keep the value.
#ifndef JCBSIM_RUNNER_RUN_IDENTITY_H_
#define JCBSIM_RUNNER_RUN_IDENTITY_H_

#include "runner/run/run.h"

// The scenario and its bases as written, the model with its includes and assets, the log, the
// images and the simulator's version. The command line counts only where it chooses a file.
uint64_t run_inputs_hash(const Run* run);

// All that decides the verdict: those inputs, the seed and every --set.
uint64_t run_identity(const Run* run);

// What a state in mid-run rests on. It leaves out the images and the seed, which have messages of
// their own, and what may change on resuming: duration, description, record, responses and so on.
uint64_t run_state_identity(const Run* run);

#endif  // JCBSIM_RUNNER_RUN_IDENTITY_H_
