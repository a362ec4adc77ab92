#include "controllers/biped/recovery.h"

// These were tuned on pushes of 1.4 to 1.9 N·s. Each band is wider than an unpushed walk needs.
static const double HURRY_BAND = 0.038;  // m of miss towards the next foot that change nothing
static const double HURRY_GAIN = 45;     // pace for each m beyond
static const double WAIT_BAND = 0.025;   // the same away from it
static const double WAIT_GAIN = 30;
static const double SLOWEST = 0.1;
static const double FASTEST_SWING = 1.9;
static const double FASTEST_TRANSFER = 2.5;

static const Vec3 STEP_BAND = {0.052, 0.028, 0};  // m of miss that the ankle is left to hold
static const Vec3 STEP_GAIN = {1.3, 0.75, 0};
static const double FORESIGHT = 0.135;  // s; further ahead, a hurried step will have done its part
static const double STEP_SPEED = 0.6;   // m/s at which a foot's goal may move,
static const double LANDING = 0.08;     // and the s before it lands in which that falls to 0

static const double SPREAD_BAND = 0.03;  // m of miss over the stance foot's outer edge
static const double SPREAD_GAIN = 6.5;
static const double WIDEST_SPREAD = 0.1;  // m
static const double SPREAD_SPEED = 0.5;   // m/s

static const double OFFSET_BAND = 0.013;  // m between the trunk and the pendulum
static const double OFFSET_RATE = 6.5;    // 1/s at which the pendulum takes up the rest
static const double DRIFT_BAND = 0.08;    // m/s, likewise
static const double DRIFT_RATE = 10;

static const Vec3 PUSHED = {0.06, 0.04, 0};  // m of miss

// What is left of a value outside of ±band.
static double beyond(double value, double band) {
  return value - limit(value, -band, band);
}

// The same outside of a circle.
static Vec3 beyond_circle(Vec3 value, double radius) {
  const double size = hypot(value.x, value.y);
  return vec_scale(value, size > radius ? 1 - radius / size : 0);
}

static double choose_pace(const Footsteps* steps, Vec3 miss) {
  if (steps->phase == PHASE_SETTLE) return 1;
  const bool swinging = steps->phase == PHASE_SWING;
  const double ahead = leg_side(swinging ? !steps->stance : steps->stance) * miss.y;
  const double change =
      ahead > 0 ? HURRY_GAIN * beyond(ahead, HURRY_BAND) : WAIT_GAIN * beyond(ahead, WAIT_BAND);
  return limit(1 + change, SLOWEST, swinging ? FASTEST_SWING : FASTEST_TRANSFER);
}

static void place_step(Footsteps* steps, Vec3 miss, double frequency, double period) {
  const double left = (steps->duration - steps->time) / fmax(steps->pace, 1);
  const double growth = exp(frequency * fmin(left, FORESIGHT));
  const Vec3 wanted = {STEP_GAIN.x * growth * beyond(miss.x, STEP_BAND.x),
                       STEP_GAIN.y * growth * beyond(miss.y, STEP_BAND.y), 0};
  const double most = STEP_SPEED * period * fmin(1, left / LANDING);
  footsteps_shift_goal(steps, vec_sub(wanted, beyond_circle(vec_sub(wanted, steps->shift), most)));
}

// The legs cannot cross, so no step catches a fall over the stance foot.
static void spread_leg(Footsteps* steps, Vec3 miss, double period) {
  const double outward = beyond(leg_side(steps->stance) * miss.y, SPREAD_BAND);
  const double wanted = limit(SPREAD_GAIN * outward, 0, WIDEST_SPREAD);
  steps->spread += limit(wanted - steps->spread, -SPREAD_SPEED * period, SPREAD_SPEED * period);
}

void recovery_update(Recovery* recovery, Footsteps* steps, Pendulum* pendulum,
                     const Observer* observer, double height, double period) {
  const double frequency = pendulum_frequency(height);
  const Footing footing = footsteps_footing(steps);
  const Pose trunk = pendulum_trunk(pendulum, &footing, height);
  const Vec3 offset = vec_sub(observer->position, (Vec3){trunk.position.x, trunk.position.y, 0});
  const Vec3 drift = vec_sub(observer->velocity, pendulum->velocity);

  Footsteps ordered = *steps;
  if (steps->phase == PHASE_SWING) footsteps_shift_goal(&ordered, (Vec3){0});
  Vec3 miss = vec_add(pendulum_miss(pendulum, &ordered, height, period),
                      vec_add(offset, vec_scale(drift, 1 / frequency)));
  recovery->miss = miss = turned(-trunk.yaw, miss.x, miss.y);
  const bool pushed = fabs(miss.x) > PUSHED.x || fabs(miss.y) > PUSHED.y;
  recovery->calm = pushed ? 0 : recovery->calm + period;

  // Were the pendulum to keep to its plan, the robot would tilt and its soles would tip.
  pendulum->position = vec_add(pendulum->position,
                               vec_scale(beyond_circle(offset, OFFSET_BAND), OFFSET_RATE * period));
  pendulum->velocity =
      vec_add(pendulum->velocity, vec_scale(beyond_circle(drift, DRIFT_BAND), DRIFT_RATE * period));

  steps->pace = choose_pace(steps, miss);
  if (steps->phase != PHASE_SWING || steps->cut_at > 0) return;
  place_step(steps, miss, frequency, period);
  spread_leg(steps, miss, period);
}
