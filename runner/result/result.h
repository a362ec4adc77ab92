// The result of a run, as the JSON of result.json. Every report is written from it.
#ifndef JCBSIM_RUNNER_RESULT_RESULT_H_
#define JCBSIM_RUNNER_RESULT_RESULT_H_

#include <jansson.h>

#include "runner/run/run.h"

enum { RESULT_FORMAT = 1 };

// A result with no checks, for a run that did not get to give its own.
json_t* result_without_run(const char* scenario, Outcome outcome, const char* problem);

// `problem` is why the run stopped early, or NULL. If it was only told to stop, the checks that
// more of the run could decide are pending.
json_t* result_of_run(const Run* run, const char* problem);

const char* outcome_name(Outcome outcome);
Outcome result_outcome(const json_t* result);

// Of the image of that name among the "images" of a result, or "".
const char* result_image_hash(const json_t* result, const char* name);

// Whether one of a's images is not the same in b.
bool result_images_differ(const json_t* a, const json_t* b);

// The names that the values of a check's signal have, if it reads one signal and has no target.
Enumeration check_names(const Check* check);

// The same for its metric, which has them only if it picks one of the samples.
Enumeration check_value_names(const Check* check);

typedef struct {
  Run* run;
  int count;  // of checks and signals
  int64_t start_ns, samples;
  int64_t stride;  // samples in a step
  size_t steps;    // that there is room for
  float* ranges;   // for each figure, the lowest and highest of each step
} Plots;

// For a run that will go on until `end_ns`. Memory does not grow with its length.
void plots_open(Plots* plots, Run* run, int64_t end_ns);
void plots_free(Plots* plots);

// Call it from Run.observe. It does nothing unless they are open.
void plots_sample(Plots* plots);

// A list of figures, for the run's result.
json_t* plots_figures(const Plots* plots, const json_t* result);

#endif  // JCBSIM_RUNNER_RESULT_RESULT_H_
