// The six joint-space laws on the benchmark, on the ideal arm and on the full plant.
#include "bench/trial.h"
#include "tests/support/test.h"

static const double DEGREE = PI / 180;

TEST(every_law_tracks_within_a_hundredth_of_a_degree_on_the_full_plant) {
  for (int law = 0; law < TRACKER_COUNT; law++) {
    assert_between(trial_full((TrackerKind)law, CASE_NOMINAL).rms_error / DEGREE, 0, 0.01);
  }
}

TEST(the_laws_with_a_model_are_all_but_exact_on_the_ideal_arm) {
  for (int law = TRACKER_COMPUTED; law < TRACKER_COUNT; law++) {
    assert_between(trial_ideal((TrackerKind)law, CASE_NOMINAL).peak_error / DEGREE, 0, 5e-4);
  }
}

// The first line shows that the payload is there to take out.
TEST(the_integral_and_adaptation_take_out_an_unknown_payload) {
  assert_true(trial_ideal(TRACKER_COMPUTED, CASE_PAYLOAD).rms_error >
              10 * trial_ideal(TRACKER_COMPUTED, CASE_NOMINAL).rms_error);
  assert_between(trial_ideal(TRACKER_PID, CASE_PAYLOAD).rms_error / DEGREE, 0, 0.02);
  assert_between(trial_ideal(TRACKER_COMPUTED, CASE_PAYLOAD).rms_error / DEGREE, 0, 0.3);
  assert_between(trial_ideal(TRACKER_ADAPTIVE, CASE_PAYLOAD).rms_error / DEGREE, 0, 0.005);
}

TEST(mpc_keeps_a_torque_limit_that_binds_with_half_the_error_of_clipping) {
  const Score mpc = trial_full(TRACKER_MPC, CASE_LIMITED);
  assert_near(mpc.pan_torque, 9, 0.02 * 9);
  assert_between(mpc.rms_error / trial_full(TRACKER_LQR, CASE_LIMITED).rms_error, 0, 0.55);
}

// For one joint alone, Q = ω⁴ on the error and R = 1/J² give the gains J·ω² and J·√2·ω. The last
// joint is all but alone, and sampling lowers the gains a little.
TEST(the_lqr_gains_follow_from_the_model) {
  arm = ur5e;
  const VecN pose = {{0, -PI / 2, PI / 2, -PI / 2, -PI / 2, 0}};
  for (int i = 0; i < 2; i++) {
    const double added = 0.1 * i;
    const Tool tool = {.payload = {.inertia = {{added, 0, 0}, {0, added, 0}, {0, 0, added}}}};
    const double inertia = 0.15 + 0.00025756 + added;
    LqrGains gains;
    lqr_design(&gains, pose, &tool, 10);
    assert_near(gains.position.at[5][5] / (inertia * 100), 1, 0.04);
    assert_near(gains.speed.at[5][5] / (inertia * sqrt(2) * 10), 1, 0.04);
  }
}

RUN_TESTS(CASE(every_law_tracks_within_a_hundredth_of_a_degree_on_the_full_plant),
          CASE(the_laws_with_a_model_are_all_but_exact_on_the_ideal_arm),
          CASE(the_integral_and_adaptation_take_out_an_unknown_payload),
          CASE(mpc_keeps_a_torque_limit_that_binds_with_half_the_error_of_clipping),
          CASE(the_lqr_gains_follow_from_the_model))
