// The fault that a scenario's event injects.
#ifndef JCBSIM_RUNNER_MODEL_FAULTS_H_
#define JCBSIM_RUNNER_MODEL_FAULTS_H_

#include "plugin/jcbsim.h"
#include "runner/input/scenario.h"

// Gives meaning to the event's fault, device, value, for, rate, count and address.
bool fault_bind(JcbsimFault* fault, const EventSpec* spec, const mjModel* m, mjData* d,
                Error* error);

#endif  // JCBSIM_RUNNER_MODEL_FAULTS_H_
