// Frames, modes and faults, on every variant.
#include "jcb/parameters.h"
#include "tests/firmware/board.h"

enum { WORD = JCB_VARIANT == JCB_SERVO ? 4 : 2, FAULT_BYTE = JCB_VARIANT == JCB_SERVO ? 13 : 3 };
enum { TARGET = JCB_VARIANT == JCB_SERVO ? 1 << 20 : 1 << 9 };  // 1/16 rad

// Scales and gains that make the loop push towards TARGET.
static void configure(void) {
  static const int32_t words[][2] = {{1, 8192},     {3, 16384},     {5, 320},      {6, 52800},
                                     {7, 2949},     {8, 1966},      {9, 10486},    {10, 1 << 19},
                                     {13, 1 << 16}, {23, 1 << 20},  {24, 1 << 18}, {30, 100},
                                     {34, 16000},   {38, 1600},     {50, 1 << 20}, {51, 1 << 16},
                                     {15, 7},       {17, 40 << 16}, {44, 1 << 14}, {45, 300000}};
  power_up();
  for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
    send_frame(words[i][0], words[i][1], 0);
  run_ticks(1);
}

static void start(void) {
  send_frame(64, TARGET, 0);
  run_ticks(2);
  assert_false(output_is_off());
}

TEST(frames_have_the_published_length_and_rate) {
  assert_int_equal(JCB_FRAME, JCB_VARIANT == JCB_SERVO ? 15 : JCB_VARIANT == JCB_DUAL ? 9 : 5);
  assert_int_equal(JCB_RATE_HZ, JCB_VARIANT == JCB_DUAL ? 1000 : 2000);
}

TEST(output_is_off_at_power_up_and_the_watchdog_is_kicked_each_tick) {
  power_up();
  assert_true(output_is_off());
  const int kicks = pins.kicks;
  run_ticks(10);
  assert_true(output_is_off());
  assert_int_equal(pins.kicks - kicks, 10);
}

TEST(every_mode_below_63_stops_the_output_at_once) {
  for (int mode = 0; mode < 63; mode++) {
    configure();
    start();
    send_frame(mode, 14, 0);
    assert_true(output_is_off());
    run_ticks(3);
    assert_true(output_is_off());
  }
}

TEST(each_parameter_is_echoed_by_its_variants_and_refused_by_the_others) {
  power_up();
  for (int i = 0; i < JCB_PARAMETER_COUNT; i++) {
    const JcbParameter* parameter = &jcb_parameters[i];
    if (parameter->variants & JCB_BUILD) {
      set_parameter(parameter->mode, 14);
    } else {
      send_frame(parameter->mode, 14, 0);
      assert_int_equal(read_reply()[0], 63);
    }
  }
  send_frame(62, 14, 0);
  assert_int_equal(read_reply()[0], 63);
}

TEST(a_value_out_of_range_is_neither_echoed_nor_kept) {
  configure();
  send_frame(25, 0, 0);  // a timeout of 0
  assert_int_equal(read_reply()[0], 63);
  start();
}

TEST(a_bad_sum_or_length_changes_nothing) {
  configure();
  start();
  uint8_t idle[JCB_FRAME + 1] = {0};
  jcb_receive(idle, JCB_FRAME - 1);
  jcb_receive(idle, JCB_FRAME + 1);
  for (int bit = 0; bit < 8 * JCB_FRAME; bit++) {
    idle[bit / 8] = (uint8_t)(1 << bit % 8);
    jcb_receive(idle, JCB_FRAME);
    idle[bit / 8] = 0;
  }
  run_ticks(1);
  assert_false(output_is_off());

  // The all-zero frame is valid, and means idle.
  jcb_receive(idle, JCB_FRAME);
  assert_true(output_is_off());
  assert_memory_equal(read_reply(), idle, JCB_FRAME);
}

TEST(mode_63_reports_and_leaves_the_loop_as_it_is) {
  configure();
  pins.potentiometer[0] += 16;
  pins.joint_encoder = 1 << 10;
  start();
  send_frame(63, 0, 0);
  run_ticks(1);
  assert_false(output_is_off());
  assert_int_equal(read_reply()[0], 63);
  assert_near(word_at(read_reply() + 1, WORD), WORD == 4 ? M_PI / 256 * (1 << 24) : 128, 1);
}

