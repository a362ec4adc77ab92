// Near a singularity a slow tip needs fast joints. The laws that yield pass their commands through
// here, which keeps the joints to a little more than the plan's speed.
// All joints are scaled alike, so the tip keeps its direction.
#ifndef JCBSIM_CONTROLLERS_ARM_GOVERNOR_H_
#define JCBSIM_CONTROLLERS_ARM_GOVERNOR_H_

#include "controllers/arm/senses.h"

// As much of `wanted` as the joints may have in this cycle, when they move at `speed`. The first is
// for springs and guiding, which may always use half of the speed limits.
VecN governed_acceleration(VecN wanted, VecN speed, const Course* plan);
VecN governed_speed(VecN wanted, VecN speed, const Course* plan);

// As much of `wanted` as keeps each rotor below its speed limit, at which a servo that is given
// torques would fault.
VecN governed_torque(VecN wanted, const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_GOVERNOR_H_
