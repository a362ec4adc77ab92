// The brushless servo's transforms, modulator and protection, seen at the pins.
#include "jcb/vector.h"
#include "tests/firmware/board.h"

// One pole pair, 1 N·m an amp, 100 codes an amp, and a winding of 1 Ω and 1 mH.
static void configure(void) {
  static const double words[][2] = {
      {1, 1 << 14}, {10, 1 << 19}, {13, 1 << 16},       {23, 40 << 16}, {24, 1 << 26},
      {25, 30000},  {15, 1},       {17, 40.96 * 65536}, {44, 1 << 16},  {45, 1e6}};
  power_up();
  for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
    set_parameter((int)words[i][0], words[i][1]);
}

static void ask_for(double amps) {
  uint8_t bytes[JCB_FRAME] = {68};
  for (int i = 0; i < 4; i++) bytes[9 + i] = (uint8_t)((uint32_t)lround(amps * 65536) >> 8 * i);
  send_bytes(bytes);
}

static void let_flow(double amps, double angle) {
  for (int i = 0; i < 3; i++) {
    pins.phase_code[i] = (uint16_t)lround(2048 + 100 * amps * cos(angle - i * 2 * M_PI / 3));
  }
}

TEST(clarke_and_park_match_their_definitions) {
  for (int turn = 0; turn < 65536; turn += 7) {
    const double angle = turn * M_PI / 32768;
    int32_t phases[3];
    for (int i = 0; i < 3; i++) {
      const double own = angle - i * 2 * M_PI / 3;
      phases[i] = (int32_t)lround(3e6 * cos(own) - 4e6 * sin(own) + 777777);
    }
    const Vector rotor = vector_to_rotor(vector_from_phases(phases), vector_direction((Turn)turn));
    assert_near(vector_sine((Turn)turn) / 32768.0, sin(angle), 2e-4);
    assert_near(rotor.x, 3e6, 1500);
    assert_near(rotor.y, 4e6, 1500);
  }
}

// The reference takes the two active vectors of the sector, and shares the rest of the period.
TEST(duties_are_those_of_the_sectors_vectors) {
  static const int vectors[7][3] = {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1},
                                    {0, 0, 1}, {1, 0, 1}, {1, 0, 0}};
  for (int count = 0; count < 16384; count += 331) {
    for (int saturated = 0; saturated < 2; saturated++) {
      configure();
      pins.encoder[0] = (uint16_t)count;
      ask_for(saturated ? 30 : 3);
      run_ticks(1);

      // For 1 kHz at 20 kHz, k is 0.2014.
      const double share = saturated ? 1 : 3 * 0.2014 * (20 + 0.5) * sqrt(3) / 48;
      const double angle = fmod(count * M_PI / 8192 + M_PI / 2, 2 * M_PI);
      const int sector = (int)(angle / (M_PI / 3));
      const double first = share * sin((sector + 1) * M_PI / 3 - angle);
      const double second = share * sin(angle - sector * M_PI / 3);
      for (int i = 0; i < 3; i++) {
        const double on = first * vectors[sector][i] + second * vectors[sector + 1][i];
        assert_near(pins.duty[i], 4000 * (on + (1 - first - second) / 2), 2);
      }
    }
  }
}

TEST(offsets_are_learnt_while_the_output_is_off) {
  configure();
  pins.phase_code[1] += 50;
  run_ticks(2000);
  ask_for(0);
  run_ticks(5);
  for (int i = 0; i < 3; i++) assert_near(pins.duty[i], 2000, 3);
}

TEST(over_current_opens_the_switches_in_the_same_period) {
  for (int rail = 0; rail < 2; rail++) {
    configure();
    set_parameter(47, rail ? 0 : 10 << 16);
    ask_for(0);
    let_flow(rail ? 20.4 : 9.9, M_PI / 3);
    run_ticks(3);
    assert_true(pins.amplifier_on);
    let_flow(rail ? 20.48 : 10.1, M_PI / 3);
    jcb_pwm_period();
    assert_false(pins.amplifier_on);
    let_flow(0, 0);
    run_ticks(3);
    assert_false(pins.amplifier_on);
    assert_int_equal(pins.fault, JCB_FAULT_OVER_CURRENT);
    send_frame(0, 0, 0);
    ask_for(0);
    run_ticks(1);
    assert_true(pins.amplifier_on);
  }
}

static double seconds_to_trip(double amps) {
  int ticks = 0;
  send_frame(0, 0, 0);
  ask_for(0);
  let_flow(amps, 1);
  do {
    run_ticks(1);
  } while (pins.fault != JCB_FAULT_OVERLOAD && ++ticks < 20000);
  return ticks / 2000.0;
}

TEST(heat_builds_above_the_rated_current_and_outlasts_the_fault) {
  configure();
  set_parameter(48, 5 << 16);
  set_parameter(49, 150 << 8);
  assert_near(seconds_to_trip(4.9), 10, 0);
  assert_near(seconds_to_trip(10), 150.0 / (100 - 25), 0.01);
  let_flow(0, 0);
  run_ticks(3000);
  assert_near(seconds_to_trip(10), 1.5 * 25 / (100 - 25), 0.01);
}

TEST(it_will_not_run_without_the_motors_parameters) {
  static const int needed[] = {15, 17, 44, 45};
  for (int i = 0; i < 4; i++) {
    configure();
    set_parameter(needed[i], 0);
    ask_for(1);
    run_ticks(1);
    assert_false(pins.amplifier_on);
    assert_int_equal(pins.fault, JCB_FAULT_UNCONFIGURED);
  }
}

RUN_TESTS(CASE(clarke_and_park_match_their_definitions),
          CASE(duties_are_those_of_the_sectors_vectors),
          CASE(offsets_are_learnt_while_the_output_is_off),
          CASE(over_current_opens_the_switches_in_the_same_period),
          CASE(heat_builds_above_the_rated_current_and_outlasts_the_fault),
          CASE(it_will_not_run_without_the_motors_parameters))
