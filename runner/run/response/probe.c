#include "runner/run/response/probe.h"

#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"

void probe_open(Probe* probe, Run* run) {
  *probe = (Probe){.run = run, .tap = jcbsim_set_tap(NULL)};
  snapshot_save(&probe->start, run);
  int cursor = 0;
  for (const Signal* signal; (signal = signals_match(&run->signals, "*/fault", &cursor));) {
    probe->faults = grow(probe->faults, probe->fault_count, sizeof(FaultWatch));
    probe->faults[probe->fault_count++] = (FaultWatch){signal, signal_value(signal)};
  }
}

static bool rewind_run(void* argument, Error* error) {
  const Probe* probe = argument;
  return snapshot_restore(probe->run, &probe->start) || FAIL(error, "the run cannot be rewound");
}

void probe_close(Probe* probe) {
  Error error;
  model_guard(rewind_run, probe, &error);
  jcbsim_set_tap(probe->tap);
  snapshot_free(&probe->start);
  free(probe->faults);
}

bool probe_try(Probe* probe, bool (*work)(void* context, Error* error), void* context,
               Error* error) {
  mjData* d = probe->run->model.d;
  const bool ok = model_guard(rewind_run, probe, error) && model_guard(work, context, error);
  d->pstack = d->pbase = 0;  // a crash leaves a frame open
  return ok;
}

bool probe_step(const Probe* probe, const Aside* aside, Error* error) {
  if (!run_step_aside(probe->run, aside, error)) return false;
  for (const FaultWatch* watch = probe->faults; watch < probe->faults + probe->fault_count;
       watch++) {
    const double fault = signal_value(watch->signal);
    if (fault == watch->at_start || fault == 0) continue;
    const char* name = watch->signal->name;
    return FAIL(error, "board '%.*s' shows fault %g", (int)(strrchr(name, '/') - name), name,
                fault);
  }
  return true;
}
