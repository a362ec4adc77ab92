// What a run says of its failure: names, marks, limits and the suite's table.
#include "runner/util/json.h"
#include "tests/support/command.h"

static void write_scenario(const char* firmware, const char* rest) {
  AUTO_FREE char* setting = format_text("firmware=%s", firmware);
  setenv("JCBSIM_FIRMWARE_PATH", TEST_IMAGE_DIR, 1);
  write_file("named.xml",
             "<mujoco><option timestep='0.001'/>%s<sensor><plugin name='b' "
             "instance='b'/></sensor></mujoco>",
             instance_xml("board", "b", setting));
  write_file("named.yaml", "model: named.xml\nduration: 50 ms\n%s", rest);
}

TEST(values_show_by_the_names_of_the_firmwares_enums) {
  write_scenario("named",
                 "checks:\n"
                 "  - {name: m, signal: b/mode, metric: final, equals: PHASE_RUN}\n"
                 "  - {name: f, signal: b/fault, metric: max, equals: NONE}\n"
                 "  - {name: d, signal: 'b:motor.direction', metric: min, equals: 0}\n"
                 "  - {name: t, signal: 'b:motor.tripped', metric: max, below: ERR_STALL}\n"
                 "  - {name: r, signal: b/mode, metric: peak_to_peak, below: 1}\n"
                 "  - {name: e, signal: 'b:phase == Phase::ALIGN', metric: max, equals: 1}\n");
  const Output* output = jcbsim("run named.yaml");
  assert_int_equal(output->status, 1);
  assert_contains(output->out, "m  PHASE_HALT (200), must be PHASE_RUN (2)");
  assert_contains(output->out, "f  ERR_HOT|ERR_BUS (5), must be ERR_NONE (0)");
  assert_contains(output->out, "d  BACK (-1), must be STILL (0)");
  assert_contains(output->out, "t  ERR_HOT|ERR_BUS (5), must be below ERR_STALL (2)");
  assert_contains(output->out, "r  200, must be below 1");
  assert_contains(output->out, "PASS  e ");
  assert_contains(output->out, " s  b reports fault ERR_HOT|ERR_BUS (5)");
  write_scenario("named", "checks: [{signal: b/mode, metric: final, equals: PHASE_WALK}]");
  expect_refusal(jcbsim("run named.yaml"), "PHASE_WALK");
}

TEST(a_mode_that_follows_no_enum_stays_a_number) {
  write_scenario("named_counting", "checks: [{name: m, signal: b/mode, metric: min, equals: 1}]");
  assert_contains(jcbsim("run named.yaml")->out, ", must be 1\n");
}

TEST(of_two_enums_that_are_called_a_mode_the_values_choose_one) {
  write_scenario("plain_mode", "checks: [{name: m, signal: b/mode, metric: max, equals: 0}]");
  assert_contains(jcbsim("run named.yaml --set duration=0.1s")->out,
                  "MODE_SPEED (7), must be MODE_OFF (0)");
  assert_contains(jcbsim("run named.yaml --set duration=15ms")->out, "m  1, must be 0");
}

TEST(a_constant_can_be_a_target_and_a_comparison_names_the_values) {
  write_scenario(
      "named",
      "checks:\n"
      "  - {signal: b/mode, target: PHASE_HALT, from: 40 ms, metric: peak, equals: 0}\n");
  assert_int_equal(jcbsim("run named.yaml")->status, 0);
  write_scenario("named", "checks: [{name: m, signal: b/mode, metric: final, above: 0}]");
  const Output* output =
      jcbsim("compare " TEST_IMAGE_DIR " " TEST_IMAGE_DIR " named.yaml --set-b duration=25ms");
  assert_contains(output->out, "PHASE_HALT (200)  PHASE_RUN (2)");
}

TEST(a_recorded_variable_stands_in_for_a_mode_that_the_board_does_not_show) {
  for (int silent = 0; silent < 2; silent++) {
    write_scenario(silent ? "named_silent" : "named", "record: ['b:*']");
    const Output* output = jcbsim("run named.yaml --json");
    assert_int_equal(strstr(output->out, "\"signal\": \"b:pin_mode\"") != NULL, silent);
    assert_int_equal(strstr(output->out, "\"name\": \"PIN_MODE_OUT\"") != NULL, silent);
  }
}

static json_t* figures_of(const char* page) {
  AUTO_FREE char* html = read_file(page);
  const char* start = strstr(html, "application/json\">");
  require(start, "the page has no figures");
  return json_loads(strchr(start, '['), JSON_DISABLE_EOF_CHECK, NULL);
}

static size_t lines_of(const json_t* figures, size_t index, const char* list) {
  return json_array_size(json_object_get(json_array_get(figures, index), list));
}

