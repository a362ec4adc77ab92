// Sanitizers, gcov and gdb on firmware.
#include "tests/support/boards.h"

#define WITH_ASAN "LD_PRELOAD=$(" C_COMPILER " -print-file-name=libasan.so) "

TEST(sanitizers_stop_a_run_at_the_line_of_the_bug) {
  static const char* const cases[][3] = {{"1", "global", "global-buffer-overflow"},
                                         {"2", "overflow", "signed integer overflow"},
                                         {"3", "local", "stack-buffer-overflow"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char config[64];
    snprintf(config, sizeof config, "firmware=careless_sanitized address=%s", cases[i][0]);
    write_boards("bug", config, NULL, "");
    const Output* output = shell(WITH_ASAN "jcbsim test bug.yaml");
    assert_int_equal(output->status, 1);
    assert_contains(output->out, "board 'b' crashed in tick 100, at 0.1 s: a sanitizer stopped it");
    assert_contains(output->err, cases[i][2]);
    assert_names_line(output->out, "careless", cases[i][1]);
  }
}

TEST(sound_boards_share_a_sanitized_image_without_a_false_alarm) {
  write_boards("fine", "firmware=careless_sanitized", "firmware=careless_sanitized", "");
  const Output* output = shell(WITH_ASAN "jcbsim test fine.yaml");
  assert_string_equal(output->err, "");
  assert_int_equal(output->status, 0);
  if (HOST_HAS_ASAN) return;
  output = jcbsim("test fine.yaml");
  assert_int_equal(output->status, 2);
  assert_contains(output->out, "LD_PRELOAD=");
}

static long count_of(const char* comment) {
  const Output* output = shell("gcov -t " COUNTED_DIR "/careless.c.gcda | grep '// %s$'", comment);
  assert_int_equal(output->status, 0);
  return strtol(output->out, NULL, 10);
}

// Three boards in two processes, of which one resets half way, tick 500 times each.
TEST(gcov_adds_up_all_boards_and_runs) {
  write_boards("two", "firmware=careless_counted", "firmware=careless_counted", "");
  write_boards("one", "firmware=careless_counted", NULL, "{at: 0.25, fault: reset, device: b}");
  assert_int_equal(shell("rm -f " COUNTED_DIR "/*.gcda; jcbsim test two.yaml one.yaml")->status, 0);
  assert_int_equal(count_of("every tick"), 1500);
  assert_int_equal(count_of("never"), 0);
}

TEST(gdb_stops_in_the_chosen_board_alone) {
  if (shell("command -v gdb")->status && !getenv("JCBSIM_CI")) {
    print_message("gdb is missing\n");
    skip();
  }
  write_boards("two", "firmware=careless address=10", "firmware=careless address=20", "");
  const Output* output = shell(
      "printf 'print io.core.address\\ncontinue\\nprint io.core.address\\nprint ticks\\n' | "
      "jcbsim debug two.yaml --board c --break 'careless.c:%d if ticks >= 7'",
      line_of("careless", "every tick"));
  assert_contains(output->out, "$1 = 20");
  assert_contains(output->out, "$2 = 20");
  assert_contains(output->out, "$3 = 8");

  output = jcbsim("debug two.yaml --board d");
  assert_int_equal(output->status, 2);
  assert_contains(output->err, "no board 'd'");
}

RUN_TESTS(CASE(sanitizers_stop_a_run_at_the_line_of_the_bug),
          CASE(sound_boards_share_a_sanitized_image_without_a_false_alarm),
          CASE(gcov_adds_up_all_boards_and_runs), CASE(gdb_stops_in_the_chosen_board_alone))
