// jcbsim characterize, against the published study of the UR5e and the closed forms of a planar
// arm.
#include <stdio.h>

#include "tests/support/json.h"

#define UR5E "characterize models/ur5e/ur5e.xml"

// Within half a unit of the last printed digit.
static void expect_digits(double value, const char* printed) {
  const char* point = strchr(printed, '.');
  assert_near(value, strtod(printed, NULL), 0.5 * pow(10, point ? -(double)strlen(point + 1) : 0));
}

TEST(the_ur5e_has_every_figure_of_the_study) {
  static const char* const keys[] = {"sigma_min",      "jacobian_condition", "rank",
                                     "mass_condition", "gravity_norm",       "coriolis_norm"};
  static const char* const study[][7] = {
      {"test", "0.15682", "12.95", "6", "15101", "52.862", "0.5303"},
      {"nominal", "0.22236", "8.31", "6", "11713", "28.716", "0.4021"},
      {"zero", "0.00000", NULL, "5", "18587", "62.537", "0.1581"}};
  json_t* result = json_of(jcbsim(UR5E " --json"));
  for (int i = 0; i < COUNT_OF(study); i++) {
    const json_t* pose = json_named(result, "poses", study[i][0]);
    for (int j = 0; j < COUNT_OF(keys); j++) {
      if (study[i][j + 1]) expect_digits(json_figure(pose, keys[j]), study[i][j + 1]);
      if (!study[i][j + 1]) assert_true(json_is_null(json_at(pose, keys[j])));
    }
    assert_between(json_figure(pose, "skew_residual"), 0, 1e-9);
    assert_near(json_figure(pose, "linearization.controllability_rank"), 12, 0);
  }

  const json_t* errors =
      json_at(json_named(result, "poses", "nominal"), "linearization.errors.1.error");
  expect_digits(100 * json_figure(errors, "0"), "0.0188");
  expect_digits(100 * json_figure(errors, "2"), "1.91");
  expect_digits(100 * json_figure(errors, "3"), "9.97");
  expect_digits(100 * json_figure(errors, "4"), "20.79");
  expect_digits(100 * json_figure(result, "move.joints.1.speed.use"), "7.81");
  expect_digits(100 * json_figure(result, "move.joints.1.torque.use"), "27.2");

  const json_t* sigmas = json_at(result, "singularity.sigma_min");
  const json_t* gains = json_at(result, "singularity.damped_gain");
  for (size_t i = 0; i < json_array_size(sigmas); i++) {
    const double sigma = json_number_value(json_array_get(sigmas, i));
    assert_near(json_number_value(json_array_get(gains, i)), sigma / (sigma * sigma + 0.0025),
                1e-6);
  }
  assert_between(json_figure(result, "singularity.peak_gain"), 9.95, 10);
  assert_true(json_figure(result, "singularity.pseudoinverse_gain.80") > 1e4);
  json_decref(result);
}

TEST(the_tables_print_those_digits_and_the_page_has_the_plots) {
  const char* text = jcbsim(UR5E " --out study")->out;
  assert_contains(text, "test     0.15682  12.95     6  15101   52.862   0.5303");
  assert_contains(text, "zero           0      ∞     5  18587   62.537   0.1581");
  assert_contains(text, "0.0188   0.188   1.91   9.97  20.79");
  assert_contains(shell("cat study/report.html")->out, "\"title\":\"Torque along the move\"");
  assert_contains(shell("cat study/characterize.json")->out, "\"format\": 1");
}

TEST(rotors_add_their_reflected_inertia_to_the_diagonal) {
  json_t* links = json_of(jcbsim(UR5E " --json"));
  json_t* both = json_of(jcbsim(UR5E " --json --rotors"));
  const struct {
    const char* path;
    double added;
  } entries[] = {{"poses.0.mass.0.0", 1.7}, {"poses.0.mass.5.5", 0.15}, {"poses.0.mass.1.2", 0}};
  for (int i = 0; i < COUNT_OF(entries); i++) {
    assert_near(json_figure(both, entries[i].path) - json_figure(links, entries[i].path),
                entries[i].added, 1e-12);
  }
  assert_between(json_figure(both, "poses.0.mass_condition"), 10, 100);
  json_decref(both);
  json_decref(links);
}

