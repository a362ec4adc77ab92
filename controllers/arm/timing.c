// Along a path, each joint's torque is linear in the parameter's acceleration u and quadratic in
// its speed v. A pass backwards finds at each point the highest v from which the arm can still stop
// in time; a pass forwards then accelerates as hard as it may below that.
#include "controllers/arm/timing.h"

enum { BISECTIONS = 30 };

// torque = inertial·u + centrifugal·v² + viscous·v + steady
typedef struct {
  Vec6 inertial, centrifugal, viscous, steady;
  double fastest;
} Terms;

typedef struct {
  double low, high;
} Range;

static Terms terms_at(const Course* at, const Tool* tool, const Capacity* capacity) {
  const Vec6 none = {{0}};
  Posture posture;
  posture_at(&posture, at->position, tool);
  Terms terms = {.steady = posture_torque(&posture, tool, none, none),
                 .fastest = capacity->path_speed};
  terms.inertial = vec6_sub(posture_torque(&posture, tool, none, at->speed), terms.steady);
  terms.centrifugal =
      vec6_sub(posture_torque(&posture, tool, at->speed, at->acceleration), terms.steady);
  for (int i = 0; i < ARM_JOINTS; i++) {
    const double slope = at->speed.at[i];
    terms.viscous.at[i] = ur5e_drives[i].viscous_friction * slope;
    terms.steady.at[i] += ur5e_drives[i].coulomb_friction * limit(slope * 1e3, -1, 1);
    terms.fastest = fmin(terms.fastest, capacity->speed.at[i] / fabs(slope));
  }
  return terms;
}

// The accelerations that all joints allow at this speed.
static Range allowed(const Terms* terms, double v, const Capacity* capacity) {
  Range range = {-INFINITY, INFINITY};
  for (int i = 0; i < ARM_JOINTS; i++) {
    const double rest =
        terms->steady.at[i] + v * (terms->viscous.at[i] + v * terms->centrifugal.at[i]);
    const double inertial =
        copysign(fmax(fabs(terms->inertial.at[i]), 1e-9), terms->inertial.at[i]);
    const double reach = capacity->torque.at[i] / fabs(inertial);
    range.low = fmax(range.low, -rest / inertial - reach);
    range.high = fmin(range.high, -rest / inertial + reach);
  }
  return range;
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

bool timing_optimal(Profile* profile, const Path* path, const Capacity* capacity) {
  Terms terms[PROFILE_SEGMENTS + 1];
  double speeds[PROFILE_SEGMENTS + 1] = {0};
  Course at = {.position = path->from};
  for (int i = 0; i <= PROFILE_SEGMENTS; i++) {
    at = path_at(path, (double)i / PROFILE_SEGMENTS, at.position);
    terms[i] = terms_at(&at, &path->tool, capacity);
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
  profile_from_speeds(profile, speeds);
  return true;
}
