// Along a path, each joint's torque is linear in the parameter's acceleration u and quadratic in
// its speed v. A pass backwards finds at each point the highest v from which the arm can still stop
// in time; a pass forwards then accelerates as hard as it may below that. Its steps in torque would
// ring the gears beyond their rating, so they are then spread into ramps. Last, the move is
// rehearsed on a model with elastic gears, and slowed until what ringing remains fits the rating.
#include "controllers/arm/timing.h"

#include <stddef.h>

enum { BISECTIONS = 30, CHECKS = 400, SUBSTEPS = 2, CYCLES_AN_INERTIA = 10 };

// As measured under the servos' loops: a joint's compliance over its gear's alone.
static const double LOOP_COMPLIANCE = 1.7;

// The ramps that are tried, in periods of the slowest swing.
static const double SPREADS[] = {0.4, 0.7, 1};

// The shares of the ratings that a rehearsal may reach. The rest is for what its model leaves out.
static const double REHEARSED_GEAR = 0.95;
static const double REHEARSED_SPEED = 0.995;

// A move lasts until its ringing is below this share of the rating. It leaves room for as much
// from the move before, which is taken to fade with a time constant of one period.
static const double QUIET = 0.2;
static const double LEAST_ROOM = 0.05;

static const double RINGING_PERIODS = 4;     // rehearsed after the end
static const double LONGEST_REHEARSAL = 60;  // s; it bounds the work for a crawl

static const double TORQUE_SLACK = 1.02;  // on the capacity, between the points of the two passes
static const double LONGEST_STRETCH = 4;

// torque = inertial·u + centrifugal·v² + viscous·v + steady
typedef struct {
  VecN inertial, centrifugal, viscous, steady;
} Torque;

typedef struct {
  Torque motor, gear;
  double fastest;
} Terms;

typedef struct {
  double low, high;
} Range;

static Terms terms_at(const Course* at, const Tool* tool, const Capacity* capacity) {
  const VecN none = {{0}};
  Posture posture;
  posture_at(&posture, at->position, tool);
  Torque all = {.steady = posture_torque(&posture, tool, none, none)};
  all.inertial = vecn_sub(posture_torque(&posture, tool, none, at->speed), all.steady);
  all.centrifugal =
      vecn_sub(posture_torque(&posture, tool, at->speed, at->acceleration), all.steady);
  for (int i = 0; i < arm.count; i++) {
    all.viscous.at[i] = arm.links[i].damping * at->speed.at[i];
    all.centrifugal.at[i] -= all.viscous.at[i];
  }
  Terms terms = {all, all, capacity->path_speed};
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double slope = at->speed.at[i];
    terms.motor.viscous.at[i] += drive->viscous_friction * slope;
    terms.motor.steady.at[i] += drive->coulomb_friction * limit(slope * 1e3, -1, 1);
    terms.gear.inertial.at[i] -= drive->rotor_inertia * slope;
    terms.gear.centrifugal.at[i] -= drive->rotor_inertia * at->acceleration.at[i];
    terms.fastest = fmin(terms.fastest, capacity->speed.at[i] / fabs(slope));
  }
  return terms;
}

// Without acceleration.
static double torque_at(const Torque* torque, int joint, double v) {
  return torque->steady.at[joint] +
         v * (torque->viscous.at[joint] + v * torque->centrifugal.at[joint]);
}

static Range narrowed(Range range, const Torque* torque, double v, VecN most) {
  for (int i = 0; i < arm.count; i++) {
    const double rest = torque_at(torque, i, v);
    const double inertial =
        copysign(fmax(fabs(torque->inertial.at[i]), 1e-9), torque->inertial.at[i]);
    const double reach = most.at[i] / fabs(inertial);
    range.low = fmax(range.low, -rest / inertial - reach);
    range.high = fmin(range.high, -rest / inertial + reach);
  }
  return range;
}

