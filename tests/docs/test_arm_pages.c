// Keeps the arm's pages in step with its console.
#include "tests/arm/arm_rig.h"
#include "tests/support/command.h"

// They are the indented lines with a key in them. Returns how many there are.
static int try_examples(const char* path) {
  int count = 0;
  char* page = read_file(path);
  for (char* line = strtok(page, "\n"); line; line = strtok(NULL, "\n")) {
    if (strncmp(line, "    ", 4) != 0 || !strchr(line, '=') || strstr(line, " = ")) continue;
    Sim* sim = at_table();
    tell(sim, line + 4, 0.1);
    sim_free(sim);
    count++;
  }
  free(page);
  return count;
}

TEST(the_console_takes_every_example) {
  assert_true(try_examples(SOURCE_DIR "/docs/force.md") >= 2);
  assert_true(try_examples(SOURCE_DIR "/docs/contact.md") >= 1);
  assert_true(try_examples(SOURCE_DIR "/docs/motion.md") >= 2);
}

// A refusal of an unknown verb ends in the list of those that there are.
TEST(every_verb_is_in_the_arms_page) {
  int count = 0;
  char* page = read_file(SOURCE_DIR "/docs/arm.md");
  Sim* sim = at_table();
  sim_send(sim, "arm", "x");
  sim_run(sim, 0.01);
  char* verbs = format_text("%s", strstr(refusal(sim), " move,"));
  for (const char* verb = strtok(verbs, " ,"); verb; verb = strtok(NULL, " ,"), count++) {
    char* quoted = format_text("`%s", verb);
    assert_contains(page, quoted);
    free(quoted);
  }
  assert_true(count >= 24);
  free(verbs);
  free(page);
  sim_free(sim);
}

RUN_TESTS(CASE(the_console_takes_every_example), CASE(every_verb_is_in_the_arms_page))
