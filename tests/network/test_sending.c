// What a scenario puts on each bus, and when, as the bus log and the firmware see it.
#include "tests/network/rig.h"

// The bytes that the board has received on its UART, in hexadecimal.
static void expect_received(const char* scenario, const char* bytes) {
  expect_run(scenario, 0, "PASS");
  assert_string_equal(shell("sed -n 's/.* drive got //p' out/console.txt | tr -d '\\n'")->out,
                      bytes);
}

TEST(frames_go_out_as_they_are_written) {
  expect_run(
      "events:\n"
      "  - {at: 1 ms, bus: can, frame: {id: 0x01, data: \"FF FF FF FF FF FF FF FC\"}}\n"
      "  - {at: 1 ms, bus: can, frame: {id: 0x12345, data: \"0x1,0x02,a0B0\"}}\n"
      "  - {at: 2 ms, bus: can, frame: {id: 3, extended: true}}\n"
      "  - {at: 3 ms, bus: can, frame: {id: 5, remote: true, length: 4}}\n"
      "  - {at: 4 ms, bus: can, frame: {id: 7, data: 000102030405060708090A0B}}\n",
      0, "PASS");
  assert_int_equal(count_in_log("0x01 host ack FF FF FF FF FF FF FF FC\n"), 1);
  assert_int_equal(count_in_log("0x12345 host ack 01 02 A0 B0 extended\n"), 1);
  assert_int_equal(count_in_log("0x03 host ack extended\n"), 1);
  assert_int_equal(count_in_log("0x05 host ack remote"), 1);
  assert_int_equal(count_in_log("0x07 host ack 00 01 02 03 04 05 06 07 08 09 0A 0B fd brs\n"), 1);
}

// -1.5 rad is FA24; 100 rpm is 2200, or 898; 0.5 is 3F000000. Left out, speed is 0 rpm, or 7D0.
TEST(a_message_takes_units_names_start_values_and_selectors) {
  expect_run(
      "events:\n"
      "  - {at: 1 ms, bus: can, message: Command,\n"
      "     fields: {position: -1.5, speed: 100 rpm, mode: Follow, gain: 1 / 2}}\n"
      "  - {at: 2 ms, bus: can, message: Command}\n"
      "  - {at: 3 ms, bus: can, message: Command, fields: {mode: Not available, gain: false}}\n"
      "  - {at: 4 ms, bus: can, message: Paged, fields: {page: 4, angle: (-pi / 2) rad}}\n"
      "  - {at: 5 ms, bus: can, message: Paged, fields: {heat: 25 °C}}\n",
      0, "PASS");
  assert_int_equal(count_in_log("0x10 host ack FA 24 98 28 00 00 00 3F\n"), 1);
  assert_int_equal(count_in_log("0x10 host ack 00 00 D0 17 00 00 00 00\n"), 1);
  assert_int_equal(count_in_log("0x10 host ack 00 00 D0 F7 00 00 00 00\n"), 1);
  assert_int_equal(
      count_in_log("0x1234 host ack 04 D8 DC 00 00 00 00 00 00 00 00 00 extended fd\n"), 1);
  assert_int_equal(
      count_in_log("0x1234 host ack 31 00 00 00 00 00 00 00 00 41 00 00 extended fd\n"), 1);
}

// The pings are those of Dynamixel's manual for its protocols 2.0 and 1.0.
TEST(the_manual_s_layouts_give_the_published_packets) {
  char* layouts = format_text(
      "%s",
      shell("sed -n '/^messages:/,/^```/p' " SOURCE_DIR "/docs/messages.md | grep -v '```'")->out);
  char* text = format_text(
      "%s"
      "  - {name: Old, bus: serial, fields: [{bytes: FF FF}, {name: id, type: u8}, {bytes: 02 "
      "01},\n"
      "                                     {type: u8, checksum: inverted_sum, from: 2}]}\n"
      "events:\n"
      "  - {at: 1 ms, bus: can, message: Command,\n"
      "     fields: {position: 12.5, speed: -65, kp: 100, kd: 1, torque: 6 N·m}}\n"
      "  - {at: 1 ms, bus: serial, message: Ping, fields: {id: 1}}\n"
      "  - {at: 1 ms, bus: serial, message: Old, fields: {id: 1}}\n",
      layouts);
  write_scenario(text);
  assert_int_equal(
      shell("sed -i /^dbc/d talk.yaml; jcbsim run talk.yaml --out out --bus-log bus.txt")->status,
      0);
  assert_int_equal(count_in_log("0x01 host ack FF FF 00 03 33 33 3A AA\n"), 1);
  assert_string_equal(shell("sed -n 's/.* drive got //p' out/console.txt | tr -d '\\n'")->out,
                      "FFFFFD0001030001194E"
                      "FFFF010201FB");
  free(text);
  free(layouts);
}

