// The other ways to command an axis: a legged command, or another supervisor.
#ifndef JCBSIM_VERBS_NEW_SUPERVISION_H_
#define JCBSIM_VERBS_NEW_SUPERVISION_H_

#include "verbs/new/plan.h"

// The endings of the names of the actuators that carry a legged command.
static const char* const LEGGED_INPUTS[] = {"position", "speed", "kp", "kd"};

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

#endif  // JCBSIM_VERBS_NEW_SUPERVISION_H_
