// The drives' duty in a run's result, against closed forms.
#include "tests/support/json.h"

// 2 A for one second of four. Of its 20 N·m the link takes 5/7, and both reach 20 / 0.7 rad/s.
static void write_pulse(const char* more) {
  write_file("pulse.yaml",
             "model: models/bench/two_mass.xml\nduration: 4 s\nset: {gearmotor.damping: 100%s}\n"
             "events: [{at: 0, ctrl: {shaft: 2}}, {at: 1, ctrl: {shaft: 0}}]\n"
             "checks: [{signal: shaft/torque, metric: peak, above: 0}]\n",
             more);
}

TEST(peak_and_rms_are_those_of_the_motion) {
  write_pulse("");
  json_t* result = json_of(jcbsim("run pulse.yaml --json"));
  const json_t* drive = json_named(result, "drives", "shaft");
  assert_near(json_figure(drive, "peak_torque.value"), json_figure(result, "checks.0.value"), 0);
  assert_near(json_figure(drive, "rms_torque.value"), 20 * 5.0 / 7 / 2, 0.03);
  assert_near(json_figure(drive, "peak_speed.value"), 20 / 0.7, 0.1);
  assert_near(json_figure(drive, "rms_speed.value"), 20 / 0.7 * sqrt((1.0 / 3 + 3) / 4), 0.05);
  assert_near(json_figure(drive, "rms_current.value"), 1, 1e-3);
  assert_true(json_is_null(json_at(drive, "peak_torque.use")));
  assert_true(json_is_null(json_at(drive, "peak_temperature.value")));
  assert_int_equal(json_array_size(json_at(result, "warnings")), 0);
  json_decref(result);
}

TEST(a_rating_that_is_exceeded_is_a_warning_in_every_report) {
  write_pulse(
      ", gearmotor.rated_torque: 10, gearmotor.rated_speed: 200 rpm, gearmotor.stage: current,"
      " gearmotor.resistance: 1, gearmotor.thermal_capacitance: 4, gearmotor.rated_temperature: "
      "27");
  json_t* result = json_of(jcbsim("run pulse.yaml --json --html r.html --markdown r.md"));
  const json_t* drive = json_named(result, "drives", "shaft");
  assert_near(json_figure(drive, "rms_torque.use"), 5.0 / 7, 0.005);
  assert_near(json_figure(drive, "peak_temperature.value"), 26, 0.01);
  assert_near(json_figure(drive, "peak_temperature.use"), 0.5, 0.005);
  assert_int_equal(json_array_size(json_at(result, "warnings")), 1);
  assert_contains(json_string_value(json_at(result, "warnings.0")),
                  "above its rated_speed of 20.94");
  json_decref(result);
  assert_contains(shell("cat r.html")->out, "rad/s (136%)");
  assert_contains(shell("cat r.md")->out, "136%");
  assert_contains(jcbsim("run pulse.yaml")->out, "most use of a rating: peak speed of shaft");
}

TEST(a_rigid_gear_has_its_speed_too) {
  char* xml = rig_xml((Rig){.drive = "gear_ratio=10 torque_constant=0.1"});
  write_file("rigid.xml", "%s", xml);
  free(xml);
  write_file("rigid.yaml", "model: rigid.xml\nduration: 1\nevents: [{ctrl: {joint: -1}, at: 0}]\n");
  json_t* result = json_of(jcbsim("run rigid.yaml --json"));
  assert_near(json_figure(result, "drives.0.peak_speed.value"), 2, 0.002);
  assert_near(json_figure(result, "drives.0.peak_torque.value"), 1, 1e-9);
  json_decref(result);
}

TEST(a_resumed_run_counts_what_came_before) {
  write_pulse("");
  json_t* whole = json_of(jcbsim("run pulse.yaml --json"));
  assert_int_equal(jcbsim("run pulse.yaml --until 2 --save half.snapshot")->status, 0);
  json_t* resumed = json_of(jcbsim("run pulse.yaml --resume half.snapshot --json"));
  assert_true(json_equal(json_at(whole, "drives"), json_at(resumed, "drives")));
  json_decref(resumed);
  json_decref(whole);
}

RUN_TESTS(CASE(peak_and_rms_are_those_of_the_motion),
          CASE(a_rating_that_is_exceeded_is_a_warning_in_every_report),
          CASE(a_rigid_gear_has_its_speed_too), CASE(a_resumed_run_counts_what_came_before))
