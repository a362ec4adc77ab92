// The programs outside a run: its host in lockstep, and those at its ports.
#ifndef JCBSIM_RUNNER_RUN_OUTSIDE_H_
#define JCBSIM_RUNNER_RUN_OUTSIDE_H_

#include "runner/run/run.h"

// Before the checks are bound, since they may look for what the host prints.
bool outside_open(Run* run, const RunOptions* options, Error* error);
void outside_close(Run* run);

static inline bool outside_is_used(const Run* run) {
  return run->needs_host || host_is_given(&run->host) || bus_input_is_given(&run->bus_input);
}

// Once all signals are of this instant. A host that sets ctrl leaves Host.has_set_ctrl.
Outcome outside_serve(Run* run, Error* error);

// Once a step, just before it is taken.
Outcome outside_send(Run* run, Error* error);

// At the end, as effects_review: whether what came from outside had any effect.
Outcome outside_review(const Run* run, Error* error);

// Then the host is told, and must exit well.
Outcome outside_finish(Run* run, Error* error);

// Whether it has set a ctrl or sent anything.
bool outside_host_has_acted(const Host* host);

// For snapshots, as a text that the caller frees; NULL if there is nothing outside. `whole` makes
// it good for another run.
char* outside_save(const Run* run, bool whole);
bool outside_restore(Run* run, const char* text, size_t length);

#endif  // JCBSIM_RUNNER_RUN_OUTSIDE_H_
