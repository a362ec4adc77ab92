// The Jacobian's inverse: the motion of the joints that gives a motion of the tip.
//
// An arm with fewer than six freedoms keeps to the tip's position, and turns it as nearly as it
// then can. One with joints to spare comes as near as the task allows to a second wish, the
// fallback.
#ifndef JCBSIM_CONTROLLERS_ARM_INVERSE_H_
#define JCBSIM_CONTROLLERS_ARM_INVERSE_H_

#include "controllers/arm/posture.h"

// It works on an arm of the UR5e's size, with the motion of slides in Arm.unit.
typedef struct {
  Mat6 directions;   // with fewer than six freedoms: the twists that it keeps to, one a row
  Jacobian reduced;  // along those
  Mat6 inverse;      // of that on a square arm, and else of it times its transpose
  double dexterity;  // about its least singular value: never above, and equal near a singularity
} Inverse;

void inverse_at(Inverse* inverse, const Posture* posture);

// Whether inverse_damped gives way here.
bool inverse_is_damped(const Inverse* inverse);

// The x with jacobian·x = task. The dexterity must not be 0.
VecN inverse_exact(const Inverse* inverse, Vec6 task, VecN fallback);

// The same, but near a singularity it is the damped least-squares answer, which leans towards
// `fallback` along the direction that the tip has lost.
VecN inverse_damped(const Inverse* inverse, Vec6 task, VecN fallback);

// inverse_damped for a single task, with the least motion.
VecN posture_solve(const Posture* posture, Vec6 task);

// How many directions the tip can shift in at this posture, and then turn in without shifting.
void posture_freedoms(int* shifts, int* turns, const Posture* posture);

#endif  // JCBSIM_CONTROLLERS_ARM_INVERSE_H_
