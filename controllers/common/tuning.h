// The console's `set` command: parameters, stiffness and damping of JCB joints.
#ifndef JCBSIM_CONTROLLERS_COMMON_TUNING_H_
#define JCBSIM_CONTROLLERS_COMMON_TUNING_H_

#include "controllers/common/line.h"
#include "controllers/common/link.h"

typedef struct {
  const char* name;
  Link* link;
  int axis;
} Joint;

// `set [joint=NAME] [ks=N] [damping=N] [PARAMETER=VALUE ...]`, for the joints whose names contain
// NAME, or for all. Changes nothing unless all of it is accepted.
void tuning_set(Line* line, const Joint* joints, int count);

#endif  // JCBSIM_CONTROLLERS_COMMON_TUNING_H_
