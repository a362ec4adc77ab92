// Along a path, each joint's torque is linear in the parameter's acceleration u and quadratic in
// its speed v. A pass backwards finds at each point the highest v from which the arm can still stop
// in time; a pass forwards then accelerates as hard as it may below that. Its steps in torque would
// ring the gears beyond their rating, so they are then spread into ramps.
#include "controllers/arm/timing.h"

enum { BISECTIONS = 30, CHECKS = 400 };

// As measured under the servos' loops: a joint's compliance over its gear's alone, and the share by
// which a gear overshoots a step in torque.
static const double LOOP_COMPLIANCE = 1.7;
static const double OVERSHOOT = 0.6;
static const double RINGING_PERIODS = 2;

static const double LEAST_SPREAD = 0.4;   // or a rotor would overshoot its top speed
static const double TORQUE_SLACK = 1.02;  // on the capacity, between the points of the two passes
static const double LONGEST_STRETCH = 4;

// torque = inertial·u + centrifugal·v² + viscous·v + steady
typedef struct {
  Vec6 inertial, centrifugal, viscous, steady;
} Torque;

typedef struct {
  Torque motor, gear;
  double fastest;
} Terms;

typedef struct {
  double low, high;
} Range;

static Terms terms_at(const Course* at, const Tool* tool, const Capacity* capacity) {
  const Vec6 none = {{0}};
  Posture posture;
  posture_at(&posture, at->position, tool);
  Torque all = {.steady = posture_torque(&posture, tool, none, none)};
  all.inertial = vec6_sub(posture_torque(&posture, tool, none, at->speed), all.steady);
  all.centrifugal =
      vec6_sub(posture_torque(&posture, tool, at->speed, at->acceleration), all.steady);
  Terms terms = {all, all, capacity->path_speed};
  for (int i = 0; i < ARM_JOINTS; i++) {
    const ArmDrive* drive = &ur5e_drives[i];
    const double slope = at->speed.at[i];
    terms.motor.viscous.at[i] = drive->viscous_friction * slope;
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

static Range narrowed(Range range, const Torque* torque, double v, Vec6 most) {
  for (int i = 0; i < ARM_JOINTS; i++) {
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

// The limits hold at both ends of a segment.
static double highest_entry(const Terms* ends, double exit, const Capacity* capacity) {
  const double exit_low = allowed(&ends[1], exit, capacity).low;
  Range v = {0, fmin(ends[0].fastest, 1e3)};
  for (int i = 0; i < BISECTIONS; i++) {
    const double middle = i ? (v.low + v.high) / 2 : v.high;
    const Range u = allowed(&ends[0], middle, capacity);
    const bool safe = u.low <= u.high && needed(middle, exit) >= fmax(u.low, exit_low);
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
// the others', and no slower.
static double period_at(Vec6 position, const Tool* tool) {
  Posture posture;
  posture_at(&posture, position, tool);
  const Mat6 inertia = posture_inertia(&posture, tool);
  double sum = 0;
  for (int i = 1; i < ARM_JOINTS; i++) {
    sum += (inertia.at[i][i] - ur5e_drives[i].rotor_inertia) / ur5e_drives[i].stiffness;
  }
  return 2 * PI * sqrt(sum * LOOP_COMPLIANCE);
}

// On the segment that begins at point `i`. Before and after the path the arm is at rest.
static double gear_torque(const Terms* terms, const double* speeds, int i, int joint) {
  if (i < 0 || i == PROFILE_SEGMENTS) return terms[i < 0 ? 0 : i].gear.steady.at[joint];
  return torque_at(&terms[i].gear, joint, speeds[i]) +
         terms[i].gear.inertial.at[joint] * needed(speeds[i], speeds[i + 1]);
}

// The share x of that period over which a step in torque must be spread. That leaves at most 1 − x²
// of its overshoot, which has to fit between the gear's torque and its rating while it rings.
static double share_to_spread(const Terms* terms, const double* speeds, double period) {
  double share = LEAST_SPREAD;
  for (int joint = 0; joint < ARM_JOINTS; joint++) {
    for (int i = 0; i <= PROFILE_SEGMENTS; i++) {
      const double torque = gear_torque(terms, speeds, i, joint);
      const double room = ur5e_drives[joint].torque_limit - fabs(torque);
      double age = 0;
      for (int k = i - 1; k >= -1 && age < RINGING_PERIODS * period; k--) {
        const double overshoot = OVERSHOOT * fabs(torque - gear_torque(terms, speeds, k, joint));
        if (overshoot > room) share = fmax(share, sqrt(1 - room / overshoot));
        if (k >= 0) age += 2 / (PROFILE_SEGMENTS * (speeds[k] + speeds[k + 1]));
      }
    }
  }
  return share;
}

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

bool timing_optimal(Profile* profile, const Path* path, const Capacity* capacity) {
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

  const double rise = period * share_to_spread(terms, speeds, period);
  profile_from_speeds(profile, speeds, rise);

  // Averaging moves speeds and accelerations to places on the path that they were not planned for.
  Capacity ceiling = *capacity;
  ceiling.torque = vec6_scale(ceiling.torque, TORQUE_SLACK);
  ceiling.gear = vec6_scale(ceiling.gear, TORQUE_SLACK);
  const double stretch = timing_stretch(profile, path, &ceiling);
  for (int i = 0; i <= PROFILE_SEGMENTS; i++) speeds[i] /= stretch;
  profile_from_speeds(profile, speeds, rise * stretch);
  return true;
}
