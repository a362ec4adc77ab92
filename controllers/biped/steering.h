// The console's `walk` and `turn` commands, which start a walk or steer the one under way.
#ifndef JCBSIM_CONTROLLERS_BIPED_STEERING_H_
#define JCBSIM_CONTROLLERS_BIPED_STEERING_H_

#include "controllers/biped/posture.h"

// `walk [speed=V] [side=V] [turn=RATE] [steps=N]`. During a walk, what is left out stays as it is.
void steering_walk(Posture* posture, Line* line);

// `turn angle=A`
void steering_turn(Posture* posture, Line* line);

#endif  // JCBSIM_CONTROLLERS_BIPED_STEERING_H_
