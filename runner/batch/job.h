// One run of a scenario in a batch: what it is to do, and what came of it.
#ifndef JCBSIM_RUNNER_BATCH_JOB_H_
#define JCBSIM_RUNNER_BATCH_JOB_H_

#include <jansson.h>

#include "runner/run/run.h"

typedef enum { FIGURES_NEVER, FIGURES_IF_FAILED, FIGURES_ALWAYS } KeptFigures;

// Only the scenario is needed. Paths may be NULL.
typedef struct Job {
  const char* scenario;
  const RunOptions* options;  // in place of the batch's
  bool has_seed;              // in place of the scenario's
  int64_t seed;
  bool needs_checks;      // a scenario without any is an error
  bool stops_at_failure;  // soon after a check is sure to fail
  bool has_until;         // to stop after the sample at that time
  int64_t until_ns;
  const char* resume;  // a snapshot to start from

  char* out;               // the folder for trace.csv, result.json and report.html
  char* failure_snapshot;  // written if it fails, from shortly before that
  const char* save;        // a snapshot of where it ends
  const char *record, *bus_log, *vcd, *candump, *mcap, *storage;
  const char* scenario_copy;  // which repeats what came in through the ports
  KeptFigures keeps_figures;

  // Gives the result, in place of a run of the scenario. May be NULL.
  json_t* (*task)(const struct Job* job);
  const void* context;       // for the task and the report
  bool skips_exit_handlers;  // such as the leak checker, which slows thousands of short jobs

  // Once it is done.
  json_t* result;
  json_t* figures;  // or NULL
  double seconds;   // by the wall clock
} Job;

#endif  // JCBSIM_RUNNER_BATCH_JOB_H_
