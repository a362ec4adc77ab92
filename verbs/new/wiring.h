// Writes the MJCF of drives, encoders, boards and buses.
#ifndef JCBSIM_VERBS_NEW_WIRING_H_
#define JCBSIM_VERBS_NEW_WIRING_H_

#include "verbs/new/plan.h"

// A supervisor other than the usual one, which takes some of the axes on a bus of its own.
typedef struct {
  const char* name;      // of the board and of its image
  const int* axes;       // in the order of their addresses
  int count;             // of axes; their gears have ARM_STIFFNESS if they have no STIFFNESS
  const char* sensor;    // one more device for its tuple, which the caller writes; or NULL
  const char* describe;  // lines of its description, after those of the joints
} Takeover;

// A whole model but for its closing </mujoco>: links.xml included, the electronics of every axis,
// and the start keyframe. Axes that are not taken over go to the board "joints".
void wiring_write(FILE* out, Plan* plan, const Takeover* takeover);

#endif  // JCBSIM_VERBS_NEW_WIRING_H_
