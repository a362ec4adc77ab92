// The enums of C++ firmware, whose constants have scopes.
#include "tests/support/command.h"

static const Output* check(const char* signal, const char* limit) {
  setenv("JCBSIM_FIRMWARE_PATH", TEST_IMAGE_DIR, 1);
  write_file("scoped.xml",
             "<mujoco><option timestep='0.001'/>%s<sensor><plugin name='b' "
             "instance='b'/></sensor></mujoco>",
             instance_xml("board", "b", "firmware=scoped"));
  write_file("scoped.yaml",
             "model: scoped.xml\nduration: 50 ms\n"
             "checks: [{name: c, signal: '%s', metric: final, equals: '%s'}]\n",
             signal, limit);
  return jcbsim("run scoped.yaml");
}

TEST(a_constant_takes_any_of_its_inner_scopes) {
  assert_contains(check("b/mode", "Controller::State::kRunning")->out, "PASS  c  kRunning (2)");
  assert_contains(check("b/mode", "motor::Controller::State::kIdle")->out, "must be kIdle (0)");
  assert_contains(check("b:link_state", "comms::State::kIdle")->out, "must be kIdle (1)");
  assert_contains(check("b:link_state", "kIdle")->out, "must be kIdle (1)");
  assert_contains(check("b/fault", "motor::kNone")->out, "Turning (1), must be kNone (0)");
  assert_contains(check("b:ticks", "Controller::kTripTick")->out, "must be kTripTick (30)");
  assert_int_equal(check("Controller::State::kRunning == b/mode", "1")->status, 0);
  expect_refusal(check("b/mode", "troller::State::kIdle"), "is no number");
}

TEST(an_ambiguous_or_misspelt_constant_is_refused_with_the_way_out) {
  const Output* output = check("b/mode", "State::kIdle");
  expect_refusal(output, "motor::Controller::State::kIdle (0)");
  assert_contains(output->err, "comms::State::kIdle (1)");
  expect_refusal(check("b/mode == kIdle", "1"), "write one of those");
  expect_refusal(check("b/mode", "kAlligning"), "did you mean 'kAligning'?");
}

RUN_TESTS(CASE(a_constant_takes_any_of_its_inner_scopes),
          CASE(an_ambiguous_or_misspelt_constant_is_refused_with_the_way_out))
