// Finds a gripper, and writes the scenario in which it holds a box.
#ifndef JCBSIM_VERBS_NEW_GRIPPER_H_
#define JCBSIM_VERBS_NEW_GRIPPER_H_

#include "verbs/new/plan.h"

// A gripper is one axis at the end of a limb, or two side by side, that brings two geoms together,
// and with which the twin can hold a box. Writes nothing if the robot has none.
bool gripper_write(Plan* plan, Error* error);

#endif  // JCBSIM_VERBS_NEW_GRIPPER_H_