TEST(text_keeps_its_line_ends_and_takes_numbers) {
  expect_received(
      "events: [{at: 1 ms, bus: serial, text: \"T1\\r\\n\"}, {at: 1 ms, bus: serial, bytes: 00 "
      "1B}]",
      "54310D0A001B");
  expect_run(
      "events:\n"
      "  - {at: 10 ms, bus: serial, text: \"{a} {a:.1f} {b} {c} {c:.0f} {'d':1}\\n\",\n"
      "     fields: {a: 125 * time, b: -1e-9, c: 300}}\n"
      "checks: [{printed: \"1.25 1.2 0 300 300 {'d':1}\\n\", by: serial}]",
      0, "PASS");
}

TEST(repeats_keep_their_period_between_steps_and_end_in_three_ways) {
  expect_run(
      "events:\n"
      "  - {at: 1 ms, bus: can, message: Command, fields: {position: 100 * time}, every: 1.25 ms, "
      "count: 4}\n"
      "  - {at: 21 ms, bus: can, frame: {id: 0x20}, every: 0.2 ms, for: 2 ms}\n"
      "  - {name: a, at: 31 ms, bus: can, frame: {id: 0x30}, every: 2 ms}\n"
      "  - {after: a, at: 6 ms, stop: a}\n"
      "  - {at: 45 ms, bus: can, frame: {id: 0x40}, every: 10 ms}\n",
      0, "PASS");
  assert_int_equal(count_in_log(" 0x10 "), 4);
  assert_string_equal(
      shell("awk '$4 == \"0x10\" { printf \"%%.5f %%s%%s \", $1, $7, $8 }' bus.txt")->out,
      "0.00100 0064 0.00225 00E1 0.00350 015E 0.00475 01DB ");
  assert_int_equal(count_in_log(" 0x20 "), 10);
  assert_int_equal(count_in_log(" 0x30 "), 3);
  assert_int_equal(count_in_log(" 0x40 "), 6);
}

TEST(a_burst_larger_than_the_queue_arrives_whole_and_in_order) {
  write_scenario("events:");
  assert_int_equal(
      shell("for i in $(seq 1000 1399); do echo \"  - {at: 1 ms, bus: can, frame: {id: 0x20, data: "
            "'$i'}}\"; "
            "done >>talk.yaml; jcbsim run talk.yaml --bus-log bus.txt && "
            "awk '$4 == \"0x20\" { print $7 $8 }' bus.txt >sent && seq 1000 1399 | cmp - sent")
          ->status,
      0);
}

TEST(repeats_go_on_after_a_fault_has_held_the_bus) {
  expect_run(
      "events:\n"
      "  - {at: 0, bus: can, message: Command, reply: Reply, every: 1 ms}\n"
      "  - {at: 20 ms, fault: stuck, device: can, for: 50 ms}\n"
      "checks:\n"
      "  - {signal: can/Reply/latency, metric: max, from: 80 ms, below: 0.4 ms}\n"
      "  - {signal: can/Reply/latency, metric: max, above: 35 ms}\n"
      "  - {signal: can/Command/count, metric: final, above: 55, below: 65}\n",
      0, "PASS");
}

// Two of these need more than all of the bus's time.
#define CROWD                                                                                      \
  "events:\n  - &a {at: 0, bus: can, frame: {id: 1, data: 0000000000000000}, every: 0.2 ms}\n  - " \
  "*a\n"

