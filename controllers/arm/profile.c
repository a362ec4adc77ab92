#include "controllers/arm/profile.h"

#include "controllers/common/maths.h"

// A quintic's peak jerk · duration³ / distance.
static const double QUINTIC_PEAK_JERK = 60;

// Up to seven phases: the jerk, the acceleration and the speed may each reach their limit or not.
static void plan_ramps(Profile* profile, Limits limits) {
  const double a = limits.acceleration;
  const double full_rise = a / limits.jerk;

  // The top speed of a move that never cruises, where distance = speed · ramp.
  const double peak = 2 * a * full_rise * full_rise < 1
                          ? a * (sqrt(full_rise * full_rise + 4 / a) - full_rise) / 2
                          : cbrt(limits.jerk / 4);
  const double speed = fmin(limits.speed, peak);
  profile->rise = fmin(full_rise, sqrt(speed / limits.jerk));
  profile->ramp = profile->rise + fmax(speed / a, profile->rise);
  profile->duration = profile->ramp + 1 / speed;
}

void profile_plan(Profile* profile, ProfileKind kind, Limits limits, double duration) {
  *profile = (Profile){.kind = kind};
  if (kind == PROFILE_QUINTIC) {
    profile->duration = fmax(fmax(QUINTIC_PEAK_SPEED / limits.speed,
                                  sqrt(QUINTIC_PEAK_ACCELERATION / limits.acceleration)),
                             cbrt(QUINTIC_PEAK_JERK / limits.jerk));
    profile->ramp = profile->duration / 2;
  } else if (kind == PROFILE_CUBIC) {
    profile->duration = fmax(1.5 / limits.speed, sqrt(6 / limits.acceleration));
    profile->ramp = profile->duration / 2;
  } else {
    if (kind == PROFILE_TRAPEZOID) limits.jerk = INFINITY;
    plan_ramps(profile, limits);
  }

  if (duration <= profile->duration) return;
  profile->ramp *= duration / profile->duration;
  profile->rise *= duration / profile->duration;
  profile->duration = duration;
}

static double segment_time(const Profile* profile, int i) {
  return 2 / (PROFILE_SEGMENTS * ((double)profile->speeds[i] + profile->speeds[i + 1]));
}

void profile_from_speeds(Profile* profile, const double speeds[PROFILE_SEGMENTS + 1], double rise) {
  *profile = (Profile){.kind = PROFILE_OPTIMAL, .duration = rise, .rise = rise};
  for (int i = 0; i <= PROFILE_SEGMENTS; i++) profile->speeds[i] = (float)speeds[i];
  for (int i = 0; i < PROFILE_SEGMENTS; i++) profile->duration += segment_time(profile, i);
}

static Sample advanced(Sample from, double jerk, double t) {
  return (Sample){from.position + t * (from.speed + t * (from.acceleration / 2 + t * jerk / 6)),
                  from.speed + t * (from.acceleration + t * jerk / 2),
                  from.acceleration + t * jerk};
}

// The first half of a trapezoid or S-curve.
static Sample ramp_at(const Profile* profile, double time) {
  const double speed = 1 / (profile->duration - profile->ramp);
  const double rise = profile->rise;
  const double a = speed / (profile->ramp - rise);
  const double left = time - profile->ramp;
  const Sample cruising = {speed * profile->ramp / 2, speed, 0};
  if (left >= 0) return advanced(cruising, 0, left);
  if (left > -rise) return advanced(cruising, -a / rise, left);
  if (time < rise) return advanced((Sample){0}, a / rise, time);
  return advanced((Sample){a * rise * rise / 6, a * rise / 2, a}, 0, time - rise);
}

// The integral of the table's position up to `time`, its position and its speed.
static Sample table_integral(const Profile* profile, double time) {
  Sample sum = {0};
  for (int i = 0; i < PROFILE_SEGMENTS && time > 0; i++) {
    const double span = segment_time(profile, i);
    const double gain = (double)profile->speeds[i + 1] - profile->speeds[i];
    sum = advanced(sum, gain / span, fmin(time, span));
    time -= span;
  }
  return time > 0 ? (Sample){sum.position + time, 1, 0} : sum;
}

static Sample table_at(const Profile* profile, double time) {
  const Sample now = table_integral(profile, time);
  const Sample before = table_integral(profile, time - profile->rise);
  return (Sample){(now.position - before.position) / profile->rise,
                  (now.speed - before.speed) / profile->rise,
                  (now.acceleration - before.acceleration) / profile->rise};
}

static Sample unshaped_at(const Profile* profile, double time) {
  const double whole = profile->duration;
  if (time <= 0 || time >= whole) return (Sample){time > 0, 0, 0};
  if (profile->kind == PROFILE_QUINTIC) return quintic_at((Sample){0}, 1, whole, time);
  if (profile->kind == PROFILE_OPTIMAL) return table_at(profile, time);
  if (profile->kind == PROFILE_CUBIC) {
    return advanced((Sample){0, 0, 6 / (whole * whole)}, -12 / (whole * whole * whole), time);
  }
  if (time <= whole / 2) return ramp_at(profile, time);
  const Sample mirror = ramp_at(profile, whole - time);
  return (Sample){1 - mirror.position, mirror.speed, -mirror.acceleration};
}

Shaper shaper_for(double frequency, double damping_ratio) {
  if (frequency <= 0) return (Shaper){0};
  const double damped = sqrt(1 - damping_ratio * damping_ratio);
  return (Shaper){1 / (2 * frequency * damped), exp(-PI * damping_ratio / damped)};
}

double profile_duration(const Profile* profile) {
  return profile->duration + 2 * profile->shaper.delay;
}

Sample profile_at(const Profile* profile, double time) {
  const Shaper* shaper = &profile->shaper;
  if (shaper->delay == 0 || time >= profile_duration(profile)) return unshaped_at(profile, time);

  const double weights[3] = {1, 2 * shaper->decay, shaper->decay * shaper->decay};
  Sample sum = {0};
  for (int i = 0; i < 3; i++) {
    const double weight = weights[i] / (weights[0] + weights[1] + weights[2]);
    const Sample copy = unshaped_at(profile, time - i * shaper->delay);
    sum.position += weight * copy.position;
    sum.speed += weight * copy.speed;
    sum.acceleration += weight * copy.acceleration;
  }
  return sum;
}
