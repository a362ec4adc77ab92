// Finds a robot's legs and the poses in which it stands and squats, and writes those scenarios.
#ifndef JCBSIM_VERBS_NEW_LEGS_H_
#define JCBSIM_VERBS_NEW_LEGS_H_

#include "verbs/new/hips.h"

// All zero is a robot without legs.
typedef struct {
  int feet[MOST_FEET];  // geoms
  int count;
  double height;  // of the base above the feet, in the start pose
} Legs;

// Marks the legs' axes, and adds the robot's weight to their loads. With more than two legs
// and no keyframe, the start pose gets bent knees.
void legs_find(Legs* legs, Plan* plan);

// The robot on a floor, standing and squatting. If even its twin falls, a note says so instead.
bool legs_write(const Legs* legs, Plan* plan, Error* error);

#endif  // JCBSIM_VERBS_NEW_LEGS_H_
