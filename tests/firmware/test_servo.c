// The control rules of the servo variant, seen at the pins.
#include "jcb/fixed.h"
#include "tests/firmware/board.h"

static const double MOTOR_COUNT = 2 * M_PI / (100 << 14);
static const double JOINT_COUNT = 2 * M_PI / (1 << 19);

// 2 N·m an amp, a position gain of 10 /s and a speed gain of 50 N·m·s/rad.
static void configure(void) {
  static const int32_t words[][2] = {{1, 100 << 14}, {10, 1 << 19},  {13, 2 << 16}, {14, 10000},
                                     {23, 40 << 16}, {24, 3 << 16},  {25, 30000},   {27, 0},
                                     {28, 0},        {50, 10 << 16}, {51, 50 << 16}};
  power_up();
  for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
    set_parameter(words[i][0], words[i][1]);
  run_ticks(1);
}

static double torque_for(int mode, double position, double speed, double torque) {
  const double words[3] = {position * 0x1p24, speed * 0x1p16, torque * 0x1p16};
  uint8_t bytes[JCB_FRAME] = {(uint8_t)mode};
  for (int i = 0; i < 12; i++)
    bytes[1 + i] = (uint8_t)((uint32_t)lround(words[i / 4]) >> 8 * (i % 4));
  send_bytes(bytes);
  run_ticks(1);
  return pins.current_ua * 2e-6;
}

TEST(the_three_modes_nest_and_add_their_feedforward) {
  configure();
  assert_near(torque_for(68, 1, 1, 7), 7, 1e-4);
  assert_true(pins.amplifier_on);
  assert_near(torque_for(67, 1, 0.25, 7), 50 * 0.25 + 7, 1e-3);
  assert_near(torque_for(64, 0.01, 0, 7), 50 * 10 * 0.01 + 7, 1e-3);
  assert_near(torque_for(68, 0, 0, -100), -40, 1e-4);
}

TEST(a_set_point_moves_on_at_its_speed_for_10_ms) {
  configure();
  pins.micros = UINT32_MAX - 700;  // and across the clock's wrap
  assert_near(torque_for(64, 0, 0.5, 0), 50 * (0.5 + 10 * 0.5 * 0.0005), 2e-3);
  run_ticks(3);
  assert_near(pins.current_ua * 2e-6, 50 * (0.5 + 10 * 0.5 * 0.002), 2e-3);
  run_ticks(100);
  assert_near(pins.current_ua * 2e-6, 50 * (0.5 + 10 * 0.5 * 0.01), 2e-3);
}

TEST(the_speed_integral_grows_and_does_not_wind_up) {
  configure();
  set_parameter(52, 4 << 16);
  torque_for(67, 0, 0.1, 0);
  run_ticks(1000);
  assert_near(pins.current_ua * 2e-6, 5 + 5 * 4 * 0.5, 0.02);
  torque_for(67, 0, 2, 0);
  run_ticks(2000);
  assert_near(torque_for(67, 0, 0, 0), 10, 0.05);
}

TEST(calibration_finds_the_motors_turn_and_keeps_the_twist) {
  for (int i = -3; i <= 3; i++) {
    const double angle = 1.1 * i;
    const double twist = 0.002 * i;
    configure();
    pins.joint_encoder = (int32_t)lround(angle / JOINT_COUNT);
    pins.encoder[0] = (uint16_t)(lround((angle + twist) / MOTOR_COUNT) & 0x3FFF);
    run_ticks(2);
    torque_for(68, 0, 0, 0);
    assert_near(word_at(read_reply() + 1, 4) * 0x1p-24, angle, JOINT_COUNT);
    assert_near(word_at(read_reply() + 9, 4) * 0x1p-16, 10000 * twist, 10000 * JOINT_COUNT);
  }
}

TEST(feedback_is_the_motor_at_first_and_the_joint_in_the_end) {
  configure();
  torque_for(64, 0, 0, 0);
  pins.joint_encoder = 1000;
  const double full = -50 * 10 * 1000 * JOINT_COUNT;
  assert_near(torque_for(64, 0, 0, 0), 0, 0.01 * -full);
  run_ticks(199);
  assert_near(pins.current_ua * 2e-6, full * (1 - exp(-1)), 0.01 * -full);
  run_ticks(2000);
  assert_near(pins.current_ua * 2e-6, full, 0.001 * -full);
}

