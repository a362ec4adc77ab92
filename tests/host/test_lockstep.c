// --host, with hosts that are shell scripts and so know only the protocol.
#include "tests/network/rig.h"

#define CHECK "checks: [{signal: shaft/speed, metric: peak, below: 1e6}]\n"

// `say` answers one turn, and keeps what it was told in told.txt.
static void write_host(const char* script) {
  write_file("host.sh",
             "say() { read -r line <&3 || exit 0; echo \"$line\" >>told.txt; echo \"$1\" >&3; }\n"
             "rm -f told.txt\n%s\n",
             script);
}

static const Output* run_host(const char* script, const char* options) {
  write_host(script);
  return jcbsim("run talk.yaml --host 'sh host.sh' %s 2>&1", options);
}

static void expect_host(const char* script, const char* options, int status, const char* said) {
  const Output* output = run_host(script, options);
  if (output->status != status || !strstr(output->out, said)) {
    fail_msg("%s\nshould give %d and \"%s\", but gave %d and:\n%s", script, status, said,
             output->status, output->out);
  }
}

static void expect_answer(const char* keys, int status, const char* said) {
  AUTO_FREE char* script = format_text("say '{\"protocol\":1,%s}'", keys);
  expect_host(script, "", status, said);
}

static json_t* told(int line) {
  return parse_json(shell("sed -n %dp told.txt", line)->out);
}

static char* hash_of(const Output* output) {
  json_auto_t* result = parse_json(output->out);
  return format_text("%s", json_string_value(json_object_get(result, "trajectory_hash")));
}

// Its ctrl follows the shaft's speed, so each answer rests on all that came before.
#define FEEDBACK                                                                  \
  "say '{\"protocol\":1,\"watch\":[\"1 - 9 * shaft/speed\"],\"until\":0}'; n=0\n" \
  "while read -r line <&3; do v=${line#*\\\"values\\\":[}; n=$((n + 2000000))\n"  \
  "  echo \"{\\\"ctrl\\\":{\\\"shaft\\\":${v%%]*}e-3},\\\"until\\\":$n}\" >&3; done\n"

TEST(a_ctrl_acts_as_that_of_an_event_at_the_same_instant) {
  write_scenario(CHECK "events: [{at: 20 ms, ctrl: {shaft: 0.25}}]");
  AUTO_FREE char* expected = hash_of(jcbsim("run talk.yaml --json"));
  write_scenario(CHECK);
  AUTO_FREE char* own =
      hash_of(run_host("say '{\"protocol\":1,\"until\":20e6,\"watch\":[\"2 * time\"]}'\n"
                       "say '{\"ctrl\":{\"shaft\":0.25}}'; say '{\"until\":null}'; say",
                       "--json --seed 7"));
  assert_string_equal(own, expected);
  assert_contains(shell("cat told.txt")->out, "{\"protocol\":1,\"seed\":7,\"timestep\":500000,");
  assert_contains(shell("cat told.txt")->out, "\"time\":20000000,\"values\":[0.04");
  assert_contains(shell("tail -1 told.txt")->out, "\"time\":20500000,");
}

TEST(it_talks_on_every_kind_of_bus_and_wakes_for_a_reply) {
  write_scenario(CHECK);
  expect_host(
      "say '{\"protocol\":1,\"until\":3e6}'\n"
      "say '{\"listen\":[\"can\"],\"send\":[{\"bus\":\"can\",\"id\":16,\"data\":\"a1B2\"}],"
      "\"wake\":true,\"until\":null}'\n"
      "say '{\"listen\":[\"serial\",\"sensors\",\"spi\",\"ring\"],\"until\":8e6,\"send\":["
      "{\"bus\":\"serial\",\"data\":\"00FF41\"},{\"bus\":\"ring\",\"address\":5,\"data\":\"0708\"},"
      "{\"bus\":\"sensors\",\"address\":64,\"data\":\"FE\",\"read\":2},"
      "{\"bus\":\"spi\",\"address\":0,\"data\":\"FFFF\"}]}'\n"
      "say '{\"until\":9e6,\"send\":[{\"bus\":\"ring\",\"address\":5,\"data\":\"0000\"}]}'\n"
      "say '{}'",
      "", 0, "drive: got FF");
  json_auto_t* woken = told(3);
  assert_int_equal(json_integer_value(json_object_get(woken, "time")), 3500000);
  const char* all = shell("cat told.txt")->out;
  assert_contains(all, "\"bus\":\"can\",\"id\":17,\"data\":\"A1B2\"}");
  assert_contains(all, "\"bus\":\"serial\",\"data\":\"00FF41\"}");
  assert_contains(all, "\"bus\":\"sensors\",\"address\":64,\"data\":\"");
  assert_contains(all, "\"bus\":\"spi\",\"address\":0,\"data\":\"");
  assert_contains(all, "\"bus\":\"ring\",\"address\":5,\"data\":\"0708\"}");
  assert_null(strstr(all, "\"id\":16"));
}

