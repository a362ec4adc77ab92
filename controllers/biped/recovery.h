// Catches a push under way, by the capture point: when the next step lands, and where.
//
// The ankles alone hold a small error of the capture point. Beyond that the plan's clock runs fast
// if the robot falls towards the foot that is to take its weight, and waits if it falls away from
// it. The swinging foot aims at where the error will have grown to when it lands.
#ifndef JCBSIM_CONTROLLERS_BIPED_RECOVERY_H_
#define JCBSIM_CONTROLLERS_BIPED_RECOVERY_H_

#include "controllers/biped/observer.h"
#include "controllers/biped/pendulum.h"

typedef struct {
  Vec3 miss;    // of the capture point, against the step as ordered: forward and to the left
  double calm;  // s since the last push, obstacle or stuck bus
} Recovery;

// One cycle. Sets the pace and moves the goal of `steps`, and lets the pendulum yield to the push.
void recovery_update(Recovery* recovery, Footsteps* steps, Pendulum* pendulum,
                     const Observer* observer, double height, double period);

// For a robot that is at rest, or has no IMU.
#define NO_RECOVERY ((Recovery){.calm = INFINITY})

#endif  // JCBSIM_CONTROLLERS_BIPED_RECOVERY_H_
