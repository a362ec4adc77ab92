// What the residuals of a least-squares fit say of its uncertainty, and of its model.
//
// Noise is unrelated to the motion, however it is coloured. So an effect is taken to be missing
// from the model if it explains more of the residuals than it does of the same residuals shifted
// in time.
#ifndef JCBSIM_RUNNER_UTIL_MISFIT_H_
#define JCBSIM_RUNNER_UTIL_MISFIT_H_

#include <stdbool.h>

// Rows that follow each other in time. Those of one group were logged together, and stand together.
typedef struct {
  int first, count;
  int group;
} RowSeries;

// The residuals, in units of their RMS, and the series that make up all their rows.
typedef struct {
  const double* values;
  int rows;
  const RowSeries* series;
  int series_count;
} Residuals;

// Of Σ weight · residual, if the residuals are noise of their own spectrum and changing size.
double residuals_variance(const Residuals* residuals, const double* weights);

// Where a model does not fit, a missing effect has a part that the parameters imitate, which no
// residual shows. It is allowed for as being, at 3σ, as large as the part that shows. This is the
// variance that it adds to each row of a series.
double misfit_allowance(const double* residuals, int count);

// Whether the residuals are so much larger than their change from row to row that they are no
// sensor's noise.
bool residuals_are_smooth(const double* residuals, int count);

typedef struct {
  Residuals residuals;  // less what the parameters can still explain
  const double* slopes;
  int unknowns;
  double *own, *inverse, *shifts;
  double most;  // that an effect has explained beyond chance
  double size;  // of the last effect that was tried, as the residuals have it
} Misfit;

// `slopes` is rows × unknowns, in units to which the unknowns are known beforehand. It and the
// series must outlive `misfit`.
Misfit misfit_open(const Residuals* residuals, const double* slopes, int unknowns);
void misfit_close(Misfit* misfit);

// Tries a missing effect, given as its change of each row at any scale, which is overwritten.
// Returns the sum of squares that it explains, or 0 if chance could explain as much.
double misfit_try(Misfit* misfit, double* effect);

// Adds to the unknowns' covariance how far the effects that were tried would move them.
void misfit_widen(double* covariance, const Misfit* misfit);

#endif  // JCBSIM_RUNNER_UTIL_MISFIT_H_
