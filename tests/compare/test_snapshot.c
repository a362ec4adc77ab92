// A run that is restored goes on as if it had never stopped.
#include "runner/result/result.h"
#include "runner/run/snapshot.h"
#include "tests/support/command.h"

// Contact, filters, kept samples, a conditional push, console output, and ctrl from a body's place.
static const char SCENARIO[] =
    "model: scenes/biped/flat.xml\nduration: 1.2\n"
    "signals: {smooth: 'average(trunk/z, 50 ms)', late: time > 0.6}\n"
    "events:\n"
    "  - {at: 0.3, ctrl: {left_y4: 0.6 + trunk/x}}\n"
    "  - {at: 0.8, ctrl: {left_y4: 0.6 + smooth / 100}}\n"
    "  - {when: late, push: trunk, force: [3, 0, 0], for: 50 ms}\n"
    "checks:\n"
    "  - {signal: smooth, metric: rms, below: 1}\n"
    "  - {signal: trunk/x, metric: dominant_frequency, below: 100}\n"
    "  - {signal: time, metric: max, below: 0.7}\n";

static void run_until(Run* run, double seconds) {
  Error error;
  while (!run->complete && (double)run->time_ns < seconds * 1e9) {
    require(run_step(run, &error), error.text);
  }
}

static void expect_ending(Run* run, const json_t* expected) {
  run_until(run, INFINITY);
  json_t* result = result_of_run(run, NULL);
  assert_true(json_equal(result, expected));
  json_decref(result);
}

static void open_run(Run* run, const char* path) {
  Error error;
  require(run_open(run, path, &(RunOptions){0}, &error), error.text);
}

TEST(any_snapshot_in_any_order_ends_in_the_same_result) {
  write_file("a.yaml", "%s", SCENARIO);
  static const double times[] = {0, 0.5, 0.62, 0.9};
  Snapshot snapshots[COUNT_OF(times)] = {0};
  Run run;
  open_run(&run, "a.yaml");
  for (int i = 0; i < COUNT_OF(times); i++) {
    run_until(&run, times[i]);
    snapshot_save(&snapshots[i], &run);
  }
  run_until(&run, INFINITY);
  json_t* expected = result_of_run(&run, NULL);
  for (int i = 0; i < COUNT_OF(times); i++) {
    assert_true(snapshot_restore(&run, &snapshots[0]));
    assert_true(snapshot_restore(&run, &snapshots[i]));
    expect_ending(&run, expected);
  }
  run_close(&run);

  open_run(&run, "a.yaml");
  assert_true(snapshot_restore(&run, &snapshots[2]));
  expect_ending(&run, expected);
  run_close(&run);
  json_decref(expected);
  for (int i = 0; i < COUNT_OF(times); i++) snapshot_free(&snapshots[i]);
}

TEST(a_snapshot_that_is_cut_short_or_of_another_scenario_is_refused) {
  write_file("a.yaml", "%s", SCENARIO);
  Snapshot snapshot = {0};
  Run run;
  open_run(&run, "a.yaml");
  run_until(&run, 0.4);
  snapshot_save(&snapshot, &run);
  for (size_t cut = 1; cut < snapshot.size; cut += 1 + cut / 4) {
    assert_false(snapshot_restore(&run, &(Snapshot){snapshot.bytes, snapshot.size - cut, 0}));
  }
  run_close(&run);
  open_run(&run, "scenes/biped/stand.yaml");
  assert_false(snapshot_restore(&run, &snapshot));
  run_close(&run);
  snapshot_free(&snapshot);
}

