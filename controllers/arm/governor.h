// Near a singularity a slow tip needs fast joints. The laws that yield pass their commands through
// here, which keeps the joints to a little more than the plan's speed.
// All joints are scaled alike, so the tip keeps its direction.
#ifndef JCBSIM_CONTROLLERS_ARM_GOVERNOR_H_
#define JCBSIM_CONTROLLERS_ARM_GOVERNOR_H_

#include "controllers/arm/senses.h"

// As much of `wanted` as the joints may have in this cycle, when they move at `speed`. The first is
// for springs and guiding, which may always use half of the speed limits.
Vec6 governed_acceleration(Vec6 wanted, Vec6 speed, const Course* plan);
Vec6 governed_speed(Vec6 wanted, Vec6 speed, const Course* plan);

// As much of `wanted` as keeps each rotor below its speed limit, at which a servo that is given
// torques would fault.
Vec6 governed_torque(Vec6 wanted, const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_GOVERNOR_H_
