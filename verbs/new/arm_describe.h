// Writes what the arm controller is told of its links: see controllers/arm/commission.h.
#ifndef JCBSIM_VERBS_NEW_ARM_DESCRIBE_H_
#define JCBSIM_VERBS_NEW_ARM_DESCRIBE_H_

#include "verbs/new/arm_chain.h"

// For a board's `description`. It lasts as long as the plan.
const char* arm_describe(const ArmChain* arm, Plan* plan, double force_range, double torque_range);

#endif  // JCBSIM_VERBS_NEW_ARM_DESCRIBE_H_
