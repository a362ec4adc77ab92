// The scenarios that every robot gets, and the parts that the others are written from.
#ifndef JCBSIM_VERBS_NEW_SCENARIOS_H_
#define JCBSIM_VERBS_NEW_SCENARIOS_H_

#include "verbs/new/plan.h"

// Hold, step, push and a bus fault on a test stand; and ctrl, if some ctrl is no position.
bool scenarios_write(Plan* plan, Error* error);

// The positions to which an axis can be sent. They are finite, and have its start between them.
void scenario_travel(double* least, double* most, const Plan* plan, const Axis* axis);

// For each axis, the nearest of those to where it starts. It lasts as long as the plan.
double* scenario_targets(Plan* plan);

// Starts scenarios/NAME.yaml, on model/SCENE.xml.
FILE* scenario_begin(Plan* plan, const char* name, const char* description, const char* scene,
                     const char* key, double duration);

// Adds the check that no joint has had a fault, and closes the file.
void scenario_end(FILE* out, Plan* plan);

// A signal that stands alone, as a YAML scalar.
const char* scenario_signal(Plan* plan, const char* object, const char* quantity);

#endif  // JCBSIM_VERBS_NEW_SCENARIOS_H_