// The accelerations that all motors and gears allow at this speed.
static Range allowed(const Terms* terms, double v, const Capacity* capacity) {
  const Range motors = narrowed((Range){-INFINITY, INFINITY}, &terms->motor, v, capacity->torque);
  return narrowed(motors, &terms->gear, v, capacity->gear);
}

// The acceleration that takes one segment from speed `a` to speed `b`.
static double needed(double a, double b) {
  return (b * b - a * a) * PROFILE_SEGMENTS / 2;
}

// The limits hold at both ends of a segment, and would at a steady speed too. In a sharp bend a
// speed that only braking or accelerating makes possible can leave the pass forwards no way on.
static double highest_entry(const Terms* ends, double exit, const Capacity* capacity) {
  const double exit_low = allowed(&ends[1], exit, capacity).low;
  Range v = {0, fmin(ends[0].fastest, 1e3)};
  for (int i = 0; i < BISECTIONS; i++) {
    const double middle = i ? (v.low + v.high) / 2 : v.high;
    const Range u = allowed(&ends[0], middle, capacity);
    const bool safe = u.low <= 0 && u.high >= 0 && needed(middle, exit) >= fmax(u.low, exit_low);
    *(safe ? &v.low : &v.high) = middle;
  }
  return v.low;
}

static double highest_exit(const Terms* ends, double entry, double most, const Capacity* capacity) {
  const double entry_high = allowed(&ends[0], entry, capacity).high;
  Range v = {0, most};
  for (int i = 0; i < BISECTIONS; i++) {
    const double middle = i ? (v.low + v.high) / 2 : v.high;
    const double high = fmin(entry_high, allowed(&ends[1], middle, capacity).high);
    *(needed(entry, middle) <= high ? &v.low : &v.high) = middle;
  }
  return v.low;
}

//---------------------------------- The gears' ringing --------------------------------------------

// Of the links' slowest swing on their gears, by Dunkerley's sum. The base's swing is apart from
// the others'.
static double period_at(VecN position, const Tool* tool) {
  Posture posture;
  posture_at(&posture, position, tool);
  const MatN inertia = posture_inertia(&posture, tool);
  double sums[2] = {0};
  for (int i = 0; i < arm.count; i++) {
    sums[i > 0] += (inertia.at[i][i] - arm.drives[i].rotor_inertia) / arm.drives[i].stiffness;
  }
  return 2 * PI * sqrt(fmax(sums[0], sums[1]) * LOOP_COMPLIANCE);
}

// How far the elastic arm is from its plan, and the state of its servos' loops.
typedef struct {
  VecN link, link_speed, rotor, rotor_speed;
  VecN twist, integral;
} Flex;

// What the plan asks in one cycle.
typedef struct {
  VecN speed, gear, motor;
} Demand;

static Demand demand_at(const Course* at, Sample s, const Tool* tool) {
  const Course course = {
      at->position, vecn_scale(at->speed, s.speed),
      vecn_step(vecn_scale(at->speed, s.acceleration), at->acceleration, s.speed * s.speed)};
  const VecN torque = course_torque(&course, tool);
  Demand demand = {course.speed, torque, torque};
  for (int i = 0; i < arm.count; i++) {
    demand.gear.at[i] -= arm.drives[i].rotor_inertia * course.acceleration.at[i];
    demand.motor.at[i] += joint_friction(i, course.speed.at[i]);
  }
  return demand;
}

// The inverse of the links' mass matrix. A little is added to it, so that a bare wrist does not
// swing faster than a step can follow.
static MatN mobility_at(VecN position, const Tool* tool, double step) {
  Posture posture;
  posture_at(&posture, position, tool);
  MatN inertia = posture_inertia(&posture, tool);
  for (int i = 0; i < arm.count; i++) {
    inertia.at[i][i] += arm.drives[i].stiffness * step * step / 2 - arm.drives[i].rotor_inertia;
  }
  MatN mobility = {0};
  matn_invert(&mobility, &inertia, arm.count);
  return mobility;
}

