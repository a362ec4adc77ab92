// What each of MuJoCo's actuators does, in the terms of a drive and its supervisor.
#ifndef JCBSIM_VERBS_NEW_ACTUATORS_H_
#define JCBSIM_VERBS_NEW_ACTUATORS_H_

#include <math.h>

#include "verbs/new/plan.h"

// Lets MuJoCo parse and compile a model with its mujoco.pid plugin, which it must never step.
void actuators_declare_pid(void);

// Why no drive can stand for the actuator, or NULL.
const char* actuator_obstacle(const mjModel* m, int actuator);

// Fills in the axis's law. Returns the most torque that the model lets it give, which may be
// infinite.
double actuator_read(Axis* axis, const mjModel* m, double gear);

// Tells the user what the drives do otherwise than the actuators did.
void actuators_note_changes(Plan* plan);

static inline void read_range(double* min, double* max, bool limited, const double* range) {
  *min = limited ? range[0] : -INFINITY;
  *max = limited ? range[1] : INFINITY;
}

#endif  // JCBSIM_VERBS_NEW_ACTUATORS_H_
