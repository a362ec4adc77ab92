#include "runner/util/misfit.h"

#include <math.h>
#include <mujoco/mujoco.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/util/linear.h"

// In σ: from where an effect widens the uncertainties, and from where it counts as shown. Some
// tens are tried, so both are higher than for one test.
static const double HINTED = 2.5, SHOWN = 4.5;

// A fit takes up some of the slow part of its noise, and the rest then looks too small. This many
// independent samples are taken to be lost that way.
static const double ABSORBED = 10;

static const double SMOOTH = 10;      // RMS over that of white noise with the same steps
static const double IMITATED = 1e-3;  // an effect of which the parameters leave less, in squares

enum { SHIFTS = 64, NEAREST_SHIFT = 4, BLOCKS = 16 };

// Three estimates, of which each is too small where another is right: for white noise, for noise
// that is correlated, and for noise that is larger in some stretches. `*memory` becomes the share
// of the rows that make one independent sample.
static double variance_of(double* memory, const Residuals* residuals, const double* weights) {
  double white = 0;
  double shifted = 0;
  double blocked = 0;
  double shifts[SHIFTS] = {0};
  double blocks[BLOCKS] = {0};
  const RowSeries* end = residuals->series + residuals->series_count;
  int rows = 0;  // in the longest series of each group
  int longest = 0;
  for (const RowSeries* series = residuals->series; series < end; series++) {
    const double* x = weights + series->first;
    const double* e = residuals->values + series->first;
    const int n = series->count;
    white += mju_dot(x, x, n) * mju_dot(e, e, n) / fmax(n, 1);
    for (int k = 0; k < SHIFTS; k++) {
      const int by = (int)((int64_t)n * (k + NEAREST_SHIFT) / (SHIFTS + 2 * NEAREST_SHIFT - 1));
      shifts[k] += mju_dot(x, e + by, n - by) + mju_dot(x + n - by, e, by);
    }
    for (int i = 0; i < n; i++) blocks[(int64_t)i * BLOCKS / n] += x[i] * e[i];
    if (n > longest) longest = n;
    if (series + 1 < end && series[1].group == series->group) continue;
    shifted += mju_dot(shifts, shifts, SHIFTS) / (double)SHIFTS;
    blocked += mju_dot(blocks, blocks, BLOCKS);
    mju_zero(shifts, SHIFTS);
    mju_zero(blocks, BLOCKS);
    rows += longest;
    longest = 0;
  }
  *memory = white > 0 ? fmax(shifted / white, 1) / rows : 0;
  return fmax(white, fmax(shifted, blocked));
}

double residuals_variance(const Residuals* residuals, const double* weights) {
  double memory = 0;
  const double variance = variance_of(&memory, residuals, weights);
  return variance * (1 + ABSORBED * memory);
}

// White noise has no part in the product of neighbours.
double misfit_allowance(const double* residuals, int count) {
  return count > 1 ? fmax(mju_dot(residuals, residuals + 1, count - 1), 0) / (3 * 3) : 0;
}

bool residuals_are_smooth(const double* residuals, int count) {
  double steps = 0;
  for (int i = 1; i < count; i++) steps += pow(residuals[i] - residuals[i - 1], 2);
  return mju_dot(residuals, residuals, count) > SMOOTH * SMOOTH * steps / 2;
}

// Takes from a column what the parameters can imitate, and gives their move for that.
static void project(double* move, double* column, const Misfit* misfit) {
  const int n = misfit->unknowns;
  AUTO_FREE double* pull = matrix_new(1, n);
  mju_mulMatTVec(pull, misfit->slopes, column, misfit->residuals.rows, n);
  mju_mulMatVec(move, misfit->inverse, pull, n, n);
  for (int i = 0; i < misfit->residuals.rows; i++) {
    column[i] -= mju_dot(ROW(misfit->slopes, i, n), move, n);
  }
}

Misfit misfit_open(const Residuals* residuals, const double* slopes, int unknowns) {
  const int n = unknowns;
  Misfit misfit = {.residuals = *residuals,
                   .slopes = slopes,
                   .unknowns = n,
                   .own = matrix_new(1, residuals->rows),
                   .inverse = matrix_new(n, n),
                   .shifts = matrix_new(n, n)};
  AUTO_FREE double* information = matrix_new(n, n);
  AUTO_FREE double* move = matrix_new(1, n);
  mju_mulMatTMat(information, slopes, slopes, residuals->rows, n, n);
  for (int i = 0; i < n; i++) ROW(information, i, n)[i] += 1;
  mju_eye(misfit.inverse, n);
  if (!matrix_solve(misfit.inverse, information, n, n)) mju_zero(misfit.inverse, n * n);
  mju_copy(misfit.own, residuals->values, residuals->rows);
  project(move, misfit.own, &misfit);
  misfit.residuals.values = misfit.own;
  return misfit;
}

void misfit_close(Misfit* misfit) {
  free(misfit->own);
  free(misfit->inverse);
  free(misfit->shifts);
  *misfit = (Misfit){0};
}

// The noise is judged by what the effect leaves, or a large effect would hide itself.
double misfit_try(Misfit* misfit, double* effect) {
  const int n = misfit->unknowns;
  const int rows = misfit->residuals.rows;
  AUTO_FREE double* move = matrix_new(1, n);
  const double whole = mju_dot(effect, effect, rows);
  project(move, effect, misfit);
  const double left = mju_dot(effect, effect, rows);
  if (!(left > IMITATED * whole)) return 0;

  const double size = misfit->size = mju_dot(effect, misfit->own, rows) / left;
  const double explained = size * size * left;
  AUTO_FREE double* rest = matrix_new(1, rows);
  mju_addScl(rest, misfit->own, effect, -size, rows);
  Residuals noise = misfit->residuals;
  noise.values = rest;
  double memory = 0;
  const double variance = variance_of(&memory, &noise, effect);
  const double sigmas = fabs(size) * left / sqrt(variance) / (1 + ABSORBED * memory);
  if (!(sigmas > HINTED)) return 0;

  // The effects that explain most have most say.
  const double belief = 1 - pow(HINTED / sigmas, 2);
  misfit->most = fmax(misfit->most, explained);
  for (int i = 0; i < n; i++) {
    mju_addToScl(ROW(misfit->shifts, i, n), move, belief * pow(explained * size, 2) * move[i], n);
  }
  return sigmas > SHOWN ? explained : 0;
}

void misfit_widen(double* covariance, const Misfit* misfit) {
  if (misfit->most == 0) return;
  mju_addToScl(covariance, misfit->shifts, pow(misfit->most, -2),
               misfit->unknowns * misfit->unknowns);
}
