// The bus log against the firmware's own buffers, and the VCD against the log through sigrok-cli.
#include "tests/compare/rigs.h"

static void need_sigrok(void) {
  if (shell("command -v sigrok-cli")->status == 0) return;
  require(!getenv("JCBSIM_CI"), "sigrok-cli is missing");
  skip();
}

// Both awk programs print the same words: one from the log, one from the decoder's notes.
static void expect_decoded(const char* decoder, const char* from_notes, const char* from_log,
                           int fewest) {
  const Output* output = shell(
      "sigrok-cli -I vcd -i bus.vcd %s | awk '%s' >decoded; awk '%s' bus.log >logged;"
      "diff decoded logged | head && wc -l <logged",
      decoder, from_notes, from_log);
  char* end = NULL;
  require(strtol(output->out, &end, 10) >= fewest && !strcmp(end, "\n"), output->out);
}

TEST(sigrok_reads_both_i2c_buses_of_the_biped) {
  need_sigrok();
  write_file("a.yaml",
             "model: scenes/biped/flat.xml\nduration: 0.1\n"
             "events: [{at: 0.06, fault: nack, device: left_bus, count: 2}]\n");
  assert_int_equal(jcbsim("run a.yaml --vcd bus.vcd --bus-log bus.log")->status, 0);
  expect(shell("grep -c nack bus.log"), 0, "2\n");
  for (int i = 0; i < 2; i++) {
    const char* bus = i ? "right_bus" : "left_bus";
    char* decoder = format_text(
        "-P i2c:scl=%s_scl:sda=%s_sda -A "
        "i2c=address-read:address-write:data-read:data-write:ack:nack",
        bus, bus);
    char* from_log = format_text(
        "$2 == \"%s\" { print $3 \":\", substr($4, 3); print $6; for (i = 7; i <= NF; i++) print "
        "$i }",
        bus);
    expect_decoded(
        decoder,
        "/Address/ { print $3, $4; first = 1 } /ACK/ && first { print tolower($2); first = 0 }"
        "/Data/ { print $4 }",
        from_log, 1000);
    free(from_log);
    free(decoder);
  }
}

TEST(sigrok_reads_spi_and_can) {
  need_sigrok();
  write_rigs();
  assert_int_equal(
      jcbsim("run chatter.yaml --firmware base --vcd bus.vcd --bus-log bus.log")->status, 0);
#define SPI "-P spi:clk=spi_sck:mosi=spi_mosi:miso=spi_miso:cs=spi_cs -A spi="
#define BYTES(direction) \
  "$2 == \"spi\" && $3 == \"" direction "\" { for (i = 7; i <= NF; i++) print $i }"
  expect_decoded(SPI "mosi-data", "{ print $2 }", BYTES("write"), 180);
  expect_decoded(SPI "miso-data", "{ print $2 }", BYTES("read"), 180);
  expect_decoded(
      "-P can:can_rx=can_rx:nominal_bitrate=1000000 -A can=fields:warnings",
      "/ Identifier: / && !/Extended/ { id = $(NF - 1) } /Full/ { kind = \" extended\" }"
      "/remote frame/ { kind = kind \" remote\" } /Data byte/ { data = data \" \" "
      "toupper(substr($NF, 3)) }"
      "/ACK slot/ { ack = tolower($NF) }"
      "/End of frame/ { printf \"0x%02X %s%s%s\\n\", id, ack, data, kind; data = kind = \"\" }",
      "$2 == \"can\" { printf \"%s\", $4; for (i = 6; i <= NF; i++) printf \" %s\", $i; print \"\" "
      "}",
      80);
  expect(shell("grep -c remote bus.log"), 0, "4\n");
}

TEST(the_log_has_what_the_board_received_and_the_dump_has_the_fieldbus) {
  write_file("s.yaml",
             "model: models/bench/servo.xml\nduration: 0.2011\nrecord: ['elbow_jcb:io.bus.rx*']\n");
  assert_int_equal(jcbsim("run s.yaml --bus-log bus.log --vcd bus.vcd --out s")->status, 0);
  char* received = format_text(
      "bus write 0x10 elbow_jcb ack%s",
      shell("tail -1 s/trace.csv | awk -F, '{ for (i = 2; i <= 16; i++) printf \" %%02X\", $i }'")
          ->out);
  expect(shell("grep write bus.log | tail -1"), 0, received);
  free(received);
  expect(shell("head -1 bus.log"), 0, "format 1");

  // The last frame to go out: a record's address and length come first.
  expect(shell("w=$(awk '/bus_out/ { print $4 }' bus.vcd); grep \" $w$\" bus.vcd | tac |"
               "awk '/bz/ && NR > 1 { exit } { print $1 }' | tac | head -2"),
         0, "b00010000\nb00001111\n");
}

TEST(a_log_can_go_to_standard_output_and_empties_no_file) {
  expect(shell("echo kept | tee out >err; jcbsim run scenes/bench/step.yaml --until 20ms "
               "--bus-log /dev/stdout --markdown /dev/stderr >>out 2>>err; head -2 out"),
         0, "kept\n# jcbsim bus log");
  expect(shell("head -1 err; grep -c 'bus write' err"), 1, "kept\n0\n");
  expect(shell("cat err"), 0, "step.yaml");
}

RUN_TESTS(CASE(sigrok_reads_both_i2c_buses_of_the_biped), CASE(sigrok_reads_spi_and_can),
          CASE(the_log_has_what_the_board_received_and_the_dump_has_the_fieldbus),
          CASE(a_log_can_go_to_standard_output_and_empties_no_file))
