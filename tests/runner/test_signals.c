// Units, expressions, and signals from the physics and from debug information.
#include "runner/signals/expression.h"
#include "tests/support/probe.h"

// NAN, with an error, if the text is refused.
static double evaluate(const char* text, Signals* signals, Error* error) {
  Expression expression;
  const Source source = {text, "file", 3, 7};
  const double value = expression_compile(&expression, &source, signals, error)
                           ? expression_value(&expression)
                           : NAN;
  expression_free(&expression);
  return value;
}

TEST(numbers_take_units_and_arithmetic) {
  static const struct {
    const char* text;
    double value;
  } cases[] = {{"1e-3", 1e-3},
               {"2s", 2},
               {"2 ms", 2e-3},
               {"90°", M_PI / 2},
               {"-90 deg", -M_PI / 2},
               {"60 rpm", 2 * M_PI},
               {"5%", 0.05},
               {"3 kN·m", 3e3},
               {"3 N m", 3},
               {"4 mm/s²", 4e-3},
               {"1 min", 60},
               {"7 µs", 7e-6},
               {"2 N/mm", 2e3},
               {"(1/2) deg", M_PI / 360},
               {"1/2 s", 0.5},
               {"1 / (20 ms)", 50},
               {"pi/2", M_PI / 2},
               {"2 * pi / 20 ms", 100 * M_PI},
               {"3 mm / 2 ms + 1 + 5%", 2.55},
               {"1 + 2 * 3", 7},
               {"(1 + 2) * 3", 9},
               {"8 / 4 / 2", 1},
               {"1 - 2 − 3", -4},
               {"2 * -pi", -2 * M_PI},
               {"1 m - 1 mm > 0.99", 1},
               {"2 <= 1", 0},
               {"max(1,2) + hypot(3, 4)", 7},
               {"quintic(0.5) + quintic(7) + ramp(-1)", 1.5}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error;
    assert_near(evaluate(cases[i].text, NULL, &error), cases[i].value, 1e-12);
  }
}

TEST(bad_expressions_are_refused_with_their_place) {
  static const char* const cases[][2] = {
      {"2 parsecs", "file:3:7: unknown unit 'parsecs'"},
      {"0,5", "decimal point"},
      {"1/2 deg", "write (a / b) deg or a / (b deg)"},
      {"360 / 4096 deg", "may belong to the fraction"},
      {"pi / 2 mrad", "may belong to the fraction"},
      {"1/2%", "may belong to the fraction"},
      {"90 - 5 deg", "give each its unit"},
      {"10-20 ms", "give each its unit"},
      {"(1 mm) deg", "an operator"},
      {"1 m + 1 s", "joins m and s"},
      {"1 rad/s > 1 Hz", "joins rad/s and Hz"},
      {"1 +", "ends where a number should be"},
      {"(1", "')'"},
      {"1 (2)", "an operator"},
      {"nan", "is no number"},
      {"sqr(2)", "did you mean 'sqrt'?"},
      {"min(1)", "second argument"},
      {"((((((((((((((((((((((((((((((((((1", "nested too deep"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error = {""};
    assert_true(isnan(evaluate(cases[i][0], NULL, &error)));
    assert_contains(error.text, cases[i][1]);
  }
}

TEST(a_nan_passes_through_every_function) {
  static const char* const cases[] = {"min(0 / 0, 1)", "max(1, 0 / 0)", "ramp(sqrt(-1))",
                                      "0 / 0 < 1"};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error = {""};
    assert_true(isnan(evaluate(cases[i], NULL, &error)));
    assert_string_equal(error.text, "");
  }
}

