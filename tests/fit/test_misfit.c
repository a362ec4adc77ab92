// jcbsim fit on logs of a joint with an effect that the fitted model lacks, and with none. The logs
// are simulated. CASES and FIRST_CASE choose how many there are of each kind, and which.
#include <stdio.h>
#include <stdlib.h>

#include "runner/log/table.h"
#include "runner/util/json.h"
#include "tests/support/json.h"

static const char* const NAMES[] = {"motor.rotor_inertia", "motor.coulomb_friction",
                                    "motor.viscous_friction"};
static const double TRUTH[] = {0.002, 0.6, 0.8};

typedef struct {
  const char* setting;  // of the plant, to a size from a fifth of `most` up to that
  double most;
  const char* more;
  const char* named;  // in the warning, if the fit can name it
} Effect;

static const Effect effects[] = {
    {"motor.load_friction", 0.2, "", "motor.load_friction"},
    {"motor.efficiency", -0.2, "", NULL},
    {"motor.friction_asymmetry", 0.3, "", "motor.torque_offset"},
    {"motor.viscous_asymmetry", 0.4, "", "motor.viscous_asymmetry"},
    {"motor.torque_offset", 0.3, "", "motor.torque_offset"},
    {"motor.stribeck_speed", 0.8, "--set motor.breakaway_friction=0.9", "stribeck_speed"},
    {"motor.cogging_torque", 0.6, "--set motor.cogging_cycles=3", NULL},
    {"motor.transmission_error", 0.01, "", NULL},
    {"motor.torque_constant", -0.1, "", NULL},
    {"lag", 0.03, "", NULL}};

static int number_from(const char* variable, int fallback) {
  const char* text = getenv(variable);
  const long number = text ? strtol(text, NULL, 10) : fallback;
  return number > 0 && number < 1000000 ? (int)number : fallback;
}

// A pendulum under a current of three sines.
static void simulate(uint32_t* seed, bool flexible, const char* settings) {
  write_file(
      "arm.xml",
      "<mujoco><option timestep='0.002'><flag constraint='disable'/></option>%s<worldbody>"
      "<body><joint name='j' axis='0 1 0'/><inertial pos='0 0 -0.3' mass='2' "
      "diaginertia='.01 .01 .01'/></body></worldbody><actuator><plugin name='j' joint='j' "
      "instance='motor' actdim='2' armature='%g'/></actuator></mujoco>\n",
      instance_xml("drive", "motor",
                   flexible ? "gear_ratio=10 torque_constant=0.1 rotor_inertia=0.002 "
                              "coulomb_friction=0.6 viscous_friction=0.8 stiffness=2000 damping=5"
                            : "gear_ratio=10 torque_constant=0.1 rotor_inertia=0.002 "
                              "coulomb_friction=0.6 viscous_friction=0.8"),
      flexible ? 0 : 0.2);
  Error sines = {"0"};
  for (int k = 1; k <= 4; k *= 2) {
    const double size = random_between(seed, 1, 2);
    error_append(&sines, " + %.3f * sin(%.3f * time)", size, k * random_between(seed, 1.5, 3));
  }
  write_file(
      "plant.yaml",
      "model: arm.xml\nduration: 4\nvariables: {lag: 1e-9}\nevents: [{at: 0, ctrl: {j: %s}}]\n"
      "signals: {angle: 'lowpass(j/angle, $lag)'}\nrecord: [j/ctrl, angle]\n",
      sines.text);
  const Output* output = jcbsim("run plant.yaml --out plant %s", settings);
  require(output->status == 0, output->err);
}

// Every other row has the angle, with noise of that correlation from one to the next.
static void add_noise(uint32_t* seed, double correlation, double size) {
  AUTO(table_free) CsvTable table;
  Error error;
  require(table_open(&table, "plant/trace.csv", &error), error.text);
  AUTO_FREE double* amps = table_numbers(&table, 1, NULL, &error);
  AUTO_FREE double* angles = table_numbers(&table, 2, NULL, &error);
  double noise = 0;
  write_file("arm.csv", "time,amps,angle\n");
  FILE* out = fopen("arm.csv", "a");
  require(out, "arm.csv");
  for (int i = 0; i < table.count; i++) {
    fprintf(out, "%g,%.9g,", i * 0.002, amps[i]);
    if (i % 2 == 0) {
      noise =
          correlation * noise + sqrt(3 * (1 - pow(correlation, 2))) * random_between(seed, -1, 1);
      fprintf(out, "%.9g", angles[i] + size * noise);
    }
    fputc('\n', out);
  }
  fclose(out);
}

static const Output* fit_with(const char* more) {
  write_file(
      "arm.yaml",
      "model: arm.xml\nlog: arm.csv\ncolumns: [{name: amps, ctrl: j}, {name: angle, matches: "
      "j/angle}]\nparameters: [{name: %s, start: 0.0025}, {name: %s, start: 0.5}, {name: %s, "
      "start: 1}%s]\n",
      NAMES[0], NAMES[1], NAMES[2], more);
  return jcbsim("fit arm.yaml --json%s",
                strstr(more, "cogging")
                    ? " --set motor.cogging_cycles=3 --set motor.cogging_torque=0.1"
                    : "");
}

