// An arm's base parameters, friction and payload, from its motions.
//
// Torque is linear in nearly all of them (regressor.h). A QR decomposition over random states finds
// the combinations that any motion can show. Speed and acceleration come from a polynomial through
// the positions (motion.h), and both sides of each equation are averaged over a short time.
#ifndef JCBSIM_VERBS_ANALYSIS_IDENTIFY_H_
#define JCBSIM_VERBS_ANALYSIS_IDENTIFY_H_

#include "verbs/analysis/motion.h"

enum { IDENTIFY_FORMAT = 1 };

typedef enum {
  ROLE_FITTED,
  ROLE_BASELINE,  // fitted too, and without the payload
  ROLE_HELD_OUT,
} MotionRole;

typedef struct {
  Motion motion;
  MotionRole role;
} Trial;

// NULL with an error if no joint moves in one of the trials, or if one comes twice.
json_t* identify(const Arm* arm, const Trial* trials, int count, Error* error);

// A report of what identify gave.
json_t* identify_report(const json_t* result);

// One joint's row of the regressor and its torque, both averaged over a short time.
typedef struct {
  int joint;
  int block;  // of time
  double time, position, torque;
  double* y;
} Equation;

typedef struct {
  Equation* items;
  int count;
  int block_count;
  Joints lowest, highest;                                   // positions
  int forward[ARM_MOST_JOINTS], backward[ARM_MOST_JOINTS];  // equations
} Equations;

// A joint gives none while it is nearly at rest, where its friction could be anything. Without
// `loaded`, the payload has no part in them.
void equations_of(Equations* equations, const Arm* arm, const Motion* motion, bool loaded);

// Appends copies of `more`.
void equations_join(Equations* equations, const Equations* more, const Arm* arm);

// Of random states throughout the joints' ranges, with the torques of `parameters`.
void equations_of_any_motion(Equations* equations, const Arm* arm, const double* parameters);

// The torque that parameters give, and its derivative by each unless `gradient` is NULL.
double equation_torque(double* gradient, const Equation* equation, const Arm* arm,
                       const double* values);

void equations_free(Equations* equations);

typedef struct {
  double* values;      // of all parameters
  double* covariance;  // size × size; zero for those that were not free
  double* of_noise;    // the part of that which does not allow for what the model lacks
  bool* chosen;        // those that were free
  int size;
  const char* lacks[ARM_MOST_JOINTS];  // what a joint's residuals look like, or NULL for noise
} Estimate;

// Moves the `chosen` parameters from the model's, and those optional terms that the equations
// plainly show. Each joint is weighted by its own residual, and residuals that follow each other
// count as fewer. What the equations say nothing of stays, with
// the uncertainty of its bound.
Estimate estimate_from(const Equations* equations, const Arm* arm, const double* model,
                       const bool* chosen);
void estimate_free(Estimate* estimate);

// The standard deviation of a weighted sum of the parameters.
double estimate_spread(const Estimate* estimate, const double* weights);

#endif  // JCBSIM_VERBS_ANALYSIS_IDENTIFY_H_
