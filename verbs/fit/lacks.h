// Looks in a fit's residuals for effects that its model lacks.
#ifndef JCBSIM_VERBS_FIT_LACKS_H_
#define JCBSIM_VERBS_FIT_LACKS_H_

#include "runner/util/misfit.h"
#include "verbs/fit/evaluate.h"

typedef struct {
  bool suspected;  // enough to widen the uncertainties
  bool found;      // enough to say so
  Error effect;    // the one that explains most, in words; empty if it has no name
  Error remedy;    // likewise
  double share;    // of the squared error that it explains
} Lack;

// An effect and the residuals must share no noise, so they come from different runs.
typedef struct {
  Problem* problem;
  const Point* best;
  const double* weights;
  const double* reference;  // the weighted residuals of a twin, from which effects are measured
  Misfit* misfit;           // of other twins
} LackSearch;

// Tries the drives' effects that are not fitted, with a run for each, and shapes that follow the
// motion. `duties` is as Problem has it, and `chance` the squared distance between twins.
Lack lack_find(const LackSearch* search, const json_t* duties, double chance);

#endif  // JCBSIM_VERBS_FIT_LACKS_H_
