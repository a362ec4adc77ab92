// A scenario's `logs`: many logs of one robot, each with the settings under which it was taken.
#ifndef JCBSIM_RUNNER_INPUT_LOG_LIST_H_
#define JCBSIM_RUNNER_INPUT_LOG_LIST_H_

#include "runner/input/scenario.h"

// Fills the scenario's `listed_logs`. An entry that names no file is an error.
bool log_list_expand(Scenario* scenario, Error* error);

// The listed log that is the file at `path`, or NULL.
const ListedLog* log_list_find(const Scenario* scenario, const char* path);

// Gives the scenario the settings of its `log`, which is the first listed if it names none.
void log_list_apply(Scenario* scenario);

#endif  // JCBSIM_RUNNER_INPUT_LOG_LIST_H_