TEST(plots_have_marks_and_only_the_limits_that_a_sample_can_meet) {
  write_scenario("named",
                 "events: [{name: power cut, at: 45 ms, fault: reset, device: b}]\n"
                 "checks:\n"
                 "  - {signal: b/mode, metric: rms, below: 500}\n"
                 "  - {signal: b/mode, metric: mean, below: 500}\n"
                 "  - {signal: b/mode, metric: final, below: 500}\n"
                 "  - {name: calm, signal: b/mode, metric: peak, below: 1.5}\n");
  assert_int_equal(jcbsim("run named.yaml --html page.html")->status, 1);
  json_auto_t* figures = figures_of("page.html");
  for (size_t i = 0; i < 4; i++) {
    assert_int_equal(lines_of(figures, i, "limits"), i == 3 ? 2 : 0);
    assert_int_equal(lines_of(figures, i, "end_limits"), i == 2);
    assert_int_equal(lines_of(figures, i, "names"), 4);
  }
  Error story = {""};
  FOR_EACH(figure, figures) {
    FOR_EACH(mark, json_object_get(figure, "timeline")) {
      error_append(&story, "%.2f %s; ", number_of(mark, "at"), text_of(mark, "text"));
    }
  }
  assert_contains(story.text,
                  "0.01 b: mode PHASE_ALIGN (1); 0.02 b: mode PHASE_RUN (2); 0.02 'calm' fails; "
                  "0.03 b: mode PHASE_HALT (200); 0.03 b: fault ERR_HOT|ERR_BUS (5); ");
  assert_contains(story.text, "power cut: reset on b; ");
  assert_contains(story.text, "b: fault cleared");
}

// The JCB's supervisor sends a frame of another mode every 100 ms.
TEST(a_mode_that_only_interrupts_another_is_logged_once) {
  const Output* output = jcbsim("run scenes/bench/faults/jam.yaml --until 0.7s --json");
  json_auto_t* result = parse_json(output->out);
  Error modes = {""};
  FOR_EACH(change, json_object_get(result, "changes")) {
    if (strcmp(text_of(change, "board"), "knee_jcb") != 0) continue;
    error_append(&modes, "%s ", text_of(change, "name"));
  }
  assert_string_equal(modes.text, "JCB_MODE_DAMPING JCB_MODE_STIFFNESS JCB_MODE_POSITION ");
}

TEST(a_resumed_run_has_the_changes_of_a_straight_one) {
  write_scenario("named", "checks: [{signal: b/mode, metric: max, below: 500}]");
  json_auto_t* straight = parse_json(jcbsim("run named.yaml --json")->out);
  assert_int_equal(jcbsim("run named.yaml --until 25ms --save half")->status, 0);
  json_auto_t* resumed = parse_json(jcbsim("run named.yaml --resume half --json")->out);
  assert_int_equal(json_array_size(json_object_get(resumed, "changes")), 4);
  assert_true(
      json_equal(json_object_get(resumed, "changes"), json_object_get(straight, "changes")));
}

TEST(a_suites_page_opens_with_its_failures) {
  write_scenario("named",
                 "checks: [{name: later, signal: b/mode, metric: final, equals: 0},\n"
                 "  {name: calm, signal: b/fault, metric: max, equals: 0}]");
  write_file("fine.yaml",
             "model: named.xml\nchecks: [{signal: time, metric: max, below: 9}]\n"
             "duration: 5 ms\n");
  assert_int_equal(jcbsim("test fine.yaml named.yaml --html page.html")->status, 1);
  AUTO_FREE char* page = read_file("page.html");
  char* table = strstr(page, "<table");
  require(table && table < strstr(page, "<details"), "no table comes first");
  *strstr(table, "</table>") = '\0';
  assert_contains(table, "calm: ERR_HOT|ERR_BUS (5), must be ERR_NONE (0)");
  assert_contains(strstr(table, "named.yaml"), "fine.yaml");
}

// tests/reports/slow has Foxglove's own reader open the file.
TEST(an_mcap_file_replaces_only_one_of_ours) {
  write_scenario("named", "record: [b/mode]");
  for (int i = 0; i < 2; i++) assert_int_equal(jcbsim("run named.yaml --mcap t.mcap")->status, 0);
  assert_int_equal(shell("grep -ac '{\"mode\":2,\"mode_name\":\"PHASE_RUN\"}' t.mcap")->status, 0);
  shell("sed -i s/jcbsim/others/ t.mcap");
  expect_refusal(jcbsim("run named.yaml --mcap t.mcap"), "did not write this as an MCAP trace");
  expect_refusal(jcbsim("run named.yaml --mcap /dev/full"), "No space left");
}

RUN_TESTS(CASE(values_show_by_the_names_of_the_firmwares_enums),
          CASE(a_mode_that_follows_no_enum_stays_a_number),
          CASE(of_two_enums_that_are_called_a_mode_the_values_choose_one),
          CASE(a_constant_can_be_a_target_and_a_comparison_names_the_values),
          CASE(a_recorded_variable_stands_in_for_a_mode_that_the_board_does_not_show),
          CASE(plots_have_marks_and_only_the_limits_that_a_sample_can_meet),
          CASE(a_mode_that_only_interrupts_another_is_logged_once),
          CASE(a_resumed_run_has_the_changes_of_a_straight_one),
          CASE(a_suites_page_opens_with_its_failures), CASE(an_mcap_file_replaces_only_one_of_ours))
