// The viewer rewinds a run that has a host or a port, neither of which can be rewound.
#include <fcntl.h>
#include <unistd.h>

#include "runner/util/json.h"
#include "tests/network/rig.h"
#include "viewer/sim/save.h"

#define MS INT64_C(1000000)

// It counts its turns, so one that is out of step gives another ctrl.
static const char HOST[] =
    "echo >>starts; read -r line <&3; echo '{\"protocol\":1,\"watch\":[\"1 - shaft/speed\"]}' >&3\n"
    "n=0; while read -r line <&3; do v=${line#*\\\"values\\\":[}; n=$((n + 1))\n"
    "  echo \"{\\\"ctrl\\\":{\\\"shaft\\\":${v%%]*}e-$((3 + n % 3))},\\\"until\\\":${n}e7}\" >&3\n"
    "done\n";

static Session* open_session(const ViewRequest* request) {
  Error error;
  Session* session = session_open(request, &error);
  require(session, error.text);
  return session;
}

// Saves the session, and holds it against a run of that.
static void expect_repeat(Session* session, const char* options) {
  Error error;
  require(session_save(session, "saved.yaml", &error), error.text);
  json_auto_t* own = playback_judge(&session->playbacks[BUILD_A], &session->manual);
  json_auto_t* again = parse_json(jcbsim("run saved.yaml --json %s", options)->out);
  assert_true(flag_of(again, "passed"));
  assert_string_equal(text_of(own, "state_hash"), text_of(again, "state_hash"));
  assert_string_equal(text_of(own, "trajectory_hash"), text_of(again, "trajectory_hash"));
}

TEST(a_host_starts_again_only_once_the_past_has_changed) {
  write_scenario("checks: [{signal: shaft/speed, metric: final, above: 0}]");
  write_file("host.sh", "%s", HOST);
  const ViewRequest request = {.path = "talk.yaml", .run.host.command = "sh host.sh"};
  Session* session = open_session(&request);
  session_seek(session, 600 * MS);
  session_seek(session, 333 * MS);
  session_seek(session, 700 * MS);
  assert_string_equal(shell("wc -l <starts")->out, "1\n");

  session_seek(session, 411 * MS);
  session_act(session, (Action){ACTION_PUSH, .target = 1, .slider = -1, .values[5] = 0.001});
  session_seek(session, 800 * MS);
  assert_string_equal(shell("wc -l <starts")->out, "2\n");
  expect_repeat(session, "--host 'sh host.sh'");
  expect_refusal(jcbsim("run saved.yaml"), "needs a host");
  session_close(session);
}

// A terminal passes bytes on in its own time.
static void type(Session* session, int terminal, const char* key) {
  const BusInput* input = &session_run(session)->bus_input;
  const int before = input->live.count;
  assert_int_equal(write(terminal, key, 1), 1);
  for (int i = 0; i < 5000 && input->live.count == before; i++) {
    usleep(1000);
    session_step(session);
  }
  session_seek(session, session_time(session) + 300 * MS);
}

TEST(a_port_is_silent_in_the_past_and_heard_again_after_a_cut) {
  write_scenario("checks: [{printed: ready}]");
  Error error;
  AUTO(ports_close) Ports ports = {0};
  require(ports_add(&ports, "serial=tty", &error), error.text);
  const int terminal = open("tty", O_RDWR | O_NOCTTY);
  const ViewRequest request = {.path = "talk.yaml", .run.ports = &ports};
  Session* session = open_session(&request);
  session_seek(session, 50 * MS);
  type(session, terminal, "A");
  const int64_t middle_ns = session_time(session);
  type(session, terminal, "B");
  session_seek(session, 0);
  session_seek(session, middle_ns);
  session_cut(session);
  type(session, terminal, "C");

  char echoed[13] = "";
  for (int i = 0; i < 12; i++) assert_int_equal(read(terminal, &echoed[i], 1), 1);
  assert_string_equal(echoed, "ready\r\n> ABC");
  expect_repeat(session, "");
  assert_string_equal(shell("grep -o '\"4.\"' saved.yaml.input")->out, "\"41\"\n\"43\"\n");
  close(terminal);
  session_close(session);
}

RUN_TESTS(CASE(a_host_starts_again_only_once_the_past_has_changed),
          CASE(a_port_is_silent_in_the_past_and_heard_again_after_a_cut))
