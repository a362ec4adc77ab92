// The least-squares solution of an arm's equations, and how far it can be trusted.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/util/linear.h"
#include "runner/util/misfit.h"
#include "verbs/analysis/identify.h"
#include "verbs/analysis/regressor.h"

// An optional term stays if it is this many σ from the model, and this share of its joint's torque.
static const double KEPT = 4, LEAST_TERM = 0.002;
static const double FIRST_STRIBECK = 0.1;  // of the joint's greatest speed

// A missing effect is worth a word once its RMS is this share of its joint's torque.
static const double LEAST_MISSING = 0.01;

enum { ROUNDS = 4, FEWEST_FOR_NOISE = 20 };

// The equations joint by joint, weighted, and linear about the estimate.
typedef struct {
  const Arm* arm;
  Estimate* estimate;
  const Equation** rows;
  int row_count;
  RowSeries series[ARM_MOST_JOINTS];
  Joints noise;  // what one equation is worth
  const double* start;
  double* bounds;
  bool* chosen;
  int* unknowns;
  int count;
  double* gradients;  // rows × size, not weighted
  double* residuals;  // likewise
  double* slopes;     // rows × count, in units of the noise and the bounds
  double* inverse;    // count × count: their covariance
} Solver;

static void sort_rows(Solver* solver, const Equations* equations) {
  for (int joint = 0; joint < solver->arm->count; joint++) {
    const int first = solver->row_count;
    for (int i = 0; i < equations->count; i++) {
      if (equations->items[i].joint == joint)
        solver->rows[solver->row_count++] = &equations->items[i];
    }
    solver->series[joint] = (RowSeries){first, solver->row_count - first, joint};
  }
}

static void linearize(const Solver* solver) {
  for (int i = 0; i < solver->row_count; i++) {
    const Equation* equation = solver->rows[i];
    solver->residuals[i] =
        equation->torque - equation_torque(ROW(solver->gradients, i, solver->estimate->size),
                                           equation, solver->arm, solver->estimate->values);
  }
}

// A joint with too few equations to tell gets the worst of all.
static void measure_noise(Solver* solver) {
  const double freedom = fmax(1 - (double)solver->count / solver->row_count, 0.01);
  double worst = 0;
  double torque = 1e-9;
  for (int i = 0; i < solver->row_count; i++) torque = fmax(torque, fabs(solver->rows[i]->torque));
  for (int joint = 0; joint < solver->arm->count; joint++) {
    const double* own = solver->residuals + solver->series[joint].first;
    const int count = solver->series[joint].count;
    solver->noise[joint] =
        count < FEWEST_FOR_NOISE
            ? 0
            : sqrt(mju_dot(own, own, count) * correlation_length(own, count) / (count * freedom));
    worst = fmax(worst, solver->noise[joint]);
  }
  for (int i = 0; i < solver->arm->count; i++) {
    solver->noise[i] =
        fmax(solver->noise[i] > 0 ? solver->noise[i] : worst, worst > 0 ? 1e-7 * torque : torque);
  }
}

static double weight_of(const Solver* solver, int row) {
  return 1 / solver->noise[solver->rows[row]->joint];
}

// One round of Gauss-Newton. The unknowns are the changes from the start, in units of their bounds.
static void solve(Solver* solver) {
  const int n = solver->count;
  double* values = solver->estimate->values;
  AUTO_FREE double* system = matrix_new(solver->row_count, n + 1);
  AUTO_FREE double* change = matrix_new(1, n);
  linearize(solver);
  measure_noise(solver);
  for (int i = 0; i < solver->row_count; i++) {
    double* row = ROW(system, i, n + 1);
    row[n] = solver->residuals[i];
    for (int j = 0; j < n; j++) {
      const int own = solver->unknowns[j];
      const double slope = ROW(solver->gradients, i, solver->estimate->size)[own];
      row[j] = slope * solver->bounds[own];
      row[n] += slope * (values[own] - solver->start[own]);
    }
    mju_scl(row, row, weight_of(solver, i), n + 1);
    mju_copy(ROW(solver->slopes, i, n), row, n);
  }
  least_squares(change, solver->inverse, system, solver->row_count, n);
  for (int j = 0; j < n; j++) {
    const int own = solver->unknowns[j];
    const double next = solver->start[own] + change[j] * solver->bounds[own];
    const bool is_speed = regressor_term(solver->arm, own) == DRIVE_STRIBECK_SPEED;
    values[own] = is_speed ? mju_clip(next, values[own] / 1.5, values[own] * 1.5) : next;
  }
}