static void flex_step(Flex* flex, const Demand* demand, const MatN* mobility, double step) {
  VecN surplus = {{0}};
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double most = drive->torque_limit;
    const double twist = flex->rotor.at[i] - flex->link.at[i];
    const double speed = demand->speed.at[i] + flex->rotor_speed.at[i];
    surplus.at[i] = drive->stiffness * twist - demand->gear.at[i];

    flex->twist.at[i] += (twist - flex->twist.at[i]) * step / drive->loop.twist_filter;
    const double request = limit(
        demand->speed.at[i] + drive->loop.position_gain * (flex->twist.at[i] - flex->rotor.at[i]),
        -drive->speed_limit, drive->speed_limit);
    const double push = drive->loop.speed_gain * (request - speed);
    const double torque = demand->motor.at[i] + push + flex->integral.at[i];
    if (fabs(torque) < most || torque * push < 0) {
      flex->integral.at[i] += drive->loop.speed_integral * push * step;
    }
    const double feedback = limit(torque, -most, most) - demand->motor.at[i];
    flex->rotor_speed.at[i] += step * (feedback - surplus.at[i]) / drive->rotor_inertia;
  }
  flex->link_speed = vecn_step(flex->link_speed, matn_apply(mobility, surplus), step);
  flex->link = vecn_step(flex->link, flex->link_speed, step);
  flex->rotor = vecn_step(flex->rotor, flex->rotor_speed, step);
}

static double gear_torque(const Flex* flex, int joint) {
  return arm.drives[joint].stiffness * (flex->rotor.at[joint] - flex->link.at[joint]);
}

// The room for `inherited` ringing gives way where the `weight` at the start leaves none.
static bool is_within_ratings(const Flex* flex, const Demand* demand, VecN weight,
                              double inherited) {
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double held = fabs(weight.at[i]) / drive->torque_limit;
    const double share = fmax(REHEARSED_GEAR - inherited, held + LEAST_ROOM);
    const double speed = demand->speed.at[i] + flex->rotor_speed.at[i];
    if (fabs(gear_torque(flex, i)) > share * drive->torque_limit) return false;
    if (fabs(speed) > REHEARSED_SPEED * drive->speed_limit) return false;
  }
  return true;
}

static bool is_quiet(const Flex* flex, const Demand* demand) {
  for (int i = 0; i < arm.count; i++) {
    const double ringing = gear_torque(flex, i) - demand->gear.at[i];
    if (fabs(ringing) > QUIET * arm.drives[i].torque_limit) return false;
  }
  return true;
}

// Runs the move from rest until some periods past its end, with the gears as springs without
// damping and the rotors under the servos' loops. Returns how long they ring on after the end, or
// infinity if the move asks too much.
static double rehearse(const Profile* profile, const Path* path, double period) {
  const double step = ARM_PERIOD / (double)SUBSTEPS;
  const double end = profile_duration(profile);
  const double last = fmin(end + RINGING_PERIODS * period, LONGEST_REHEARSAL);
  Course at = {.position = path->from};
  const VecN weight = course_torque(&at, &path->tool);
  Flex flex = {0};
  for (int i = 0; i < arm.count; i++) flex.twist.at[i] = weight.at[i] / arm.drives[i].stiffness;
  flex.rotor = flex.twist;

  MatN mobility = {0};
  double quiet_at = end;
  for (int cycle = 0; cycle * ARM_PERIOD < last; cycle++) {
    const Sample s = profile_at(profile, cycle * ARM_PERIOD);
    at = path_at(path, s.position, at.position);
    if (cycle % CYCLES_AN_INERTIA == 0) mobility = mobility_at(at.position, &path->tool, step);
    const Demand demand = demand_at(&at, s, &path->tool);
    for (int i = 0; i < SUBSTEPS; i++) flex_step(&flex, &demand, &mobility, step);
    const double inherited = QUIET * exp(-cycle * ARM_PERIOD / period);
    if (!is_within_ratings(&flex, &demand, weight, inherited)) return INFINITY;
    if (!is_quiet(&flex, &demand)) quiet_at = fmax(end, cycle * ARM_PERIOD);
  }
  return quiet_at - end;
}

