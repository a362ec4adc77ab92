// jcbsim fit on short logs. Those of the two-mass rig and the wheel come from closed forms.
#include <stdio.h>

#include "runner/util/json.h"
#include "tests/support/json.h"

static double noise(uint32_t* seed, double size) {
  return size * sqrt(3) * random_between(seed, -1, 1);
}

// Of a fit that writes its result, and ends with an error for a parameter that changes nothing.
static json_t* json_of_idle(const Output* output) {
  expect_refusal(output, "hardly changes the run");
  return parse_json(output->out);
}

static const char* finding_of(const json_t* result, const char* name) {
  return text_of(json_named(result, "parameters", name), "finding");
}

static double value_of(const json_t* result, const char* name) {
  return json_figure(json_named(result, "parameters", name), "value");
}

//---------------------------------- The two-mass rig ----------------------------------------------

// The link's angle, a time after the motor's torque has risen by 1 N·m.
static double step_response(double time, double stiffness) {
  const double rate = sqrt(stiffness * 0.7 / (0.2 * 0.5));
  return time <= 0 ? 0 : (time * time / 2 - (1 - cos(rate * time)) / (rate * rate)) / 0.7;
}

// A push and a pull of 10 ms each, which leave it ringing. The link's encoder has 19 bits and a
// count of noise.
static void log_two_mass(double stiffness, const char* parameters) {
  const double count = 2 * M_PI / 524288;
  uint32_t seed = 7;
  write_file("ring.csv", "time,amps,angle\n");
  FILE* out = fopen("ring.csv", "a");
  require(out, "ring.csv");
  for (int i = 0; i <= 1500; i++) {
    const double time = i / 2000.0;
    const double angle =
        10 * (step_response(time - 0.05, stiffness) - 2 * step_response(time - 0.06, stiffness) +
              step_response(time - 0.07, stiffness));
    fprintf(out, "%g,%d,%.0f\n", time, (i >= 100) - 2 * (i >= 120) + (i >= 140),
            round(angle / count + noise(&seed, 1)));
  }
  fclose(out);
  write_file(
      "ring.yaml",
      "model: models/bench/two_mass.xml\nlog: ring.csv\ncolumns:\n  - {name: amps, ctrl: shaft}\n"
      "  - {name: angle, scale: 2 * pi / 524288, matches: shaft/angle}\nparameters: [%s]\n",
      parameters);
}

TEST(a_lossless_ring_gives_the_stiffness_from_a_factor_of_two_either_way) {
  for (int i = 0; i < 2; i++) {
    const double stiffness = i ? 20000 : 5000;
    log_two_mass(stiffness,
                 "{name: gearmotor.stiffness}, {name: gearmotor.rotor_inertia, start: 3e-5}");
    json_t* result = json_of(jcbsim("fit ring.yaml --json"));
    report("two-mass stiffness", relative(value_of(result, "gearmotor.stiffness"), stiffness),
           0.03);
    json_decref(result);
  }
}

// The angle has only a frequency and a size, which cannot give four numbers.
TEST(a_product_that_the_log_cannot_split_gets_no_number) {
  log_two_mass(12000,
               "{name: gearmotor.stiffness}, {name: gearmotor.rotor_inertia}, {name: lever.mass},"
               "{name: gearmotor.torque_constant}");
  json_t* result = json_of(jcbsim("fit ring.yaml --json"));
  for (size_t i = 0; i < 4; i++) {
    const json_t* parameter = json_array_get(json_at(result, "parameters"), i);
    assert_string_equal(text_of(parameter, "finding"), "confounded");
    assert_true(json_is_null(json_at(parameter, "value")));
    assert_true(json_array_size(json_at(parameter, "confused_with")) >= 1);
  }
  assert_true(json_figure(result, "logs.0.improvement") > 3);
  json_decref(result);
}

//---------------------------------- A wheel -------------------------------------------------------