TEST(more_than_a_bus_can_queue_goes_whole_and_in_order) {
  write_scenario(CHECK);
  expect_host(
      "for i in $(seq 300); do s=\"$s,{\\\"bus\\\":\\\"can\\\",\\\"id\\\":$((i + 32))}\"; done\n"
      "say \"{\\\"protocol\\\":1,\\\"until\\\":0,\\\"send\\\":[${s#,}]}\"; say '{}'",
      "--candump can.log", 0, "PASS");
  assert_contains(shell("tail -1 told.txt")->out, "\"waiting\":{\"can\":300}");
  assert_string_equal(
      shell("grep '#$' can.log | cut -d' ' -f3 | uniq | sort -c && grep -c '#$' can.log")->out,
      "300\n");
}

TEST(its_output_is_in_the_console_and_counts_only_by_its_name) {
  static const char SCRIPT[] =
      "say '{\"protocol\":1,\"ctrl\":{\"shaft\":1},\"until\":5e6}'; read -r line <&3\n"
      "echo all well; echo '{\"until\":null}' >&3; read -r line <&3; echo goodbye >&2";
  write_scenario("checks: [{printed: all well, by: host}, {printed: all well, equals: 0}]");
  expect_host(SCRIPT, "", 0, "0.0050 s  host: all well\n  0.1000 s  host: goodbye");
}

TEST(a_host_that_dies_or_hangs_fails_with_its_output_and_leaves_nothing) {
  write_scenario(CHECK);
  expect_host(
      "say '{\"protocol\":1,\"until\":5e6}'; read -r a <&3; echo no power >&2; exit 7", "", 1,
      "at 0.005 s the host 'sh host.sh' exited with status 7; its output ends with:\nno power");
  expect_host("kill -ABRT $$", "", 1, "was killed (Aborted)");
  expect_host("say '{\"protocol\":1,\"ctrl\":{\"shaft\":1},\"until\":null}'; read -r a <&3; exit 4",
              "", 1, "after the run's end at 0.1 s the host 'sh host.sh' exited with status 4");
  expect_host("while :; do echo '{\"protocol\":1,\"until\":0}'; done >&3 & cat <&3 >/dev/null", "",
              1, "let no time pass");

  static const char SLEEPERS[] =
      "setsid sh -c 'echo $$ >daemon; exec sleep 60' &\n"
      "until [ -s daemon ]; do :; done; echo $$ >own; echo waiting; exec sleep 60";
  static const char ALIVE[] = "kill -0 $(cat daemon) || kill -0 $(cat own)";
  expect_host(SLEEPERS, "--host-timeout 0.5", 1,
              "within 0.5 s, which --host-timeout sets; its output ends with:\nwaiting");
  assert_int_not_equal(shell("%s", ALIVE)->status, 0);
  assert_int_equal(shell("rm daemon own; jcbsim run talk.yaml --host 'sh host.sh' &\n"
                         "until [ -s own ]; do sleep 0.01; done; kill -KILL $!\n"
                         "for i in $(seq 500); do %s || exit 0; sleep 0.01; done; exit 1",
                         ALIVE)
                       ->status,
                   0);
}

