// The equations that an arm's motions give for its parameters.
#include "verbs/analysis/identify.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/noise.h"
#include "runner/util/linear.h"
#include "verbs/analysis/regressor.h"

static const double BLOCK_TIME = 0.05;
static const double SLOWEST = 0.002, SLOWEST_SHARE = 0.02;  // rad/s or m/s, and of the fastest

enum { RANDOM_STATES = 100 };

static Equation* append(Equations* equations, const Arm* arm, int joint, const double* y) {
  Equation* equation = APPEND_ZERO(equations->items, equations->count);
  *equation = (Equation){
      .joint = joint, .block = equations->block_count, .y = matrix_new(1, regressor_size(arm))};
  mju_copy(equation->y, y, regressor_size(arm));
  return equation;
}

typedef struct {
  double *y, *sum;
  Joints torque, position, least_speed, most_speed;
  double time;
  int count;
} Block;

static bool add_instant(Block* block, Equations* equations, const Arm* arm, const Motion* motion,
                        double time) {
  Joints state[3];
  for (int i = 0; i < arm->count; i++) {
    double own[3];
    if (!motion_state(own, motion, i, time)) return false;
    for (int k = 0; k < 3; k++) state[k][i] = own[k];
    block->torque[i] += motion_torque(motion, i, time);
    block->position[i] += own[0];
    block->least_speed[i] = block->count ? fmin(block->least_speed[i], own[1]) : own[1];
    block->most_speed[i] = block->count ? fmax(block->most_speed[i], own[1]) : own[1];
    equations->lowest[i] = fmin(equations->lowest[i], own[0]);
    equations->highest[i] = fmax(equations->highest[i], own[0]);
  }
  regressor_at(block->y, arm, state[0], state[1], state[2]);
  mju_addTo(block->sum, block->y, arm->count * regressor_size(arm));
  block->time += time;
  block->count++;
  return true;
}

static void add_block(Equations* equations, const Arm* arm, Block* block, const double* slowest,
                      bool loaded) {
  mju_scl(block->sum, block->sum, 1.0 / block->count, arm->count * regressor_size(arm));
  for (int i = 0; i < arm->count; i++) {
    const bool forward = block->least_speed[i] > slowest[i];
    if (!isfinite(block->torque[i]) || (!forward && block->most_speed[i] >= -slowest[i])) continue;
    (forward ? equations->forward : equations->backward)[i]++;
    Equation* equation = append(equations, arm, i, ROW(block->sum, i, regressor_size(arm)));
    equation->time = block->time / block->count;
    equation->torque = block->torque[i] / block->count;
    equation->position = block->position[i] / block->count;
    if (!loaded) mju_zero(equation->y + regressor_payload(arm), BODY_SIZE);
  }
}

static double slowest_speed(const Motion* motion, int joint) {
  const Samples* samples = &motion->position[joint];
  const int stride = (int)ceil(BLOCK_TIME / motion->interval);
  double fastest = 0;
  for (int i = 0; i < samples->count; i += stride) {
    double state[3];
    if (motion_state(state, motion, joint, samples->times[i]))
      fastest = fmax(fastest, fabs(state[1]));
  }
  return fmax(SLOWEST, SLOWEST_SHARE * fastest);
}

// Both sides of an equation pass through the same average, which so adds no error of its own.
void equations_of(Equations* equations, const Arm* arm, const Motion* motion, bool loaded) {
  const Samples* grid = &motion->torque[0];
  Joints slowest;
  *equations = (Equations){0};
  for (int i = 0; i < arm->count; i++) {
    slowest[i] = slowest_speed(motion, i);
    equations->lowest[i] = INFINITY;
    equations->highest[i] = -INFINITY;
  }
  AUTO_FREE double* y = matrix_new(arm->count, regressor_size(arm));
  AUTO_FREE double* sum = matrix_new(arm->count, regressor_size(arm));
  for (int i = 0; i < grid->count; equations->block_count++) {
    const double end = grid->times[i] + BLOCK_TIME - motion->interval / 2;
    Block block = {.y = y, .sum = sum};
    bool whole = true;
    mju_zero(sum, arm->count * regressor_size(arm));
    do {
      whole = whole && add_instant(&block, equations, arm, motion, grid->times[i]);
      i++;
    } while (i < grid->count && grid->times[i] < end);
    if (whole) add_block(equations, arm, &block, slowest, loaded);
  }
}

