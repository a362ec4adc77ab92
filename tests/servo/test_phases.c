// The three-phase motor and its inverter against closed forms, and under the jcb_foc firmware.
#include "tests/support/command.h"

// At the joint, 12 N·m/A and 700 electrical radians a radian.
#define MOTOR                                                                             \
  "gear_ratio=100 rotor_inertia=1.7e-4 torque_constant=0.12 pole_pairs=7 resistance=0.2 " \
  "inductance=3e-4 supply_voltage=48 "

static const double R = 0.2, LD = 3e-4, TURNS = 700, FLUX = 0.12 / (1.5 * 7);

// A flywheel that no torque slows.
static Sim* dynamometer(const char* drive, double speed, double timestep) {
  Sim* sim = sim_rig((Rig){.drive = drive, .inertia = 1e9, .armature = 1.7, .timestep = timestep});
  sim->d->qvel[0] = speed;
  return sim;
}

// vd = R·id − ω·Lq·iq and vq = R·iq + ω·(Ld·id + λ), with vd = 0.
TEST(the_steady_state_is_that_of_the_dq_equations) {
  uint32_t seed = 10;
  double worst = 0;
  for (int i = 0; i < 40; i++) {
    const double lq = i % 2 ? 6e-4 : LD;
    const double speed = random_between(&seed, -3, 3);
    const double volts = random_between(&seed, -27, 27);
    Sim* sim = dynamometer(i % 2 ? MOTOR "q_inductance=6e-4" : MOTOR, speed, 0);
    sim->d->ctrl[0] = volts;
    sim_run(sim, 0.06);

    const double w = TURNS * speed;
    const double iq = R * (volts - w * FLUX) / (R * R + w * w * LD * lq);
    const double id = w * lq * iq / R;
    const double angle = TURNS * sim->d->qpos[0] - 2 * M_PI / 3;
    const double errors[] = {
        relative(sim_get(sim, "joint/current"), iq), relative(sim_get(sim, "joint/current_d"), id),
        relative(sim_get(sim, "joint/torque"), 1.5 * TURNS * iq * (FLUX + (LD - lq) * id)),
        relative(sim_get(sim, "joint/power"), 1.5 * volts * iq),
        (sim_get(sim, "joint/current_b") - id * cos(angle) + iq * sin(angle)) / hypot(id, iq)};
    for (int j = 0; j < COUNT_OF(errors); j++) worst = fmax(worst, fabs(errors[j]));
    sim_free(sim);
  }
  report("dq steady state: currents, torque, power, a phase", worst, 1e-4);
}

TEST(current_rises_with_the_phases_time_constant) {
  Sim* sim = dynamometer(MOTOR "electrical_offset=-1.5707963267949", 0, 0);
  double worst = 0;
  sim->d->ctrl[0] = 2;
  for (int i = 1; i <= 20; i++) {
    sim_run(sim, 0.0005);
    worst = fmax(worst, fabs(sim_get(sim, "joint/current_a") / 10 + expm1(-i * 0.0005 * R / LD)));
  }
  report("three-phase current step, of the final current", worst, 1e-4);
  sim_free(sim);
}

// 31 kHz does not divide the step.
TEST(an_interrupt_of_any_rate_sees_the_current_of_its_instant) {
  static const int rates_khz[] = {10, 31, 40};
  double worst = 0;
  for (int i = 0; i < COUNT_OF(rates_khz); i++) {
    char* config = format_text("firmware=chopper address=%d", rates_khz[i]);
    char* xml = format_text(
        "%s<sensor><plugin name='b' instance='b'/></sensor><custom><tuple name='b'>"
        "<element objtype='actuator' objname='joint'/></tuple></custom>",
        instance_xml("board", "b", config));
    Sim* sim = sim_rig((Rig){.drive = MOTOR "sense_range=16 sense_bits=24",
                             .inertia = 1e9,
                             .armature = 1.7,
                             .xml = xml});
    const int period_ns = 1000000 / rates_khz[i];
    sim_run(sim, 0.005);
    for (int j = 0; j < 40; j++) {
      char* name = format_text("b:codes[%d]", j);
      const double amps = sim_get(sim, name) * 0x1p-19 - 16;
      worst = fmax(worst, fabs(amps / 15 + expm1(-(j + 1) * period_ns * 1e-9 * R / LD)));
      free(name);
    }
    sim_free(sim);
    free(xml);
    free(config);
  }
  report("current at each interrupt, of the final current", worst, 1e-4);
}

