// Plays the logs at points in the space of the parameters, and compares what comes of that.
#ifndef JCBSIM_VERBS_FIT_EVALUATE_H_
#define JCBSIM_VERBS_FIT_EVALUATE_H_

#include "verbs/fit/problem.h"

typedef struct {
  Coordinates at;
  int reseeding;              // added to the seed, for other noise
  const SourceMap* settings;  // beyond the parameters; may be NULL

  double* residuals;  // run less log, and 0 where it was not played; NULL if a run failed
} Point;

// What to play: a share of each experiment, as for experiment_horizon.
typedef struct {
  double share;
  bool with_held_out;
} Extent;

// Fills in the residuals, with a process for each run. The problem counts those that fail.
void evaluate(Problem* problem, Point* points, int count, Extent extent);

// The same for runs whose failure is not the search's. `error` gets the first.
void evaluate_aside(Problem* problem, Point* points, int count, Extent extent, Error* error);
void points_free(Point* points, int count);

// A point that is not evaluated yet: `from`, moved along a direction or one axis, within the
// bounds.
Point point_along(const Problem* problem, const Point* from, const double* direction,
                  double distance);
Point point_beside(const Problem* problem, const Point* from, int axis, double distance);

// The logarithm of the geometric mean of the fitted channels' squared errors. That is the
// likelihood for noises of unknown size, and needs no weights between units. INFINITY if it failed.
double point_cost(const Problem* problem, const Point* point, double share);

// For each residual, the factor that gives each fitted channel of the point an RMS of 1; and 0 for
// the rest. The caller frees it. `used` becomes the number that are not 0.
double* point_weights(int* used, const Problem* problem, const Point* point, double share);

// The sum of squares of the weighted differences of two points' residuals, over `count` from
// `first`.
double points_distance(const Point* a, const Point* b, const double* weights, int first, int count);

#endif  // JCBSIM_VERBS_FIT_EVALUATE_H_
