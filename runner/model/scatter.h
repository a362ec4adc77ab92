// A scenario's `scatter`: each seed gets a slightly different robot.
#ifndef JCBSIM_RUNNER_MODEL_SCATTER_H_
#define JCBSIM_RUNNER_MODEL_SCATTER_H_

#include <mujoco/mujoco.h>
#include <stdint.h>

#include "runner/input/scenario.h"

// Masses are changed in the model. Friction is changed in each contact, since MuJoCo takes that
// from one of the two geoms or from a <pair>, and would ignore a change of the other.
typedef struct {
  const SourceMap* map;
  const mjModel* m;
  double* friction;  // by geom: its factor, or 0 if it has none. NULL if no geom has.
  bool* rubbed;      // by geom: it has had a contact with friction
} Scatter;

// For each PATTERN.PROPERTY: SHARE, scales that property of every object whose name matches by a
// factor of its own, uniform within 1 ± SHARE and fixed by the seed and the name. Overwrites `d`.
// Call it within model_guard, and scatter_close even on failure.
bool scatter_open(Scatter* scatter, mjModel* m, mjData* d, const Scenario* scenario, uint64_t seed,
                  Error* error);
void scatter_close(Scatter* scatter);

// In place of mj_forward.
void scatter_forward(const Scatter* scatter, const mjModel* m, mjData* d);

// For a run that resumes, and so has not seen its earlier contacts.
void scatter_assume_acted(const Scatter* scatter);

// Fails if a key scatters only the friction of geoms that have touched nothing.
bool scatter_has_acted(const Scatter* scatter, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_SCATTER_H_
