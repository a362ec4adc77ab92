// Turns a joint's ctrl into the command that makes its board act as the model's own actuator did.
#ifndef JCBSIM_CONTROLLERS_JOINTS_LAW_H_
#define JCBSIM_CONTROLLERS_JOINTS_LAW_H_

#include "controllers/common/link.h"
#include "hal/abi.h"

// The board gives kp·(position − its position) + kd·(speed − its speed) + torque.
typedef struct {
  LinkMotion motion;
  double kp, kd;
} Impedance;

// The activation with which a joint starts: one that does not move it from where it is.
double law_start(const HalAxis* axis, const LinkMotion* measured);

// One cycle of `period` seconds. It moves `*activation` on, if the law has dynamics.
Impedance law_command(double* activation, const HalAxis* axis, const LinkMotion* measured,
                      double period);

#endif  // JCBSIM_CONTROLLERS_JOINTS_LAW_H_
