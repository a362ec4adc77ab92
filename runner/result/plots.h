// Gathers a run's figures as it goes: one for each check, and one for each recorded signal.
#ifndef JCBSIM_RUNNER_RESULT_PLOTS_H_
#define JCBSIM_RUNNER_RESULT_PLOTS_H_

#include <jansson.h>

#include "runner/run/run.h"

typedef struct {
  const Run* run;
  int count;  // of checks and signals
  int64_t start_ns, samples;
  int64_t stride;  // samples in a step
  size_t steps;    // that there is room for
  float* ranges;   // for each figure, the lowest and highest of each step
} Plots;

// For a run that will go on until `end_ns`. Memory does not grow with its length.
void plots_open(Plots* plots, const Run* run, int64_t end_ns);
void plots_free(Plots* plots);

// A Run.observe.
void plots_sample(void* observer);

// A list of figures. `checks` is the result's.
json_t* plots_figures(const Plots* plots, const json_t* checks);

#endif  // JCBSIM_RUNNER_RESULT_PLOTS_H_
