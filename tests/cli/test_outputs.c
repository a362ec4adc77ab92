// What run, test and info write.
#include "runner/util/json.h"
#include "tests/support/command.h"
#include "tests/support/probe.h"

static json_t* read_json(const char* path) {
  char* text = read_file(path);
  json_t* json = parse_json(text);
  free(text);
  return json;
}

TEST(two_runs_give_the_same_files_and_another_seed_does_not) {
  static const char* const scenarios[] = {"scenes/biped/stand.yaml", "scenes/ur5e/touch.yaml"};
  for (int i = 0; i < COUNT_OF(scenarios); i++) {
    assert_int_equal(
        shell("for o in a b; do jcbsim run %s --out $o || exit; done", scenarios[i])->status, 0);
    assert_int_equal(
        shell("cmp a/trace.csv b/trace.csv && cmp a/result.json b/result.json")->status, 0);
    assert_int_equal(jcbsim("run %s --seed=2 --out b", scenarios[i])->status, 0);
    assert_int_equal(shell("cmp a/trace.csv b/trace.csv")->status, 1);
  }
}

// The runner takes mj_step apart, and must come to the same bits as any other host.
TEST(the_trace_reads_back_as_what_a_plain_host_computes) {
  write_file("plain.yaml",
             "model: scenes/biped/flat.xml\nduration: 0.5\nrecord_every: 0.25\n"
             "record: [left_y4/angle, trunk/z, 'left_y4:pid.integral']\n");
  assert_int_equal(jcbsim("run plain.yaml --out plain")->status, 0);
  Sim* sim = sim_file("scenes/biped/flat.xml");
  sim_run(sim, 0.5);
  const char* text =
      shell("head -1 plain/trace.csv; wc -l <plain/trace.csv; tail -1 plain/trace.csv")->out;
  assert_contains(text, "time,left_y4/angle,trunk/z,left_y4:pid.integral\n4\n0.5,");
  char* next = strstr(text, "0.5,") + 3;
  assert_near(strtod(next + 1, &next), sim_get(sim, "left_y4/angle"), 0);
  assert_near(strtod(next + 1, &next), sim_get(sim, "trunk/z"), 0);
  assert_near(strtod(next + 1, &next), sim_get(sim, "left_y4:pid.integral"), 0);
  sim_free(sim);
}

TEST(the_result_names_its_format_seed_images_and_state) {
  assert_int_equal(shell("mkdir mine; sed s/gmon_start/gmon_other/ "
                         "%s/../lib/jcbsim/firmware/bench.so >mine/bench.so",
                         JCBSIM_BIN_DIR)
                       ->status,
                   0);
  assert_int_equal(jcbsim("run scenes/bench/step.yaml --seed 5 --out a")->status, 0);
  assert_int_equal(jcbsim("run scenes/bench/step.yaml --seed 5 --out b --firmware mine")->status,
                   0);
  json_t* a = read_json("a/result.json");
  json_t* b = read_json("b/result.json");
  const json_t* images[2] = {json_object_get(a, "images"), json_object_get(b, "images")};
  assert_near(number_of(a, "format"), 1, 0);
  assert_near(number_of(a, "seed"), 5, 0);
  assert_int_equal(strlen(text_of(a, "state_hash")), 16);
  assert_true(json_equal(json_object_get(a, "checks"), json_object_get(b, "checks")));
  assert_true(json_equal(json_object_get(images[0], "jcb_position"),
                         json_object_get(images[1], "jcb_position")));
  assert_string_not_equal(text_of(json_object_get(images[0], "bench"), "hash"),
                          text_of(json_object_get(images[1], "bench"), "hash"));
  assert_contains(text_of(json_object_get(images[1], "bench"), "path"), "/mine/bench.so");
  json_decref(a);
  json_decref(b);
}

