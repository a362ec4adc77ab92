// Makes a project from a robot's MJCF or URDF: docs/own-robot.md.
#ifndef JCBSIM_VERBS_NEW_PROJECT_H_
#define JCBSIM_VERBS_NEW_PROJECT_H_

#include "verbs/new/plan.h"

// Adds the project's files to the plan, and writes nothing. `plan->settings` are those of the
// folder's drives.yaml; or, for a new project, have only `ideal` and a `model` from the current
// folder. The same model and settings give the same files.
bool project_plan(Plan* plan, const char* folder, Error* error);

#endif  // JCBSIM_VERBS_NEW_PROJECT_H_
