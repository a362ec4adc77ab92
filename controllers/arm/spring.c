#include "controllers/arm/spring.h"

static const double FADE_TIME = 0.06;  // s

// Along the direction that the tip loses at a singularity, the joints slow down at this rate, in
// 1/s.
static const double SINGULAR_DAMPING = 20;

// By the trapezoid rule over the coming cycle, which is stable for any gains.
static Vec6 relative_acceleration(const Spring* spring, Vec6 offset, Vec6 rate, Vec6 wrench) {
  const double half = ARM_PERIOD / 2;
  Vec6 out;
  for (int i = 0; i < 6; i++) {
    const double k = spring->stiffness.at[i];
    const double c = spring->damping.at[i];
    out.at[i] = (wrench.at[i] - c * rate.at[i] - k * (offset.at[i] + half * rate.at[i])) /
                (spring->mass.at[i] + half * (c + half * k));
  }
  return out;
}

Vec6 spring_acceleration(Vec6* surplus, const Spring* spring, const Spring* before,
                         const Strain* strain) {
  const Posture* here = strain->posture;
  const Course* plan = strain->plan;
  Posture planned;
  posture_at(&planned, plan->position, strain->tool);
  const Vec6 offset = pose_offset(&here->tip, &planned.tip);
  const Vec6 rate = vec6_sub(mat6_apply(&here->jacobian, strain->speed),
                             mat6_apply(&planned.jacobian, plan->speed));

  const Vec6 wanted = relative_acceleration(spring, offset, rate, strain->wrench);
  const Vec6 former =
      before ? vec6_sub(relative_acceleration(before, offset, rate, strain->wrench), *surplus)
             : (Vec6){{0}};
  *surplus = vec6_scale(vec6_sub(wanted, former), 1 - ARM_PERIOD / FADE_TIME);

  Vec6 task = vec6_add(mat6_apply(&planned.jacobian, plan->acceleration),
                       posture_drift(&planned, plan->speed));
  task = vec6_add(task, vec6_sub(wanted, *surplus));
  task = vec6_sub(task, posture_drift(here, strain->speed));
  return posture_solve(
      here, task,
      vec6_step(plan->acceleration, vec6_sub(plan->speed, strain->speed), SINGULAR_DAMPING));
}

static Vec3 shortened(Vec3 v, double by) {
  const double length = vec_length(v);
  return vec_scale(v, length > by ? 1 - by / length : 0);
}

Vec6 beyond_dead_band(Vec6 wrench, double force, double torque) {
  return vec6_of(shortened(vec6_linear(wrench), force), shortened(vec6_angular(wrench), torque));
}
