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
  Vec3 press;  // how far the ground must push from where the footsteps plan it
} Pendulum;

// 1/s at which it falls.
static inline double pendulum_frequency(double height) {
  return sqrt(GRAVITY / height);
}

// Still, over footsteps that are at rest.
void pendulum_init(Pendulum* pendulum, const Footsteps* steps);

// How far its capture point is from the one that the footsteps need.
Vec3 pendulum_miss(const Pendulum* pendulum, const Footsteps* steps, double height, double period);

// One cycle. The plan may have changed in any way since the last: the motion stays smooth.
// Under way it asks no more of the ground than the soles can give.
void pendulum_advance(Pendulum* pendulum, const Footsteps* steps, double height, double period);

// The upright trunk, with its hips at `height`.
Pose pendulum_trunk(const Pendulum* pendulum, const Footing* footing, double height);

// The whole of the ground's force.
Vec3 pendulum_ground_force(const Pendulum* pendulum);

#endif  // JCBSIM_CONTROLLERS_BIPED_PENDULUM_H_