typedef struct {
  bool warned, named;
  double sigmas;  // of the value that is furthest from the truth
} Verdict;

static Verdict fit_case(int number, const Effect* effect, double correlation) {
  uint32_t seed = 2654435761U * (uint32_t)(number + 1);
  const double size = effect ? effect->most * pow(5, random_between(&seed, -1, 0)) : 0;
  const double whole = effect && strstr(effect->setting, "constant") ? 0.1 : 1;
  AUTO_FREE char* settings = effect
                                 ? format_text("--set %s=%.4g %s", effect->setting,
                                               size < 0 ? whole * (1 + size) : size, effect->more)
                                 : format_text("%s", "");
  simulate(&seed, random_between(&seed, 0, 1) > 0.5, settings);
  const double noise = pow(10, random_between(&seed, -3.5, -2.3));
  add_noise(&seed, correlation, noise);
  const Output* output = fit_with("");
  json_auto_t* result = json_of(output);
  Verdict verdict = {.warned = !flag_of(result, "model_fits"),
                     .named = effect && effect->named && strstr(output->out, effect->named)};
  assert_int_equal(verdict.warned, strstr(output->out, "the model does not fit") != NULL);
  for (int i = 0; i < COUNT_OF(NAMES); i++) {
    const json_t* parameter = json_named(result, "parameters", NAMES[i]);
    verdict.sigmas = fmax(verdict.sigmas, fabs(json_figure(parameter, "value") - TRUTH[i]) /
                                              json_figure(parameter, "uncertainty"));
  }
  print_message("%-70s %5.1f σ%s%s\n",
                effect            ? settings
                : correlation > 0 ? "coloured noise"
                                  : "white noise",
                verdict.sigmas, verdict.warned ? ", does not fit" : "",
                verdict.named ? ", named" : "");
  return verdict;
}

TEST(an_effect_that_the_model_lacks_is_said_or_within_three_sigma) {
  const int first = number_from("FIRST_CASE", 0);
  const int count = number_from("CASES", 10);
  double misled = 0;
  double outside = 0;
  int named = 0;
  for (int i = first; i < first + count; i++) {
    const Verdict verdict = fit_case(i, &effects[i % COUNT_OF(effects)], 0);
    misled += !verdict.warned && verdict.sigmas > 3;
    outside += verdict.sigmas > 3;
    named += verdict.named;
  }
  report("fits that are over 3σ off without a word", misled / fmax(count, 1), 0.1);
  report("fits that are over 3σ off", outside / fmax(count, 1), 0.3);
  assert_true(named >= 0.3 * count);
}

TEST(noise_alone_raises_no_alarm_whatever_its_colour) {
  const int first = number_from("FIRST_CASE", 0);
  const int count = number_from("CASES", 3);
  double warned = 0;
  double outside = 0;
  double squares = 0;
  for (int i = first; i < first + count; i++) {
    const Verdict verdict = fit_case(i, NULL, (const double[]){0, 0.8, 0.97}[i % 3]);
    warned += verdict.warned;
    outside += verdict.sigmas > 3;
    squares += verdict.sigmas * verdict.sigmas;
  }
  report("false alarms", warned / fmax(count, 1), 0.05);
  report("right models that are over 3σ off", outside / fmax(count, 1), 0.1);
  assert_between(sqrt(squares / fmax(count, 1)), 0.4, 2.5);
}

TEST(each_effect_comes_back_once_it_is_fitted) {
  static const struct {
    const char *name, *range;
    double truth;
  } sets[][4] = {{{"load_friction", "", 0.15},
                  {"viscous_asymmetry", "", -0.2},
                  {"breakaway_friction", ", start: 0.5", 0.9},
                  {"stribeck_speed", ", start: 0.1", 0.25}},
                 {{"friction_asymmetry", "", 0.2},
                  {"cogging_torque", "", 0.3},
                  {"cogging_phase", "", 2},
                  {"transmission_error", ", max: 0.01", 0.004}}};
  for (int i = 0; i < COUNT_OF(sets); i++) {
    uint32_t seed = 12345;
    Error settings = {""};
    Error more = {""};
    for (int j = 0; j < COUNT_OF(sets[i]); j++) {
      error_append(&settings, " --set motor.%s=%g", sets[i][j].name, sets[i][j].truth);
      error_append(&more, ", {name: motor.%s%s}", sets[i][j].name, sets[i][j].range);
    }
    if (i) error_append(&settings, " --set motor.cogging_cycles=3");
    simulate(&seed, !i, settings.text);
    add_noise(&seed, 0, 1e-4);
    json_auto_t* result = json_of(fit_with(more.text));
    for (int j = 0; j < COUNT_OF(sets[i]); j++) {
      const json_t* parameter = json_array_get(json_at(result, "parameters"), (size_t)j + 3);
      report(sets[i][j].name, relative(json_figure(parameter, "value"), sets[i][j].truth), 0.05);
    }
    assert_true(flag_of(result, "model_fits"));
  }
}

RUN_TESTS(CASE(each_effect_comes_back_once_it_is_fitted),
          CASE(an_effect_that_the_model_lacks_is_said_or_within_three_sigma),
          CASE(noise_alone_raises_no_alarm_whatever_its_colour))
