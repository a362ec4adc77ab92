// jcbsim identify, on what the UR5e's firmware logs while it carries scenes/identify/payload.xml.
#include <stdio.h>

#include "runner/log/table.h"
#include "runner/util/json.h"
#include "runner/util/linear.h"
#include "tests/support/json.h"
#include "verbs/analysis/regressor.h"

#define IDENTIFY "identify models/ur5e/ur5e.xml "

static const double MASS = 2, CENTRE[3] = {0.02, -0.03, 0.08};
static const char* const JOINTS[] = {"shoulder_pan", "shoulder_lift", "elbow",
                                     "wrist_1",      "wrist_2",       "wrist_3"};

// Each run is made once, and leaves NAME/trace.csv.
static void log_motion(const char* name) {
  const Output* output =
      shell("test -d %s || jcbsim run scenes/identify/%s.yaml --out %s", name, name, name);
  require(output->status == 0, output->out);
}

static void expect_payload(const json_t* result, const char* what) {
  const double centre[3] = {json_figure(result, "payload.centre.0"),
                            json_figure(result, "payload.centre.1"),
                            json_figure(result, "payload.centre.2")};
  print_message("%s\n", what);
  report("payload's mass", relative(json_figure(result, "payload.mass"), MASS), 0.02);
  report("payload's centre, m", mju_dist3(centre, CENTRE), 0.003);
}

// MuJoCo's own recursion is the reference.
TEST(the_regressor_gives_the_models_torques) {
  Arm arm;
  Error error;
  const ModelRequest request = {.path = SOURCE_DIR "/scenes/identify/loaded.xml"};
  require(arm_open(&arm, &request, &(Source){0}, &error), error.text);
  double* y = matrix_new(arm.count, regressor_size(&arm));
  double* parameters = matrix_new(1, regressor_size(&arm));
  regressor_model(parameters, &arm);
  mju_zero(parameters + regressor_drive(&arm, 0), arm.count * DRIVE_SIZE);
  uint32_t seed = 1;
  for (int round = 0; round < 20; round++) {
    Joints state[3];
    Joints torque;
    for (int i = 0; i < 3 * arm.count; i++) state[i % 3][i / 3] = random_between(&seed, -3, 3);
    regressor_at(y, &arm, state[0], state[1], state[2]);
    arm_torque(torque, &arm, state[1], state[2], true);
    for (int i = 0; i < arm.count; i++) {
      assert_near(mju_dot(ROW(y, i, regressor_size(&arm)), parameters, regressor_size(&arm)),
                  torque[i], 1e-10);
    }
  }
  free(parameters);
  free(y);
  arm_close(&arm);
}

// RMS, of the three joints that carry the weight, under computed torque.
static double tracking_error(const char* model, const char* line) {
  write_file(
      "track.yaml",
      "model: %s\nkeyframe: nominal\nduration: 3\nsignals:\n  s: quintic((time - 1 s) / 2 s)\n"
      "events:\n  - {at: 0, board: arm, send: 'position law=computed_torque; %s'}\n"
      "  - {at: 1, board: arm, send: 'move to=0,-60deg,60deg,-70deg,-90deg,0 time=2'}\n"
      "checks:\n  - {metric: rms, from: 1, below: 1, signal: 'hypot(hypot("
      "shoulder_lift/angle + 90 deg - 30 deg * s, elbow/angle - 90 deg + 30 deg * s), "
      "wrist_1/angle + 90 deg - 20 deg * s)'}\n"
      "  - {signal: arm/fault, metric: max, equals: 0}\n",
      model, line);
  json_t* result = json_of(jcbsim("run track.yaml --json"));
  const double error = json_figure(result, "checks.0.value");
  json_decref(result);
  return error;
}

TEST(firmware_data_give_the_payload_the_friction_and_the_torque_of_another_motion) {
  log_motion("excite");
  json_t* result =
      json_of(jcbsim(IDENTIFY "excite/trace.csv --holdout scenes/identify/other.yaml --json"));
  expect_payload(result, "from the firmware's data");
  assert_int_equal(json_array_size(json_at(result, "warnings")), 0);
  assert_int_equal(json_array_size(json_at(result, "parameters")), 58);
  assert_near(json_figure(json_named(result, "parameters", "shoulder_lift.coulomb"), "value"), 8,
              0.1);
  assert_near(json_figure(json_named(result, "parameters", "wrist_1.viscous"), "value"), 2.95, 0.1);
  assert_near(json_figure(json_named(result, "parameters", "wrist_3.rotor"), "value"), 0.15, 0.01);

  const json_t* other = json_at(result, "motions.1");
  assert_string_equal(text_of(other, "role"), "held out");
  assert_true(json_figure(other, "model_error") > 0.15);
  double worst = 0;
  for (int i = 0; i < COUNT_OF(JOINTS); i++) {
    worst = fmax(worst, json_figure(json_named(other, "joints", JOINTS[i]), "error"));
  }
  report("torque of another motion, at the worst joint", worst, 0.05);
  json_decref(result);
}

