// Metrics against closed forms, and every way in which a check or a run fails.
#include "runner/util/json.h"
#include "tests/support/command.h"

// Runs two seconds of the two-mass rig with one check, and returns that check's result.
static json_t* run_check(const char* check, int status) {
  write_file("check.yaml",
             "model: models/bench/two_mass.xml\nduration: 2 s\n"
             "signals:\n"
             "  wave: 1 + 3 * sin(2 * pi * 7.3 * time) + sin(2 * pi * 90 * time) + 40 * time\n"
             "  sine: 3 * sin(2 * pi * 5 * time)\n"
             "  step: 2 - 2 * exp(-5 * time) * (cos(20 * time) + sin(20 * time) / 4)\n"
             "events:\n"
             "  - {name: timed, at: 0.5 s}\n"
             "  - {name: crossing, after: timed, when: sine < -1.5}\n"
             "  - {after: timed, at: 0.5 s, push: shaft, torque: 7, for: 100 ms}\n"
             "  - {when: time > 1.5, push: lever, torque: [0, 0, -7], for: 50 ms}\n"
             "checks:\n  - {%s}\n",
             check);
  const Output* output = jcbsim("run check.yaml --json");
  require(output->status == status, output->out);
  json_t* result = parse_json(output->out);
  json_t* first = json_incref(json_array_get(json_object_get(result, "checks"), 0));
  assert_int_equal(flag_of(result, "passed"), status == 0);
  assert_int_equal(flag_of(first, "passed"), status == 0);
  json_decref(result);
  return first;
}

TEST(metrics_match_their_closed_forms) {
  const struct {
    const char* check;
    double value, margin;
  } cases[] = {
      {"signal: sine, metric: min", -3, 1e-9},
      {"signal: sine - 1, metric: max", 2, 1e-9},
      {"signal: sine - 1, metric: peak", 4, 1e-9},
      {"signal: time, metric: mean, from: 1 s", 1.5, 1e-9},
      {"signal: sine, metric: RMS", 3 / sqrt(2), 1e-3},
      {"signal: sine + time, target: sine, metric: final, to: 1.2 s", 1.2, 1e-9},
      {"signal: time, metric: change, from: 0.25, to: 1", 0.75, 1e-9},
      {"signal: sine, metric: peak-to-peak", 6, 1e-9},
      {"signal: time, metric: integral", 2, 1e-9},
      {"signal: step, target: 2, metric: overshoot", exp(-5 * M_PI / 20), 1e-4},
      {"signal: -step, target: -2, metric: overshoot", exp(-5 * M_PI / 20), 1e-4},
      {"signal: time, target: 5, metric: overshoot", 0, 0},
      {"signal: exp(-4 * time), target: 0, metric: settling time, from: 0.5", log(50) / 4, 5e-4},
      {"signal: exp(-4 * time), target: 0, metric: settling_time, band: 0.1", log(10) / 4, 5e-4},
      {"signal: wave, metric: dominant_frequency", 7.3, 1e-3},
      {"signal: time, metric: min, after: timed, from: 0.25", 0.75, 1e-9},
      {"signal: time, metric: min, after: crossing", 0.5 + 1 / 60.0, 5e-4},
      {"signal: 0.2 * shaft/rotor_speed + 0.5 * shaft/speed, metric: final, to: 1.4", 0.7, 1e-9},
      {"signal: 0.2 * shaft/rotor_speed + 0.5 * shaft/speed, metric: final", 0.35, 1e-9},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char* text = format_text("%s, above: -1000%s", cases[i].check,
                             strstr(cases[i].check, "overshoot") ? " %" : "");
    json_t* check = run_check(text, 0);
    assert_near(number_of(check, "value"), cases[i].value, cases[i].margin);
    json_decref(check);
    free(text);
  }
}