// Each of the main scenarios fails when what it is about is broken.
TEST(the_shipped_checks_can_fail) {
  static const char* const cases[][2] = {
      {"bench/resonance.yaml --set gearmotor.stiffness=10.2kNm/rad", "FAIL  resonance"},
      {"bench/compliance.yaml --set load.gain_error=8%", "FAIL  Ks 20"},
      {"biped/squat.yaml --set pitch_drive.resistance=6", "FAIL  ends in stance"},
      {"biped/stand.yaml --set potentiometer.offset=1deg", "FAIL  trunk stays upright"},
      {"biped/stand.yaml --set left_y4.clock_drift=0.1%", "FAIL  a single board ticks"},
      {"ur5e/benchmark.yaml --set joint_encoder.eccentricity=0.02deg", "FAIL  elbow tracks"},
      {"ur5e/touch.yaml --set wrist.gain_error=0.05", "FAIL  sensor agrees"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output = jcbsim("run scenes/%s", cases[i][0]);
    assert_contains(output->out, cases[i][1]);
    assert_int_equal(output->status, 1);
  }
}

// A limit is the bound that a check gives its metric. Scenarios with a finer step of their own are
// left out, and so are the firmware's rules, which count its ticks.
TEST(halving_the_step_moves_no_metric_by_a_twentieth_of_its_limit) {
  LONG_CASE();
  static const char COMMAND[] =
      "test $(grep -rL ^timestep scenes/bench/ --include=*.yaml --exclude-dir=rules) "
      "scenes/ur5e/benchmark.yaml --json";
  json_t* whole = parse_json(jcbsim("%s", COMMAND)->out);
  json_t* half = parse_json(jcbsim("%s --set timestep=0.25ms", COMMAND)->out);
  double worst = 0;
  size_t i = 0;
  const json_t* result = NULL;
  assert_true(flag_of(half, "passed"));
  json_array_foreach(json_object_get(whole, "results"), i, result) {
    const json_t* other = json_array_get(json_object_get(half, "results"), i);
    size_t j = 0;
    const json_t* check = NULL;
    assert_near(number_of(other, "timestep"), 0.00025, 0);
    json_array_foreach(json_object_get(result, "checks"), j, check) {
      const double moved = number_of(json_array_get(json_object_get(other, "checks"), j), "value") -
                           number_of(check, "value");
      const double limit =
          fmax(fmax(fabs(number_of(check, "below")), fabs(number_of(check, "above"))),
               fabs(number_of(check, "equals")) + number_of(check, "within"));
      if (moved != 0) worst = fmax(worst, fabs(moved) / limit);
    }
  }
  report("halved step, of the limit", worst, 0.05);
  json_decref(whole);
  json_decref(half);
}

TEST(a_crash_or_an_error_fails_one_scenario_and_the_report_is_whole) {
  char* xml = format_text("%s" ANCHOR("b"), instance_xml("board", "b", "firmware=flawed_crashes"));
  char* model = rig_xml((Rig){.xml = xml});
  shell("mkdir -p suite/deep suite/.hidden; echo x >suite/.hidden/x.yaml");
  write_file("suite/crash.xml", "%s", model);
  write_file("suite/a.yaml",
             "model: crash.xml\nduration: 1\nchecks: [{signal: time, metric: max, below: 2}]");
  write_file("suite/deep/b.yml",
             "model: ../crash.xml\nduration: 0.1\nchecks: [{signal: time, metric: max, below: 1}]");
  const Output* output = jcbsim("test suite --jobs 2 --junit reports/all.xml --out runs");
  assert_int_equal(output->status, 1);
  assert_contains(output->out, "board 'b' crashed in tick 251");
  assert_contains(output->out, "PASS  suite/deep/b.yml");
  assert_contains(output->out, "\n1 passed, 1 failed\n");
  assert_int_equal(
      shell("ls runs/suite/a/result.json runs/suite/deep/b/trace.csv runs/suite/a/trace.csv")
          ->status,
      0);

  write_file("suite/c.yaml", "model: crash.xml\n");
  assert_int_equal(jcbsim("test suite --junit reports/all.xml")->status, 2);
  output = shell("cat reports/all.xml");
  assert_contains(output->out,
                  "<testsuites name=\"jcbsim\" tests=\"5\" failures=\"2\" errors=\"1\"");
  assert_contains(output->out, "<error message=\"suite/c.yaml:1:1: no duration");
  assert_contains(output->out, "</testsuite>\n</testsuites>\n");
  free(model);
  free(xml);
}

TEST(users_text_stays_text) {
  write_file("é \xFF.yaml",
             "\xEF\xBB\xBF"
             "description: \"\\e[2J%%s\"\r\nmodel: models/bench/two_mass.xml\r\nduration: 1ms\r\n"
             "signals: {'=cmd(\"a\",1)': 1}\r\nrecord: ['=*']\r\n"
             "checks: [{name: \"<b>&\\\"]]>\\x01\", signal: time, metric: max, below: 0}]\r\n");
  const Output* output = jcbsim("run é* --out text");
  assert_contains(output->out, "\xEF\xBF\xBD[2J%s\n");
  assert_contains(shell("head -1 text/trace.csv")->out, "time,\"'=cmd(\"\"a\"\",1)\"\n");
  json_t* result = read_json("text/result.json");
  assert_string_equal(text_of(result, "description"), "\033[2J%s");
  assert_string_equal(text_of(result, "scenario"), "é \xEF\xBF\xBD.yaml");
  json_decref(result);
  assert_contains(jcbsim("test é* --junit t.xml; cat t.xml")->out,
                  "name=\"&#60;b&#62;&#38;&#34;]]&#62;\xEF\xBF\xBD\"");
}

TEST(a_range_of_seeds_runs_each_as_that_seed_alone_would) {
  assert_contains(jcbsim("test scenes/bench/step.yaml --seeds 4..6 --out all --junit j.xml")->out,
                  "PASS  scenes/bench/step.yaml, seed 6");
  assert_contains(shell("cat j.xml")->out, "<testsuite name=\"scenes/bench/step.yaml, seed 4\"");
  assert_int_equal(jcbsim("run scenes/bench/step.yaml --seed 5 --out one")->status, 0);
  assert_int_equal(shell("cmp one/trace.csv all/scenes/bench/step/seed-5/trace.csv")->status, 0);
  assert_int_equal(shell("cmp one/trace.csv all/scenes/bench/step/seed-4/trace.csv")->status, 1);
  static const char* const bad[] = {"5",     "3..2",     "1..",          "-1..2",
                                    "1..2x", "1..99999", "1..2 --seed 1"};
  for (int i = 0; i < COUNT_OF(bad); i++) {
    const Output* output = jcbsim("test scenes/bench/step.yaml --seeds %s", bad[i]);
    assert_contains(output->err, "--seeds");
    assert_int_equal(output->status, 2);
  }
}

TEST(progress_shows_only_on_a_terminal) {
  assert_string_equal(jcbsim("run scenes/bench/step.yaml")->err, "");
  assert_contains(
      shell("script -qec 'jcbsim test scenes/bench/step.yaml --seeds 1..20' /dev/null </dev/null")
          ->out,
      " runs\r");
}

TEST(info_and_help_describe_the_model_and_the_options) {
  const Output* output = jcbsim("info models/bench/two_mass.xml");
  assert_contains(output->out,
                  "shaft  current    100        0.2   0.5      42.11     22.51   228.6  ctrl");
  assert_contains(output->out, "shaft/angle /speed");
  output = jcbsim("info models/biped/biped.xml");
  assert_contains(output->out, "Board left_ankle: jcb_dual, address 0x14");
  assert_contains(output->out, "timer      1000 Hz");
  assert_contains(output->out, "load_cell[1]      ADC        left_screw_b_load");
  assert_contains(output->out, "jcbsim.imu at imu, on left_bus, address 0x68");
  assert_string_equal(jcbsim("info models/biped/biped.xml --signals 'left_y4:pid.i*'")->out,
                      "left_y4:pid.integral\n");
  json_t* inventory = parse_json(jcbsim("info models/ur5e/ur5e.xml --json")->out);
  assert_int_equal(json_array_size(json_object_get(inventory, "boards")), 7);
  json_decref(inventory);
  assert_contains(jcbsim("--help")->out, "info MODEL");
  assert_contains(jcbsim("test -h")->out, "--junit FILE");
}

RUN_TESTS(CASE(two_runs_give_the_same_files_and_another_seed_does_not),
          CASE(the_trace_reads_back_as_what_a_plain_host_computes),
          CASE(the_result_names_its_format_seed_images_and_state),
          CASE(the_shipped_checks_can_fail),
          CASE(halving_the_step_moves_no_metric_by_a_twentieth_of_its_limit),
          CASE(a_crash_or_an_error_fails_one_scenario_and_the_report_is_whole),
          CASE(users_text_stays_text), CASE(a_range_of_seeds_runs_each_as_that_seed_alone_would),
          CASE(progress_shows_only_on_a_terminal),
          CASE(info_and_help_describe_the_model_and_the_options))
