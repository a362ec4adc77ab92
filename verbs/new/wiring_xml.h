// Writes the MJCF of drives, encoders, boards and buses.
#ifndef JCBSIM_VERBS_NEW_WIRING_XML_H_
#define JCBSIM_VERBS_NEW_WIRING_XML_H_

#include "verbs/new/plan.h"

// More boards than this on one bus would not all be ready within the warm start.
enum { AXES_A_BUS = 16 };

// The endings of the names of the actuators that carry a legged command.
extern const char* const LEGGED_INPUTS[4];

// A supervisor other than the usual one, which takes some of the axes on a bus of its own.
typedef struct {
  const char* name;      // of the board and of its image
  const int* axes;       // in the order of their addresses
  int count;             // of axes; their gears have ARM_STIFFNESS if they have no STIFFNESS
  const char* sensor;    // one more device for its tuple, which the caller writes; or NULL
  const char* describe;  // the board's `description`, or NULL
} Takeover;

static inline bool is_taken(const Takeover* takeover, const Plan* plan, const Axis* axis) {
  for (int i = 0; takeover && i < takeover->count; i++) {
    if (plan->axes + takeover->axes[i] == axis) return true;
  }
  return false;
}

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