static void settle(Solver* solver, int rounds) {
  solver->count = 0;
  for (int i = 0; i < solver->estimate->size; i++) {
    if (solver->chosen[i]) {
      solver->unknowns[solver->count++] = i;
    } else {
      solver->estimate->values[i] = solver->start[i];
    }
  }
  for (int round = 0; round < rounds; round++) solve(solver);
  linearize(solver);
}

//---------------------------------- Optional terms ------------------------------------------------

static void offer_terms(Solver* solver, double* start) {
  for (int joint = 0; joint < solver->arm->count; joint++) {
    const int first = regressor_drive(solver->arm, joint);
    const RowSeries* series = &solver->series[joint];
    if (series->count < FEWEST_FOR_NOISE) continue;
    double fastest = 0;
    for (int i = series->first; i < series->first + series->count; i++) {
      fastest = fmax(fastest, fabs(solver->rows[i]->y[first + DRIVE_VISCOUS]));
    }
    const int speed = first + DRIVE_STRIBECK_SPEED;
    if (start[speed] == 0) start[speed] = FIRST_STRIBECK * fastest;
    solver->bounds[speed] = solver->estimate->values[speed] = start[speed];
    for (int k = DRIVE_OPTIONAL; k < DRIVE_SIZE; k++) solver->chosen[first + k] = true;
  }
}

static bool is_negligible(const Solver* solver, int joint, int parameter) {
  const RowSeries* series = &solver->series[joint];
  const double change = solver->estimate->values[parameter] - solver->start[parameter];
  double own = 0;
  double torque = 0;
  for (int i = series->first; i < series->first + series->count; i++) {
    own += pow(change * ROW(solver->gradients, i, solver->estimate->size)[parameter], 2);
    torque += pow(solver->rows[i]->torque, 2);
  }
  return own < LEAST_TERM * LEAST_TERM * torque;
}

// Terms can hide each other, so each joint loses only its weakest. Returns whether any did.
static bool drop_weakest_terms(Solver* solver) {
  int weakest[ARM_MOST_JOINTS] = {0};
  Joints least;
  mju_fill(least, KEPT, ARM_MOST_JOINTS);
  for (int j = 0; j < solver->count; j++) {
    const int own = solver->unknowns[j];
    const int term = regressor_term(solver->arm, own);
    if (term < DRIVE_OPTIONAL || term == DRIVE_STRIBECK_SPEED) continue;
    const int joint = (own - regressor_drive(solver->arm, 0)) / DRIVE_SIZE;
    const double change = fabs(solver->estimate->values[own] - solver->start[own]);
    const double spread = solver->bounds[own] * sqrt(ROW(solver->inverse, j, solver->count)[j]);
    const double sigmas = is_negligible(solver, joint, own) ? 0 : change / spread;
    if (sigmas >= least[joint]) continue;
    least[joint] = sigmas;
    weakest[joint] = own;
  }
  bool dropped = false;
  for (int joint = 0; joint < solver->arm->count; joint++) {
    const int own = weakest[joint];
    if (!own) continue;
    dropped = true;
    solver->chosen[own] = false;

    // The next term only shapes these. Alone, the load's would pass for a wrong torque constant.
    const int term = regressor_term(solver->arm, own);
    if (term == DRIVE_STRIBECK || term == DRIVE_LOAD) solver->chosen[own + 1] = false;
  }
  return dropped;
}

//---------------------------------- What the model lacks ------------------------------------------

enum { GAIN, LAG, DRAG, ROOT, DRIFT, SPRING, CURVE, PLACE, ROTOR, SHAPES };

