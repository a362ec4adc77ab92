// Finds what the compiled model says of each actuator: its law, travel, load and inertia.
#ifndef JCBSIM_VERBS_NEW_SURVEY_H_
#define JCBSIM_VERBS_NEW_SURVEY_H_

#include "verbs/new/plan.h"

// Lists the axes, and chooses the start pose. Fails on an actuator that no drive can stand for,
// unless the settings leave it ideal.
bool survey_axes(Plan* plan, Error* error);

// Their inertias and weights over many poses, with the rotors that they have by now.
void survey_loads(Plan* plan);

// Moves every joint that follows another by an equality to where that one puts it.
void survey_couple(double* qpos, const mjModel* m);

#endif  // JCBSIM_VERBS_NEW_SURVEY_H_
