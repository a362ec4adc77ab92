// jcbsim bode and the checks on responses, against closed forms and against the loop's own
// behaviour.
#include <complex.h>

#include "runner/util/json.h"
#include "tests/support/command.h"

#define TWO_MASS "models/bench/two_mass.xml --inject shaft/ctrl --amplitude 0.1 "

// The first response that the command measures. It lasts until the next call.
static const json_t* measured(const char* arguments) {
  static json_t* json;
  const Output* output = jcbsim("bode %s --json", arguments);
  require(output->status == 0, *output->err ? output->err : output->out);
  json_decref(json);
  json = parse_json(output->out);
  return json_array_get(json_object_get(json, "responses"), 0);
}

static double worst_error(const json_t* response, double complex (*expected)(double complex s)) {
  double worst = 0;
  size_t i = 0;
  const json_t* point = NULL;
  json_array_foreach(json_object_get(response, "points"), i, point) {
    const double complex found = number_of(point, "gain") * cexp(I * number_of(point, "phase"));
    worst = fmax(worst, cabs(found / expected(2 * M_PI * I * number_of(point, "frequency")) - 1));
  }
  assert_true(i >= 5);
  return worst;
}

TEST(it_finds_the_two_mass_rigs_resonance_and_antiresonance) {
  const json_t* response = measured(TWO_MASS "--output shaft/rotor_speed --out out");
  report("bode: resonance", relative(number_of(response, "resonance"), sqrt(7e4) / (2 * M_PI)),
         0.01);
  report("bode: antiresonance",
         relative(number_of(response, "antiresonance"), sqrt(2e4) / (2 * M_PI)), 0.01);
  assert_contains(shell("head -2 out/bode.csv")->out,
                  "phase_deg,error,distortion\nshaft/ctrl,1,2.27");
  assert_contains(shell("cat out/report.html")->out, "shaft/ctrl: phase");

  // The link has a valley below the resonance, but no zero.
  response = measured(TWO_MASS "--output shaft/speed --from 10 --to 100 --set gearmotor.damping=2");
  assert_near(number_of(response, "resonance"), 42.1, 0.3);
  assert_true(isnan(number_of(response, "antiresonance")));
}

static double complex pid_plant(double complex s) {
  return 1 / (s * (0.0184 * s + 0.184) * (s / 98.696 + 1));
}

static double complex pid_loop(double complex s) {
  return 5 * pid_plant(s);
}

static double complex pid_following(double complex s) {
  return pid_loop(s) / (1 + pid_loop(s)) *
         cexp(-0.0005 * s);  // the board sees ctrl at its next tick
}

static double complex pid_yielding(double complex s) {
  return pid_plant(s) * (s / 98.696 + 1) / (1 + pid_loop(s));
}

TEST(every_place_of_injection_gives_its_closed_form) {
  static const struct {
    const char* arguments;
    double complex (*expected)(double complex s);
  } cases[] = {{"shaft/ctrl --output shaft/angle", pid_following},
               {"shaft/push --output shaft/angle", pid_yielding},
               {"shaft/ctrl --input pid:state.output --output shaft/angle", pid_plant},
               {"shaft/command", pid_loop}};
  const json_t* response = NULL;
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char* arguments = format_text(
        "models/bench/pid.xml --set duration=3 --amplitude 0.1 --from 1.5 --to 12 --inject %s",
        cases[i].arguments);
    response = measured(arguments);
    report(cases[i].arguments, worst_error(response, cases[i].expected), 0.01);
    free(arguments);
  }

  // The closed form has |L| = 1 at 2.378 Hz with 25.18° to spare, and L = −1/4 at 5 Hz.
  assert_near(number_of(response, "crossover"), 2.378, 0.01);
  assert_near(number_of(response, "phase_margin") * 180 / M_PI, 25.18, 0.2);
  assert_near(number_of(response, "phase_crossover"), 5, 0.02);
  assert_near(number_of(response, "gain_margin"), 12.04, 0.05);
  assert_near(number_of(response, "bandwidth"), 3.846, 0.02);
  assert_near(number_of(response, "peak_gain"), 7.285, 0.05);
  assert_near(number_of(response, "peak_sensitivity"), 8.435, 0.05);
}