static const char* const shape_names[SHAPES] = {
    [GAIN] = "a wrong torque constant",
    [LAG] = "a delay between its torque and its position",
    [DRAG] = "friction that is not linear in speed",
    [ROOT] = "friction that is not linear in speed",
    [DRIFT] = "friction that changes with time",
    [SPRING] = "a spring, such as a cable",
    [CURVE] = "a spring, such as a cable",
    [PLACE] = "friction that changes with position",
    [ROTOR] = "a wrong rotor inertia in the model, which makes the gear's load wrong"};

static double fitted_torque(const Solver* solver, int row) {
  return solver->rows[row]->torque - solver->residuals[row];
}

// Inertia that is taken for the link's when it is the rotor's adds to friction by load, by the
// share with which that scales the links' part.
static double load_share(const Solver* solver, int row) {
  const double* y = solver->rows[row]->y;
  const int links = regressor_drive(solver->arm, 0);
  const double size = mju_dot(y, y, links);
  const double* gradient = ROW(solver->gradients, row, solver->estimate->size);
  return size > 0 ? mju_dot(gradient, y, links) / size - 1 : 0;
}

static double shape_at(const Solver* solver, int row, int shape) {
  const Equation* equation = solver->rows[row];
  const RowSeries* series = &solver->series[equation->joint];
  const double* drive = equation->y + regressor_drive(solver->arm, equation->joint);
  const double speed = drive[DRIVE_VISCOUS];
  const bool inner = row > series->first && row + 1 < series->first + series->count &&
                     solver->rows[row + 1]->block - solver->rows[row - 1]->block == 2;
  const double shapes[SHAPES] = {
      [GAIN] = fitted_torque(solver, row),
      [LAG] = inner ? fitted_torque(solver, row + 1) - fitted_torque(solver, row - 1) : 0,
      [DRAG] = speed * fabs(speed),
      [ROOT] = copysign(sqrt(fabs(speed)), speed),
      [DRIFT] = mju_sign(speed) * equation->block,
      [SPRING] = equation->position,
      [CURVE] = equation->position * equation->position,
      [PLACE] = mju_sign(speed) * equation->position,
      [ROTOR] = shape == ROTOR ? drive[DRIVE_ROTOR] * load_share(solver, row) : 0};
  return shapes[shape];
}

// Says whether any effect shows at the joint, however small.
static bool try_shapes(Misfit* misfit, const Solver* solver, int joint) {
  const RowSeries* series = &solver->series[joint];
  AUTO_FREE double* effect = matrix_new(1, solver->row_count);
  double torque = 0;
  double most = 0;
  const char* name = NULL;
  for (int shape = 0; shape < SHAPES && series->count >= FEWEST_FOR_NOISE; shape++) {
    mju_zero(effect, solver->row_count);
    torque = 0;
    for (int i = series->first; i < series->first + series->count; i++) {
      effect[i] = weight_of(solver, i) * shape_at(solver, i, shape);
      torque += pow(weight_of(solver, i) * solver->rows[i]->torque, 2);
    }
    const double explained = misfit_try(misfit, effect);
    if (explained > most) name = shape_names[shape];
    most = fmax(most, explained);
  }
  if (most > LEAST_MISSING * LEAST_MISSING * torque) solver->estimate->lacks[joint] = name;
  return most > 0;
}

// Where the links are taken from the model, that may be what is wrong.
static bool try_links(Misfit* misfit, const Solver* solver) {
  AUTO_FREE double* effect = matrix_new(1, solver->row_count);
  bool shown = false;
  for (int k = 0; solver->unknowns[0] >= regressor_drive(solver->arm, 0) &&
                  k < regressor_drive(solver->arm, 0);
       k++) {
    for (int i = 0; i < solver->row_count; i++) {
      effect[i] = weight_of(solver, i) * ROW(solver->gradients, i, solver->estimate->size)[k];
    }
    shown |= misfit_try(misfit, effect) > 0;
  }
  return shown;
}

// Adds inverse · Σ variance·slope·slopeᵀ · inverse, over one joint's rows.
static void add_allowance(double* covariance, const Solver* solver, const RowSeries* series,
                          double variance) {
  const int n = solver->count;
  AUTO_FREE double* gains = matrix_new(series->count, n);
  AUTO_FREE double* square = matrix_new(n, n);
  mju_mulMatMat(gains, ROW(solver->slopes, series->first, n), solver->inverse, series->count, n, n);
  mju_mulMatTMat(square, gains, gains, series->count, n, n);
  mju_addToScl(covariance, square, variance, n * n);
}

