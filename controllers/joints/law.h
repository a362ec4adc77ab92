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

typedef struct {
  double activation;
  double integral;  // as a torque
} LawState;

// At power-up a joint starts from the model's activation, if there is one. Otherwise an integrator
// starts where it does not move the joint, and anything else at ctrl.
LawState law_start(const HalAxis* axis, const LinkMotion* measured, bool at_power_up);

// One cycle of `period` seconds, by which it moves the state on.
Impedance law_command(LawState* state, const HalAxis* axis, const LinkMotion* measured,
                      double period);

#endif  // JCBSIM_CONTROLLERS_JOINTS_LAW_H_
