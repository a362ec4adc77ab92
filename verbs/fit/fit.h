// Adjusts a model's parameters until its runs match logs. least_squares.h has the search, and
// assess.c the uncertainties.
#ifndef JCBSIM_VERBS_FIT_FIT_H_
#define JCBSIM_VERBS_FIT_FIT_H_

#include "verbs/fit/evaluate.h"
#include "verbs/fit/lacks.h"
#include "verbs/fit/least_squares.h"

enum { FIT_FORMAT = 1 };

typedef struct {
  json_t* result;
  json_t* report;

  // Failed if the model does not match the logs, and an error if a parameter changes nothing.
  Outcome outcome;
  Error reason;
} Fit;

// Says how each round went on standard error, and keeps its checkpoint and the MJCF in `folder`.
// Fills `fit` only if it returns OUTCOME_PASSED.
Outcome fit_problem(Fit* fit, Problem* problem, const char* folder, Error* error);

// The report of a result, with plots of the logs beside the runs at its start and at its end.
json_t* fit_report(const json_t* result, const Problem* problem, const Point ends[2]);

typedef enum {
  FINDING_DETERMINED,
  FINDING_NOT_EXCITED,  // a wide step either way does not show
  FINDING_AT_LEAST,     // one up does not
  FINDING_AT_MOST,      // one down does not
  FINDING_AT_MIN,
  FINDING_AT_MAX,
  FINDING_CONFOUNDED,  // others can make up for it
  FINDING_VAGUE,
} Finding;

typedef struct {
  Finding findings[MOST_PARAMETERS];
  Coordinates spreads;  // standard deviations; NAN where there is none
  Coordinates bounds;   // for a finding of at least or at most
  double correlations[MOST_PARAMETERS][MOST_PARAMETERS];
  Lack lack;
} Assessment;

// Takes an evaluated best point, releases its residuals, and puts back to its start what is not
// excited.
void assess(Assessment* assessment, Search* search, Problem* problem);

// Whether the logs hardly tell one parameter from another.
bool assessment_confuses(const Assessment* assessment, int one, int other);

#endif  // JCBSIM_VERBS_FIT_FIT_H_
