// Guesses the figures that nobody gave, and chooses gains that the joint boards keep stable.
#ifndef JCBSIM_VERBS_NEW_MOTORS_H_
#define JCBSIM_VERBS_NEW_MOTORS_H_

#include "verbs/new/plan.h"

// Fills what is absent and needed. A guess has two digits, so drives.yaml holds it exactly.
void motors_guess(Plan* plan);

// Sets each axis's kp and kd, and changes its law to match. Fails if figures do not go together.
bool motors_choose_gains(Plan* plan, Error* error);

#endif  // JCBSIM_VERBS_NEW_MOTORS_H_
