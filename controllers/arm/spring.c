#include "controllers/arm/spring.h"

#include "controllers/arm/governor.h"
#include "controllers/arm/inverse.h"

static const double FADE_TIME = 0.06;  // s

// Along the direction that the tip loses at a singularity, and along those that it leaves free, the
// joints slow down at this rate, in 1/s.
#define FREE_DAMPING (20 * arm.scale.bandwidth)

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
static VecN led_through(VecN acceleration, VecN fallback, const Posture* planned,
                        const Spring* spring, const Strain* strain) {
  const double load = vec_length(vec6_linear(strain->wrench)) / (SLIGHT_FORCE * arm.scale.force) +
                      vec_length(vec6_angular(strain->wrench)) / (SLIGHT_TORQUE * arm.scale.torque);
  const double share =
      limit(fmax(joints_peak(strain->plan->speed) / PASSING_SPEED, 2 - load), 0, 1);
  double pull = FREE_DAMPING * FREE_DAMPING / 2;
  for (int i = 0; i < 6; i++) pull = fmin(pull, 2 * spring->stiffness.at[i] / spring->mass.at[i]);
  if (share == 0 || pull == 0) return acceleration;
  Inverse inverse;
  inverse_at(&inverse, planned);
  if (!inverse_is_damped(&inverse)) return acceleration;
  const VecN led = vecn_step(fallback, vecn_sub(strain->plan->position, strain->position), pull);
  return vecn_step(acceleration, inverse_damped(&inverse, (Vec6){{0}}, vecn_sub(led, acceleration)),
                   share);
}

// The fallback, with a spring to the plan's posture along the motions that the tip leaves free.
static VecN with_posture(VecN fallback, const Inverse* inverse, const Strain* strain) {
  if (!arm_is_redundant()) return fallback;
  const VecN way = vecn_sub(strain->plan->position, strain->position);
  return vecn_step(fallback, inverse_damped(inverse, (Vec6){{0}}, way),
                   FREE_DAMPING * FREE_DAMPING / 2);
}

VecN spring_acceleration(Vec6* surplus, const Spring* spring, const Spring* before,
                         const Strain* strain) {
  const Posture* here = strain->posture;
  const Course* plan = strain->plan;
  Posture planned;
  posture_at(&planned, plan->position, strain->tool);
  const Vec6 offset = pose_offset(&here->tip, &planned.tip);
  const Vec6 rate =
      vec6_sub(posture_twist(here, strain->speed), posture_twist(&planned, plan->speed));

  const Vec6 wanted = relative_acceleration(spring, offset, rate, strain->wrench);
  const Vec6 former =
      before ? vec6_sub(relative_acceleration(before, offset, rate, strain->wrench), *surplus)
             : (Vec6){{0}};
  *surplus = vec6_scale(vec6_sub(wanted, former), 1 - ARM_PERIOD / FADE_TIME);

  Vec6 task =
      vec6_add(posture_twist(&planned, plan->acceleration), posture_drift(&planned, plan->speed));
  task = vec6_add(task, vec6_sub(wanted, *surplus));
  task = vec6_sub(task, posture_drift(here, strain->speed));
  const VecN fallback =
      vecn_step(plan->acceleration, vecn_sub(plan->speed, strain->speed), FREE_DAMPING);
  Inverse inverse;
  inverse_at(&inverse, here);
  const VecN acceleration =
      inverse_damped(&inverse, task, with_posture(fallback, &inverse, strain));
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
