// Properties of the time laws, on seeded random limits. Derivatives are taken from the positions.
#include "controllers/arm/profile.h"
#include "tests/support/test.h"

#define TRIALS 200
#define SAMPLES 1000

static double random_size(uint32_t* seed, double low, double high) {
  return exp(random_between(seed, log(low), log(high)));
}

static Limits random_limits(uint32_t* seed) {
  const double speed = random_size(seed, 0.1, 10);
  const double acceleration = random_size(seed, 0.3, 100);
  return (Limits){speed, acceleration, random_size(seed, 1, 1000)};
}

// The greatest size of each derivative. A divided difference never exceeds the true one.
static Limits peaks_of(const Profile* profile) {
  const double h = profile_duration(profile) / SAMPLES;
  Limits peaks = {0};
  double p[4] = {0};
  for (int i = 0; i < SAMPLES + 4; i++) {
    const Sample sample = profile_at(profile, i * h);
    memmove(p + 1, p, 3 * sizeof p[0]);
    p[0] = sample.position;
    assert_between(p[0], p[1] - 1e-12, 1 + 1e-12);
    const double speeds[2] = {profile_at(profile, (i - 1) * h).speed, sample.speed};
    const double margin = 1e-4 / (h * SAMPLES) + fabs(speeds[1] - speeds[0]) / 2;
    assert_near((p[0] - p[1]) / h, (speeds[0] + speeds[1]) / 2, margin + 1e-2 * sample.speed);
    peaks.speed = fmax(peaks.speed, fabs(p[0] - p[1]) / h);
    peaks.acceleration = fmax(peaks.acceleration, fabs(p[0] - 2 * p[1] + p[2]) / (h * h));
    peaks.jerk = fmax(peaks.jerk, fabs(p[0] - 3 * p[1] + 3 * p[2] - p[3]) / (h * h * h));
  }
  return peaks;
}

// The share of its limit that the nearest derivative reaches.
static double use_of(const Profile* profile, Limits limits) {
  const Limits peaks = peaks_of(profile);
  const bool smooth = profile->kind == PROFILE_QUINTIC || profile->kind == PROFILE_S_CURVE;
  return fmax(fmax(peaks.speed / limits.speed, peaks.acceleration / limits.acceleration),
              smooth ? peaks.jerk / limits.jerk : 0);
}

TEST(every_profile_reaches_a_limit_keeps_all_and_ends_on_target) {
  uint32_t seed = 1;
  for (int i = 0; i < 4 * TRIALS; i++) {
    const Limits limits = random_limits(&seed);
    Profile profile;
    profile_plan(&profile, (ProfileKind)(i % 4), limits, 0);
    assert_between(use_of(&profile, limits), 0.98, 1.0001);

    const Sample end = profile_at(&profile, profile.duration * (1 - 1e-9));
    assert_near(end.position, 1, 1e-9);
    assert_near(end.speed, 0, 1e-5);
  }
}

TEST(slowed_or_shaped_it_keeps_them_still) {
  uint32_t seed = 2;
  for (int i = 0; i < 4 * TRIALS; i++) {
    const Limits limits = random_limits(&seed);
    const double duration = random_size(&seed, 0.1, 10);
    Profile profile;
    profile_plan(&profile, (ProfileKind)(i % 4), limits, duration);
    assert_true(profile.duration >= duration);
    profile.shaper = shaper_for(i % 8 < 4 ? 0 : random_size(&seed, 1, 50), 0.05);
    assert_between(use_of(&profile, limits), 0, 1.0001);
    assert_near(profile_at(&profile, profile_duration(&profile) * (1 - 1e-9)).position, 1, 1e-9);
  }
}

// With all three limits reached, the time is distance/v + v/a + a/j.
TEST(the_s_curve_takes_the_textbook_time) {
  Profile profile;
  profile_plan(&profile, PROFILE_S_CURVE, (Limits){0.5, 2, 20}, 0);
  assert_near(profile.duration, 1 / 0.5 + 0.5 / 2 + 2.0 / 20, 1e-12);
}

TEST(the_measure_sees_a_trapezoids_jerk) {
  Profile profile;
  profile_plan(&profile, PROFILE_TRAPEZOID, (Limits){0.5, 2, 20}, 0);
  assert_true(peaks_of(&profile).jerk > 200);
}

RUN_TESTS(CASE(every_profile_reaches_a_limit_keeps_all_and_ends_on_target),
          CASE(slowed_or_shaped_it_keeps_them_still), CASE(the_s_curve_takes_the_textbook_time),
          CASE(the_measure_sees_a_trapezoids_jerk))