// Each signal has a weaker component at the other end of the spectrum, an offset and a drift.
TEST(the_dominant_frequency_of_a_long_window_is_found_in_fixed_memory_and_after_a_resume) {
  static const double cases[][2] = {{333.3, 0.021}, {0.021, 333.3}, {7.3, 490}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_file("long.xml", "<mujoco><option timestep='0.001'/></mujoco>");
    write_file(
        "long.yaml",
        "model: long.xml\nduration: 150 s\nchecks:\n"
        "  - {signal: 5 + time / 50 + sin(2 * pi * %g * time) + 0.9 * sin(2 * pi * %g * time),\n"
        "     metric: dominant_frequency, equals: %g, within: 0.001}\n",
        cases[i][0], cases[i][1], cases[i][0]);
    assert_int_equal(jcbsim("run long.yaml --until 100s --save long.snapshot")->status, 0);
    const Output* resumed = jcbsim("run long.yaml --resume long.snapshot");
    require(resumed->status == 0, resumed->out);
  }
  jcbsim("run long.yaml --until 149s --save later.snapshot");
  assert_near(strtod(shell("wc -c <later.snapshot")->out, NULL),
              strtod(shell("wc -c <long.snapshot")->out, NULL), 100);
}

TEST(limits_pass_and_fail_on_either_side) {
  static const char* const limits[][2] = {
      {"below: 2.01 s", "below: 2 s"},
      {"above: 1990 ms", "above: 2"},
      {"above: 1, below: 3", "above: 0, below: 1"},
      {"equals: 2", "equals: 2.0000001"},
      {"equals: 2.1, within: 0.11", "equals: 2.1, within: 90 ms"},
      {"equals: 1.9, within: 6%", "equals: 1.9, within: 5%"},
  };
  for (int i = 0; i < 2 * COUNT_OF(limits); i++) {
    char* text = format_text("signal: time, metric: max, %s", limits[i / 2][i % 2]);
    json_decref(run_check(text, i % 2));
    free(text);
  }
}

TEST(a_check_without_a_sound_value_fails_and_says_why) {
  static const char* const cases[][2] = {
      {"signal: time, metric: max, from: 3 s", "no samples"},
      {"signal: time, metric: max, from: 0.1 ms, to: 0.2 ms", "no samples"},
      {"signal: time, metric: max, to: 3 s", "before its window did"},
      {"signal: sqrt(abs(time - 1) - 0.1), metric: final", "NaN or infinite at 0.9"},
      {"signal: 1 / (time - 1), metric: min", "NaN or infinite at 1 s"},
      {"signal: sine, target: 0, metric: overshoot", "no step"},
      {"signal: sine, target: 1, metric: settling_time", "not settled"},
      {"signal: 3 + time, metric: dominant_frequency", "no oscillation"},
      {"signal: sine, metric: dominant_frequency, to: 0.2", "no oscillation"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char* text = format_text("%s, above: 0", cases[i][0]);
    json_t* check = run_check(text, 1);
    assert_true(json_is_null(json_object_get(check, "value")));
    assert_contains(text_of(check, "reason"), cases[i][1]);
    json_decref(check);
    free(text);
  }
}

// MuJoCo by itself would reset, and the check would pass.
TEST(divergence_fails_the_run) {
  write_file("diverge.yaml",
             "model: models/bench/two_mass.xml\nduration: 2 s\n"
             "events: [{at: 0.1, ctrl: {shaft: 1 + 2000 * shaft/rotor_speed}}]\n"
             "checks: [{signal: shaft/angle, metric: max, to: 0.05, below: 1}]\n");
  const Output* output = jcbsim("run diverge.yaml");
  assert_int_equal(output->status, 1);
  assert_contains(output->out, "FAIL  diverge.yaml");
  assert_contains(output->err, "the physics ");
  write_file("diverge.yaml",
             "model: models/bench/two_mass.xml\nduration: 2 s\nevents: [{at: 1, push: shaft, "
             "torque: 1e30}]");
  output = jcbsim("run diverge.yaml");
  assert_int_equal(output->status, 1);
  assert_contains(output->err, "diverged at 1 s, at joint 'shaft'");
  assert_int_equal(shell("ls MUJOCO_LOG.TXT")->status, 2);
}

RUN_TESTS(CASE(the_dominant_frequency_of_a_long_window_is_found_in_fixed_memory_and_after_a_resume),
          CASE(metrics_match_their_closed_forms), CASE(limits_pass_and_fail_on_either_side),
          CASE(a_check_without_a_sound_value_fails_and_says_why), CASE(divergence_fails_the_run))
