// The operator's set-points, and whether they or the console gave the latest instruction.
#ifndef JCBSIM_CONTROLLERS_COMMON_OPERATOR_H_
#define JCBSIM_CONTROLLERS_COMMON_OPERATOR_H_

#include <stdbool.h>

#include "hal/abi.h"

// Copies the inputs to `ctrl`, and says whether any has changed. As `ctrl` starts at zero, a ctrl
// that is all zero at power-up is no instruction.
static inline bool operator_read(double* ctrl, const HalSetpoint* inputs, int count) {
  bool changed = false;
  for (int i = 0; i < count; i++) {
    changed = changed || ctrl[i] != inputs[i].value;
    ctrl[i] = inputs[i].value;
  }
  return changed;
}

#endif  // JCBSIM_CONTROLLERS_COMMON_OPERATOR_H_