TEST(entering_the_payload_removes_the_error_that_it_caused) {
  log_motion("excite");
  char* line = format_text(
      "%s", shell("jcbsim " IDENTIFY "excite/trace.csv | grep 'payload mass=' | tr -d '\\n'")->out);
  const double bare = tracking_error("models/ur5e/ur5e.xml", "payload mass=0");
  const double unknown = tracking_error("scenes/identify/loaded.xml", "payload mass=0");
  const double entered = tracking_error("scenes/identify/loaded.xml", line);
  print_message("RMS error in degrees: %.4f bare, %.4f loaded, %.4f with%s\n", bare * 180 / M_PI,
                unknown * 180 / M_PI, entered * 180 / M_PI, line);
  assert_true(unknown > 5 * bare);
  report("share of the payload's error that remains", fmax(entered - bare, 0) / (unknown - bare),
         0.1);
  free(line);
}

// As another maker's controller might log it: 125 Hz, degrees to three decimals, and currents with
// a noise of 1% of their limit.
static void write_users_log(const char* path, uint32_t seed) {
  CsvTable table;
  Error error;
  log_motion("excite");
  require(table_open(&table, "excite/trace.csv", &error), error.text);
  double* columns[13];
  for (int i = 0; i < COUNT_OF(columns); i++) columns[i] = table_numbers(&table, i, NULL, &error);
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  fputs("time [ms]", out);
  for (int i = 0; i < 6; i++) fprintf(out, ";%s/angle [deg];%s/current [A]", JOINTS[i], JOINTS[i]);
  for (int row = 0; row < table.count; row += 4) {
    fprintf(out, "\r\n%.0f", 1e3 * columns[0][row]);
    for (int i = 0; i < 6; i++) {
      const double noise = 0.01 * sqrt(3) * (i < 3 ? 12.5 : 3.5) * random_between(&seed, -1, 1);
      fprintf(out, ";%.3f;%.4f", columns[1 + 2 * i][row] * 180 / M_PI,
              columns[2 + 2 * i][row] / (i < 3 ? 12 : 8) + noise);
    }
  }
  fclose(out);
  write_file(path, "%s\r\n", text);
  free(text);
  for (int i = 0; i < COUNT_OF(columns); i++) free(columns[i]);
  table_free(&table);
}

TEST(a_users_noisy_currents_give_it_too_within_their_uncertainty) {
  write_users_log("robot.csv", 12345);
  json_t* result = json_of(jcbsim(IDENTIFY "robot.csv --json --html r.html"));
  expect_payload(result, "from noisy currents at 125 Hz");
  const double spread = json_figure(result, "payload.mass_uncertainty");
  assert_between(spread, 0.002, 0.04);
  assert_near(json_figure(result, "payload.mass"), MASS, 3 * spread);
  json_decref(result);
  assert_contains(shell("cat r.html")->out, "\"name\":\"measured\"");

  // The elbow's current ends half-way, and its last value must not stand for the rest.
  result = json_of(
      shell("awk -F';' -v OFS=';' 'NR > 1500 { $7 = \"\" } 1' robot.csv >cut.csv; jcbsim " IDENTIFY
            "cut.csv --json"));
  assert_near(json_figure(result, "payload.mass"), MASS, 0.04);
  assert_true(json_figure(result, "motions.0.joints.2.error") < 0.05);
  json_decref(result);
}

TEST(a_baseline_takes_the_models_own_error_out_of_the_payload) {
  log_motion("excite");
  assert_int_equal(
      shell("cp -r models/ur5e wrong && sed -i 's/mass=\"0.365\"/mass=\"0.6\"/' wrong/arm.xml"
            " && jcbsim run scenes/identify/excite.yaml --out bare"
            " --set model=models/ur5e/ur5e.xml")
          ->status,
      0);
  json_t* result = json_of(jcbsim("identify wrong/ur5e.xml excite/trace.csv --json"));
  assert_true(json_figure(result, "payload.mass") < 1.9);
  json_decref(result);
  result =
      json_of(jcbsim("identify wrong/ur5e.xml excite/trace.csv --baseline bare/trace.csv --json"));
  expect_payload(result, "against a baseline");
  json_decref(result);
  assert_contains(jcbsim(IDENTIFY "bare/trace.csv")->out, "None stands out");
}