TEST(silence_ends_in_the_safe_state_until_an_idle_frame) {
  configure();
  start();
  run_ticks(JCB_RATE_HZ / 10 - 2);
  assert_false(output_is_off());
  run_ticks(1);
  assert_true(output_is_off());
  assert_int_equal(pins.fault, JCB_FAULT_TIMEOUT);

  send_frame(64, TARGET, 0);
  run_ticks(1);
  assert_true(output_is_off());
  if (WORD == 2) assert_int_equal(word_at(read_reply(), 2), -32768);
  assert_int_equal(read_reply()[WORD == 2 ? 2 : FAULT_BYTE], JCB_FAULT_TIMEOUT);
  send_frame(0, 0, 0);
  start();
}

TEST(it_will_not_run_without_scales_or_in_an_unknown_mode) {
  power_up();
  send_frame(64, TARGET, 0);
  run_ticks(1);
  assert_true(output_is_off());
  assert_int_equal(pins.fault, JCB_FAULT_UNCONFIGURED);

  configure();
  start();
  send_frame(JCB_VARIANT == JCB_SERVO ? 70 : 67, TARGET, 0);
  assert_true(output_is_off());
  send_frame(63, 0, 0);
  assert_int_equal(read_reply()[FAULT_BYTE], JCB_FAULT_MODE);
}

// Under the sanitizers this also looks for overflow.
TEST(random_frames_and_sensors_never_drive_beyond_the_limit) {
  uint32_t seed = 2026;
  int driven = 0;
  configure();
  for (int i = 0; i < 100000; i++) {
    uint8_t bytes[JCB_FRAME];
    for (int j = 0; j < JCB_FRAME; j++) bytes[j] = (uint8_t)random_bits(&seed);
    bytes[0] = (uint8_t)(i % 4 ? 64 + bytes[0] % 3 : bytes[0] % 70);
    if (WORD == 4 && i % 4 == 0) bytes[4] = 0, bytes[3] &= (uint8_t)random_bits(&seed);
    if (i % 50 == 0) memset(bytes, 0, sizeof bytes);
    send_bytes(bytes);
    if (bytes[0] == 22 || bytes[0] == 23 || bytes[0] == 13) {
      send_frame(22, 16384, 0), send_frame(23, 1 << 20, 0), send_frame(13, 1 << 16, 0);
    }
    for (int j = 0; j < 3; j++) pins.phase_code[j] = 2044 + random_bits(&seed) % 8;
    for (int axis = 0; axis < 2; axis++) {
      pins.encoder[axis] = (uint16_t)random_bits(&seed);
      pins.potentiometer[axis] = random_bits(&seed) % 4096;
      pins.load_cell[axis] = random_bits(&seed) % 4096;
    }
    pins.joint_encoder = (int32_t)random_bits(&seed);
    if (i == 0) send_frame(22, 16384, 0);
    run_ticks(1);
    driven += !output_is_off();
    assert_between(pins.pwm[0], 0, 2000);
    assert_between(pins.duty[i % 3], 0, 4000);
    assert_between(pins.current_ua, -16e6, 16e6);
    if (bytes[0] < 63) assert_true(output_is_off());
  }
  assert_true(driven > 20000);
}

RUN_TESTS(CASE(frames_have_the_published_length_and_rate),
          CASE(output_is_off_at_power_up_and_the_watchdog_is_kicked_each_tick),
          CASE(every_mode_below_63_stops_the_output_at_once),
          CASE(each_parameter_is_echoed_by_its_variants_and_refused_by_the_others),
          CASE(a_value_out_of_range_is_neither_echoed_nor_kept),
          CASE(a_bad_sum_or_length_changes_nothing),
          CASE(mode_63_reports_and_leaves_the_loop_as_it_is),
          CASE(silence_ends_in_the_safe_state_until_an_idle_frame),
          CASE(it_will_not_run_without_scales_or_in_an_unknown_mode),
          CASE(random_frames_and_sensors_never_drive_beyond_the_limit))
