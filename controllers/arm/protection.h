// The reasons for a protective stop.
#ifndef JCBSIM_CONTROLLERS_ARM_PROTECTION_H_
#define JCBSIM_CONTROLLERS_ARM_PROTECTION_H_

#include "controllers/arm/control.h"

// Shown as the board's fault, so the numbers stay. Those marked switch the arm off.
typedef enum {
  FAULT_NONE = 0,
  FAULT_JOINT = 1,   // off
  FAULT_SAFETY = 2,  // off
  FAULT_FORCE = 3,
  FAULT_COLLISION = 4,
  FAULT_TRACKING = 5,
  FAULT_SPEED = 6,
  FAULT_RANGE = 7,
  FAULT_PROGRAM = 8,
  FAULT_WRIST = 9,
  FAULT_RESET = 10,        // off
  FAULT_DESCRIPTION = 11,  // off
} Fault;

// A limit of 0 is off.
typedef struct {
  double force, torque;  // on the tool
  double collision;      // torque that nothing explains, as a share of each joint's limit
  double error;          // rad between a joint and its command
  double speed;          // of the tip beyond the plan's, while it yields
} Thresholds;

typedef struct {
  Thresholds limits;
  Vec6 wrench;    // filtered
  VecN residual;  // likewise
  Vec6 reading;
  int lively, frozen;  // cycles in a row in which that has changed, and since then has not
} Protection;

Thresholds default_thresholds(void);

// Call it every cycle.
Fault protection_check(Protection* protection, const Control* control, const Motion* motion,
                       const Senses* senses);

// In words, for the faults that protection_check gives.
const char* protection_reason(Fault fault);

#endif  // JCBSIM_CONTROLLERS_ARM_PROTECTION_H_
