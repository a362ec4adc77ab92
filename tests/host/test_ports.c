// --port, with the shell as the program at the other end.
#include "runner/host/slcan.h"
#include "tests/network/rig.h"

#define ECHOES "checks: [{printed: got 41}]"

// The run lasts until the script is over, and then has Ctrl-C's fate. It prints the run's status.
static const Output* with_ports(const char* options, const char* script) {
  return shell(
      ": >run.txt; jcbsim run talk.yaml --set duration=60s %s >run.txt 2>&1 & run=$!\n"
      "until grep -q 'is at' run.txt; do kill -0 $run || exit; sleep 0.01; done\n"
      "%s\nkill -TERM $run; wait $run; echo status $?; cat run.txt",
      options, script);
}

static const char* command(Slcan* slcan, Packet* packet, const char* line) {
  for (; *line; line++) assert_null(slcan_take(slcan, packet, *line));
  return slcan_take(slcan, packet, '\r');
}

TEST(slcan_frames_are_read_and_written_alike) {
  static const char* const frames[] = {"t7FF0",       "t1232A1B2",  "T1FFFFFFF80011223344556677",
                                       "r0018",       "R000000013", "d0109000102030405060708090A0B",
                                       "B000001001FF"};
  static const char* const wrong[] = {"t8000", "t1231",      "t1231A1B2", "t123", "t12G0", "r0019",
                                      "t1239", "T200000000", "t-120",     "?",    "S"};
  Slcan slcan = {0};
  Packet packet;
  char line[SLCAN_LINE];
  assert_string_equal(command(&slcan, &packet, frames[0]), "\a");
  assert_string_equal(command(&slcan, &packet, "O"), "\r");
  for (int i = 0; i < COUNT_OF(frames); i++) {
    assert_string_equal(command(&slcan, &packet, frames[i]), "");
    line[slcan_write(line, &slcan, &packet) - 1] = '\0';
    assert_string_equal(line, frames[i]);
  }
  for (int i = 0; i < COUNT_OF(wrong); i++)
    assert_string_equal(command(&slcan, &packet, wrong[i]), "\a");
  command(&slcan, &packet, "L");
  assert_string_equal(command(&slcan, &packet, frames[0]), "\a");
}

TEST(a_session_on_two_ports_is_private_and_repeats_bit_for_bit) {
  write_scenario(ECHOES);
  const Output* output = with_ports(
      "--port serial=tty --port can=slcan --save-scenario kept/session.yaml --out live",
      "stat -L -c %a tty; exec 5<>tty 6<>slcan; printf 'A\\r\\003\\n' >&5\n"
      "timeout 20 head -c 13 <&5 | od -An -tx1\n"
      "printf 'S8\\rY5\\rO\\rt0102A1B2\\r' >&6; timeout 20 head -c 40 <&6 | grep -o t0112A1B2");
  assert_contains(output->out,
                  "600\n 72 65 61 64 79 0d 0a 3e 20 41 0d 03 0a\nt0112A1B2\nstatus 143");
  assert_contains(output->out, "a signal ended the run early");
  assert_int_not_equal(shell("[ -L tty ] || [ -L slcan ]")->status, 0);

  assert_int_equal(jcbsim("run kept/session.yaml --out again --candump can.log")->status, 0);
  assert_contains(shell("cat can.log")->out, "011#A1B2");
  static const char HASHES[] = "grep -E '(state|bus)_hash'";
  AUTO_FREE char* live = format_text("%s", shell("%s live/result.json", HASHES)->out);
  assert_contains(live, "bus_hash");
  assert_string_equal(shell("%s again/result.json", HASHES)->out, live);

  // As Windows saves it, and with an old Mac's line ends.
  shell(
      "cp kept/session.yaml.input plain; { printf '\\357\\273\\277'; sed 's/$/\\r/' plain; } "
      ">windows;"
      "iconv -f UTF-8 -t UTF-16 plain >wide; tr '\\n' '\\r' <plain >mac");
  static const char* const copies[] = {"windows", "wide", "mac"};
  for (int i = 0; i < COUNT_OF(copies); i++) {
    shell("cp %s kept/session.yaml.input", copies[i]);
    assert_int_equal(jcbsim("run kept/session.yaml --out again")->status, 0);
    assert_string_equal(shell("%s again/result.json", HASHES)->out, live);
  }

  shell("cp windows kept/session.yaml.input");
  shell("echo '{\"time\":0,\"bus\":\"serial\",\"data\":\"41\"}' >>kept/session.yaml.input");
  expect_refusal(jcbsim("run kept/session.yaml"), "session.yaml.input:4: give each line a 'time'");
}

