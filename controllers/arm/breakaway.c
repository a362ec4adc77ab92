#include "controllers/arm/breakaway.h"

// In m/s. The plan has a heading from the first, and a stroke begins only below the second.
static const double SLOWEST = 5e-6, FASTEST_START = 0.02;

// The coefficient of friction is taken for this at first, and then learnt over so many m.
static const double ASSUMED_FRICTION = 0.5, FRICTION_DISTANCE = 0.005;
static const double LEAST_PRESSURE = 2;  // N

// The gears are wound to this share of the friction, with a time constant in s and at most an
// acceleration in m/s².
static const double WOUND = 0.9, WINDING_TIME = 0.035, WINDING_ACCELERATION = 0.25;

// They take up the rest at this speed in m/s: the first where friction does not dig the tool in,
// and the second where it adds this share of the normal force's own deflection.
static const double CREEP[2] = {0.0035, 0.0015}, DIGGING = 0.6;

// Wedging grows from 0 to 1 between these shares of the deflection. At 1 the lift is greater by
// this share, since a tool that is lifted too little digs in further, and one lifted too much
// slips.
static const double WEDGING[2] = {0.3, 0.7}, WEDGED_LIFT = 0.28;

// The tip counts as stuck until the friction is within so many N of its limit.
static const double STUCK_MARGIN = 2.5;

// It slides once it has moved so many m, and m a newton, which it also gives while it sticks.
static const double SLIP = 1.5e-5, SLIP_BY_PRESSURE = 1.5e-6;

static const double LONGEST_HOLD = 0.002;                // m of the plan
static const double HOLD_FADE = 0.09, SLACK_FADE = 0.3;  // s

void breakaway_begin(Breakaway* breakaway) {
  *breakaway = (Breakaway){.coefficient = ASSUMED_FRICTION};
}

// Follows the stroke from its start until the tip slides, and from then on learns the friction.
static void watch(Breakaway* breakaway, Vec3 heading, double speed, const Rubbing* rubbing) {
  const Vec3 tip = rubbing->posture->tip.position;
  const double pressure = fmax(rubbing->pressure, LEAST_PRESSURE * arm.scale.force);
  if (vec_dot(heading, breakaway->heading) <= 0 && speed < FASTEST_START * arm.scale.deflection) {
    breakaway->origin = tip;
    breakaway->planned = breakaway->winding = 0;
    breakaway->hold = 1;
  }
  breakaway->planned += speed * ARM_PERIOD;
  const double slid = vec_dot(vec_sub(tip, breakaway->origin), heading);
  if (breakaway->hold < 1 ||
      slid > SLIP * arm.scale.deflection + SLIP_BY_PRESSURE * arm.scale.compliance * pressure ||
      breakaway->planned > LONGEST_HOLD * arm.scale.deflection) {
    breakaway->hold = fmax(breakaway->hold - ARM_PERIOD / HOLD_FADE, 0);
  }
  if (breakaway->hold == 0) {
    breakaway->has_learnt = true;
    breakaway->coefficient +=
        (rubbing->friction / pressure - breakaway->coefficient) *
        fmin(speed * ARM_PERIOD / (FRICTION_DISTANCE * arm.scale.deflection), 1);
  }
}

static double wedging_of(const Breakaway* breakaway, const Rubbing* rubbing) {
  const Vec3 by_pressure = posture_deflection(rubbing->posture, rubbing->normal);
  const double in =
      (breakaway->coefficient + rubbing->slope) * vec_dot(by_pressure, breakaway->heading);
  const double out = fmax(vec_dot(by_pressure, rubbing->normal) + rubbing->compliance,
                          1e-7 * arm.scale.compliance);
  return limit((in / out - WEDGING[0]) / (WEDGING[1] - WEDGING[0]), 0, 1);
}

// Sets the winding and the lift that goes with it. Returns how surely the tip sticks, from 0 to 1.
static double wind(Breakaway* breakaway, double speed, const Rubbing* rubbing) {
  const Vec3 by_friction = posture_deflection(rubbing->posture, breakaway->heading);
  const Vec3 by_pressure = posture_deflection(rubbing->posture, rubbing->normal);
  const double along = fmax(vec_dot(by_friction, breakaway->heading), 1e-7 * arm.scale.compliance);
  const double cross = vec_dot(by_friction, rubbing->normal);
  const double digging = breakaway->coefficient * cross /
                         fmax(vec_dot(by_pressure, rubbing->normal), 1e-7 * arm.scale.compliance);
  const double creep = CREEP[0] + (CREEP[1] - CREEP[0]) * limit(digging / DIGGING, 0, 1);

  const bool waits = breakaway->hold == 1;
  const double grip =
      breakaway->coefficient * fmax(rubbing->pressure, LEAST_PRESSURE * arm.scale.force);
  const double left = waits ? fmax(WOUND * grip - rubbing->friction, 0) * along : 0;
  breakaway->winding =
      fmin(breakaway->winding + WINDING_ACCELERATION * arm.scale.deflection * ARM_PERIOD,
           left / WINDING_TIME + fmin(speed, creep * arm.scale.deflection));
  const double stuck =
      waits ? limit((grip - rubbing->friction) / (STUCK_MARGIN * arm.scale.force), 0, 1) : 0;

  // On a mere assumption it may lift the tool, but not press it in.
  if (cross > 0 || breakaway->has_learnt) {
    breakaway->lift =
        stuck * breakaway->winding * cross / along * (1 + WEDGED_LIFT * breakaway->wedging);
  }
  return stuck;
}

void breakaway_update(Breakaway* breakaway, Vec3 planned, Vec3 pull, const Rubbing* rubbing) {
  const double speed = vec_length(planned);
  const Vec3 heading = vec_scale(planned, speed > SLOWEST ? 1 / speed : 0);
  if (speed > SLOWEST) {
    watch(breakaway, heading, speed, rubbing);
  } else {
    breakaway->hold = 0;
  }
  breakaway->heading = heading;
  breakaway->wedging = wedging_of(breakaway, rubbing);
  breakaway->lift = 0;
  const double stuck = breakaway->hold > 0 ? wind(breakaway, speed, rubbing) : 0;

  // The servos make up for the gears' twist by themselves, but slowly.
  breakaway->lift -= breakaway->lifted / arm.drives[0].loop.twist_filter;
  breakaway->lifted += breakaway->lift * ARM_PERIOD;

  const double held = breakaway->hold * breakaway->hold * (3 - 2 * breakaway->hold);
  breakaway->slack = fmax(held, breakaway->slack - ARM_PERIOD / SLACK_FADE);
  const Vec3 free = vec_scale(vec_add(planned, vec_scale(pull, 1 - breakaway->slack)), 1 - held);
  breakaway->velocity = vec_add(free, vec_scale(heading, held * breakaway->winding));
  breakaway->sliding = vec_scale(breakaway->velocity, 1 - stuck);

  const Vec3 surplus = vec_sub(free, planned);
  const bool smooth = breakaway->slack > 0 && speed > SLOWEST;
  breakaway->acceleration =
      vec_scale(vec_sub(surplus, breakaway->surplus), smooth ? ARM_RATE_HZ : 0);
  breakaway->surplus = surplus;
}