TEST(a_missing_or_idle_host_does_not_pass) {
  static const char WATCHER[] = "say '{\"protocol\":1,\"watch\":[\"time\"]}'";
  write_scenario(CHECK);
  expect_host("", "", 2, "had no effect");
  expect_host(WATCHER, "", 2, "if it is only to watch, add --set host=false");
  expect_host(WATCHER, "--set host=false", 0, "PASS");
  expect_host("", "--set host=false", 2, "had no effect");
  expect_refusal(jcbsim("run talk.yaml --host no-such-program"), "not found");
  expect_refusal(jcbsim("run talk.yaml --host-timeout 3"), "goes with --host");
  expect_answer("\"send\":[{\"bus\":\"can\",\"id\":1024}]", 1, "no node of 'can' heard anything");

  write_scenario(CHECK "host: touch started");
  expect_host(WATCHER, "", 2, "had no effect");
  expect_refusal(jcbsim("run talk.yaml"),
                 "talk.yaml:5:7: the scenario needs a host (touch started)");
  assert_int_equal(jcbsim("test talk.yaml")->status, 2);
  assert_int_equal(jcbsim("run talk.yaml --set host=false")->status, 0);
  assert_int_not_equal(shell("ls started")->status, 0);

  write_scenario(CHECK "events: [{at: 50 ms, ctrl: {shaft: 1}}]");
  expect_answer("\"ctrl\":{\"shaft\":2}", 2,
                "the host's ctrl for 'shaft': the scenario sets it too");
}

TEST(a_wrong_answer_is_named) {
  static const char* const cases[][2] = {
      {"\"untill\":1", "did you mean 'until'?"},
      {"\"until\":\"soon\"", "'until' must be a number"},
      {"\"watch\":[\"shaft/sped\"]", "did you mean 'shaft/speed'?"},
      {"\"ctrl\":{\"shaf\":1}", "did you mean 'shaft'?"},
      {"\"ctrl\":{\"shaft\":NaN}", "is not JSON"},
      {"\"listen\":[\"cam\"]", "did you mean 'can'?"},
      {"\"send\":[{\"bus\":\"can\",\"id\":2048}]", "needs an 'extended' frame"},
      {"\"send\":[{\"bus\":\"can\",\"id\":1,\"data\":\"F\"}]", "two hexadecimal digits"},
      {"\"send\":[{\"bus\":\"can\",\"id\":1,\"brs\":true}]", "only an 'fd' frame"},
      {"\"send\":[{\"bus\":\"serial\",\"id\":1}]", "unknown key 'id'"}};
  write_scenario(CHECK);
  for (int i = 0; i < COUNT_OF(cases); i++) expect_answer(cases[i][0], 2, cases[i][1]);
  expect_host("say '{\"protocol\":2}'", "", 2, "speaks protocol 1");
}

TEST(a_snapshot_resumes_with_the_same_host_only) {
  write_scenario(CHECK);
  AUTO_FREE char* whole = hash_of(run_host(FEEDBACK, "--json"));
  expect_host(FEEDBACK, "--set duration=41ms --save half.snapshot", 0, "PASS");
  AUTO_FREE char* resumed = hash_of(run_host(FEEDBACK, "--json --resume half.snapshot"));
  assert_string_equal(resumed, whole);
  expect_refusal(jcbsim("run talk.yaml --resume half.snapshot"), "add --host \"sh host.sh\"");
  shell("sed -i s/e-3/e-4/ host.sh");
  expect_refusal(jcbsim("run talk.yaml --host 'sh host.sh' --resume half.snapshot"),
                 "its answer number 2 was not as before");
}

TEST(a_sweep_does_not_keep_the_runs_of_a_host_that_has_changed) {
  write_scenario(CHECK "host: a controller\nscatter: {lever.mass: 10%}");
  write_host(FEEDBACK);
  for (int i = 0; i < 2; i++) {
    assert_int_equal(jcbsim("sweep talk.yaml --seeds 1..2 --host 'sh host.sh' --out swept")->status,
                     0);
  }
  shell("sed -i s/e-3/e-4/ host.sh");
  expect_refusal(jcbsim("sweep talk.yaml --seeds 1..2 --host 'sh host.sh' --out swept"),
                 "host or firmware has changed");
}

RUN_TESTS(CASE(a_ctrl_acts_as_that_of_an_event_at_the_same_instant),
          CASE(it_talks_on_every_kind_of_bus_and_wakes_for_a_reply),
          CASE(more_than_a_bus_can_queue_goes_whole_and_in_order),
          CASE(its_output_is_in_the_console_and_counts_only_by_its_name),
          CASE(a_host_that_dies_or_hangs_fails_with_its_output_and_leaves_nothing),
          CASE(a_missing_or_idle_host_does_not_pass), CASE(a_wrong_answer_is_named),
          CASE(a_snapshot_resumes_with_the_same_host_only),
          CASE(a_sweep_does_not_keep_the_runs_of_a_host_that_has_changed))
