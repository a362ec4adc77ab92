// Runs scenarios, each in a process of its own, so that firmware which crashes fails only its run.
#ifndef JCBSIM_RUNNER_BATCH_H_
#define JCBSIM_RUNNER_BATCH_H_

#include <jansson.h>

#include "runner/run.h"

typedef struct {
  char* scenario;
  bool has_seed;  // in place of the scenario's
  int64_t seed;
  char* out;       // the folder for trace.csv and result.json, or NULL
  json_t* result;  // once it is done; the caller releases it
  double seconds;  // by the wall clock
} Job;

typedef struct {
  RunOptions options;
  int workers;
  bool shows_progress;  // on standard error

  // Called for each job in order, as soon as it and those before it are done. May be NULL.
  void (*report)(const Job* job);
} Batch;

// Gives every job a result. Input that is refused before a run starts leaves its folder as it was.
void batch_run(const Batch* batch, Job* jobs, int count);

// The scenario, and the seed if the job has its own. The caller frees it.
char* job_name(const Job* job);

#endif  // JCBSIM_RUNNER_BATCH_H_
