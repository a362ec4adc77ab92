// What a URDF means, beyond what MuJoCo reads of it.
#ifndef JCBSIM_VERBS_NEW_URDF_H_
#define JCBSIM_VERBS_NEW_URDF_H_

#include "verbs/new/plan.h"

// Refuses xacro, of which MuJoCo would read a part.
bool urdf_check(const char* text, Error* error);

// Adds mimic joints and speed limits, frees continuous joints, and mends impossible inertias.
bool urdf_complete(Plan* plan, const char* text, Error* error);

// Gives the root link a free joint if the settings ask for it, or else if the robot has legs.
bool urdf_choose_base(Plan* plan, Error* error);

#endif  // JCBSIM_VERBS_NEW_URDF_H_