// Point masses of 1 kg at the ends of links of 0.5 m and 0.3 m. Only the first joint has a motor.
static void write_planar_arm(const char* axis) {
  write_file(
      "planar.xml",
      "<mujoco><default><joint axis='%s'/></default><worldbody><body><joint name='a'/>"
      "<inertial pos='.5 0 0' mass='1' diaginertia='1e-12 1e-12 1e-12'/>"
      "<body pos='.5 0 0'><joint name='&lt;b&gt;'/><site name='end' pos='.3 0 0'/>"
      "<inertial pos='.3 0 0' mass='1' diaginertia='1e-12 1e-12 1e-12'/></body></body>"
      "</worldbody><actuator><motor joint='a' gear='10' ctrlrange='-2 2'/></actuator></mujoco>",
      axis);
}

TEST(a_plain_planar_arm_has_its_closed_forms) {
  write_planar_arm("0 1 0");
  json_t* result = json_of(
      jcbsim("characterize planar.xml --json --pose bent=0,60deg --speed 2,0 --html p.html"));
  const json_t* pose = json_named(result, "poses", "bent");
  assert_near(json_figure(pose, "singular_values.0") * json_figure(pose, "singular_values.1"),
              0.15 * sin(M_PI / 3), 1e-12);
  assert_near(json_figure(pose, "mass.0.0"), 0.25 + 0.25 + 0.09 + 0.15, 1e-9);
  assert_near(json_figure(pose, "gravity.0"), -9.81 * 1.15, 1e-9);
  assert_near(json_figure(pose, "coriolis.1"), 4 * 0.15 * sin(M_PI / 3), 1e-9);
  assert_near(json_figure(pose, "linearization.controllability_rank"), 4, 0);
  assert_near(sin(json_figure(result, "singularity.to.1")), 0, 1e-6);
  assert_near(json_figure(result, "move.joints.0.torque.limit"), 20, 0);
  assert_int_equal(shell("grep -q '<td><b>' p.html")->status, 1);
  json_decref(result);

  // Without gravity's coupling, the free joint is out of reach.
  write_planar_arm("0 0 1");
  result = json_of(jcbsim("characterize planar.xml --json --pose 0,1"));
  assert_near(json_figure(result, "poses.0.linearization.controllability_rank"), 2, 0);
  json_decref(result);
}

TEST(bad_requests_are_refused) {
  expect_refusal(jcbsim(UR5E " --pose 1,2,3"), "3 numbers for 6 joints");
  expect_refusal(jcbsim(UR5E " --pose 0,-90,90,0,0,0"), "add deg");
  expect_refusal(jcbsim(UR5E " --pose 1,2,3,0,0,30deg"), "only some numbers have a unit");
  expect_refusal(jcbsim(UR5E " --pose nominl"), "did you mean 'nominal'");
  expect_refusal(jcbsim(UR5E " --tip flang"), "did you mean 'flange'");
  expect_refusal(jcbsim(UR5E " --time 2m"), "--time");
  expect_refusal(jcbsim(UR5E " --task both"), "position or pose");
  expect_refusal(jcbsim("characterize scenes/biped/flat.xml"), "fix the arm's base");
  expect_refusal(jcbsim("characterize scenes/ur5e/follow.yaml"), "this is a scenario");
}

TEST(a_switch_in_the_models_text_takes_no_value) {
  write_file(
      "one.xml",
      "<mujoco><worldbody><body><joint/><geom size='1'/><site name='tip'/></body></worldbody>"
      "<custom><text name='jcbsim_characterize' data='rotors=false'/></custom></mujoco>");
  expect_refusal(jcbsim("characterize one.xml"), "rotors takes no value");
}

TEST(what_has_no_effect_or_passes_a_limit_is_not_green) {
  write_file("slide.xml",
             "<mujoco><worldbody><body><joint name='z' type='slide'/><geom size='0.1' mass='1'/>"
             "<site name='tip'/></body></worldbody></mujoco>");
  expect_refusal(jcbsim("characterize slide.xml --rotors"), "no joint has a rotor");
  expect_refusal(jcbsim("characterize slide.xml --damping 0.1"), "no singularity is near");
  assert_int_equal(jcbsim("characterize slide.xml --torque-limit 10")->status, 0);
  const Output* output = jcbsim("characterize slide.xml --torque-limit 9");
  assert_contains(output->err, "of the torque limit of z");
  assert_int_equal(output->status, 1);
}

RUN_TESTS(CASE(what_has_no_effect_or_passes_a_limit_is_not_green),
          CASE(the_ur5e_has_every_figure_of_the_study),
          CASE(the_tables_print_those_digits_and_the_page_has_the_plots),
          CASE(rotors_add_their_reflected_inertia_to_the_diagonal),
          CASE(a_plain_planar_arm_has_its_closed_forms), CASE(bad_requests_are_refused),
          CASE(a_switch_in_the_models_text_takes_no_value))