// A rigid drive of 1 N·m an amp, whose 0.5 + 0.2 kg·m² are really 0.5 + 0.4, with 0.9 N·m·s/rad of
// damping. Its tachometer is 8 ms late. The current changes sign at `turn`.
static void log_wheel(const char* path, double turn, uint32_t seed) {
  write_file(path, "time,amps,speed\n");
  FILE* out = fopen(path, "a");
  require(out, path);
  for (int i = 0; i <= 400; i++) {
    const double seen = i / 200.0 - 0.008;
    const double speed =
        (1 - exp(-fmax(seen - 0.1, 0)) - 2 * (1 - exp(-fmax(seen - turn, 0)))) / 0.9;
    fprintf(out, "%g,%d,%.4f\n", i / 200.0, (i >= 20) - 2 * (i >= lround(turn * 200)),
            speed + noise(&seed, 0.002));
  }
  fclose(out);
}

static void write_wheel(const char* parameters) {
  log_wheel("wheel.csv", 1, 1);
  write_file(
      "wheel.xml",
      "<mujoco><option timestep='0.0025'><flag constraint='disable'/></option>%s<worldbody><body "
      "name='wheel'>"
      "<joint name='axle' damping='0.5'/><inertial pos='0 0 0' mass='1' diaginertia='.5 .5 .5'/>"
      "</body></worldbody><actuator><plugin name='axle' joint='axle' instance='motor' actdim='2' "
      "armature='0.2'/></actuator></mujoco>\n",
      instance_xml("drive", "motor", "gear_ratio=10 torque_constant=0.1 rotor_inertia=0.002"));
  write_file("wheel.yaml",
             "model: wheel.xml\nlog: wheel.csv\ncolumns:\n  - {name: amps, ctrl: axle}\n"
             "  - {name: speed, matches: axle/speed}\nparameters: [%s]\n",
             parameters);
}

#define WHEEL "{name: motor.rotor_inertia}, {name: axle.damping}"
#define DELAY "{name: log/speed.delay, min: -20 ms, max: 20 ms}"

TEST(inertia_damping_and_delay_come_back_and_carry_over_to_another_log) {
  write_wheel(WHEEL ", " DELAY);
  log_wheel("other.csv", 0.5, 2);
  json_t* result = json_of(jcbsim("fit wheel.yaml --holdout other.csv --json"));
  const struct {
    const char* name;
    double truth, margin;
  } expected[] = {{"motor.rotor_inertia", 0.004, 4e-5},
                  {"axle.damping", 0.9, 0.005},
                  {"log/speed.delay", -0.008, 0.002}};
  for (int i = 0; i < COUNT_OF(expected); i++) {
    const json_t* parameter = json_named(result, "parameters", expected[i].name);
    assert_near(json_figure(parameter, "value"), expected[i].truth, expected[i].margin);
    assert_between(json_figure(parameter, "uncertainty"), expected[i].margin / 50,
                   expected[i].margin);
  }
  assert_true(json_is_true(json_at(result, "logs.1.held_out")));
  assert_near(json_figure(result, "logs.1.columns.0.after"), 0.002, 0.0003);
  assert_true(json_figure(result, "logs.1.improvement") > 20);
  assert_true(flag_of(result, "model_fits"));

  // What is held out has no say, and what is fitted has.
  json_t* alone = json_of(jcbsim("fit wheel.yaml --json"));
  json_t* both = json_of(jcbsim("fit wheel.yaml wheel.csv other.csv --json"));
  assert_true(json_equal(json_at(alone, "parameters"), json_at(result, "parameters")));
  assert_true(json_figure(both, "parameters.0.uncertainty") <
              json_figure(alone, "parameters.0.uncertainty"));
  json_decref(both);
  json_decref(alone);
  json_decref(result);
}

