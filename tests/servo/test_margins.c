// Margins and ultimate gains of loops that are fast against the timestep, held against the closed
// form of the sampled loop. RIGS=30 sets how many are drawn.
#include <complex.h>

#include "runner/run/response/resonance.h"
#include "tests/support/json.h"

static const double PERIOD = 0.0005;  // of the firmware, and the model's timestep
static const double INERTIA = 0.0184;

// The plant is 1 / (s·(INERTIA·s + friction)·(s/lag + 1)).
typedef struct {
  double friction, lag;
} Plant;

// Behind a zero-order hold and a sampler, as a sum over the aliases.
static double complex sampled(Plant plant, double rate) {
  double complex sum = 0;
  for (int alias = -50; alias <= 50; alias++) {
    const double complex s = I * (rate + 2 * M_PI * alias / PERIOD);
    sum += (1 - cexp(-s * PERIOD)) / (s * PERIOD) /
           (s * (INERTIA * s + plant.friction) * (s / plant.lag + 1));
  }
  return sum;
}

// In rad/s.
static double phase_crossover(Plant plant) {
  double rate = 10;
  while (cimag(sampled(plant, rate)) < 0) rate *= 1.002;
  return rate;
}

// Half of the boards tick between two steps.
static void write_rig(Plant plant, double gain, double rate, double phase) {
  write_file(
      "rig.yaml",
      "model: models/bench/pid.xml\nduration: 20 ms\n"
      "events: [{at: 0, board: pid, send: set limit=2000 kp=%g}]\n"
      "set: {gearmotor.viscous_friction: %g, gearmotor.current_bandwidth: %g,\n"
      "      pid.clock_phase: %g}\n"
      "responses: [{name: loop, inject: shaft/command, amplitude: 100 A, from: %g, to: %g}]\n"
      "checks: [{signal: loop, metric: gain_margin, above: 1 dB}]\n",
      gain, plant.friction, plant.lag / (2 * M_PI), phase, rate / 20, rate / 3);
}

TEST(gain_margins_and_ultimate_gains_are_right_within_a_decibel) {
  const char* count = getenv("RIGS");
  uint32_t seed = 4104;
  double worst_margin = 0;
  double worst_gain = 0;
  for (long i = 0; i < (count ? strtol(count, NULL, 10) : 2); i++) {
    const Plant plant = {pow(10, random_between(&seed, 0, 1.3)),
                         pow(10, random_between(&seed, 2.7, 4.5))};
    const double rate = phase_crossover(plant);
    const double limit = 1 / cabs(sampled(plant, rate));
    const double margin = random_between(&seed, 4, 20);
    write_rig(plant, limit / pow(10, margin / 20), rate,
              i % 2 ? random_between(&seed, 0, PERIOD) : 0);
    json_t* json = json_of(jcbsim("run rig.yaml --json"));
    worst_margin = fmax(worst_margin, fabs(json_figure(json, "checks.0.value") - margin));
    json_decref(json);
    json = json_of(jcbsim("tune rig.yaml --step 0.001 --time 0.5 --gain 1000 --json"));
    worst_gain = fmax(worst_gain, fabs(20 * log10(json_figure(json, "ultimate_gain") / limit)));
    json_decref(json);
  }
  report("gain margin, dB", worst_margin, 1);
  report("ultimate gain, dB", worst_gain, 1);
}

// The model's own step makes this loop look stable, with 3 dB to spare.
TEST(a_loop_that_only_the_timestep_keeps_stable_fails) {
  const Plant plant = {5, 20000};
  const double rate = phase_crossover(plant);
  write_rig(plant, 1.5 / cabs(sampled(plant, rate)), rate, 0);
  const Output* output = jcbsim("run rig.yaml");
  assert_contains(output->out, "it is unstable");
  assert_int_equal(output->status, 1);
}

// A rotor with friction, and a link on a spring that is hardly damped. The encoder is on the rotor.
static const double ROTOR = 0.02;
static const double FRICTION = 0.05;
static const double KP = 10;
static const double KD = 0.2;
typedef struct {
  double link, stiffness, damping;
} Spring;