TEST(the_voltage_ends_at_the_supplys_circle_and_the_loss_heats) {
  Sim* sim = dynamometer(MOTOR "thermal_capacitance=1e6", 0, 0);
  sim->d->ctrl[0] = 100;
  sim_run(sim, 0.1);
  const double before = sim_get(sim, "joint/temperature");
  sim_run(sim, 0.1);
  assert_near(sim_get(sim, "joint/voltage"), 48 / sqrt(3), 1e-9);
  report("three-phase loss",
         relative((sim_get(sim, "joint/temperature") - before) * 1e7, 1.5 * 48 * 48 / 3 / R), 1e-4);
  sim_free(sim);
}

// The back-EMF between two phases peaks at √3·ω·λ.
TEST(an_open_inverter_conducts_only_above_the_supply) {
  const double onset = (48 + 2 * 0.7) / (sqrt(3) * TURNS * FLUX);
  for (int above = 0; above < 2; above++) {
    Sim* sim =
        dynamometer(MOTOR "diode_drop=0.7 undervoltage=50", onset * (above ? 1.02 : 0.99), 0);
    double lowest = 0;
    for (int i = 0; i < 100; i++) {
      sim_run(sim, 0.0005);
      assert_true(sim_get(sim, "joint/torque") * above < 1);
      lowest = fmin(lowest, sim_get(sim, "joint/current"));
    }
    assert_between(lowest, above ? -1 : -1e-3, above ? -0.01 : 0);
    sim_free(sim);
  }
}

// The value of a check in the last command's JSON.
static double value_of(const Output* output, size_t check) {
  json_t* result = parse_json(output->out);
  const json_t* value =
      json_object_get(json_array_get(json_object_get(result, "checks"), check), "value");
  require(json_is_number(value), output->out);
  const double number = json_number_value(value);
  json_decref(result);
  return number;
}

// At rest with the current along phase a, each leg loses 48 V × 1 µs × 20 kHz, and q 4/3 of that.
TEST(dead_time_takes_its_voltage_and_the_firmware_gives_it_back) {
  for (int made_up = 0; made_up < 2; made_up++) {
    write_file("dead.yaml",
               "model: models/bench/foc.xml\nduration: 0.5 s\n"
               "set: {gearmotor.dead_time: 1 us, gearmotor.electrical_offset: -90 deg,\n"
               "      gearmotor.coulomb_friction: 99, gearmotor.breakaway_friction: 99}\n"
               "events: [{at: 0, board: bench, ctrl: {elbow: 60},\n"
               "          send: 'control mode=torque; set motor_zero=585 dead_time=%g'}]\n"
               "checks: [{signal: 'elbow_jcb:foc.voltage.y / 65536 - elbow/voltage',\n"
               "          metric: mean, from: 0.3 s, below: 9}]\n",
               made_up * 1e-6);
    const double lost = value_of(jcbsim("run dead.yaml --json"), 0);
    report("dead time, in volts", fabs(lost - (made_up ? 0 : 0.96 * 4 / 3)), 0.005);
  }
}