TEST(only_a_bus_that_is_held_up_may_leave_out_repeats) {
  static const char* const crowded[] = {
      CROWD,
      CROWD "  - {at: 0, fault: stuck, device: serial}\n",
      CROWD "  - {at: 0, fault: drop, device: can, rate: 50%}\n",
      CROWD "  - {at: 0, fault: corrupt, device: can, count: 1}\n",
      CROWD "  - {at: 0, fault: stuck, device: can, for: 1 ms}\n",
      CROWD "  - {at: 0, fault: brownout, device: drive, for: 1 ms}\n"};
  for (int i = 0; i < COUNT_OF(crowded); i++) expect_run(crowded[i], 1, "'can' had no time for");
  expect_run(
      "events:\n"
      "  - &a {at: 0, bus: can, frame: {id: 1, data: 0000000000000000}, every: 0.3 ms}\n"
      "  - *a\n"
      "  - {at: 10 ms, fault: brownout, device: drive, for: 20 ms}\n",
      0, "PASS");
  expect_run(
      "events: [{at: 99 ms, bus: serial, text: this takes over a millisecond},\n"
      "         {at: 0, fault: drop, device: can}]",
      2, "the run ended before this had passed");
}

// 45° is 2048 of 16384 counts.
TEST(it_is_the_master_of_i2c_spi_and_a_fieldbus) {
  expect_run(
      "initial: {shaft: 45 deg}\n"
      "messages:\n"
      "  - {name: Angle, bus: sensors, address: 0x40, order: big, fields: [{name: high, type: u8}, "
      "{type: u8}]}\n"
      "  - {name: Other, bus: sensors, address: 0x40, order: big, fields: [{name: x, type: u16}]}\n"
      "  - {name: Word, bus: spi, order: big,\n"
      "     fields: [{type: u2}, {name: angle, type: u14, scale: (360 / 16384) deg}]}\n"
      "  - {name: Out, bus: ring, address: 5, order: little, fields: [{name: x, type: i16}]}\n"
      "  - {name: In, bus: ring, order: little, fields: [{name: x, type: i16}]}\n"
      "events:\n"
      "  - {at: 1 ms, bus: sensors, bytes: FE, reply: Angle}\n"
      "  - {at: 1 ms, bus: spi, address: 0, bytes: FF FF, reply: Word, every: 1 ms}\n"
      "  - {at: 1 ms, bus: ring, message: Out, fields: {x: -1234}, reply: In, every: 1 ms}\n"
      "checks:\n"
      "  - {signal: sensors/Angle.high, metric: final, equals: 32}\n"
      "  - {signal: sensors/Other/count, metric: final, equals: 0}\n"
      "  - {signal: spi/Word.angle, metric: final, equals: 45 deg, within: 0.03 deg}\n"
      "  - {signal: ring/In.x, metric: final, equals: -1234}\n"
      "  - {signal: ring/In/count, metric: final, equals: 99}\n",
      0, "PASS");
}

TEST(it_stands_in_for_a_slave) {
  expect_run(
      "messages: [{name: Level, bus: polled, address: 0x36, order: little, fields: [{name: x, "
      "type: u16}]}]\n"
      "events: [{at: 0, bus: polled, slave: true, message: Level, fields: {x: 1000 * time}, every: "
      "1 ms}]\n"
      "checks: [{signal: \"drive:level\", target: 1000 * time, metric: peak, below: 12}]\n",
      0, "PASS");
}

