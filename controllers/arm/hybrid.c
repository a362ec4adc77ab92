#include "controllers/arm/hybrid.h"

static const double TOUCH = 2;                    // N that end the approach
static const double APPROACH_ACCELERATION = 0.2;  // m/s²
static const double PATH_GAIN = 20;               // 1/s, which pulls the other axes onto the plan

// How fast a selected axis may go, in m/s and rad/s, as when it has lost the surface.
static const double FASTEST[2] = {0.05, 0.5};

void hybrid_begin(Hybrid* hybrid, const Task* task) {
  *hybrid = (Hybrid){.task = *task, .frame = rotation_from_angles(task->frame)};
  const bool approaches = task->approach > 0 && vec_length(hybrid_direction(hybrid)) > 0;
  hybrid->phase = approaches ? HYBRID_APPROACHING : HYBRID_PRESSING;
}

Vec3 hybrid_direction(const Hybrid* hybrid) {
  const Vec3 force = mat_apply(&hybrid->frame, vec6_linear(hybrid->task.wrench));
  const double size = vec_length(force);
  return vec_scale(force, size > 0 ? 1 / size : 0);
}

static bool selects(const Hybrid* hybrid, int axis) {
  return hybrid->task.selected >> axis & 1;
}

static double gain_of(const Hybrid* hybrid, int axis) {
  return axis < 3 ? hybrid->task.gain : hybrid->task.turn_gain;
}

static Vec6 into_task(const Hybrid* hybrid, Vec6 v) {
  return vec6_of(mat_apply_transposed(&hybrid->frame, vec6_linear(v)),
                 mat_apply_transposed(&hybrid->frame, vec6_angular(v)));
}

static Vec6 out_of_task(const Hybrid* hybrid, Vec6 v) {
  return vec6_of(mat_apply(&hybrid->frame, vec6_linear(v)),
                 mat_apply(&hybrid->frame, vec6_angular(v)));
}

static Vec6 approach(Hybrid* hybrid, const Senses* senses) {
  const Task* task = &hybrid->task;
  const Vec3 direction = hybrid_direction(hybrid);
  hybrid->approach_speed =
      fmin(task->approach, hybrid->approach_speed + APPROACH_ACCELERATION * ARM_PERIOD);
  hybrid->travelled += hybrid->approach_speed * ARM_PERIOD;
  if (hybrid->travelled > task->reach) hybrid->phase = HYBRID_LOST;
  if (-vec_dot(vec6_linear(senses->wrench), direction) > TOUCH) hybrid->phase = HYBRID_PRESSING;
  return into_task(hybrid, vec6_of(vec_scale(direction, hybrid->approach_speed), (Vec3){0}));
}

// The integral learns the surface's slope. It rests while the speed is at its limit.
static double press(Hybrid* hybrid, int axis) {
  const Task* task = &hybrid->task;
  const double fastest = FASTEST[axis / 3];
  const double error = hybrid->error.at[axis];
  const double speed = gain_of(hybrid, axis) * (error + hybrid->integral.at[axis]);
  if (fabs(speed) < fastest || speed * error < 0) {
    hybrid->integral.at[axis] += task->integral * error * ARM_PERIOD;
  }
  return limit(speed, -fastest, fastest);
}

static Vec6 steady_speed(const Hybrid* hybrid, const Posture* here, Vec6 twist,
                         const Course* plan) {
  if (vec6_peak(plan->speed) == 0) return plan->speed;
  for (int axis = 0; axis < 6; axis++) {
    if (selects(hybrid, axis)) twist.at[axis] = gain_of(hybrid, axis) * hybrid->integral.at[axis];
  }
  return posture_solve(here, out_of_task(hybrid, twist), plan->speed);
}

Vec6 hybrid_speed(Hybrid* hybrid, Vec6 position, const Course* plan, const Senses* senses) {
  Posture here;
  Posture planned;
  posture_at(&here, position, &senses->tool);
  posture_at(&planned, plan->position, &senses->tool);
  const Vec6 planned_twist = into_task(hybrid, mat6_apply(&planned.jacobian, plan->speed));
  Vec6 twist =
      vec6_step(planned_twist, into_task(hybrid, pose_offset(&planned.tip, &here.tip)), PATH_GAIN);

  const Vec6 closing = hybrid->phase == HYBRID_APPROACHING ? approach(hybrid, senses) : (Vec6){{0}};
  hybrid->error = vec6_add(hybrid->task.wrench, into_task(hybrid, senses->wrench));
  for (int axis = 0; axis < 6; axis++) {
    if (!selects(hybrid, axis)) continue;
    twist.at[axis] = hybrid->phase == HYBRID_PRESSING ? press(hybrid, axis) : closing.at[axis];
  }
  hybrid->steady = steady_speed(hybrid, &here, planned_twist, plan);
  return posture_solve(&here, out_of_task(hybrid, twist), plan->speed);
}
