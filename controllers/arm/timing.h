// The fastest timing of a path under the joints' torque and speed limits.
#ifndef JCBSIM_CONTROLLERS_ARM_TIMING_H_
#define JCBSIM_CONTROLLERS_ARM_TIMING_H_

#include "controllers/arm/path.h"
#include "controllers/arm/profile.h"

typedef struct {
  VecN torque;        // of the motors, friction included
  VecN gear;          // what the links take of that
  VecN speed;         // of the joints
  double path_speed;  // of the parameter
} Capacity;

// False if the torque does not suffice to move along the path at all.
bool timing_optimal(Profile* profile, const Path* path, const Capacity* capacity, Shaper shaper);

// The factor on a profile's time, 1 or more, that brings it within the limits wherever going slower
// helps.
double timing_stretch(const Profile* profile, const Path* path, const Capacity* capacity);

#endif  // JCBSIM_CONTROLLERS_ARM_TIMING_H_