TEST(a_send_that_nothing_hears_fails) {
  expect_run("events: [{at: 0, bus: can, frame: {id: 0x7F0}}]", 1, "no node of 'can' heard this");
  expect_run("events: [{at: 0, bus: can, frame: {id: 0x7F0}, heard: false}]", 0, "PASS");
  expect_run("events: [{at: 0, bus: can, frame: {id: 1}, heard: false}]", 1,
             "a node of 'can' took");
  expect_run(
      "events: [{at: 0, fault: brownout, device: drive}, {at: 1 ms, bus: can, frame: {id: 1}}]", 1,
      "no node of 'can' heard this, as it never got through");
  expect_run("events: [{at: 0, fault: brownout, device: drive}, {at: 1 ms, bus: serial, text: a}]",
             1, "no node of 'serial' heard this");
  expect_run(
      "events: [{at: 0, fault: brownout, device: drive}, {at: 1 ms, bus: ring, address: 5, bytes: "
      "1}]",
      1, "no node of 'ring' heard this");
#define DEAF_FROM_HALFWAY                                                                        \
  "events: [{at: 50 ms, bus: can, frame: {id: 2, data: 627965}}, {at: 0, bus: can, frame: {id: " \
  "1}, "
  expect_run(DEAF_FROM_HALFWAY "every: 2 ms}]", 1,
             "stopped hearing this: none took the last 25 of 50");
  expect_run(DEAF_FROM_HALFWAY "every: 2 ms, for: 60 ms}]", 0, "PASS");
  expect_run("events: [{at: 0, bus: polled, slave: true, address: 0x37, bytes: 1}]", 1,
             "no master read this address");
  expect_run("events: [{at: 0, bus: classic, frame: {id: 1}}]", 2, "nothing is on 'classic'");
  expect_run("events: [{at: 0, bus: sensors, address: 0x41, read: 1}]", 2,
             "nothing with this address");
  expect_run("events: [{at: 0, bus: sensors, address: 0x41, read: 1, heard: false}]", 0, "PASS");
  expect_run("events: [{at: 0, fault: drop, device: can}, {at: 1 ms, bus: can, frame: {id: 1}}]", 0,
             "PASS");
}

TEST(a_send_without_its_effect_is_an_error) {
  expect_run(
      "signals: {x: 13 + 2 * time}\nevents: [{at: 0, bus: can, message: Command, fields: "
      "{position: "
      "x}}]",
      2, "'position' is 13 rad");
  expect_run("events: [{at: 0.1 s, bus: can, frame: {id: 1}}]", 2, "never fired");
  expect_run("events: [{at: 99 ms, bus: serial, text: this takes over a millisecond}]", 2,
             "the run ended before this had passed");
  expect_run("events: [{at: 0, bus: can, frame: {id: 1}, every: 2}]", 2, "sent 1 time;");
  expect_run("events: [{at: 0, bus: can, frame: {id: 1}, every: 20 ms, count: 6}]", 2,
             "sent 5 times;");
  expect_run(
      "events: [{name: a, at: 2 ms, bus: can, frame: {id: 1}, every: 2 ms}, {at: 0, stop: a}]", 2,
      "had not begun");
  expect_run("events: [&a {at: 0, bus: serial, text: '0123456789', every: 1 ms}, *a]", 2,
             "'serial' had no time for");
  expect_run(
      "events: [{at: 0, bus: can, message: Paged, fields: {page: 1 + time, angle: 0}, every: 9 "
      "ms}]",
      2, "'angle' was never sent");
  expect_run(
      "events: [{at: 0, bus: can, message: Command, fields: {position: 200 * time}, every: 10 ms}]",
      2, "at 0.07 s: 'position' is 14 rad, but its DBC file allows -12.5 to 12.5 rad");
  expect_run("events: [{at: 0, bus: can, message: Command, fields: {position: 13 + shaft/angle}}]",
             1, "'position' is 13 rad");
}

TEST(a_byte_that_does_not_fit_a_uart_is_refused) {
  expect_run("set: {serial.data_bits: 7}\nevents: [{at: 1 ms, bus: serial, bytes: 41 FF}]\n", 2,
             "more bits in a byte than 'serial' carries");
  expect_run("set: {serial.data_bits: 7}\nevents: [{at: 1 ms, bus: serial, bytes: 41 7F}]\n", 0,
             "PASS");
}

RUN_TESTS(CASE(a_byte_that_does_not_fit_a_uart_is_refused), CASE(frames_go_out_as_they_are_written),
          CASE(a_message_takes_units_names_start_values_and_selectors),
          CASE(the_manual_s_layouts_give_the_published_packets),
          CASE(text_keeps_its_line_ends_and_takes_numbers),
          CASE(repeats_keep_their_period_between_steps_and_end_in_three_ways),
          CASE(a_burst_larger_than_the_queue_arrives_whole_and_in_order),
          CASE(repeats_go_on_after_a_fault_has_held_the_bus),
          CASE(only_a_bus_that_is_held_up_may_leave_out_repeats),
          CASE(it_is_the_master_of_i2c_spi_and_a_fieldbus), CASE(it_stands_in_for_a_slave),
          CASE(a_send_that_nothing_hears_fails), CASE(a_send_without_its_effect_is_an_error))
