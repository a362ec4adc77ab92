// trace.csv: time, then the recorded signals in SI units, with the digits to read them back
// exactly.
#ifndef JCBSIM_RUNNER_RUN_TRACE_H_
#define JCBSIM_RUNNER_RUN_TRACE_H_

#include "runner/run/check.h"
#include "runner/util/file.h"

typedef struct {
  const Signal** columns;
  int count;
  int64_t every_ns, next_ns;
  OutputFile file;
} Trace;

// Chooses the columns: what `record` lists, or else what the checks read. Call trace_free even on
// failure.
bool trace_bind(Trace* trace, const Scenario* scenario, Signals* signals, const Check* checks,
                Error* error);
void trace_free(Trace* trace);

bool trace_open(Trace* trace, const char* path, Error* error);

// Whether a row is due in a file whose next is at `next_ns`, which then moves on.
bool trace_is_due(const Trace* trace, int64_t* next_ns, int64_t time_ns);

// Does nothing unless the file is open and a row is due.
void trace_sample(Trace* trace, int64_t time_ns);

#endif  // JCBSIM_RUNNER_RUN_TRACE_H_