// Under the textbook PD, whose derivative has a filter of two periods.
static double complex sprung_loop(Spring spring, double rate) {
  double complex sum = 0;
  for (int alias = -5; alias <= 5; alias++) {
    const double complex s = I * (rate + 2 * M_PI * alias / PERIOD);
    const double complex gear = spring.stiffness + spring.damping * s;
    const double complex link = spring.link * s * s;
    sum += (1 - cexp(-s * PERIOD)) / (s * PERIOD) / (s / (2 * M_PI * 100) + 1) /
           (s * (ROTOR * s + FRICTION) + gear * link / (gear + link));
  }
  const double complex before = cexp(-I * rate * PERIOD);
  return sum * (KP + KD / PERIOD * (1 - before) / (3 - 2 * before));
}

static double sprung_margin(Spring spring) {
  double most = 0;
  double complex last = 0;
  for (int i = 0; i < 50000; i++) {
    const double complex loop = sprung_loop(spring, 2 * M_PI * (150 + i * 0.001));
    if (cimag(loop) * cimag(last) < 0) most = fmax(most, -creal(loop));
    last = loop;
  }
  return -20 * log10(most);
}

static const Output* run_sprung(Spring spring, const char* range, const char* options) {
  write_file(
      "sprung.xml",
      "<mujoco><option timestep='0.0005' integrator='implicitfast'/><extension>"
      "<plugin plugin='jcbsim.drive'><instance name='m'>"
      "<config key='rotor_inertia' value='%g'/><config key='viscous_friction' value='%g'/>"
      "<config key='stiffness' value='%g'/><config key='damping' value='%g'/>"
      "<config key='current_bandwidth' value='100'/></instance></plugin>"
      "<plugin plugin='jcbsim.encoder'><instance name='e'>"
      "<config key='counts' value='4194304'/></instance></plugin>"
      "<plugin plugin='jcbsim.board'><instance name='pid'><config key='firmware' value='pid'/>"
      "<config key='console' value='set kp=%g kd=%g limit=1000'/></instance></plugin>"
      "</extension><worldbody><body><inertial pos='0 0 0' mass='1' diaginertia='1 1 %g'/>"
      "<joint name='j'/></body></worldbody>"
      "<actuator><plugin name='j' joint='j' instance='m' actdim='2'/></actuator>"
      "<sensor><plugin name='e' instance='e' objtype='actuator' objname='j'/>"
      "<plugin name='pid' instance='pid'/></sensor><custom><tuple name='pid'>"
      "<element objtype='actuator' objname='j'/><element objtype='sensor' objname='e'/>"
      "</tuple></custom></mujoco>",
      ROTOR, FRICTION, spring.stiffness, spring.damping, KP, KD, spring.link);
  write_file("sprung.yaml",
             "model: sprung.xml\nduration: 20 ms\n"
             "responses: [{name: loop, inject: j/command, amplitude: 5 A, %s}]\n"
             "checks: [{signal: loop, metric: gain_margin, above: 1 dB}]\n",
             range);
  return jcbsim("run sprung.yaml %s", options);
}

// The second's peak and dip are 0.25% apart, and the first grid shows nothing of them.
TEST(a_gain_margin_at_a_lightly_damped_resonance_is_right_within_a_decibel) {
  LONG_CASE();
  static const Spring springs[] = {{0.01, 8000, 0.025}, {0.0001, 120, 0.0004}};
  for (int i = 0; i < COUNT_OF(springs); i++) {
    json_t* json = json_of(run_sprung(springs[i], "from: 120, to: 220, points: 4", "--json"));
    report("gain margin at a resonance, dB",
           fabs(json_figure(json, "checks.0.value") - sprung_margin(springs[i])), 1);
    json_decref(json);
  }
}

// 6,000 of these steps would end long before the ringing does.
TEST(a_short_timestep_leaves_the_loop_as_long_to_settle) {
  const Spring spring = {0.01, 8000, 0.3};
  json_t* json = json_of(run_sprung(spring, "from: 170, to: 185", "--json --set timestep=0.01ms"));
  assert_near(json_figure(json, "checks.0.value"), sprung_margin(spring), 1);
  json_decref(json);
}

static Curve* peak_between_points(double gain) {
  static Curve curve;
  curve = (Curve){.loop = true};
  const Point points[] = {{.frequency = 1, .gain = 0.2, .phase = -3},
                          {.frequency = 2, .gain = 0.1, .phase = -3.3},
                          {.frequency = 50, .gain = 1e-4, .phase = -2},
                          {.frequency = 100, .gain = gain, .phase = -0.1},
                          {.frequency = 100.01, .gain = gain, .phase = -3}};
  for (int i = 0; i < COUNT_OF(points); i++) curve_add(&curve, points[i]);
  return &curve;
}