// The second log's amplifier counts half amps.
TEST(listed_logs_are_fitted_or_held_out_each_with_its_settings) {
  write_wheel(WHEEL);
  log_wheel("b.csv", 0.5, 2);
  log_wheel("c.csv", 0.7, 3);
  write_file("many.yaml",
             "model: wheel.xml\nvariables: {amp: 1}\nlogs:\n  - {file: c.csv, holdout: true}\n"
             "  - {file: wheel.csv}\n  - {file: half_*.csv, set: {amp: 0.5}}\ncolumns:\n"
             "  - {name: amps, ctrl: axle, scale: $amp}\n  - {name: speed, matches: axle/speed}\n"
             "parameters: [" WHEEL "]\n");
  shell("awk -F, -v OFS=, 'NR > 1 { $2 *= 2 } 1' b.csv >half_1.csv");
  json_auto_t* result = json_of(jcbsim("fit many.yaml --json"));
  const double spread = json_figure(result, "parameters.1.uncertainty");
  assert_near(value_of(result, "axle.damping"), 0.9, 3 * spread);
  assert_true(spread < 0.1);
  assert_int_equal(json_array_size(json_at(result, "logs")), 3);
  assert_string_equal(text_of(json_at(result, "logs.2"), "file"), "c.csv");
  assert_true(json_is_true(json_at(result, "logs.2.held_out")));

  // The tachometer's delay is not fitted.
  assert_false(flag_of(result, "model_fits"));
  assert_contains(shell("cat fitted/report.html")->out, "the model does not fit");
  expect_refusal(jcbsim("fit many.yaml --holdout wheel.csv --holdout ./half_1.csv"),
                 "every log is held out");
  expect_refusal(shell("sed -i 's/amp: 0.5/axle.damping: 1/' many.yaml; jcbsim fit many.yaml"),
                 "axle.damping is fitted");
}

TEST(the_model_can_include_the_result_and_is_never_overwritten) {
  write_wheel(WHEEL);
  json_t* result =
      json_of(shell("cp wheel.xml before.xml; jcbsim fit wheel.yaml --json --out mine"));
  assert_int_equal(shell("cmp wheel.xml before.xml")->status, 0);
  assert_contains(shell("cat mine/report.html")->out, "\"subtitle\":\"run less log\"");
  json_t* run =
      json_of(shell("sed -i 's|</mujoco>|<include file=\"mine/fitted.xml\"/>&|' wheel.xml;"
                    "jcbsim run wheel.yaml --json"));
  assert_near(json_figure(run, "log.columns.0.rms"), json_figure(result, "logs.0.columns.0.after"),
              1e-8);

  // The file is part of the model now.
  log_wheel("wheel.csv", 0.5, 3);
  assert_contains(shell("cp mine/fitted.xml first.xml; jcbsim fit wheel.yaml --out mine")->out,
                  "mine/fitted-2.xml");
  assert_int_equal(shell("cmp mine/fitted.xml first.xml")->status, 0);
  json_decref(run);
  json_decref(result);
}

TEST(what_the_log_does_not_tell_is_said_and_gets_no_number) {
  write_wheel(
      WHEEL
      ", {name: motor.viscous_friction, start: 0.2}, {name: motor.current_limit, start: 1.5},"
      "{name: motor.ambient_temperature}");
  json_t* result = json_of_idle(jcbsim("fit wheel.yaml --json --out vague"));
  assert_string_equal(finding_of(result, "motor.ambient_temperature"), "not excited");
  assert_true(isnan(value_of(result, "motor.ambient_temperature")));
  assert_string_equal(finding_of(result, "axle.damping"), "confounded");
  assert_string_equal(finding_of(result, "motor.viscous_friction"), "confounded");
  assert_string_equal(finding_of(result, "motor.current_limit"), "lower bound");
  assert_between(json_figure(json_named(result, "parameters", "motor.current_limit"), "bound"), 0.5,
                 1);
  assert_null(strstr(shell("cat vague/fitted.xml")->out, "ambient"));
  json_decref(result);

  write_wheel("{name: axle.damping, max: 0.6}, {name: wheel.mass}");
  const char* text = jcbsim("fit wheel.yaml")->out;
  assert_contains(text, "axle.damping ends at its max");
  write_wheel(WHEEL);
  const Output* output =
      shell("sed -i 's|axle/speed|-axle/speed|' wheel.yaml; jcbsim fit wheel.yaml");
  assert_contains(output->out, "does not explain 'speed'");
  assert_int_not_equal(output->status, 0);
  write_wheel("{name: axle.damping, max: 0.6}");
  output = shell("sed -i 's|axle/speed|3 * axle/speed|' wheel.yaml; jcbsim fit wheel.yaml");
  assert_contains(output->err, "does not explain 'speed'");
  assert_int_equal(output->status, 1);
}