TEST(alignment_finds_any_offset_and_needs_a_rotor_that_follows) {
  double worst = 0;
  for (int degrees = -180; degrees < 180; degrees += 75) {
    const Output* output =
        jcbsim("run scenes/bench/foc_alignment.yaml --json --set gearmotor.electrical_offset=%ddeg",
               degrees);
    assert_int_equal(output->status, 0);
    worst = fmax(worst, fabs(asin(value_of(output, 3))) * 180 / M_PI);
  }
  report("alignment, in electrical degrees", worst, 1);

  static const char* const flaws[] = {"send: set pole_pairs=8, board: bench",
                                      "send: set encoder_counts=-1638400, board: bench",
                                      "fault: jam, device: elbow"};
  for (int i = 0; i < COUNT_OF(flaws); i++) {
    write_file("flaw.yaml", "extends: scenes/bench/foc_alignment.yaml\nevents: [{at: 0, %s}]\n",
               flaws[i]);
    assert_contains(jcbsim("run flaw.yaml")->out, "could not align its encoder");
  }
  write_file("flaw.yaml",
             "extends: scenes/bench/foc_alignment.yaml\n"
             "events: [{at: 0, board: bench, send: set align_current=0}]\n");
  assert_contains(jcbsim("run flaw.yaml")->out, "FAIL  the current lies along q");
}

TEST(a_reversed_encoder_is_aligned_too) {
  write_file("reversed.yaml",
             "extends: scenes/bench/foc_alignment.yaml\nset: {motor_encoder.counts: -16384}\n"
             "events: [{at: 0, board: bench, send: set encoder_counts=-1638400}]\n");
  assert_int_equal(jcbsim("run reversed.yaml")->status, 0);
}

// With 24 V the modulator reaches 24/√3 V, where plain sines would end at 12 V.
TEST(space_vector_modulation_uses_the_whole_supply_without_winding_up) {
  write_file("top.yaml",
             "model: models/bench/foc.xml\nduration: 1 s\nset: {gearmotor.supply_voltage: 24}\n"
             "events:\n"
             "  - {at: 0, board: bench, send: control mode=torque, ctrl: {elbow: 100}}\n"
             "  - {at: 0.9 s, ctrl: {elbow: -12}}\n"
             "checks:\n"
             "  - {signal: elbow/voltage, metric: mean, from: 0.7 s, to: 0.9 s,\n"
             "     equals: 24 / sqrt(3), within: 1.5%%}\n"
             "  - {signal: elbow/current, target: -1, metric: peak, from: 0.91 s, below: 0.2}\n");
  const Output* output = jcbsim("run top.yaml");
  require(output->status == 0, output->out);
}

TEST(a_recording_replays_every_pwm_period) {
  assert_int_equal(jcbsim("run scenes/bench/foc_over_current.yaml --record r")->status, 0);
  assert_int_equal(jcbsim("replay r")->status, 0);
}

TEST(a_motor_that_cannot_work_is_refused) {
  static const char* const cases[][2] = {
      {"info models/bench/foc.xml --set elbow_jcb.firmware=jcb_servo", "has no inverter output"},
      {"info models/bench/servo.xml --set elbow_jcb.firmware=jcb_foc", "stage=\"three_phase\""},
      {"info models/bench/two_mass.xml --set gearmotor.pole_pairs=7", "resistance and inductance"},
      {"info models/bench/foc.xml --set gearmotor.dead_time=0.3", "give it in seconds"},
      {"info models/bench/foc.xml --set gearmotor.resistance=200", "henries and ohms"},
      {"info models/bench/foc.xml --set gearmotor.resistance=0.01", "set a timestep below"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output = jcbsim("%s", cases[i][0]);
    assert_contains(output->err, cases[i][1]);
    assert_int_equal(output->status, 2);
  }
}

RUN_TESTS(CASE(the_steady_state_is_that_of_the_dq_equations),
          CASE(current_rises_with_the_phases_time_constant),
          CASE(an_interrupt_of_any_rate_sees_the_current_of_its_instant),
          CASE(the_voltage_ends_at_the_supplys_circle_and_the_loss_heats),
          CASE(an_open_inverter_conducts_only_above_the_supply),
          CASE(dead_time_takes_its_voltage_and_the_firmware_gives_it_back),
          CASE(alignment_finds_any_offset_and_needs_a_rotor_that_follows),
          CASE(a_reversed_encoder_is_aligned_too),
          CASE(space_vector_modulation_uses_the_whole_supply_without_winding_up),
          CASE(a_recording_replays_every_pwm_period), CASE(a_motor_that_cannot_work_is_refused))