TEST(a_peak_that_stays_unresolved_puts_the_margins_that_it_could_reach_in_doubt) {
  assert_true(resonance_hides_margin(peak_between_points(0.02), QUANTITY_GAIN_MARGIN));
  assert_true(resonance_hides_margin(peak_between_points(0.02), QUANTITY_PEAK_SENSITIVITY));
  assert_false(resonance_hides_margin(peak_between_points(0.02), QUANTITY_PHASE_MARGIN));
  assert_true(resonance_hides_margin(peak_between_points(0.5), QUANTITY_PHASE_MARGIN));
  assert_false(resonance_hides_margin(peak_between_points(0.001), QUANTITY_GAIN_MARGIN));
}

#define PID "models/bench/pid.xml --inject shaft/command "

TEST(a_margin_that_saturation_or_noise_decides_is_not_given) {
  expect_refusal(
      jcbsim("bode " PID "--amplitude 3 --from 3 --to 8 --set gearmotor.current_limit=1"),
      "half the amplitude changes the loop");
  expect_refusal(jcbsim("bode " PID "--amplitude 0.1 --from 3 --to 8 --set encoder.noise=0.015"),
                 "too uncertain");
}

TEST(bode_refuses_a_question_that_gets_no_answer) {
  expect_refusal(jcbsim("bode " PID "--amplitude 0.1 --from 10 --to 20"), "crosses neither");
  const Output* output = jcbsim("bode " PID "--amplitude 0.1 --from 10 --set 'pid.send=set kp=0'");
  assert_contains(output->err, "the loop does not respond");
  assert_int_equal(output->status, 1);
  expect_refusal(jcbsim("bode models/bench/two_mass.xml --inject shaft/command --amplitude 1"),
                 "the loop does not respond");
  expect_refusal(jcbsim("bode models/bench/foc.xml --inject elbow_jcb:foc.excitation "
                        "--amplitude 0.1 --from 100 --output elbow/current"),
                 "the input does not move");
}

TEST(tune_refuses_what_has_no_effect) {
  static const char* const cases[][2] = {
      {"models/bench/pid.xml --send 'set kp=1 filter={0 * kp}'", "the gain has no effect"},
      {"models/bench/pid.xml --send 'set kd=0.3 limit={kp + 100}' --ku 20 --tu 0.2",
       "the gain has no effect"},
      {"models/bench/pid.xml --ku 20 --tu 0.2 --gain 3", "--gain: it starts the search"},
      {"--ku 20 --tu 0.2 --step 1", "--step: it is for an experiment"},
      {"--ku 20 --tu 0.2 --seed 3", "are for an experiment"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    expect_refusal(jcbsim("tune %s", cases[i][0]), cases[i][1]);
  }
}

TEST(both_fail_if_a_check_of_their_scenario_does) {
  static const char* const checks[] = {"signal: shaft/angle, metric: final, above: 1",
                                       "signal: loop, metric: gain_margin, above: 13 dB"};
  for (int i = 0; i < COUNT_OF(checks); i++) {
    write_file("fails.yaml",
               "model: models/bench/pid.xml\nduration: 0.1 s\n"
               "responses: [{name: loop, inject: shaft/command, amplitude: 0.1, from: 3, to: 8}]\n"
               "checks: [{%s}]\n",
               checks[i]);
    const Output* output = jcbsim("%s", i ? "bode fails.yaml" : "tune fails.yaml --ku 20 --tu 0.2");
    assert_contains(output->err, "fails.yaml:4:10: this check fails");
    assert_int_equal(output->status, 1);
  }
  assert_contains(jcbsim("bode fails.yaml --from 4")->out, "frequencies from 4 to 8 Hz");
}

RUN_TESTS(CASE(gain_margins_and_ultimate_gains_are_right_within_a_decibel),
          CASE(a_gain_margin_at_a_lightly_damped_resonance_is_right_within_a_decibel),
          CASE(a_short_timestep_leaves_the_loop_as_long_to_settle),
          CASE(a_peak_that_stays_unresolved_puts_the_margins_that_it_could_reach_in_doubt),
          CASE(a_loop_that_only_the_timestep_keeps_stable_fails),
          CASE(a_margin_that_saturation_or_noise_decides_is_not_given),
          CASE(bode_refuses_a_question_that_gets_no_answer), CASE(tune_refuses_what_has_no_effect),
          CASE(both_fail_if_a_check_of_their_scenario_does))