static void expect_parameter(const json_t* result, const char* name, double truth, double share) {
  const json_t* parameter = json_named(result, "parameters", name);
  report(name, relative(json_figure(parameter, "value"), truth), share);
  assert_true(flag_of(parameter, "determined"));
}

TEST(friction_by_load_direction_and_speed_is_found_where_there_is_any) {
  json_auto_t* result = json_of(
      jcbsim(IDENTIFY
             "scenes/identify/excite.yaml --json --set shoulder_lift_drive.load_friction=0.1 "
             "--set elbow_drive.load_friction=0.15 --set wrist_1_drive.viscous_asymmetry=0.2 "
             "--set wrist_2_drive.torque_offset=0.3 --set shoulder_pan_drive.stribeck_speed=0.25"));
  expect_payload(result, "with friction by load");
  assert_near(json_figure(result, "payload.mass"), MASS, 0.004);
  expect_parameter(result, "shoulder_lift.load_friction", 0.1, 0.03);
  expect_parameter(result, "elbow.load_friction", 0.15, 0.03);
  expect_parameter(result, "wrist_1.viscous_forward", 0.2 * 2.95, 0.03);
  expect_parameter(result, "wrist_2.offset", 0.3, 0.03);
  expect_parameter(result, "shoulder_pan.stribeck", 8.4 - 7, 0.05);
  expect_parameter(result, "shoulder_pan.stribeck_speed", 0.25, 0.05);
  assert_int_equal(json_array_size(json_at(result, "parameters")), 58 + 5);
  assert_true(flag_of(result, "model_fits"));
}

// Each edit of the torques, of which the elbow's is $7, is an effect that no
// parameter stands for.
TEST(what_the_model_lacks_is_said_and_widens_the_payloads_uncertainty) {
  static const char* const cases[][2] = {
      {"$5 *= 1.06; $7 *= 1.1; $9 *= 0.95; $11 *= 1.04", "a wrong torque constant"},
      {"$7 += 6 * $6", "a spring, such as a cable, at elbow"},
      {"$7 += 0.1 * $1 * ($6 > last ? 1 : -1); last = $6", "changes with time, at elbow"}};
  log_motion("excite");
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output =
        shell("awk -F, -v OFS=, 'NR > 1 { %s } 1' excite/trace.csv >odd.csv; jcbsim " IDENTIFY
              "odd.csv --json",
              cases[i][0]);
    json_auto_t* result = json_of(output);
    const double spread = json_figure(result, "payload.mass_uncertainty");
    print_message("%.4f ± %.4f kg\n", json_figure(result, "payload.mass"), spread);
    assert_near(json_figure(result, "payload.mass"), MASS, 3 * spread);
    assert_true(spread < 0.25);
    assert_false(flag_of(result, "model_fits"));
    assert_contains(output->out, cases[i][1]);
  }
}

// A carriage of 95 kg, of which the model knows 40, with 20 N and 200 N·s/m of friction.
TEST(friction_that_is_well_known_is_determined_in_a_light_model) {
  write_file("slide.xml",
             "<mujoco><worldbody><body><joint name='x' type='slide' axis='1 0 0'/><geom size='.1' "
             "mass='40'/></body></worldbody></mujoco>");
  json_auto_t* result = json_of(
      shell("awk 'BEGIN { print \"time,x/position,x/force\"; for (t = 0; t < 10; t += 0.005) {"
            "v = 0.1 * cos(2 * t) + 0.1 * cos(5 * t); a = -0.2 * sin(2 * t) - 0.5 * sin(5 * t);"
            "printf \"%%g,%%.9f,%%g\\n\", t, 0.05 * sin(2 * t) + 0.02 * sin(5 * t),"
            "95 * a + 200 * v + (v > 0 ? 20 : -20) + 30 * (rand() - 0.5) } }' >slide.csv;"
            "jcbsim identify slide.xml slide.csv --json"));
  expect_parameter(result, "x.coulomb", 20, 0.1);
  expect_parameter(result, "x.viscous", 200, 0.1);
  assert_true(flag_of(result, "model_fits"));
}

