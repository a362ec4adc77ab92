// A scenario's `variables`: $NAME and ${NAME} stand for their texts in all its other values.
#ifndef JCBSIM_RUNNER_INPUT_VARIABLES_H_
#define JCBSIM_RUNNER_INPUT_VARIABLES_H_

#include "runner/input/scenario.h"

// Fails on a name that is unknown, and on a variable that nothing uses. A scenario without
// variables is left as it is.
bool variables_expand(Scenario* scenario, Error* error);

#endif  // JCBSIM_RUNNER_INPUT_VARIABLES_H_
