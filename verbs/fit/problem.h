// What a fit works on: logs, the parameters, and where each sample stands in a vector of residuals.
#ifndef JCBSIM_VERBS_FIT_PROBLEM_H_
#define JCBSIM_VERBS_FIT_PROBLEM_H_

#include "verbs/fit/parameters.h"

// One log, with the scenario that plays it.
typedef struct {
  const char* scenario;
  char* log;    // in place of the scenario's; may be NULL
  bool listed;  // that is one of the scenario's `logs`, and was not named on the command line
  bool held_out;

  Run run;  // which never steps
  uint64_t inputs_hash;
  double onset;  // when its measurements first move
} Experiment;

// A column that matches something: `count` of its samples, from `first`.
typedef struct {
  int experiment, index;  // of the column in its log
  const LogColumn* column;
  int first, count;
  double latest_delay;
  double spread;  // the standard deviation of its samples
  int offset;     // in the residuals
} Channel;

typedef struct {
  Experiment* experiments;  // those that are held out come last, and so do their channels
  int experiment_count;
  RunOptions options;
  int workers;
  bool shows_progress;  // on standard error

  Parameters parameters;
  Channel* channels;
  int channel_count, fitted_channels;
  int size;  // of the residuals

  int runs, failed_runs;  // so far
  Error first_failure;

  // If this is an array, runs keep in it each drive's {instance, torque, speed}: the greatest RMS.
  json_t* duties;
} Problem;

// Adds the experiments of a scenario: its `log`, or all of its `logs`. `path` must outlive them.
bool problem_add_scenario(Problem* problem, const char* path, bool held_out, Error* error);

// Adds one, or makes one that is listed already held out.
void problem_add_log(Problem* problem, const char* scenario, const char* log, bool held_out);

// Takes a problem with its experiments, options and workers. Call problem_close even on failure.
bool problem_open(Problem* problem, Error* error);
void problem_close(Problem* problem);

// The run's time up to which an experiment is played, for a share of what follows its onset.
double experiment_horizon(const Experiment* experiment, double share);

// How many of a channel's samples come before then.
int channel_count_within(const Problem* problem, const Channel* channel, double share);

// Opens an experiment with `extra` after the command line's overrides. Call run_close even on
// failure.
bool problem_open_experiment(Run* run, const Problem* problem, const Experiment* experiment,
                             const SourceMap* extra, Error* error);

#endif  // JCBSIM_VERBS_FIT_PROBLEM_H_