// With firmware and noise, even a parameter that hardly matters changes every sample a little.
TEST(a_knee_that_only_creeps_says_nothing_of_viscous_friction) {
  write_file(
      "creep.yaml",
      "model: models/bench/knee.xml\nduration: 2\nseed: 9\nset: {gearmotor.coulomb_friction: 0.6}\n"
      "signals: {target: 'bench:link.axis[0].command.position', angle: "
      "'bench:link.axis[0].measured.position',\n"
      "  torque: 'bench:link.axis[0].measured.torque'}\nrecord: [target, angle, torque]\n"
      "record_every: 12.5 ms\nevents: [{at: 0.5, ctrl: {knee: 5 deg * (time - 0.5)}}]\n");
  json_t* result = json_of_idle(shell(
      "jcbsim run creep.yaml --out creep >/dev/null; sed 's|../../||; "
      "s|rotor_inertia|viscous_friction, start: 0.002|;"
      "/backlash/d' scenes/fit/knee.yaml >knee.yaml; jcbsim fit knee.yaml creep/trace.csv --json"));
  assert_string_not_equal(finding_of(result, "gearmotor.coulomb_friction"), "not excited");
  assert_string_equal(finding_of(result, "gearmotor.viscous_friction"), "not excited");
  assert_true(isnan(value_of(result, "gearmotor.viscous_friction")));
  assert_contains(shell("cat fitted/report.html")->out,
                  "gearmotor.viscous_friction hardly changes the run");
  json_decref(result);
}

// Friction alone imitates a bridge that brakes between its pulses well enough to mislead.
TEST(a_bridge_with_the_other_decay_is_named) {
  write_file("swing.yaml",
             "model: models/bench/knee.xml\nduration: 1.2 s\nrecord: [knee/angle, knee/ctrl]\n"
             "record_every: 5 ms\nevents: [{at: 0.3 s, ctrl: {knee: 30 deg}}, "
             "{at: 0.7 s, ctrl: {knee: 0}}]\n");
  write_file("decay.yaml",
             "model: models/bench/knee.xml\nlog: swing/trace.csv\ncolumns:\n"
             "  - {name: target, column: knee/ctrl, ctrl: knee}\n"
             "  - {name: angle, column: knee/angle, matches: knee/angle}\n"
             "parameters: [{name: gearmotor.coulomb_friction}]\n");
  jcbsim("run swing.yaml --set gearmotor.decay=brake --out swing");
  assert_contains(jcbsim("fit decay.yaml")->out, "gearmotor.decay; try setting it to brake");
}

TEST(ctrl_c_says_how_to_go_on) {
  write_wheel(WHEEL);
  assert_int_equal(
      shell("mkfifo talk; env --default-signal=INT jcbsim fit wheel.yaml --out stop 2>talk &"
            "{ read a; read b; kill -INT $!; cat; } <talk >said; wait $!")
          ->status,
      130);
  assert_contains(shell("cat said; ls stop")->out, "The same command goes on");
  assert_int_equal(shell("ls stop/*.checkpoint && ! ls stop/fit.json")->status, 0);
}

// The pipe closes after three rounds, which ends the fit at its next word.
TEST(an_interrupted_fit_resumes_and_ends_as_one_that_was_not) {
  write_wheel(WHEEL);
  json_t* whole = json_of(jcbsim("fit wheel.yaml --json --out whole --jobs 1"));
  shell("jcbsim fit wheel.yaml --out cut 2>&1 | head -4");
  assert_int_equal(shell("ls cut/*.checkpoint && ! ls cut/fitted.xml && cp -r cut bad")->status, 0);
  const Output* output = jcbsim("fit wheel.yaml --json --out cut --jobs 3");
  assert_contains(output->err, "Resuming from cut/");
  json_t* resumed = json_of(output);
  assert_true(json_equal(json_at(whole, "parameters"), json_at(resumed, "parameters")));
  assert_true(json_figure(resumed, "runs") < json_figure(whole, "runs"));
  assert_int_not_equal(shell("ls cut/*.checkpoint")->status, 0);
  json_decref(resumed);
  json_decref(whole);

  expect_refusal(shell("truncate -s 40 bad/*.checkpoint; jcbsim fit wheel.yaml --out bad"),
                 "is damaged");

  // A setting counts even if the first run does not show it.
  assert_null(
      strstr(jcbsim("fit wheel.yaml --out bad --set motor.current_limit=9")->err, "damaged"));
  log_wheel("wheel.csv", 1, 5);
  assert_null(strstr(jcbsim("fit wheel.yaml --out bad")->err, "Resuming"));
}

