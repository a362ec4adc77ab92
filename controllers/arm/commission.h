// Learns which arm the controller serves, at boot. The drives tell of themselves by their
// nameplates, and the links are described on the console, from the base outwards:
//
//     hinge origin=X,Y,Z turn=X,Y,Z    or slide
//     body mass=M centre=X,Y,Z inertia=XX,YY,ZZ,XY,XZ,YZ
//     ...
//     flange origin=X,Y,Z turn=X,Y,Z force=N torque=NM
//
// docs/arm.md has the rest.
#ifndef JCBSIM_CONTROLLERS_ARM_COMMISSION_H_
#define JCBSIM_CONTROLLERS_ARM_COMMISSION_H_

#include "controllers/common/line.h"

// A board without axes serves the UR5e, and is commissioned at once. `axes` must last.
void commission_begin(const HalAxis* axes);

// Handles HAL_EVENT_CONSOLE until State.commissioned is set.
void commission_dispatch(Terminal* console);

#endif  // JCBSIM_CONTROLLERS_ARM_COMMISSION_H_
