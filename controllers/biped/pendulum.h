// How the hips must move for the ground to push where the footsteps plan it.
//
// The model has three masses: an inverted pendulum of constant height that moves with the hips, and
// one at each foot. A leg's masses are shared between the two. Two legs are half of this robot, so
// a single mass would misplace the zero-moment point by a third of a sole.
#ifndef JCBSIM_CONTROLLERS_BIPED_PENDULUM_H_
#define JCBSIM_CONTROLLERS_BIPED_PENDULUM_H_

#include "controllers/biped/footsteps.h"

// Horizontal, in the plan's frame.
typedef struct {
  Vec3 position, velocity, acceleration;
} Pendulum;

// Still, over footsteps that are at rest.
void pendulum_init(Pendulum* pendulum, const Footsteps* steps);

// One cycle. The plan may have changed in any way since the last: the motion stays smooth.
void pendulum_advance(Pendulum* pendulum, const Footsteps* steps, double height, double period);

// The upright trunk, with its hips at `height`.
Pose pendulum_trunk(const Pendulum* pendulum, const Footing* footing, double height);

// The whole of the ground's force.
Vec3 pendulum_ground_force(const Pendulum* pendulum);

#endif  // JCBSIM_CONTROLLERS_BIPED_PENDULUM_H_
