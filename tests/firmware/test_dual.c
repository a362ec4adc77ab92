// The control rules of the dual variant, seen at the pins.
#include "jcb/ankle.h"
#include "tests/firmware/board.h"

static const double BACK = 3072 / 65536.0;
static const double SIDE = 2048 / 65536.0;
static const double LENGTH = 10240 / 65536.0;
static const double PWM_STEP = 1.0 / 4000;

// The anchor on the foot, turned about x and then about y.
static double true_travel(int screw, double pitch, double roll) {
  const double side = screw ? -SIDE : SIDE;
  const double rolled[3] = {-BACK, side * cos(roll), side * sin(roll)};
  const double x = cos(pitch) * rolled[0] + sin(pitch) * rolled[2];
  const double z = -sin(pitch) * rolled[0] + cos(pitch) * rolled[2];
  return hypot(hypot(x + BACK, rolled[1] - side), z - LENGTH) - LENGTH;
}

// mKpp = 20 and bKpp = 0.5.
static void configure(void) {
  static const int words[][2] = {{3, 4 * 4096}, {5, 512 * 16}, {6, 50000},    {7, 3072},
                                 {8, 2048},     {9, 10240},    {25, 30000},   {27, 0},
                                 {28, 0},       {34, 65535},   {38, 20 * 16}, {39, 512}};
  power_up();
  for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
    set_parameter(words[i][0], words[i][1]);
  run_ticks(1);
}

static void command(int mode, double pitch, int pitch_byte, double roll, int roll_byte) {
  const uint16_t y5 = (uint16_t)lround(pitch * 8192);
  const uint16_t x6 = (uint16_t)lround(roll * 8192);
  send_bytes((const uint8_t[]){(uint8_t)mode, (uint8_t)y5, (uint8_t)(y5 >> 8), (uint8_t)pitch_byte,
                               (uint8_t)x6, (uint8_t)(x6 >> 8), (uint8_t)roll_byte, 0});
  run_ticks(1);
}

static void assert_duties(double gain, double pitch, double roll) {
  for (int screw = 0; screw < 2; screw++) {
    assert_near(duty_of(screw), gain * true_travel(screw, pitch, roll), 2 * PWM_STEP);
  }
}

TEST(angles_become_lengths_exactly) {
  const JcbConfig config = {.screw_back = 3072, .screw_side = 2048, .screw_length = 10240};
  uint32_t seed = 5;
  for (int i = 0; i < 10000; i++) {
    const double pitch = random_between(&seed, -1.2, 0.8);
    const double roll = random_between(&seed, -0.6, 0.6);
    Q24 travel[2];
    ankle_travel(travel, (Q24)lround(pitch * 0x1p24), (Q24)lround(roll * 0x1p24), &config);
    for (int screw = 0; screw < 2; screw++) {
      assert_near(travel[screw] * 0x1p-24, true_travel(screw, pitch, roll), 2e-7);
    }
  }
}

TEST(p_gain_is_mkpp_plus_ks_times_bkpp_up_to_the_cap) {
  configure();
  command(65, 0.125, 0, -0.0625, 0);
  assert_duties(20, 0.125, -0.0625);
  command(65, 0.125, 100, -0.0625, 40);
  assert_duties(20 + 100 * 0.5, 0.125, -0.0625);
  set_parameter(34, 50 * 16);
  command(65, 0.125, 255, -0.0625, 255);
  assert_duties(50, 0.125, -0.0625);
}

TEST(each_screw_has_its_own_pd) {
  configure();
  set_parameter(32, 65536 / 64.0);
  command(65, 0, 0, 0, 0);
  pins.encoder[1] += 40;
  run_ticks(1);
  assert_near(duty_of(0), 0, 0);
  assert_near(duty_of(1), -20 * 40 / 50000.0 * (1 + 1000 / 64.0), PWM_STEP);
}

TEST(there_is_no_integral_or_torque_term_and_the_potentiometers_only_zero) {
  configure();
  pins.potentiometer[0] -= 256;
  pins.potentiometer[1] += 128;
  run_ticks(600);
  command(64, -0.25, 0, 0.125, 0);
  assert_near(duty_of(0), 0, 0.001);  // 7 µm
  assert_near(duty_of(1), 0, 0.001);

  command(64, -0.1875, 0, 0.125, 0);
  const double before = duty_of(0);
  pins.potentiometer[0] = pins.load_cell[0] = 3000;
  run_ticks(2000);
  assert_true(fabs(before) > 0.1);
  assert_near(duty_of(0), before, 0);
}

TEST(the_reply_has_both_joints_with_y5_first_and_torques_by_the_zero_angle_formula) {
  configure();
  command(64, 0, 0, 0, 0);
  pins.potentiometer[0] += 512;
  pins.potentiometer[1] -= 128;
  pins.load_cell[0] += 8 * 48;  // N
  pins.load_cell[1] -= 8 * 16;
  run_ticks(1);
  assert_int_equal(word_at(read_reply(), 2), 0.5 * 8192);
  assert_near(word_at(read_reply() + 2, 2), -BACK * (48 - 16) * 1024, 0.5);
  assert_int_equal(word_at(read_reply() + 4, 2), -1024);
  assert_near(word_at(read_reply() + 6, 2), -SIDE * (48 + 16) * 1024, 0.5);
}

TEST(each_joint_has_its_own_spring) {
  configure();
  pins.load_cell[0] += 8 * 8;
  command(66, 0, 16, 0, 16);
  command(65, 0, 40, 0, 10);  // 10 and 2.5 N·m/rad
  run_ticks(3000);
  assert_duties(20 + 40 * 0.5, BACK * 8 / 10, SIDE * 8 / 2.5);
}

RUN_TESTS(CASE(angles_become_lengths_exactly),
          CASE(p_gain_is_mkpp_plus_ks_times_bkpp_up_to_the_cap), CASE(each_screw_has_its_own_pd),
          CASE(there_is_no_integral_or_torque_term_and_the_potentiometers_only_zero),
          CASE(the_reply_has_both_joints_with_y5_first_and_torques_by_the_zero_angle_formula),
          CASE(each_joint_has_its_own_spring))