//---------------------------------- The timing ----------------------------------------------------

double timing_stretch(const Profile* profile, const Path* path, const Capacity* capacity) {
  double stretch = 1;
  Course at = {.position = path->from};
  for (int i = 1; i < CHECKS; i++) {
    const Sample s = profile_at(profile, profile->duration * i / (double)CHECKS);
    at = path_at(path, s.position, at.position);
    const Terms terms = terms_at(&at, &path->tool, capacity);
    stretch = fmax(stretch, s.speed / terms.fastest);
    const Range at_rest = allowed(&terms, 0, capacity);
    while (at_rest.low < 0 && at_rest.high > 0 && stretch < LONGEST_STRETCH) {
      const Range u = allowed(&terms, s.speed / stretch, capacity);
      const double acceleration = s.acceleration / (stretch * stretch);
      if (u.low <= acceleration && acceleration <= u.high) break;
      stretch *= 1.002;
    }
  }
  return stretch;
}

static Profile slowed(const double* speeds, double rise, double stretch, Shaper shaper) {
  double slower[PROFILE_SEGMENTS + 1];
  for (int i = 0; i <= PROFILE_SEGMENTS; i++) slower[i] = speeds[i] / stretch;
  Profile profile;
  profile_from_speeds(&profile, slower, rise * stretch);
  profile.shaper = shaper;
  return profile;
}

// The quickest of the spreads, each slowed until it passes. False if none does.
static bool spread_steps(Profile* best, const double* speeds, double period, const Path* path,
                         const Capacity* capacity, Shaper shaper) {
  Capacity ceiling = *capacity;
  ceiling.torque = vecn_scale(ceiling.torque, TORQUE_SLACK);
  ceiling.gear = vecn_scale(ceiling.gear, TORQUE_SLACK);
  best->duration = INFINITY;
  for (size_t i = 0; i < sizeof SPREADS / sizeof SPREADS[0]; i++) {
    // Averaging moves speeds and accelerations to places that they were not planned for.
    const double rise = SPREADS[i] * period;
    const Profile averaged = slowed(speeds, rise, 1, (Shaper){0});
    if (averaged.duration >= best->duration) break;
    const double least = timing_stretch(&averaged, path, &ceiling);
    for (double stretch = least; stretch < LONGEST_STRETCH * least;) {
      Profile trial = slowed(speeds, rise, stretch, shaper);
      if (trial.duration >= best->duration) break;
      trial.duration += rehearse(&trial, path, period);
      if (trial.duration < best->duration) *best = trial;
      if (isfinite(trial.duration)) break;
      stretch += 0.01 * least + 0.15 * (stretch - least);
    }
  }
  return isfinite(best->duration);
}

bool timing_optimal(Profile* profile, const Path* path, const Capacity* capacity, Shaper shaper) {
  Terms terms[PROFILE_SEGMENTS + 1];
  double speeds[PROFILE_SEGMENTS + 1] = {0};
  Course at = {.position = path->from};
  double period = 0;
  for (int i = 0; i <= PROFILE_SEGMENTS; i++) {
    at = path_at(path, (double)i / PROFILE_SEGMENTS, at.position);
    terms[i] = terms_at(&at, &path->tool, capacity);
    if (i % 20 == 0) period = fmax(period, period_at(at.position, &path->tool));
    const Range u = allowed(&terms[i], 0, capacity);
    if (u.low >= 0 || u.high <= 0) return false;
  }

  for (int i = PROFILE_SEGMENTS - 1; i > 0; i--) {
    speeds[i] = highest_entry(&terms[i], speeds[i + 1], capacity);
  }
  for (int i = 1; i < PROFILE_SEGMENTS; i++) {
    speeds[i] = highest_exit(&terms[i - 1], speeds[i - 1], speeds[i], capacity);
    if (speeds[i] <= 0) return false;
  }
  return spread_steps(profile, speeds, period, path, capacity, shaper);
}
