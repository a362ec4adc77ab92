// The cardan ankle and its two screws.
//
// x points forward, y left and z up; the foot pitches about y and then rolls about x. With both
// angles zero, screw 0 stands at (−back, +side) and screw 1 at (−back, −side), from the level of
// the ankle up to `length`. A screw's force is positive when it pushes.
#ifndef JCBSIM_JCB_ANKLE_H_
#define JCBSIM_JCB_ANKLE_H_

#include "jcb/fixed.h"
#include "jcb/parameters.h"

// How much longer each screw is than at zero angles. Exact, to rounding.
void ankle_travel(Q24 travel[2], Q24 pitch, Q24 roll, const JcbConfig* config);

// Pitch and roll torque from the screws' forces, by the formula that is exact at zero angles.
void ankle_torque(Q16 torque[2], Q16 force_0, Q16 force_1, const JcbConfig* config);

#endif  // JCBSIM_JCB_ANKLE_H_
