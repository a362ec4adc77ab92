// What the IMU, the potentiometers and the load cells say together: how the hips really move, and
// what presses on a leg from outside.
#ifndef JCBSIM_CONTROLLERS_BIPED_OBSERVER_H_
#define JCBSIM_CONTROLLERS_BIPED_OBSERVER_H_

#include "controllers/biped/attitude.h"
#include "controllers/biped/footsteps.h"

// The joints' replies in the last cycle, and the IMU's in this one.
typedef struct {
  double angles[JOINTS], torques[JOINTS];
  const Attitude* attitude;
  bool stale;  // a bus is stuck, so some are older
} Senses;

typedef struct {
  Vec3 position, velocity;  // of the trunk's centre of mass: horizontal, in the plan's frame

  // N·m that a joint carries beyond what its leg's weight and measured motion need. In the air
  // that is an obstacle or a load cell's error, however badly the leg follows its plan.
  double residuals[JOINTS];

  int samples;               // taken, up to the three that an acceleration needs
  Attitude attitudes[2];     // one and two cycles ago
  LegShape shapes[LEGS][2];  // about the IMU, two and three cycles ago
  double torques[JOINTS];    // two cycles ago
  double unsmoothed[JOINTS];
} Observer;

// One cycle. The feet that `footing` loads are taken to be where it has them.
void observer_update(Observer* observer, const Senses* senses, const Footing* footing,
                     double period);

#endif  // JCBSIM_CONTROLLERS_BIPED_OBSERVER_H_
