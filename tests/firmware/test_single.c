// The control rules of the position and torque variants, seen at the pins.
#include "tests/firmware/board.h"

static const double COUNT = 2 * M_PI / 8192;  // rad
static const double CODE = 4.0 / 4096;        // rad
static const double PWM_STEP = 1.0 / 4000;

// Kpp = 1/16, no other gain, no filters, and the gains' caps out of the way.
static void configure(void) {
  power_up();
  set_parameter(1, 8192);
  set_parameter(3, 4 * 4096);
  set_parameter(25, 30000);
  set_parameter(27, 0);
  set_parameter(30, 4096 / 16.0);
  set_parameter(34, 65535);
  set_parameter(35, 65535);
  if (JCB_VARIANT == JCB_TORQUE) {
    set_parameter(5, 16 * 16);  // 256 codes a N·m
    set_parameter(28, 0);
    set_parameter(41, 65535);  // a damper so thick that the spring does not move in a tick
  }
  run_ticks(1);
}

static double duty_for(double target, int ks) {
  send_frame(65, (int32_t)lround(target * 8192), ks);
  run_ticks(1);
  return duty_of(0);
}

TEST(p_gain_is_ks_times_kpp_and_the_sign_sets_the_pins) {
  configure();
  assert_near(duty_for(0.125, 32), 32 / 16.0 * 0.125, PWM_STEP);
  assert_true(pins.in_a[0] && !pins.in_b[0]);
  assert_near(duty_for(-0.125, 80), -80 / 16.0 * 0.125, PWM_STEP);
  assert_true(!pins.in_a[0] && pins.in_b[0]);
}

TEST(p_acts_on_the_encoder_and_not_the_potentiometer) {
  configure();
  assert_near(duty_for(0, 32), 0, 0);
  pins.potentiometer[0] += 100;
  assert_near(duty_for(0, 32), 0, 0);
  pins.encoder[0] += 100;
  assert_near(duty_for(0, 32), -2 * 100 * COUNT, PWM_STEP);
}

TEST(d_gain_is_kpd_times_p_on_the_measurement) {
  for (int ks = 32; ks <= 64; ks += 32) {
    configure();
    set_parameter(32, 65536 / 64.0);
    const double p = ks / 16.0;
    assert_near(duty_for(0.0625, ks), p * 0.0625, PWM_STEP);  // no kick from the step
    pins.encoder[0] += 3;
    assert_near(duty_for(0.0625, ks), p * (0.0625 - 3 * COUNT) - p / 64 * 3 * COUNT * 2000,
                PWM_STEP);
  }
}

TEST(the_derivative_is_filtered) {
  configure();
  set_parameter(32, 65536 / 64.0);
  set_parameter(27, 2000);
  duty_for(0, 32);
  pins.encoder[0] += 5;
  assert_near(duty_for(0, 32), -2 * 5 * COUNT * (1 + 2000 / 64.0 * 0.5 / 2.5), PWM_STEP);
}

TEST(gains_grow_with_ks_up_to_their_caps) {
  configure();
  set_parameter(34, 5 * 16);
  assert_near(duty_for(0.125, 64), 4 * 0.125, PWM_STEP);
  assert_near(duty_for(0.125, 81), 5 * 0.125, PWM_STEP);
  assert_near(duty_for(0.125, 255), 5 * 0.125, PWM_STEP);

  configure();
  set_parameter(33, 1024);
  set_parameter(35, 10 * 16);
  duty_for(0, 255);
  pins.potentiometer[0] -= 32;
  run_ticks(1001);
  assert_near(duty_of(0), 10 * 32 * CODE * 0.5, 2 * PWM_STEP);
}

TEST(i_gain_is_ki_times_ks_on_the_potentiometer) {
  for (int ks = 20; ks <= 40; ks += 20) {
    configure();
    set_parameter(33, 1024 / 4.0);
    duty_for(0, ks);
    pins.potentiometer[0] += 64;
    run_ticks(1001);
    assert_near(duty_of(0), -ks / 4.0 * 64 * CODE * 0.5, 2 * PWM_STEP);

    // An error of the encoder alone does not add to it.
    pins.potentiometer[0] -= 64;
    pins.encoder[0] -= 50;
    run_ticks(1);
    const double before = duty_of(0);
    run_ticks(1000);
    assert_near(duty_of(0), before, 0);
  }
}

TEST(the_integral_has_a_dead_band_and_does_not_wind_up) {
  configure();
  set_parameter(33, 1024);
  set_parameter(37, 8192 * 4 * CODE);
  duty_for(0, 64);
  pins.potentiometer[0] += 4;
  run_ticks(2000);
  assert_near(duty_of(0), 0, 0);

  assert_near(duty_for(1, 64), 1, 0);
  run_ticks(2000);
  assert_near(duty_for(0, 64), 0, 0.001);
}

TEST(the_encoder_is_zeroed_from_the_potentiometer_at_each_power_up) {
  for (int code = 1000; code < 4000; code += 1100) {
    configure();
    pins.potentiometer[0] = (uint16_t)code;
    pins.encoder[0] = (uint16_t)(code * 7);
    run_ticks(600);
    assert_near(duty_for((code - 2048) * CODE, 255), 0, 0.002);
  }
}