// After its type's name come a device's version, the size of its fixed part, and that part.
TEST(a_device_whose_state_has_grown_gets_zeros_and_another_version_is_refused) {
  write_file("a.yaml", "%s", SCENARIO);
  Snapshot snapshot = {0};
  Run run;
  open_run(&run, "a.yaml");
  run_until(&run, 0.1);
  snapshot_save(&snapshot, &run);
  const JcbsimState state = jcbsim_state(run.model.m, run.model.d, 0);
  const mjtNum* numbers = run.model.d->plugin_state + state.start;
  const double first = numbers[0];
  assert_true(first != 0 && numbers[2] != 0);

  uint8_t* version = memmem(snapshot.bytes, snapshot.size, "jcbsim.drive", strlen("jcbsim.drive"));
  require(version, "a drive");
  version += strlen("jcbsim.drive");
  const size_t cut = (size_t)(state.fixed - 1) * 8;
  snapshot.size -= cut;
  memcpy(version + 8, &(int64_t){1}, 8);
  memmove(version + 24, version + 24 + cut,
          snapshot.size - (size_t)(version + 24 - snapshot.bytes));
  assert_true(snapshot_restore(&run, &snapshot));
  assert_true(numbers[0] == first && numbers[2] == 0);
  ++*version;
  assert_false(snapshot_restore(&run, &snapshot));
  run_close(&run);
  snapshot_free(&snapshot);
}

TEST(a_finished_run_that_is_made_longer_equals_a_straight_one) {
  write_file("a.yaml", "%s", SCENARIO);
  jcbsim("run a.yaml --set duration=0.9s --save end");
  jcbsim(
      "run a.yaml --resume end --json | grep '\"value\\|y_hash\\|state_hash\\|samples' >resumed");
  jcbsim("run a.yaml --json | grep '\"value\\|y_hash\\|state_hash\\|samples' >straight");
  assert_int_equal(shell("grep -q trajectory_hash straight && cmp resumed straight")->status, 0);
}

TEST(a_snapshot_is_refused_by_edited_inputs_but_not_by_another_folder_or_duration) {
  static const char* const edits[][2] = {
      {"sed -i 's/0.5/0.6/' part.xml", ""},
      {"sed -i 's/<mujoco>/&<option gravity=\"0 0 -1\"\\/>/' top.xml", ""},
      {"sed -i 's/20 deg/21 deg/' a.yaml", ""},
      {"sed -i 's/below: 1}/below: 2}/' a.yaml", ""},
      {"sed -i 's/^1,1/1,2/' log.csv", ""},
      {"true", "--set gearmotor.coulomb_friction=1"}};
  shell("mkdir first; cp -rL models/bench first/");
  write_file("first/part.xml", "<mujoco><custom><numeric name='n' data='0.5'/></custom></mujoco>");
  write_file("first/top.xml",
             "<mujoco><include file='bench/hip.xml'/><include file='part.xml'/></mujoco>");
  write_file("first/log.csv", "time [s],a\n0,0\n1,1\n");
  write_file(
      "first/a.yaml",
      "model: top.xml\nduration: 0.2\nlog: log.csv\ncolumns: [{name: a, matches: hip/angle}]\n"
      "events: [{at: 0.05, ctrl: {hip: 20 deg}}]\n"
      "checks: [{signal: hip/angle, metric: max, below: 1}]\n");
  const Output* saved = jcbsim("run first/a.yaml --until 0.1s --save snap");
  require(saved->status == 0, saved->err);
  for (int i = 0; i < COUNT_OF(edits); i++) {
    expect_refusal(shell("rm -rf edited; cp -r first edited; cd edited; %s; "
                         "jcbsim run a.yaml --resume ../snap %s",
                         edits[i][0], edits[i][1]),
                   "it has another model");
  }
  shell("mv first moved; sed -i 's/duration: 0.2/duration: 0.3/' moved/a.yaml");
  assert_int_equal(jcbsim("run moved/a.yaml --resume snap")->status, 0);
  expect_refusal(jcbsim("run moved/a.yaml --resume snap --set duration=80ms"),
                 "give a longer duration");
}

RUN_TESTS(CASE(a_snapshot_is_refused_by_edited_inputs_but_not_by_another_folder_or_duration),
          CASE(any_snapshot_in_any_order_ends_in_the_same_result),
          CASE(a_snapshot_that_is_cut_short_or_of_another_scenario_is_refused),
          CASE(a_device_whose_state_has_grown_gets_zeros_and_another_version_is_refused),
          CASE(a_finished_run_that_is_made_longer_equals_a_straight_one))
