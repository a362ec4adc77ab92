#include "controllers/arm/spring.h"

#include "controllers/arm/governor.h"

static const double FADE_TIME = 0.06;  // s

// Along the direction that the tip loses at a singularity, the joints slow down at this rate, in
// 1/s.
static const double SINGULAR_DAMPING = 20;

static const double PASSING_SPEED = 0.05;  // rad/s, from which a plan counts as moving
static const double SLIGHT_FORCE = 1.5;    // N
static const double SLIGHT_TORQUE = 0.1;   // N·m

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

// The tip's pose does not say on which side of a singularity the joints come out, and hardly draws
// them back from one. So along the direction that the plan loses they follow it in joint space:
// while it moves, or while no wrench is there to be rendered.
static Vec6 led_through(Vec6 acceleration, Vec6 fallback, const Posture* planned,
                        const Spring* spring, const Strain* strain) {
  const double load = vec_length(vec6_linear(strain->wrench)) / SLIGHT_FORCE +
                      vec_length(vec6_angular(strain->wrench)) / SLIGHT_TORQUE;
  const double share = limit(fmax(vec6_peak(strain->plan->speed) / PASSING_SPEED, 2 - load), 0, 1);
  double pull = SINGULAR_DAMPING * SINGULAR_DAMPING / 2;
  for (int i = 0; i < 6; i++) pull = fmin(pull, 2 * spring->stiffness.at[i] / spring->mass.at[i]);
  if (share == 0 || pull == 0) return acceleration;
  const Vec6 led = vec6_step(fallback, vec6_sub(strain->plan->position, strain->position), pull);
  return vec6_step(acceleration, posture_solve(planned, (Vec6){{0}}, vec6_sub(led, acceleration)),
                   share);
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
  const Vec6 fallback =
      vec6_step(plan->acceleration, vec6_sub(plan->speed, strain->speed), SINGULAR_DAMPING);
  const Vec6 acceleration = posture_solve(here, task, fallback);
  return governed_acceleration(led_through(acceleration, fallback, &planned, spring, strain),
                               strain->speed, plan);
}

static Vec3 shortened(Vec3 v, double by) {
  const double length = vec_length(v);
  return vec_scale(v, length > by ? 1 - by / length : 0);
}

Vec6 beyond_dead_band(Vec6 wrench, double force, double torque) {
  return vec6_of(shortened(vec6_linear(wrench), force), shortened(vec6_angular(wrench), torque));
}
