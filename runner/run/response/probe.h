// Experiments that branch off a run. Each starts from the same state, and the run, its checks and
// its files see nothing of them.
#ifndef JCBSIM_RUNNER_RUN_RESPONSE_PROBE_H_
#define JCBSIM_RUNNER_RUN_RESPONSE_PROBE_H_

#include "plugin/tap.h"
#include "runner/run/snapshot.h"

typedef struct {
  const Signal* signal;
  double at_start;
} FaultWatch;

typedef struct {
  Run* run;
  Snapshot start;
  const JcbsimTap* tap;  // the host's, which is off meanwhile
  FaultWatch* faults;    // of every board
  int fault_count;
} Probe;

void probe_open(Probe* probe, Run* run);

// Leaves the run as probe_open found it.
void probe_close(Probe* probe);

// Calls `work` from the starting state, and turns a crash in it into false.
bool probe_try(Probe* probe, bool (*work)(void* context, Error* error), void* context,
               Error* error);

// One step, for `work`. Also fails if a board shows a new fault.
bool probe_step(const Probe* probe, const Aside* aside, Error* error);

#endif  // JCBSIM_RUNNER_RUN_RESPONSE_PROBE_H_
