// The keyframes of the models with drives, and the ctrl that sends an axis to a position.
#ifndef JCBSIM_VERBS_NEW_KEYFRAMES_H_
#define JCBSIM_VERBS_NEW_KEYFRAMES_H_

#include "verbs/new/supervision.h"

// The ctrl for a position in the model that the scenarios use, and the actuator that takes it.
double keyframes_ctrl(const Plan* plan, const Axis* axis, double position);
const char* keyframes_ctrl_name(Plan* plan, const Axis* axis);

// A drive's actdim: 2, or 3 where it also keeps the original actuator's activation.
int keyframes_act_size(const Plan* plan, const Axis* axis, bool legged, const Takeover* takeover);

// The user's keyframes, with a ctrl and an act that mean in this model what they meant in the
// original, and then the start keyframe. `takeover` may be NULL.
void keyframes_write_all(FILE* out, Plan* plan, bool legged, const Takeover* takeover);

// A <keyframe> section for the model that the scenarios use, with each axis sent to its target.
void keyframes_write(FILE* out, Plan* plan, const char* name, const double* qpos, int nq,
                     const double* targets);

// The same for a model with a takeover.
void keyframes_write_taken(FILE* out, Plan* plan, const Takeover* takeover, const char* name,
                           const double* qpos, const double* targets);

#endif  // JCBSIM_VERBS_NEW_KEYFRAMES_H_