TEST(bodies_sites_joints_and_sensors_are_signals) {
  Sim* sim = sim_xml(
      "<mujoco><worldbody><geom type='plane' size='0 0 1'/>"
      "<body name='ball' pos='0 0 0.1'><freejoint/><geom size='0.1' mass='2'/><site name='ball' "
      "pos='0 0 0.05'/></body>"
      "<body name='my-arm' pos='1 0 1'><joint name='my-arm' axis='0 1 0'/><geom size='0.1'/>"
      "<site name='tip' pos='0.5 0 0'/></body></worldbody>"
      "<sensor><framepos name='where' objtype='site' objname='tip'/><jointvel name='rate' "
      "joint='my-arm'/></sensor></mujoco>");
  Error error;
  sim->d->qvel[6] = 0.25;
  sim_run(sim, 2);
  assert_near(sim_get(sim, "ball/force_z"), 2 * 9.81, 1e-6);
  assert_near(sim_get(sim, "world/force_z"), -2 * 9.81, 1e-6);
  assert_near(sim_get(sim, "ball/site_z") - sim_get(sim, "ball/z"), 0.05, 1e-9);
  assert_near(sim_get(sim, "my-arm/pitch"), 0.5, 1e-9);
  assert_near(sim_get(sim, "my-arm/tilt"), 0.5, 1e-9);
  assert_near(sim_get(sim, "tip/vz"), -0.25 * 0.5 * cos(0.5), 1e-9);
  assert_near(sim_get(sim, "where/value_2"), 1 - 0.5 * sin(0.5), 1e-9);
  assert_near(evaluate("my-arm/angle", &sim->signals, &error), 0.5, 1e-9);
  assert_near(evaluate("'my-arm/angle' / rate/value", &sim->signals, &error), 2, 1e-9);
  assert_true(isnan(evaluate("tip/z + ball/force_z", &sim->signals, &error)));
  assert_contains(error.text, "joins m and N");
  sim_free(sim);
}

TEST(firmware_variables_of_every_kind_are_signals) {
  static const struct {
    const char* name;
    double value;
  } cases[] = {{"b:tiny", -5},
               {"b:large", 0x1p40},
               {"b:narrow", 1.5},
               {"b:wide", -2.25},
               {"b:flag", 1},
               {"b:direction", -2},
               {"b:table[0][1]", 2},
               {"b:table[1][2]", -6},
               {"b:packed.low", 5},
               {"b:packed.middle", -100},
               {"b:packed.word", 0x1234},
               {"b:packed.bytes[1]", 0x12},
               {"b:only_written", 20},
               {"b:daylight", 7},
               {"b:on_event.calls", 21}};
  static const char* const builds[] = {"firmware=variables", "firmware=variables_dwarf3",
                                       "firmware=variables_lto"};
  for (int build = 0; build < COUNT_OF(builds); build++) {
    Sim* sim = sim_rig_with((Rig){0}, "%s" ANCHOR("b"), instance_xml("board", "b", builds[build]));
    sim_run(sim, 0.02);
    for (int i = 0; i < COUNT_OF(cases); i++)
      assert_near(sim_get(sim, cases[i].name), cases[i].value, 0);
    sim_free(sim);
  }
}

TEST(patterns_match_variables_only_with_a_colon) {
  static const struct {
    const char* pattern;
    int count;
  } cases[] = {{"*_y4/angle", 2}, {"*:pid*.integral", 12}, {"*integral", 0}, {"l*t_*5/a*", 2}};
  Sim* sim = sim_file("models/biped/biped.xml");
  for (int i = 0; i < COUNT_OF(cases); i++) {
    int cursor = 0;
    int count = 0;
    while (signals_match(&sim->signals, cases[i].pattern, &cursor)) count++;
    assert_int_equal(count, cases[i].count);
  }
  assert_ptr_equal(signals_find(&sim->signals, "left_y4:command[0].ks"),
                   signals_find(&sim->signals, "left_y4:command.ks"));
  sim_free(sim);
}

TEST(an_actuators_torque_is_the_one_at_its_joint) {
  Sim* sim = sim_xml(
      "<mujoco><worldbody><body><joint name='j'/><geom size='1'/></body></worldbody>"
      "<actuator><motor name='m' joint='j' gear='-50'/></actuator></mujoco>");
  sim->d->ctrl[0] = 2;
  sim_run(sim, 0.01);
  assert_near(sim_get(sim, "m/torque"), -100, 0);
  assert_near(sim->d->qfrc_actuator[0], -100, 0);
  sim_free(sim);
}

RUN_TESTS(CASE(numbers_take_units_and_arithmetic),
          CASE(bad_expressions_are_refused_with_their_place),
          CASE(a_nan_passes_through_every_function),
          CASE(bodies_sites_joints_and_sensors_are_signals),
          CASE(firmware_variables_of_every_kind_are_signals),
          CASE(patterns_match_variables_only_with_a_colon),
          CASE(an_actuators_torque_is_the_one_at_its_joint))
