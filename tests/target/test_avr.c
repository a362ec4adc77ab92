// jcbsim avr, on the firmware of a new project with one flaw after another.
#include "tests/support/command.h"

#define AVR "jcbsim avr scenarios/wrap.yaml --firmware build/firmware"
#define BUILD CMAKE " --build build >/dev/null --target "

// Starts afresh from the new project, edits it with sed, and builds both ways.
static void build_with(const char* file, const char* edit) {
  if (shell("command -v avr-gcc && test -e /usr/include/simavr")->status && !getenv("JCBSIM_CI")) {
    print_message("avr-gcc or libsimavr is missing\n");
    skip();
  }
  const Output* output = shell(
      "rm -rf new && jcbsim new new >/dev/null && cp -R new/* . && sed -i '%s' %s && "
      "{ test -d build || " CMAKE " -B build >/dev/null; } && " BUILD "joint_avr",
      edit, file);
  require(output->status == 0, output->err);
}

TEST(sound_firmware_is_identical_and_has_figures) {
  build_with("scenarios/wrap.yaml", "s/^events:/&\\n  - {at: 0.1 s, fault: reset, device: board}/");
  const Output* output = shell(AVR " --json");
  assert_int_equal(output->status, 0);
  json_t* result = parse_json(output->out);
  int calls = 0;
  int flash = 0;
  int cycles = 0;
  assert_int_equal(json_unpack(result, "{s[{si s{si si}}!]}", "boards", "calls", &calls, "avr",
                               "flash", &flash, "tick_cycles", &cycles),
                   0);
  json_decref(result);
  assert_int_equal(calls, 1502);
  assert_between(cycles, 500, 2000);
  output = shell("avr-size build/firmware/joint.avr.elf | awk 'NR == 2 { print $1 + $2 }'");
  assert_int_equal(flash, strtol(output->out, NULL, 10));

  output =
      shell("echo '<mujoco/>' >bare.xml; echo '{model: bare.xml, duration: 1}' >bare.yaml; " AVR
            " bare.yaml");
  expect_refusal(output, "bare.yaml: it has no board to replay");
  assert_contains(shell(AVR " --board bord")->err, "did you mean 'board'?");
  assert_contains(shell("touch build/firmware/joint.so; " AVR)->err, "older than the host's image");
  output = shell("echo junk > build/firmware/joint.avr.elf; " AVR);
  assert_contains(output->err, "simavr cannot load it; build the target joint_avr again");
  output = shell("rm build/firmware/joint.avr.elf; " AVR);
  assert_contains(output->err, "board 'board' has no AVR build");
  assert_contains(output->err, "--target joint_avr");
  assert_int_equal(output->status, 2);
}

TEST(an_overflow_of_a_plain_int_passes_on_the_host_and_is_caught) {
  build_with("firmware/control.c", "s/const int32_t error/const int error/");
  assert_int_equal(jcbsim("test scenarios --firmware build/firmware")->status, 0);
  const Output* output = shell(AVR);
  assert_int_equal(output->status, 1);
  assert_contains(output->out, "DIFFERENT");
  assert_contains(output->out, "tick 201, 0.201 s: bridge.duty\n  host  1000\n");
}

TEST(a_loop_that_ends_only_on_the_host_is_caught) {
  build_with("firmware/control.c",
             "s/^void control_init(void) {/& for (volatile unsigned i = 0; i < 70000; i++);/");
  const Output* output = shell(AVR);
  assert_int_equal(output->status, 1);
  assert_contains(output->out, "AVR   crashes or hangs");
}

TEST(storage_of_another_size_is_refused) {
  build_with("sil/glue.c",
             "s/HalBridge bridge;/& int saved;/; s/HAL_TIMER_HZ/HAL_STORAGE(Io, saved), &/");
  const Output* output = shell(AVR);
  assert_int_equal(output->status, 2);
  assert_contains(output->err, "its peripheral 'saved' is not as on the host");
}

RUN_TESTS(CASE(sound_firmware_is_identical_and_has_figures),
          CASE(an_overflow_of_a_plain_int_passes_on_the_host_and_is_caught),
          CASE(a_loop_that_ends_only_on_the_host_is_caught),
          CASE(storage_of_another_size_is_refused))