TEST(the_encoder_is_followed_through_its_wraps) {
  for (int step = -3000; step <= 3000; step += 6000) {
    configure();
    set_parameter(1, 32767);
    duty_for(0, 8);
    for (int i = 0; i < 100; i++) {
      pins.encoder[0] = (uint16_t)(pins.encoder[0] + (i < 50 ? step : -step * 99 / 100));
      run_ticks(1);
      if (i > 10 && i < 90) assert_near(duty_of(0), step > 0 ? -1 : 1, 0);
    }
    assert_near(duty_of(0), -0.5 * step * 0.5 * 2 * M_PI / 32767, PWM_STEP);
  }
}

TEST(the_request_stays_within_the_joint_limits_and_ramps) {
  configure();
  set_parameter(20, -1024);
  set_parameter(21, 512);
  assert_near(duty_for(3, 32), 2 * 0.0625, PWM_STEP);
  assert_near(duty_for(-3, 32), -2 * 0.125, PWM_STEP);

  set_parameter(26, 5000);
  assert_near(duty_for(0.0625, 32), 0.0125, PWM_STEP);
  run_ticks(9);
  assert_near(duty_of(0), 0.125, PWM_STEP);
}

TEST(the_active_reply_is_potentiometer_then_encoder_or_torque) {
  configure();
  duty_for(0, 255);
  pins.potentiometer[0] += 256;
  pins.encoder[0] -= 100;
  pins.load_cell[0] -= 384;
  run_ticks(1);
  assert_int_equal(word_at(read_reply(), 2), 0.25 * 8192);
  assert_near(word_at(read_reply() + 2, 2),
              JCB_VARIANT == JCB_TORQUE ? -1.5 * 1024 : -100 * COUNT * 8192, 0.5);
}

#if JCB_VARIANT == JCB_TORQUE

TEST(kpf_adds_gain_with_the_size_of_the_torque) {
  for (int sign = -1; sign <= 1; sign += 2) {
    configure();
    set_parameter(31, 4096 / 32.0);
    pins.load_cell[0] = (uint16_t)(2048 + sign * 3 * 256);
    assert_near(duty_for(0.125, 32), (32 / 16.0 + 32 / 32.0 * 3) * 0.125, PWM_STEP);
    set_parameter(34, 3 * 16);
    assert_near(duty_for(0.125, 32), 3 * 0.125, PWM_STEP);
  }
}

// With the encoder still, the duty over the P gain shows the request.
TEST(the_request_misses_the_target_by_torque_over_stiffness) {
  configure();
  set_parameter(41, 32);
  pins.load_cell[0] += 128;  // 0.5 N·m
  send_frame(66, 0, 32);     // C = 1
  duty_for(0, 20);           // K = 5
  run_ticks(399);
  assert_near(duty_of(0) / (20 / 16.0), -0.1 * (1 - exp(-1)), 0.001);
  run_ticks(4000);
  assert_near(duty_of(0) / (20 / 16.0), -0.1, 0.001);

  duty_for(0, 80);
  run_ticks(2000);
  assert_near(duty_of(0) / (80 / 16.0), -0.025, 0.0002);

  // A feedforward of the same torque takes the deflection away, and so does Ks = 255.
  send_frame(64, 0, 16);
  run_ticks(2000);
  assert_near(duty_of(0), 0, PWM_STEP);
  send_frame(64, 0, 0);
  run_ticks(2000);
  duty_for(0, 255);
  run_ticks(1000);
  assert_near(duty_of(0), 0, 0);
}

#define OWN_CASES                                  \
  CASE(kpf_adds_gain_with_the_size_of_the_torque), \
      CASE(the_request_misses_the_target_by_torque_over_stiffness)

#else

TEST(ks_is_only_a_gain_scale) {
  configure();
  pins.load_cell[0] += 1000;
  send_frame(66, 0, 1);
  duty_for(0.125, 16);
  run_ticks(2000);
  assert_near(duty_of(0), 0.125, PWM_STEP);
}

#define OWN_CASES CASE(ks_is_only_a_gain_scale)

#endif

RUN_TESTS(CASE(p_gain_is_ks_times_kpp_and_the_sign_sets_the_pins),
          CASE(p_acts_on_the_encoder_and_not_the_potentiometer),
          CASE(d_gain_is_kpd_times_p_on_the_measurement), CASE(the_derivative_is_filtered),
          CASE(gains_grow_with_ks_up_to_their_caps),
          CASE(i_gain_is_ki_times_ks_on_the_potentiometer),
          CASE(the_integral_has_a_dead_band_and_does_not_wind_up),
          CASE(the_encoder_is_zeroed_from_the_potentiometer_at_each_power_up),
          CASE(the_encoder_is_followed_through_its_wraps),
          CASE(the_request_stays_within_the_joint_limits_and_ramps),
          CASE(the_active_reply_is_potentiometer_then_encoder_or_torque), OWN_CASES)