TEST(torque_mode_trips_past_a_position_or_speed_limit) {
  for (int fast = 0; fast < 2; fast++) {
    configure();
    set_parameter(21, 8192);
    torque_for(68, 0, 0, 1);
    if (fast) pins.encoder[0] = (uint16_t)(3.1 / 2000 / MOTOR_COUNT);
    if (!fast) pins.joint_encoder = (int32_t)(1.01 / JOINT_COUNT);
    run_ticks(1);
    assert_true(output_is_off());
    assert_int_equal(pins.fault, JCB_FAULT_LIMIT);
  }
}

// A rotor of 1 kg·m² on a free link, with 3 N·m of friction. Returns its acceleration under 4 N·m.
static double acceleration_with(int32_t rotor_inertia) {
  double angle = 0;
  double speed = 0;
  double halfway = 0;
  configure();
  set_parameter(57, rotor_inertia);
  for (int i = 0; i < 1000; i++) {
    speed = fmax(0, speed + (torque_for(68, 0, 0, 4) - 3) / 2000);
    angle += speed / 2000;
    pins.encoder[0] = (uint16_t)(lround(angle / MOTOR_COUNT) & 0x3FFF);
    pins.joint_encoder = (int32_t)lround(angle / JOINT_COUNT);
    if (i == 499) halfway = speed;
  }
  return (speed - halfway) / 0.25;
}

TEST(the_observer_takes_the_friction_out_of_torque_mode) {
  assert_near(acceleration_with(0), 1, 0.01);
  assert_near(acceleration_with(1 << 16), 4, 0.04);
}

TEST(leaving_torque_mode_keeps_the_torque) {
  configure();
  torque_for(68, 0, 0, 9);
  assert_near(torque_for(64, 0, 0, 2), 9, 1e-3);
  assert_near(torque_for(64, 0, 0, 3), 10, 1e-3);
}

static double gain_at(double frequency, double depth) {
  configure();
  set_parameter(54, 100 * 16);
  set_parameter(55, 40 * 16);
  set_parameter(56, depth * 65536);
  double squares = 0;
  for (int i = 0; i < 4000; i++) {
    const double out = torque_for(68, 0, 0, 10 * sin(2 * M_PI * frequency * i / 2000));
    if (i >= 2000) squares += out * out;
  }
  return sqrt(squares / 1000) / 10;
}

TEST(the_notch_has_its_frequency_width_and_depth) {
  assert_near(gain_at(100, 1), 0, 0.001);
  assert_near(gain_at(100, 0.75), 0.25, 0.001);
  assert_near(gain_at(82, 1), sqrt(0.5), 0.01);
  assert_near(gain_at(122, 1), sqrt(0.5), 0.01);
  assert_near(gain_at(5, 1), 1, 0.001);
}

TEST(fixed_point_functions_match_libm_and_saturate) {
  uint32_t seed = 3;
  for (int i = 0; i < 10000; i++) {
    const Q24 angle = (Q24)(random_between(&seed, -M_PI / 2, M_PI / 2) * 0x1p24);
    Q28 sine = 0;
    Q28 cosine = 0;
    fixed_sin_cos(&sine, &cosine, angle);
    assert_near(sine * 0x1p-28, sin(angle * 0x1p-24), 1e-7);
    assert_near(cosine * 0x1p-28, cos(angle * 0x1p-24), 1e-7);
    const uint64_t root = random_bits(&seed) >> i % 32 | 1;
    assert_int_equal(fixed_sqrt(root * root), root);
    assert_int_equal(fixed_sqrt(root * root - 1), root - 1);
  }
  assert_int_equal(fixed_mul(INT32_MAX, INT32_MAX, 16), INT32_MAX);
  assert_int_equal(fixed_sub(INT32_MIN, 1), -INT32_MAX);
  assert_int_equal(fixed_abs(INT32_MIN), INT32_MAX);
}

RUN_TESTS(CASE(the_three_modes_nest_and_add_their_feedforward),
          CASE(a_set_point_moves_on_at_its_speed_for_10_ms),
          CASE(the_speed_integral_grows_and_does_not_wind_up),
          CASE(calibration_finds_the_motors_turn_and_keeps_the_twist),
          CASE(feedback_is_the_motor_at_first_and_the_joint_in_the_end),
          CASE(torque_mode_trips_past_a_position_or_speed_limit),
          CASE(the_observer_takes_the_friction_out_of_torque_mode),
          CASE(leaving_torque_mode_keeps_the_torque),
          CASE(the_notch_has_its_frequency_width_and_depth),
          CASE(fixed_point_functions_match_libm_and_saturate))