TEST(what_a_real_bus_would_not_carry_stops_the_run) {
  static const struct {
    const char *bus, *script, *said;
  } cases[] = {
      {"serial", "stty 9600 <&5; printf A", "baud rate of 9600, and that of 'serial' is 115200"},
      {"serial", "stty 38400 <&5; printf A", "baud rate of 38400"},
      {"can", "printf 'S6\\rO\\rC\\r'", "bit rate of 500000, and that of 'can' is 1000000"},
      {"can", "printf 's031C\\rL\\r'", "bit rate of 125000"},
      {"can", "printf 'S8\\rY2\\rO\\r'", "data bit rate of 2000000"},
      {"can", "printf 't0100\\r'", "open the channel with 'O' first"},
      {"can", "printf 'v\\rO\\rt0102A1\\r'", "the frame 't0102A1' at tty was not sent"}};
  write_scenario("checks: [{printed: ready}]");
  for (int i = 0; i < COUNT_OF(cases); i++) {
    AUTO_FREE char* option = format_text("--port %s=tty", cases[i].bus);
    AUTO_FREE char* script =
        format_text("exec 5<>tty; %s >&5; wait $run; echo ended $?", cases[i].script);
    const Output* output = with_ports(option, script);
    assert_contains(output->out, "ended 2");
    assert_contains(output->out, cases[i].said);
  }
}

TEST(it_keeps_to_real_time_and_says_when_it_cannot) {
  write_scenario("checks: [{printed: ready}]");
  const Output* output = shell(
      "a=$(date +%%s%%N); jcbsim run talk.yaml --set duration=0.4s --port serial=tty;"
      "[ $(($(date +%%s%%N) - a)) -gt 399000000 ]");
  assert_int_equal(output->status, 0);
  assert_contains(output->err, "--port serial=tty had no effect: no program opened it");
  write_file("slow.sh", "read a; echo '{\"protocol\":1,\"watch\":[\"time\"]}'; read a; sleep 0.2");
  output = jcbsim("run talk.yaml --port serial=tty --host 'sh slow.sh <&3 >&3'");
  assert_contains(output->err, "cannot keep up with real time");
  assert_contains(output->out, "could not keep up");
}

TEST(a_port_replaces_nothing_but_a_stale_link) {
  write_scenario("checks: [{printed: ready}]");
  write_file("mine", "mine");
  write_file("copy.yaml.input", "mine");
  expect_refusal(jcbsim("run talk.yaml --port serial=mine"), "File exists");
  expect_refusal(jcbsim("run talk.yaml --port serial=tty --save-scenario copy.yaml"),
                 "would replace");
  assert_string_equal(shell("cat mine copy.yaml.input")->out, "minemine");
  assert_contains(with_ports("--port serial=tty", "jcbsim run talk.yaml --port can=tty 2>&1")->out,
                  "File exists");
  expect_refusal(shell("ln -s /dev/pts/999999 tty; jcbsim run talk.yaml --port serial=tty"),
                 "no program opened it");
  expect_refusal(jcbsim("run talk.yaml --port serial"), "write BUS=PATH");
  expect_refusal(jcbsim("run talk.yaml --port seriel=tty"), "did you mean 'serial'?");
  expect_refusal(jcbsim("run talk.yaml --port spi=tty"), "no UART and no CAN bus");
  expect_refusal(jcbsim("run talk.yaml --port can=tty --port can=other"), "has a port already");
  assert_int_not_equal(shell("[ -L tty ]")->status, 0);
  write_scenario("host: a terminal\nchecks: [{printed: ready}]");
  assert_contains(
      with_ports("--port can=tty", "exec 5<>tty; printf 'V\\r' >&5; head -c 1 <&5")->out,
      "nothing came in through a port");
}

RUN_TESTS(CASE(slcan_frames_are_read_and_written_alike),
          CASE(a_session_on_two_ports_is_private_and_repeats_bit_for_bit),
          CASE(what_a_real_bus_would_not_carry_stops_the_run),
          CASE(it_keeps_to_real_time_and_says_when_it_cannot),
          CASE(a_port_replaces_nothing_but_a_stale_link))