// A pendulum whose dry friction, 0.09 N·m and 0.15 of the load, is a fifth greater forwards.
TEST(friction_by_load_that_differs_by_direction_is_not_taken_for_a_mass) {
  write_file("pendulum.xml",
             "<mujoco><worldbody><body><joint name='x' axis='0 1 0'/><inertial pos='0 0 -0.15' "
             "mass='0.6' diaginertia='1e-6 1e-6 1e-6'/></body></worldbody></mujoco>");
  json_auto_t* result = json_of(
      shell("awk 'BEGIN { print \"time,x/angle,x/torque\"; for (t = 0; t < 20; t += 0.005) {"
            "q = sin(t) + 0.4 * sin(3.7 * t); v = cos(t) + 1.48 * cos(3.7 * t);"
            "load = 0.883 * sin(q) - 0.0135 * (sin(t) + 5.476 * sin(3.7 * t));"
            "dry = (0.09 + 0.15 * sqrt(load * load)) * (v > 0 ? 1.2 : -0.8);"
            "printf \"%%g,%%.9f,%%g\\n\", t, q, load + dry + 0.05 * v + 0.01 * (rand() - 0.5)"
            "} }' >pendulum.csv; jcbsim identify pendulum.xml pendulum.csv --json"));
  expect_parameter(result, "x.load_friction", 0.15, 0.02);
  expect_parameter(result, "x.load_forward", 0.15 * 0.2, 0.1);
  expect_parameter(result, "x.offset", 0.09 * 0.2, 0.2);
  assert_near(json_figure(json_named(result, "parameters", "x.mx"), "value"), 0, 3e-4);
  assert_true(flag_of(result, "model_fits"));

  // A rotor that the model lacks is taken for the link's inertia, and so for load.
  const Output* output = shell(
      "awk -F, -v OFS=, 'NR > 1 { $3 -= 0.04 * (sin($1) + 5.476 * sin(3.7 * $1)) } 1' pendulum.csv "
      ">rotor.csv; jcbsim identify pendulum.xml rotor.csv");
  assert_contains(output->out, "a wrong rotor inertia");
}

TEST(a_poor_motion_is_called_so) {
  log_motion("excite");
  const char* text =
      shell("head -1300 excite/trace.csv >poor.csv; jcbsim " IDENTIFY "poor.csv")->out;
  assert_contains(text, "elbow moves only one way");
  assert_contains(text, "the motion is too poor");
  assert_contains(text, "not determined");
  expect_refusal(shell("head -200 excite/trace.csv >still.csv; jcbsim " IDENTIFY "still.csv"),
                 "no joint moves");
}

TEST(wrong_columns_signs_and_units_are_named) {
  write_users_log("robot.csv", 1);
  expect_refusal(shell("sed '1s/elbow.current/x/' robot.csv >a.csv; jcbsim " IDENTIFY "a.csv"),
                 "no elbow/torque, nor a current");
  expect_refusal(shell("sed '1s/ .deg.//' robot.csv >a.csv; jcbsim " IDENTIFY "a.csv"),
                 "far out of its range");
  expect_refusal(shell("sed '1s/.A]/[V]/' robot.csv >a.csv; jcbsim " IDENTIFY "a.csv"),
                 "wrong kind of unit");

  // A scenario names the columns, and here reverses one.
  Error columns = {""};
  for (int i = 0; i < 6; i++) {
    error_append(&columns, "  - {name: %s/angle}\n  - {name: %s/current, scale: %d}\n", JOINTS[i],
                 JOINTS[i], i == 2 ? -1 : 1);
  }
  write_file("named.yaml", "model: models/ur5e/ur5e.xml\nlog: robot.csv\ncolumns:\n%s",
             columns.text);
  expect_refusal(shell("cp named.yaml more.yaml; echo '  - {name: elbow/torqe, column: 2}' "
                       ">>more.yaml; jcbsim " IDENTIFY "more.yaml"),
                 "would not be used");
  expect_refusal(jcbsim(IDENTIFY "named.yaml --seed 2"), "only a scenario that is run");
  expect_refusal(jcbsim(IDENTIFY "robot.csv --holdout robot.csv"), "give each motion once");
  const Output* output = jcbsim(IDENTIFY "named.yaml");
  const char* text = output->out;
  assert_int_equal(output->status, 1);
  assert_contains(text, "%, most at elbow; check signs");
  assert_null(strstr(text, "the motion is too poor"));
}

RUN_TESTS(CASE(the_regressor_gives_the_models_torques),
          CASE(firmware_data_give_the_payload_the_friction_and_the_torque_of_another_motion),
          CASE(entering_the_payload_removes_the_error_that_it_caused),
          CASE(a_users_noisy_currents_give_it_too_within_their_uncertainty),
          CASE(a_baseline_takes_the_models_own_error_out_of_the_payload),
          CASE(friction_by_load_direction_and_speed_is_found_where_there_is_any),
          CASE(what_the_model_lacks_is_said_and_widens_the_payloads_uncertainty),
          CASE(friction_that_is_well_known_is_determined_in_a_light_model),
          CASE(friction_by_load_that_differs_by_direction_is_not_taken_for_a_mass),
          CASE(a_poor_motion_is_called_so), CASE(wrong_columns_signs_and_units_are_named))
