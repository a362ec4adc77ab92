// Reads the user's MJCF or URDF into the plan's spec, and writes it out as model/links.xml.
#ifndef JCBSIM_VERBS_NEW_IMPORT_H_
#define JCBSIM_VERBS_NEW_IMPORT_H_

#include "verbs/new/plan.h"

// Leaves the plan compiled, with its assets among the project's files and at least one actuator.
bool import_model(Plan* plan, const char* path, Error* error);

// Takes from the spec what the drives now stand for, and writes the rest, less its actuators.
bool import_write_links(FILE* out, Plan* plan, Error* error);

// Fails unless `copy`, which was compiled from links.xml, has the joints and masses of the spec.
bool import_check_copy(const Plan* plan, const mjModel* copy, Error* error);

#endif  // JCBSIM_VERBS_NEW_IMPORT_H_