static void put_covariance(double* whole, const Solver* solver, const double* covariance) {
  for (int i = 0; i < solver->count; i++) {
    for (int j = 0; j < solver->count; j++) {
      const int a = solver->unknowns[i];
      const int b = solver->unknowns[j];
      ROW(whole, a, solver->estimate->size)
      [b] = ROW(covariance, i, solver->count)[j] * solver->bounds[a] * solver->bounds[b];
    }
  }
}

// What shows at one joint is likely to be at the others too, where the parameters may hide it.
static void find_covariances(const Solver* solver) {
  const int n = solver->count;
  AUTO_FREE double* covariance = matrix_new(n, n);
  AUTO_FREE double* weighted = matrix_new(1, solver->row_count);
  for (int i = 0; i < solver->row_count; i++)
    weighted[i] = weight_of(solver, i) * solver->residuals[i];
  const Residuals residuals = {weighted, solver->row_count, solver->series, solver->arm->count};
  AUTO(misfit_close) Misfit misfit = misfit_open(&residuals, solver->slopes, n);
  bool shown = try_links(&misfit, solver);
  for (int joint = 0; joint < solver->arm->count; joint++)
    shown |= try_shapes(&misfit, solver, joint);

  mju_copy(covariance, solver->inverse, n * n);
  misfit_widen(covariance, &misfit);
  for (int joint = 0; shown && joint < solver->arm->count; joint++) {
    const RowSeries* series = &solver->series[joint];
    add_allowance(covariance, solver, series,
                  misfit_allowance(weighted + series->first, series->count));
  }
  put_covariance(solver->estimate->of_noise, solver, solver->inverse);
  put_covariance(solver->estimate->covariance, solver, covariance);
}

//---------------------------------- All -----------------------------------------------------------

Estimate estimate_from(const Equations* equations, const Arm* arm, const double* model,
                       const bool* chosen) {
  const int size = regressor_size(arm);
  const int rows = equations->count;
  Estimate estimate = {
      .values = matrix_new(1, size),
      .covariance = matrix_new(size, size),
      .of_noise = matrix_new(size, size),
      .chosen = memcpy(allocate((size_t)size, sizeof(bool)), chosen, (size_t)size * sizeof(bool)),
      .size = size};
  AUTO_FREE double* start = matrix_new(1, size);
  Solver solver = {.arm = arm,
                   .estimate = &estimate,
                   .rows = (const Equation**)allocate((size_t)rows, sizeof(Equation*)),
                   .start = start,
                   .bounds = matrix_new(1, size),
                   .chosen = estimate.chosen,
                   .unknowns = allocate((size_t)size, sizeof(int)),
                   .gradients = matrix_new(rows, size),
                   .residuals = matrix_new(1, rows),
                   .slopes = matrix_new(rows, size),
                   .inverse = matrix_new(size, size)};
  mju_copy(start, model, size);
  mju_copy(estimate.values, model, size);
  regressor_bounds(solver.bounds, arm);
  sort_rows(&solver, equations);
  settle(&solver, 2);
  offer_terms(&solver, start);
  settle(&solver, ROUNDS);
  while (drop_weakest_terms(&solver)) settle(&solver, 2);
  settle(&solver, 2);
  find_covariances(&solver);

  // A speed that was only a first guess must not give the model a curve.
  for (int i = 0; i < size; i++) {
    if (!estimate.chosen[i]) estimate.values[i] = model[i];
  }
  free((void*)solver.rows);
  free(solver.bounds);
  free(solver.unknowns);
  free(solver.gradients);
  free(solver.residuals);
  free(solver.slopes);
  free(solver.inverse);
  return estimate;
}

void estimate_free(Estimate* estimate) {
  free(estimate->values);
  free(estimate->covariance);
  free(estimate->of_noise);
  free(estimate->chosen);
  *estimate = (Estimate){0};
}

double estimate_spread(const Estimate* estimate, const double* weights) {
  return sqrt(fmax(0, mju_mulVecMatVec(weights, estimate->covariance, weights, estimate->size)));
}