// The rms of the rig's current about that which friction takes, in amps.
static double swing_with_gain(const char* model, double gain) {
  write_file("raised.yaml",
             "model: models/bench/%s.xml\ntimestep: 0.025 ms\nduration: 1 s\n"
             "events: [{at: 0, board: bench, send: control mode=speed; set speed_gain=%g,\n"
             "          ctrl: {elbow: 0.4}}]\n"
             "checks: [{signal: elbow/current - 0.63, metric: rms, from: 0.7 s, above: 0}]\n",
             model, gain);
  json_t* result = parse_json(jcbsim("run raised.yaml --json")->out);
  const double rms = number_of(json_array_get(json_object_get(result, "checks"), 0), "value");
  json_decref(result);
  return rms;
}

// The servo's encoder makes noise, which swells near the limit. Oscillation reaches the 12.5 A.
TEST(raising_the_gain_by_the_margin_makes_the_loop_oscillate) {
  LONG_CASE();
  write_file("turning.yaml",
             "model: models/bench/foc.xml\ntimestep: 0.1 ms\nduration: 0.5 s\n"
             "events: [{at: 0, board: bench, send: control mode=speed, ctrl: {elbow: 0.4}}]\n");
  for (int foc = 0; foc < 2; foc++) {
    const json_t* response = measured(
        foc ? "turning.yaml --inject "
              "elbow_jcb:cascade.excitation --returned elbow_jcb:cascade.torque --input "
              "elbow_jcb:cascade.output "
              "--amplitude '30 * 65536' --from 150 --to 400"
            : "scenes/bench/margins.yaml --inject elbow/command --amplitude 4 --from 150 --to 400");
    const double limit = 680 * pow(10, number_of(response, "gain_margin") / 20);
    const double below = swing_with_gain(foc ? "foc" : "servo", 0.9 * limit);
    const double above = swing_with_gain(foc ? "foc" : "servo", 1.1 * limit);
    print_message("measured: limit %.0f; %.2f A rms 10%% below, %.2f A above\n", limit, below,
                  above);
    assert_between(below, 0, 3);
    assert_between(above, 6, 15);
  }
}

TEST(the_current_loop_has_the_bandwidth_of_its_design) {
  for (int design = 500; design <= 2000; design *= 2) {
    write_file("design.yaml",
               "extends: scenes/bench/foc_bandwidth.yaml\n"
               "events: [{at: 0, board: bench, send: set current_bandwidth=%d}]\n",
               design);
    const json_t* response = measured(
        "design.yaml --inject elbow_jcb:foc.excitation --amplitude 131072 --output elbow/current "
        "--from 40 --to 3000 --points 6");
    report("current loop's bandwidth", relative(number_of(response, "bandwidth"), design), 0.1);
  }
}

#define LOOP                                     \
  "model: models/bench/pid.xml\nduration: 2 s\n" \
  "responses: [{name: loop, inject: shaft/command, amplitude: 0.1 A, from: 2, to: 8}]\n"

static const Output* run_with(const char* line, const char* options) {
  write_file("loop.yaml",
             LOOP
             "events: [{at: 0, board: pid, send: %s, ctrl: {shaft: 0.1}}]\n"
             "checks: [{name: phase, signal: loop, metric: phase_margin, above: 20 deg},\n"
             "         {name: gain, signal: loop, metric: gain_margin, above: 6 dB}]\n",
             line);
  return jcbsim("run loop.yaml %s", options);
}

TEST(a_check_fails_on_a_loop_that_has_lost_its_margin_or_is_unstable) {
  assert_int_equal(run_with("set kp=5", "")->status, 0);
  assert_contains(run_with("set kp=7", "")->out, "FAIL  phase  18.");
  assert_contains(run_with("set kp=25", "")->out,
                  "FAIL  gain   without the sine the loop already swings");
  assert_contains(run_with("set kp=0", "")->out, "FAIL  phase  the loop does not respond");
  assert_contains(run_with("set kp=5", "--until 1")->out, "OPEN  phase");
  assert_contains(jcbsim("bode scenes/bench/foc_bandwidth.yaml --inject elbow/command "
                         "--amplitude 200 --from 500")
                      ->out,
                  "amplitude: board 'elbow_jcb' shows fault 7");
}

