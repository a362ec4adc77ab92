// Outputs replace nothing of the user's, and leave no earlier verdict behind.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/support/command.h"

static void write_scenario(const char* path, const char* more) {
  write_file(path,
             "model: models/bench/hip.xml\nduration: 0.1\n"
             "checks: [{signal: hip/angle, metric: peak, below: 1}]\n%s",
             more);
}

static const char* files_in(const char* folder) {
  return shell("cd %s && find . -type f ! -name '.*' | sort | xargs", folder)->out;
}

TEST(no_option_replaces_a_file_of_the_users_and_each_replaces_its_own) {
  static const char* const options[] = {"--junit", "--markdown", "--html", "--record",
                                        "--save",  "--bus-log",  "--vcd"};
  write_scenario("s.yaml", "");
  write_file("notes", "## Notes on jcbsim\n");
  shell("cp s.yaml kept; ln -s notes link");
  for (int i = 0; i < COUNT_OF(options); i++) {
    expect_refusal(jcbsim("run s.yaml %s ./s.yaml", options[i]), "this is an input");
    expect_refusal(jcbsim("run s.yaml %s link", options[i]), "will not replace it");
    if (i) expect_refusal(jcbsim("run s.yaml %s own%d", options[i], i - 1), "will not replace it");
    assert_int_equal(shell("touch own%d; for n in 1 2; do jcbsim run s.yaml %s own%d || exit; done",
                           i, options[i], i)
                         ->status,
                     0);
  }
  assert_int_equal(shell("cmp s.yaml kept && grep Notes notes")->status, 0);
  expect_refusal(jcbsim("run s.yaml --resume own4 --save own4"), "this is an input");
  expect_refusal(jcbsim("run s.yaml --junit new --html ./new"), "goes to that file too");
  expect_refusal(jcbsim("test s.yaml --out o --junit o/results.json"), "goes to that file too");
  expect_refusal(jcbsim("test s.yaml --out o --junit o/s/result.json"), "goes to that file too");
  assert_int_equal(jcbsim("test s.yaml --out o --html o/report.html")->status, 0);
}

TEST(a_folder_of_the_users_keeps_its_files) {
  static const char* const cases[][3] = {{"run", "trace.csv", "time,angle\n0,1\n"},
                                         {"run", "result.json", "{}"},
                                         {"test", "s/trace.csv", "time,angle\n0,1\n"},
                                         {"test", "report.html", "<!DOCTYPE html>"},
                                         {"sweep", "sweep.json", "[]"}};
  write_scenario("s.yaml", "");
  for (int i = 0; i < COUNT_OF(cases); i++) {
    shell("rm -rf mine; mkdir -p mine/s; printf '%s' >mine/%s", cases[i][2], cases[i][1]);
    for (int again = 0; again < 2; again++) {
      expect_refusal(jcbsim("%s s.yaml --out mine", cases[i][0]), "will not replace it");
    }
    assert_string_equal(shell("cat mine/%s", cases[i][1])->out, cases[i][2]);
  }
}

TEST(a_trace_that_is_the_scenarios_log_is_not_replaced) {
  write_scenario("s.yaml", "");
  write_scenario("follow.yaml", "log: first/trace.csv\ncolumns: [{name: a, column: hip/angle}]");
  assert_int_equal(shell("jcbsim run s.yaml --out first && cp first/trace.csv copy")->status, 0);
  expect_refusal(jcbsim("run follow.yaml --out first"), "first/trace.csv: this is an input");
  assert_int_equal(jcbsim("sweep follow.yaml --seeds 1..1 --out first")->status, 0);
  assert_int_equal(shell("cmp first/trace.csv copy")->status, 0);
}

TEST(no_earlier_verdict_outlasts_an_error_or_an_interrupt) {
  static const char* const spoilers[] = {
      "jcbsim test s.yaml --firmware gone", "jcbsim test gone.yaml", "jcbsim test s.yaml --typo",
      "timeout -s INT 0.5 jcbsim test s.yaml --set duration=1e5 --set record_every=10"};
  write_scenario("s.yaml", "");
  for (int i = 0; i < COUNT_OF(spoilers); i++) {
    assert_int_equal(jcbsim("test s.yaml --out out --junit out/j.xml")->status, 0);
    assert_int_not_equal(shell("%s --out out --junit out/j.xml", spoilers[i])->status, 0);
    assert_int_equal(shell("grep -rl -e passed -e testsuite out")->status, 1);
  }
}

TEST(a_folder_holds_the_results_of_one_command) {
  write_scenario("s.yaml", "");
  write_scenario("t.yaml", "");
  shell("mkdir one; echo mine >one/notes.txt; jcbsim run s.yaml --out one/apart");
  assert_int_equal(jcbsim("test s.yaml ./t.yaml --seeds 1..2 --out one")->status, 0);
  assert_int_equal(jcbsim("test t.yaml --out one")->status, 0);
  assert_int_equal(shell("test -e one/apart/result.json && rm -r one/apart")->status, 0);
  assert_string_equal(files_in("one"),
                      "./notes.txt ./report.html ./results.json ./t/console.txt ./t/report.html "
                      "./t/result.json ./t/trace.csv\n");
  assert_int_equal(jcbsim("run s.yaml --out one")->status, 0);
  assert_string_equal(files_in("one"),
                      "./console.txt ./notes.txt ./report.html ./result.json ./trace.csv\n");

  const int other = open("one", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  assert_int_equal(flock(other, LOCK_EX), 0);
  expect_refusal(jcbsim("test t.yaml --out ./one/"), "another jcbsim is writing there");
  assert_int_equal(shell("cp s.yaml one.yaml; test -e one/result.json")->status, 0);
  expect_refusal(jcbsim("test one.yaml --out ."), "another jcbsim is writing there");
  close(other);
}

TEST(all_that_a_board_prints_is_in_a_file) {
  write_file("talk.xml",
             "<mujoco><option timestep='0.001'/><extension><plugin plugin='jcbsim.board'>"
             "<instance name='b'><config key='firmware' value='talker'/></instance></plugin>"
             "</extension><sensor><plugin name='b' instance='b'/></sensor></mujoco>");
  write_file("talk.yaml", "model: talk.xml\nduration: 2");
  assert_contains(jcbsim("run talk.yaml --out talk --firmware " TEST_IMAGE_DIR)->out,
                  "only in the console.txt");
  assert_string_equal(
      shell(
          "awk '$2 == \"b\" && length($3) == 300 && $3 + 0 == NR - 2 { n++ } END { print n, NR }' "
          "talk/console.txt")
          ->out,
      "2000 2002\n");
}

RUN_TESTS(CASE(no_option_replaces_a_file_of_the_users_and_each_replaces_its_own),
          CASE(a_folder_of_the_users_keeps_its_files),
          CASE(a_trace_that_is_the_scenarios_log_is_not_replaced),
          CASE(no_earlier_verdict_outlasts_an_error_or_an_interrupt),
          CASE(a_folder_holds_the_results_of_one_command),
          CASE(all_that_a_board_prints_is_in_a_file))
