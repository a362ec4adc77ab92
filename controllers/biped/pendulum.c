#include "controllers/biped/pendulum.h"

static const double FOOT_MASS = 0.875;  // the foot, 3/4 of the shank and 1/4 of the thigh
static const double UPPER_MASS = ROBOT_MASS - 2 * 0.875;
static const double FOOT_MOMENT = 0.096;  // kg·m: those masses times their heights
static const double KNEE_MASS = 1.0;      // what both knees take along as they bend forward
static const double SOLE_MOMENT = 0.004;  // kg·m: both feet's masses are ahead of their ankles

static const double HORIZON = 1.4;  // s; what comes later weighs a thousandth
static const double CORRECTION =
    1.6;  // a miss decays this many times as fast as the pendulum falls

// How far from an ankle the ground may be asked to push, in m: a little inside the sole.
static const double HEEL_ROOM = 0.062;
static const double TOE_ROOM = 0.082;
static const double SIDE_ROOM = 0.039;

// Where the pendulum must be pivoted, once the feet's weight and inertia are taken out.
static Vec3 pivot(const Footsteps* steps) {
  const Footing footing = footsteps_footing(steps);
  Vec3 moment = vec_scale(footing.swing_acceleration, FOOT_MOMENT / GRAVITY);
  for (int leg = 0; leg < LEGS; leg++) {
    moment = vec_add(moment, vec_scale(footing.pressures[leg], ROBOT_MASS * footing.loads[leg]));
    moment = vec_sub(moment, vec_scale(footing.feet[leg].position, FOOT_MASS));
  }
  return (Vec3){moment.x / UPPER_MASS, moment.y / UPPER_MASS, 0};
}

void pendulum_init(Pendulum* pendulum, const Footsteps* steps) {
  *pendulum = (Pendulum){.position = pivot(steps)};
}

// The one value of position + velocity / frequency from which the pendulum never runs away: the
// mean of all future pivots, with weights that fall as fast as it does.
static Vec3 capture_point(const Footsteps* steps, double frequency, double period) {
  const double decay = exp(-frequency * period);
  Footsteps future = *steps;
  Vec3 sum = {0};
  double weight = 1;
  for (int i = 0; i * period < HORIZON && future.phase != PHASE_REST; i++) {
    sum = vec_add(sum, vec_scale(pivot(&future), weight * (1 - decay)));
    weight *= decay;
    footsteps_advance(&future, period);
  }
  return vec_add(sum, vec_scale(pivot(&future), weight));
}

static Vec3 own_capture_point(const Pendulum* pendulum, double frequency) {
  return vec_add(pendulum->position, vec_scale(pendulum->velocity, 1 / frequency));
}

Vec3 pendulum_miss(const Pendulum* pendulum, const Footsteps* steps, double height, double period) {
  const double frequency = pendulum_frequency(height);
  return vec_sub(own_capture_point(pendulum, frequency), capture_point(steps, frequency, period));
}

// The nearest to `press` that stays within the box around the loaded soles.
static Vec3 within_soles(const Footsteps* steps, Vec3 press) {
  const Footing footing = footsteps_footing(steps);
  const double yaw = steps->feet[steps->stance].yaw;
  Vec3 planned = {0};
  Vec3 low = {0};
  Vec3 high = {0};
  for (int leg = 0; leg < LEGS; leg++) {
    planned = vec_add(planned, vec_scale(footing.pressures[leg], footing.loads[leg]));
  }
  for (int leg = 0; leg < LEGS; leg++) {
    if (footing.loads[leg] == 0) continue;
    const Vec3 span = vec_sub(footing.feet[leg].position, planned);
    const Vec3 ankle = turned(-yaw, span.x, span.y);
    low = (Vec3){fmin(low.x, ankle.x - HEEL_ROOM), fmin(low.y, ankle.y - SIDE_ROOM), 0};
    high = (Vec3){fmax(high.x, ankle.x + TOE_ROOM), fmax(high.y, ankle.y + SIDE_ROOM), 0};
  }
  const Vec3 own = turned(-yaw, press.x, press.y);
  return turned(yaw, limit(own.x, low.x, high.x), limit(own.y, low.y, high.y));
}

void pendulum_advance(Pendulum* pendulum, const Footsteps* steps, double height, double period) {
  const double frequency = pendulum_frequency(height);
  const Vec3 needed = capture_point(steps, frequency, period);
  const Vec3 miss = vec_sub(own_capture_point(pendulum, frequency), needed);
  const Vec3 planned = pivot(steps);

  // The capture point runs from the pivot, so the pivot sets the pace.
  const Vec3 wanted = vec_add(vec_scale(miss, 1 + CORRECTION),
                              vec_scale(vec_sub(needed, planned), 1 - steps->pace));
  pendulum->press = vec_scale(wanted, UPPER_MASS / ROBOT_MASS);
  if (steps->phase != PHASE_REST) pendulum->press = within_soles(steps, pendulum->press);
  const Vec3 base = vec_add(planned, vec_scale(pendulum->press, ROBOT_MASS / UPPER_MASS));

  // Exact for a pivot that holds through the cycle.
  const Vec3 lean = vec_sub(pendulum->position, base);
  const double even = cosh(frequency * period);
  const double odd = sinh(frequency * period);
  pendulum->acceleration = vec_scale(lean, frequency * frequency);
  pendulum->position =
      vec_add(base, vec_add(vec_scale(lean, even), vec_scale(pendulum->velocity, odd / frequency)));
  pendulum->velocity =
      vec_add(vec_scale(lean, odd * frequency), vec_scale(pendulum->velocity, even));
}

// The hips stand back by as much as makes up for the knees.
Pose pendulum_trunk(const Pendulum* pendulum, const Footing* footing, double height) {
  const double yaw = (footing->feet[LEFT].yaw + footing->feet[RIGHT].yaw) / 2;
  const double rise = (height - ANKLE_HEIGHT) / 2;
  const double knee = sqrt(fmax(0, SEGMENT_LENGTH * SEGMENT_LENGTH - rise * rise));
  const double back = (KNEE_MASS * knee + SOLE_MOMENT) / UPPER_MASS;
  Pose trunk = {.position = vec_sub(pendulum->position, turned(yaw, back, 0)), .yaw = yaw};
  trunk.position.z = height;
  return trunk;
}

Vec3 pendulum_ground_force(const Pendulum* pendulum) {
  return vec_add(vec_scale(pendulum->acceleration, UPPER_MASS), (Vec3){0, 0, ROBOT_MASS * GRAVITY});
}
