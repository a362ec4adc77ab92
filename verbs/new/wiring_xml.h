// Writes the MJCF of drives, encoders, boards and buses.
#ifndef JCBSIM_VERBS_NEW_WIRING_XML_H_
#define JCBSIM_VERBS_NEW_WIRING_XML_H_

#include "verbs/new/supervision.h"

// More boards than this on one bus would not all be ready within the warm start.
enum { AXES_A_BUS = 16 };

// A whole model but for its closing </mujoco>: links.xml included, the electronics of every axis,
// and the keyframes. The ctrl of an axis that is taken over is its position. The others go to
// the plan's supervisor. `takeover` may be NULL.
void wiring_write(FILE* out, Plan* plan, const Takeover* takeover);

// The same with a legged command for every axis: its ctrl is a torque, and four more actuators
// carry position, speed, kp and kd.
void wiring_write_legged(FILE* out, Plan* plan);

// The attribute that joins an actuator to the axis's joint or tendon.
const char* wiring_target(Plan* plan, const Axis* axis);

#endif  // JCBSIM_VERBS_NEW_WIRING_XML_H_