TEST(measuring_leaves_the_run_and_its_files_as_they_were) {
  static const char PRINTS[] = "grep _hash o/result.json | grep -v inputs; cksum o/trace.csv";
  write_file("plain.yaml", LOOP "record: [shaft/*]\nevents: [{at: 1 s, ctrl: {shaft: time}}]\n");
  write_file("checked.yaml",
             "extends: plain.yaml\n"
             "checks: [{signal: loop, metric: crossover, above: 1 Hz}]\n");
  assert_int_equal(jcbsim("run plain.yaml --out o --record o/r")->status, 0);
  assert_int_equal(jcbsim("replay o/r")->status, 0);
  char* before = format_text("%s", shell("%s", PRINTS)->out);
  char* replayed = format_text("%s", shell("jcbsim replay o/r | grep -o '[0-9]* calls'")->out);
  assert_int_equal(jcbsim("run checked.yaml --out o --record o/r")->status, 0);
  assert_string_equal(shell("%s", PRINTS)->out, before);
  assert_string_equal(shell("jcbsim replay o/r | grep -o '[0-9]* calls'")->out, replayed);
  assert_contains(replayed, "calls");
  assert_contains(shell("cat o/report.html")->out, "loop: gain");
  free(before);
  free(replayed);
}

// The slower build still passes the check, and its step response is not looked at.
TEST(compare_notices_a_build_that_has_lost_phase_margin) {
  write_file("loop.yaml", LOOP
             "checks: [{name: phase, signal: loop, metric: phase_margin, above: 20 deg,\n"
             "          tolerance: 1 deg}]\n");
  assert_int_equal(jcbsim("run loop.yaml --firmware %s/slower", TEST_IMAGE_DIR)->status, 0);
  const Output* output = jcbsim("compare %s/../lib/jcbsim/firmware %s/slower loop.yaml",
                                JCBSIM_BIN_DIR, TEST_IMAGE_DIR);
  assert_contains(output->out, "worse        phase   25.2");
  assert_int_equal(output->status, 1);
}

TEST(bad_input_says_where_and_what) {
  static const char* const options[][2] = {
      {"", "nothing to measure"},
      {"--amplitude 1", "has no inject"},
      {"--inject shaft/angle --amplitude 1", "--inject: a sine cannot go into"},
      {"--inject shat/ctrl --amplitude 1", "did you mean 'shaft'"},
      {"--inject pid:state.outptu --amplitude 1", "did you mean"},
      {"--inject shaft/ctrl --amplitude 1", "nothing is watched"},
      {"--inject shaft/command", "no amplitude"},
      {"--inject shaft/command --amplitude 1V", "wrong kind of unit"},
      {"--inject shaft/command --amplitude 0", "above 0"},
      {"--inject shaft/command --amplitude 1 --to 2kHz", "--to: this timestep allows"},
      {"--inject shaft/command --amplitude 1 --from 9 --to 8", "is empty"},
      {"--inject shaft/command --amplitude 1 --points 1e9", "whole number of points"},
      {"--inject shaft/command --amplitude 1 --input time", "input goes with output"}};
  static const char* const checks[][2] = {
      {"signal: lop, metric: bandwidth, above: 1", "did you mean 'loop'"},
      {"signal: loop, metric: gain_margin, above: 2 Hz", "wrong kind of unit"},
      {"signal: loop, metric: gain_margin, from: 1, above: 2", "reads a whole response"},
      {"signal: loop, metric: mean, above: 2", "unknown signal 'loop'"}};
  for (int i = 0; i < COUNT_OF(options); i++) {
    const Output* output = jcbsim("bode models/bench/pid.xml %s", options[i][0]);
    assert_contains(output->err, options[i][1]);
    assert_int_equal(output->status, 2);
  }
  for (int i = 0; i < COUNT_OF(checks); i++) {
    write_file("bad.yaml", LOOP "checks: [{%s}]\n", checks[i][0]);
    const Output* output = jcbsim("run bad.yaml");
    assert_contains(output->err, "bad.yaml:4:");
    assert_contains(output->err, checks[i][1]);
  }
}

RUN_TESTS(CASE(it_finds_the_two_mass_rigs_resonance_and_antiresonance),
          CASE(every_place_of_injection_gives_its_closed_form),
          CASE(raising_the_gain_by_the_margin_makes_the_loop_oscillate),
          CASE(the_current_loop_has_the_bandwidth_of_its_design),
          CASE(a_check_fails_on_a_loop_that_has_lost_its_margin_or_is_unstable),
          CASE(measuring_leaves_the_run_and_its_files_as_they_were),
          CASE(compare_notices_a_build_that_has_lost_phase_margin),
          CASE(bad_input_says_where_and_what))