TEST(bad_requests_are_refused_with_their_place) {
  static const char* const cases[][2] = {
      {"", "nothing to fit"},
      {"{name: motor.rotor_inertio}",
       "wheel.yaml:6:21: jcbsim.drive has no number 'rotor_inertio'; did you"},
      {"{name: moter.stiffness}", "did you mean 'motor'"},
      {"{name: whel.mass}", "did you mean 'wheel'"},
      {"{name: inertia}", "a name like"},
      {"{name: motor.coulomb_friction}", "give a min and a larger max"},
      {"{name: motor.current_limit}", "give a start"},
      {"{name: wheel.mass, min: 2}", "outside 2 to 10"},
      {"{name: wheel.mass, max: 2 m}", "kg"},
      {"{name: motor.efficiency, max: 2}", "out of the model's range"},
      {"{name: log/sped.delay}", "log/NAME.delay"},
      {"{name: wheel.mass}, {name: wheel.mass, max: 3}", "has this parameter too"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_wheel(cases[i][0]);
    expect_refusal(jcbsim("fit wheel.yaml"), cases[i][1]);
  }
  write_wheel(WHEEL);
  expect_refusal(jcbsim("fit wheel.csv"), "start with the scenario");
  expect_refusal(jcbsim("fit wheel.yaml --set duration=0.01"), "rows fall within the run");
  expect_refusal(jcbsim("fit scenes/bench/step.yaml"), "nothing to match");
  expect_refusal(jcbsim("fit wheel.yaml --holdout wheel.csv"), "is fitted too");
  expect_refusal(jcbsim("fit wheel.yaml wheel.csv wheel.csv"), "is fitted twice");
  expect_refusal(jcbsim("fit wheel.yaml wheel.csv --set log=wheel.csv"), "replace its log");
  log_wheel("other.csv", 0.5, 2);
  write_file("more.yaml",
             "extends: wheel.yaml\nlog: other.csv\nparameters: [{name: wheel.mass}]\n");
  expect_refusal(jcbsim("fit wheel.yaml --holdout more.yaml"), "its parameter is not fitted");
  write_file("more.yaml", "extends: wheel.yaml\ncolumns: [{name: again, column: speed}]\n");
  expect_refusal(jcbsim("fit more.yaml"), "would not use this column");
  write_wheel("{name: axle.damping, start: 1}");
  expect_refusal(jcbsim("fit wheel.yaml --set axle.damping=2"), "from its own start");
  write_wheel("{name: motor.backlash, start: 1 deg}");
  assert_contains(jcbsim("fit wheel.yaml")->err, "backlash needs stiffness");
}

RUN_TESTS(CASE(a_lossless_ring_gives_the_stiffness_from_a_factor_of_two_either_way),
          CASE(a_product_that_the_log_cannot_split_gets_no_number),
          CASE(inertia_damping_and_delay_come_back_and_carry_over_to_another_log),
          CASE(listed_logs_are_fitted_or_held_out_each_with_its_settings),
          CASE(the_model_can_include_the_result_and_is_never_overwritten),
          CASE(what_the_log_does_not_tell_is_said_and_gets_no_number),
          CASE(a_knee_that_only_creeps_says_nothing_of_viscous_friction),
          CASE(a_bridge_with_the_other_decay_is_named), CASE(ctrl_c_says_how_to_go_on),
          CASE(an_interrupted_fit_resumes_and_ends_as_one_that_was_not),
          CASE(bad_requests_are_refused_with_their_place))
