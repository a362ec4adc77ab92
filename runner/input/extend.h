// A scenario that builds on others, which its key `extends` names.
#ifndef JCBSIM_RUNNER_INPUT_EXTEND_H_
#define JCBSIM_RUNNER_INPUT_EXTEND_H_

#include "runner/input/scenario.h"

// Takes the base's single values where the scenario has none, and puts the base's lists and maps
// before its own. The base must outlast it.
void scenario_extend(Scenario* scenario, const Scenario* base);

#endif  // JCBSIM_RUNNER_INPUT_EXTEND_H_
