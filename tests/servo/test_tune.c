// jcbsim tune, against the rules' tables and against Routh's criterion.
#include "runner/util/json.h"
#include "tests/support/command.h"

// It lasts until the next call.
static const json_t* tuned(const char* arguments) {
  static json_t* json;
  const Output* output = jcbsim("tune %s --json", arguments);
  require(output->status == 0, *output->err ? output->err : output->out);
  json_decref(json);
  return json = parse_json(output->out);
}

TEST(the_rules_give_their_tables_gains) {
  static const char* const cases[][3] = {{"{kp} {ki} {kd}", "12 120 0.3", "9.0909 20.661 0.2886"},
                                         {"{kp} {kp / ki}", "9 0.16667", "6.25 0.44"},
                                         {"{kp} {kd / kp}", "16 0.025", "9.0909 0.031746"},
                                         {"gain {65536 * kp}", "gain 655360", "gain 327680"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char* arguments = format_text("--ku 20 --tu 200ms --send '%s'", cases[i][0]);
    const json_t* json = tuned(arguments);
    assert_string_equal(text_of(json_object_get(json, "ziegler_nichols"), "line"), cases[i][1]);
    assert_string_equal(text_of(json_object_get(json, "gentle"), "line"), cases[i][2]);
    free(arguments);
  }
  assert_contains(jcbsim("tune --ku 20 --tu 0.2")->out, "kp=12 ki=120 kd=0.3\n");
}

// The line is pasted into a scenario, whose checks judge a step of another size.
static void expect_to_settle(const json_t* json, const char* rule, const char* scenario,
                             double time) {
  write_file(
      "pasted.yaml",
      "extends: %s\nduration: %g\n"
      "events: [{at: 0, board: pid, send: %s}, {name: step, at: 0.1 s, ctrl: {shaft: -0.02}}]\n"
      "checks: [{signal: shaft/angle, target: -0.02, metric: settling_time, after: step,\n"
      "          below: %g}]\n",
      scenario, 2 * time, text_of(json_object_get(json, rule), "line"), time);
  const Output* output = jcbsim("run pasted.yaml");
  require(output->status == 0, output->out);
}

// For K / (s·(J·s + b)·(s/a + 1)), Ku = b·(a + b/J) / K and the oscillation is at √(a·b/J).
TEST(it_finds_the_limit_of_rigs_drawn_at_random_and_its_gains_settle) {
  uint32_t seed = 2027;
  double worst = 0;
  for (int i = 0; i < 5; i++) {
    const double k = i ? pow(10, random_between(&seed, -1, 1)) : 1;
    const double b = i ? random_between(&seed, 0.1, 0.6) : 0.184;
    const double hertz = i ? random_between(&seed, 2, 20) : 15.708;
    write_file("rig.yaml",
               "model: models/bench/pid.xml\nduration: 10 ms\n"
               "events: [{at: 0, board: pid, send: set limit=1000}]\n"
               "set: {gearmotor.torque_constant: %g, gearmotor.viscous_friction: %g,\n"
               "      gearmotor.current_bandwidth: %g}\n",
               k / 20, b, hertz);
    const json_t* json = tuned("rig.yaml --out out");
    const double a = 2 * M_PI * hertz;
    const double period = 2 * M_PI / sqrt(a * b / 0.0184);
    worst = fmax(worst, relative(number_of(json, "ultimate_gain"), b * (a + b / 0.0184) / k));
    worst = fmax(worst, relative(number_of(json, "ultimate_period"), period));
    expect_to_settle(json, "ziegler_nichols", "rig.yaml", 8 * period);
    expect_to_settle(json, "gentle", "rig.yaml", 8 * period);
    assert_true(number_of(json_object_get(json, "gentle"), "overshoot") <
                0.6 * number_of(json_object_get(json, "ziegler_nichols"), "overshoot"));
  }
  report("tune: ultimate gain and period", worst, 0.02);
  assert_contains(shell("cat out/report.html")->out, "Before and after");
}

TEST(it_tunes_the_boards_that_come_with_it) {
  LONG_CASE();
  static const char* const cases[][2] = {
      {"hip.xml", "set kpp="},
      {"knee.xml", "kpf=0"},
      {"servo.xml --loop position --time 0.8", "set position_gain="},
      {"servo_pair.xml --actuator b_elbow --board b_bench --ku 2000 --tu 4ms --time 0.3",
       "set speed_gain=625 "},
      {"foc.xml --time 0.5", "set speed_gain="}};
  const json_t* json = NULL;
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char* arguments = format_text("models/bench/%s", cases[i][0]);
    json = tuned(arguments);
    assert_contains(text_of(json_object_get(json, "gentle"), "line"), cases[i][1]);
    assert_between(number_of(json_object_get(json, "gentle"), "settling_time"), 0.001, 0.5);
    free(arguments);
  }
}

TEST(a_loop_without_a_limit_is_reported) {
  static const char* const cases[][2] = {
      {"--set gearmotor.viscous_friction=0 --gain 1e5", "there is no ultimate gain"},
      {"--set encoder.counts=-4194304 --gain 1e7", "there is no ultimate gain"},
      {"--send 'set kp={kp / (1 + kp)}'", "nothing oscillates"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output = jcbsim("tune models/bench/pid.xml --set duration=1ms %s", cases[i][0]);
    assert_contains(output->err, cases[i][1]);
    assert_int_equal(output->status, 1);
  }
  const Output* output = jcbsim("tune models/bench/pid.xml --ku 2000 --tu 0.01");
  assert_contains(output->out, "Neither proposal settles");
  assert_int_equal(output->status, 1);
}

TEST(bad_input_says_where_and_what) {
  static const char* const cases[][2] = {
      {"", "give a scenario or a model"},
      {"--ku 20", "both --ku and --tu"},
      {"--ku -1 --tu 1", "--ku: give a number above 0"},
      {"--ku 1 --tu 1 --send '{kp'", "a brace is open"},
      {"--ku 1 --tu 1 --send '{a:b}'", "cannot read {a:b}"},
      {"--ku 1 --tu 1 --send '{ki}'", "put {kp} into it"},
      {"models/bench/two_mass.xml", "needs a console"},
      {"models/bench/pid_pair.xml", "with --actuator"},
      {"models/bench/pid_pair.xml --actuator a_shaft", "a_pid, b_pid"},
      {"models/bench/pid.xml --loop speed", "knows no speed loop"},
      {"models/bench/pid.xml --step 0", "other than 0"},
      {"models/bench/pid.xml --send 'gain {kp}'", "the board refused 'gain "}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output = jcbsim("tune %s", cases[i][0]);
    assert_contains(output->err, cases[i][1]);
    assert_int_equal(output->status, 2);
  }
}

RUN_TESTS(CASE(the_rules_give_their_tables_gains),
          CASE(it_finds_the_limit_of_rigs_drawn_at_random_and_its_gains_settle),
          CASE(it_tunes_the_boards_that_come_with_it), CASE(a_loop_without_a_limit_is_reported),
          CASE(bad_input_says_where_and_what))