void equations_join(Equations* equations, const Equations* more, const Arm* arm) {
  for (int i = 0; i < arm->count; i++) {
    equations->lowest[i] =
        fmin(equations->count ? equations->lowest[i] : INFINITY, more->lowest[i]);
    equations->highest[i] =
        fmax(equations->count ? equations->highest[i] : -INFINITY, more->highest[i]);
    equations->forward[i] += more->forward[i];
    equations->backward[i] += more->backward[i];
  }
  for (const Equation* it = more->items; it < more->items + more->count; it++) {
    Equation* copy = append(equations, arm, it->joint, it->y);
    copy->block += it->block;
    copy->torque = it->torque;
    copy->position = it->position;
  }
  equations->block_count += more->block_count;
}

// From −1 to 1.
static double draw(uint64_t* counter) {
  return 2 * noise_uniform(noise_mix(++*counter)) - 1;
}

void equations_of_any_motion(Equations* equations, const Arm* arm, const double* parameters) {
  const mjModel* m = arm->model.m;
  AUTO_FREE double* y = matrix_new(arm->count, regressor_size(arm));
  uint64_t counter = 0;
  for (; equations->block_count < RANDOM_STATES; equations->block_count++) {
    Joints state[3];
    for (int i = 0; i < arm->count; i++) {
      const ArmJoint* joint = &arm->joints[i];
      const mjtNum* range = ROW(m->jnt_range, joint->id, 2);
      const double size = joint->linear ? 0.2 : 1;
      state[0][i] = m->jnt_limited[joint->id]
                        ? (range[0] + range[1] + draw(&counter) * (range[1] - range[0])) / 2
                        : M_PI * size * draw(&counter);
      state[1][i] = size * draw(&counter);
      state[2][i] = 2 * size * draw(&counter);
    }
    regressor_at(y, arm, state[0], state[1], state[2]);
    for (int i = 0; i < arm->count; i++) {
      Equation* equation = append(equations, arm, i, ROW(y, i, regressor_size(arm)));
      equation->torque = equation_torque(NULL, equation, arm, parameters);
    }
  }
}

void equations_free(Equations* equations) {
  for (int i = 0; i < equations->count; i++) free(equations->items[i].y);
  free(equations->items);
  *equations = (Equations){0};
}

// Friction by load grows with what the links take, so it scales their part.
double equation_torque(double* gradient, const Equation* equation, const Arm* arm,
                       const double* values) {
  const double* y = equation->y;
  const int drive = regressor_drive(arm, equation->joint);
  const int links = regressor_drive(arm, 0);
  const int payload = regressor_payload(arm);
  const double* own = values + drive;
  const double direction = y[drive + DRIVE_COULOMB];
  const double load = mju_dot(y, values, links) + mju_dot(y + payload, values + payload, BODY_SIZE);
  const double speed = own[DRIVE_STRIBECK_SPEED];
  const double ratio = speed > 0 ? pow(y[drive + DRIVE_VISCOUS] / speed, 2) : 0;
  const double curve = speed > 0 ? direction * exp(-ratio) : 0;
  const double by_load = own[DRIVE_LOAD] * direction + own[DRIVE_LOAD_ASYMMETRY];
  if (gradient) {
    mju_scl(gradient, y, 1 + by_load * mju_sign(load), regressor_size(arm));
    mju_copy(gradient + drive, y + drive, DRIVE_SIZE);
    gradient[drive + DRIVE_LOAD] = direction * fabs(load);
    gradient[drive + DRIVE_LOAD_ASYMMETRY] = fabs(load);
    gradient[drive + DRIVE_STRIBECK] = curve;
    gradient[drive + DRIVE_STRIBECK_SPEED] =
        speed > 0 ? own[DRIVE_STRIBECK] * curve * 2 * ratio / speed : 0;
  }
  return load + mju_dot(y + drive, own, DRIVE_SIZE) + by_load * fabs(load) +
         own[DRIVE_STRIBECK] * curve;
}
