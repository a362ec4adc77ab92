// The spring-damper model that turns a target and a measured torque into a position request:
//
//     C·d(deflection)/dt + K·deflection = −torque,    request = target + deflection
//
// Under a steady load the target is therefore missed by torque over stiffness.
#ifndef JCBSIM_JCB_COMPLIANCE_H_
#define JCBSIM_JCB_COMPLIANCE_H_

#include "jcb/fixed.h"
#include "jcb/parameters.h"

typedef struct {
  bool rigid;
  int32_t stiffness;  // Q8 N·m/rad
  Q28 yield;          // radians a tick for each N·m out of balance
  Q24 deflection;
} Compliance;

// K = ks · stiffness_unit and C = damping · damping_unit. Keeps the deflection, so nothing jumps.
void compliance_tune(Compliance* compliance, uint8_t ks, uint8_t damping, const JcbConfig* config,
                     int32_t rate_hz);

// One tick. `torque` is what the drive puts on the joint, less the feedforward. The request stays
// within the joint's limits, and the deflection does not wind up against them.
Q24 compliance_request(Compliance* compliance, Q24 target, Q16 torque, const JcbConfig* config);

// The nearest position within the joint's limits.
Q24 compliance_limit(Q24 position, const JcbConfig* config);

#endif  // JCBSIM_JCB_COMPLIANCE_H_
