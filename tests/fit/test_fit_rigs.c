// jcbsim fit on whole logs of rigs with their firmware. Each log meets other noise than the fit
// does.
#include <stdio.h>

#include "runner/util/json.h"
#include "tests/support/json.h"

static const char* const NAMES[] = {"gearmotor.coulomb_friction", "gearmotor.backlash",
                                    "gearmotor.rotor_inertia"};
static const double MODEL[] = {0.308, 0.008727, 1.5e-6};

// Bit i of `corner` says whether parameter i is twice the model's, or half.
static void recover_corner(int corner, double* worst_share, double* worst_sigmas, int* determined) {
  double hidden[3];
  Error sets = {""};
  for (int i = 0; i < 3; i++) {
    hidden[i] = MODEL[i] * (corner >> i & 1 ? 2 : 0.5);
    error_append(&sets, " --set %s=%.9g", NAMES[i], hidden[i]);
  }
  assert_between(
      jcbsim("run scenes/fit/knee_excite.yaml --seed %d --out rig%s", 100 + corner, sets.text)
          ->status,
      0, 1);
  json_t* result = json_of(jcbsim("fit scenes/fit/knee.yaml rig/trace.csv --json"));
  for (int i = 0; i < 3; i++) {
    const json_t* parameter = json_named(result, "parameters", NAMES[i]);
    const double value = json_figure(parameter, "setting");
    const double sigmas = fabs(value - hidden[i]) / json_figure(parameter, "uncertainty");
    print_message("%s: %.4g for %.4g, %.1f σ\n", NAMES[i], value, hidden[i], sigmas);
    assert_true(isfinite(value));
    *determined += !strcmp(text_of(parameter, "finding"), "determined");
    *worst_share = fmax(*worst_share, relative(value, hidden[i]));
    *worst_sigmas = fmax(*worst_sigmas, sigmas);
  }
  assert_true(flag_of(result, "model_fits"));
  print_message("in %.0f runs\n", json_figure(result, "runs"));
  json_decref(result);
}

TEST(the_knees_hidden_parameters_come_back_from_a_factor_of_two_either_way) {
  double share = 0;
  double sigmas = 0;
  int determined = 0;

  // Any two parameters meet in all four ways.
  static const int corners[] = {0, 3, 5, 6};
  for (int i = 0; i < COUNT_OF(corners); i++)
    recover_corner(corners[i], &share, &sigmas, &determined);

  // Little friction behind much backlash is near the edge of what counts as determined.
  assert_between(determined, 11, 12);
  report("knee, the worst of 12 values", share, 0.1);
  report("knee, the worst in its stated σ", sigmas, 4);
}

TEST(the_example_of_the_manual_finds_what_made_its_logs) {
  json_t* result =
      json_of(jcbsim("fit scenes/fit/knee.yaml --holdout scenes/fit/knee_other.csv --json"));
  const double hidden[] = {0.616, 0.25 * M_PI / 180, 3e-6};
  for (int i = 0; i < 3; i++) {
    assert_near(json_figure(json_named(result, "parameters", NAMES[i]), "value"), hidden[i],
                0.1 * hidden[i]);
  }
  assert_true(json_figure(result, "logs.1.improvement") > 3);
  assert_int_equal(json_array_size(json_at(result, "warnings")), 0);
  json_decref(result);
}

static void log_dcmotor(const char* name, int seed, const char* target) {
  write_file("plant.yaml",
             "model: dcmotor.xml\nduration: 6\nseed: %d\nset: {gearmotor.torque_constant: 1e-9,\n"
             "  gearmotor.rotor_inertia: 0, gearmotor.inductance: 0, gearmotor.stiffness: 0,\n"
             "  gearmotor.damping: 0, gearmotor.backlash: 0, gearmotor.coulomb_friction: 0,\n"
             "  gearmotor.efficiency: 1}\nsignals:\n  t: max(time - 0.5 s, 0)\n"
             "  target: bench:link.axis[0].command.position\n"
             "  angle: bench:link.axis[0].measured.position\n"
             "events: [{at: 0, ctrl: {hip: '%s', motor: hip/voltage}}]\n"
             "record: [target, angle]\nrecord_every: 12.5 ms\n"
             "checks: [{signal: hip/torque, metric: peak, below: 1e-5}]\n",
             seed, target);
  const Output* output = jcbsim("run plant.yaml --out %s", name);
  require(output->status == 0, *output->err ? output->err : output->out);
}

TEST(a_plant_of_another_make_is_matched_on_a_log_that_was_held_out) {
  assert_int_equal(
      shell("cp " SOURCE_DIR "/tests/fit/dcmotor.xml models/bench/hip.xml models/bench/stand.xml .")
          ->status,
      0);
  log_dcmotor("chirp", 11,
              "20 deg / (1 + t) * sin(2 * t + 2 * t * t) + 10 deg * (t > 4) * (t < 4.7)");
  log_dcmotor("stride", 12, "12 deg * sin(7 * t) + 5 deg * sin(16 * t)");
  write_file(
      "hip.yaml",
      "model: hip.xml\ncolumns:\n  - {name: target, ctrl: hip, delay: -6 ms}\n"
      "  - {name: angle, matches: 'bench:link.axis[0].measured.position', from: 0.5}\n"
      "log: chirp/trace.csv\nparameters:\n"
      "  - {name: gearmotor.coulomb_friction}\n  - {name: gearmotor.rotor_inertia}\n"
      "  - {name: gearmotor.viscous_friction, max: 5}\n  - {name: gearmotor.torque_constant}\n"
      "  - {name: gearmotor.backlash, min: 0}\n  - {name: gearmotor.efficiency, min: 0.55}\n"
      "  - {name: gearmotor.stiffness}\n");
  json_t* result = json_of(jcbsim("fit hip.yaml --holdout stride/trace.csv --json"));
  const double before = json_figure(result, "logs.1.columns.0.before");
  const double after = json_figure(result, "logs.1.columns.0.after");
  print_message("held out: %.3f° RMS before, %.3f° after\n", before * 180 / M_PI,
                after * 180 / M_PI);
  assert_string_equal(text_of(json_named(result, "parameters", "gearmotor.stiffness"), "finding"),
                      "lower bound");
  report("dcmotor, the share of the held-out error that remains", after / before, 1.0 / 3);
  json_decref(result);
}

int main(int argc, char** argv) {
  const struct CMUnitTest tests[] = {
      CASE(a_plant_of_another_make_is_matched_on_a_log_that_was_held_out),
      CASE(the_example_of_the_manual_finds_what_made_its_logs),
      CASE(the_knees_hidden_parameters_come_back_from_a_factor_of_two_either_way)};
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
