// Whether all that a scenario asks for takes effect. A run proves nothing of what did not happen.
#ifndef JCBSIM_RUNNER_RUN_EFFECTS_H_
#define JCBSIM_RUNNER_RUN_EFFECTS_H_

#include "runner/run/run.h"

// Fails if nothing reads an actuator's ctrl.
bool effects_of_ctrl(const Run* run, int actuator, Error* error);

// Before the first step. Fails on an event that cannot act on this model, and on a check of a
// constant.
bool effects_foresee(const Run* run, Error* error);
bool effects_foresee_event(const Run* run, const Event* event, Error* error);

// At each sample.
void effects_watch(Run* run);

// A snapshot does not say what has acted so far, so whatever has begun counts as having acted.
void effects_resume(Run* run);

// At the end. If an event or a scatter never acted, it sets the error and gives OUTCOME_ERROR; or
// OUTCOME_FAILED, where what the firmware or the robot did may be the cause.
Outcome effects_review(const Run* run, Error* error);

// After a step. The same for a console line that a board has refused.
Outcome effects_of_lines(const Run* run, Error* error);

// Whose fault it is that a field's value cannot be sent.
Outcome effects_of_field(const Run* run, const SendField* field);

#endif  // JCBSIM_RUNNER_RUN_EFFECTS_H_
