// Scenarios that build on others, and attributes set by a pattern.
#include "tests/support/command.h"

TEST(later_values_replace_and_lists_add_up) {
  shell("mkdir -p parts");
  write_file("parts/stiff.yaml", "duration: 3 s\nset: {'gear*.stiffness': 40000}\n");
  write_file("both.yaml",
             "extends: [scenes/bench/resonance.yaml, parts/stiff.yaml]\n"
             "checks: [{name: twice as high, signal: shaft/twist, metric: dominant_frequency,\n"
             "          after: released, equals: 84.2 Hz, within: 1%%}]\n");
  const Output* output = jcbsim("run both.yaml");
  assert_contains(output->out, "FAIL  resonance");
  assert_contains(output->out, "PASS  twice as high");
  assert_contains(output->out, "2 of 3 checks, 3 s simulated");
  assert_contains(jcbsim("run both.yaml --set gearmotor.stiffness=1e4")->out, "PASS  resonance");
}

TEST(an_error_names_the_file_that_has_it) {
  write_file("a.yaml", "extends: b.yaml\n");
  assert_contains(jcbsim("run a.yaml")->err, "a.yaml:1:10: ");
  write_file("b.yaml", "\nduratoin: 1\n");
  assert_contains(jcbsim("run a.yaml")->err, "b.yaml:2:1: ");
  write_file("b.yaml", "extends: [a.yaml, b.yaml]\n");
  assert_contains(jcbsim("run a.yaml")->err, "in a circle");
  assert_contains(jcbsim("run scenes/bench/step.yaml --set 'x*.backlash=0'")->err,
                  "no plugin instance 'x*'");
}

TEST(a_key_of_a_map_replaces_the_same_key_of_its_base) {
  write_file("plain.yaml", "model: models/bench/knee.xml\nduration: 0.1 s\ninitial: {knee: 0.3}\n");
  write_file("rough.yaml", "extends: plain.yaml\nscatter: {'*.mass': 50%%}\n");
  write_file("exact.yaml", "extends: rough.yaml\nscatter: {'*.mass': 0%%}\n");
  shell(
      "for name in plain rough exact; do jcbsim run $name.yaml --json | grep trajectory >$name; "
      "done");
  assert_int_equal(shell("test -s plain && cmp plain exact")->status, 0);
  assert_int_equal(shell("cmp plain rough")->status, 1);
}

RUN_TESTS(CASE(later_values_replace_and_lists_add_up), CASE(an_error_names_the_file_that_has_it),
          CASE(a_key_of_a_map_replaces_the_same_key_of_its_base))
