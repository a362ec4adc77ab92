// A scenario's `scatter`: each seed gets a slightly different robot.
#ifndef JCBSIM_RUNNER_MODEL_SCATTER_H_
#define JCBSIM_RUNNER_MODEL_SCATTER_H_

#include <mujoco/mujoco.h>
#include <stdint.h>

#include "runner/input/source.h"

// For each PATTERN.PROPERTY: SHARE, scales that property of every object whose name matches by a
// factor of its own, uniform within 1 ± SHARE and fixed by the seed and the name. Overwrites `d`.
// Call it within model_guard.
bool scatter_apply(mjModel* m, mjData* d, const SourceMap* scatter, uint64_t seed, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_SCATTER_H_
