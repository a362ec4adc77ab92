// jcbsim new, the package in the build folder, and the guide. .ci/slow/package tests installing.
#include <stdio.h>

#include "tests/support/command.h"

#define BUILD CMAKE " -B build >/dev/null && " CMAKE " --build build >/dev/null"

TEST(a_new_project_passes_and_fails_once_its_firmware_is_broken) {
  const Output* output = jcbsim("new 'my robot'");
  assert_int_equal(output->status, 0);
  assert_contains(output->out, "cd 'my robot'\n");
  assert_null(strstr(output->out, "export PATH"));
  assert_int_equal(shell("diff -r -x build -x out 'my robot' " SOURCE_DIR "/examples/starter && "
                         "test -x 'my robot/ci.sh'")
                       ->status,
                   0);

  output = shell("cd 'my robot' && " BUILD " && jcbsim test scenarios --firmware build/firmware");
  assert_contains(output->out, "2 passed, 0 failed");

  output = shell(
      "cd 'my robot' && sed -i 's/(int16_t)(count - last_count)/count - last_count/' "
      "firmware/control.c && " BUILD " && jcbsim test scenarios --firmware build/firmware");
  assert_contains(output->out, "FAIL  scenarios/wrap.yaml");
}

// The firmware names its own file, and one outside the project's folder.
TEST(a_snapshot_resumes_on_the_same_sources_built_in_another_folder) {
  jcbsim("new first/robot");
  write_file("first/outside.c", "const char* volatile outside = __FILE__;\n");
  const Output* output = shell(
      "cd first/robot && echo 'const char* volatile inside = __FILE__;' >>firmware/control.c && "
      "echo 'target_sources(joint PRIVATE ../outside.c)' >>CMakeLists.txt && " BUILD
      " && jcbsim run scenarios/step.yaml --firmware build/firmware --until 1s --save snap && "
      "rm -r build && cd ../.. && mkdir deeper && mv first 'deeper/a longer name'");
  require(output->status == 0, output->err);
  static const char RESUME[] =
      BUILD " && jcbsim run scenarios/step.yaml --firmware build/firmware --resume snap";
  output = shell("cd deeper/*/robot && %s", RESUME);
  require(output->status == 0, output->err);
  expect_refusal(
      shell("cd deeper/*/robot && sed -i 's/__FILE__/\"x\"/' ../outside.c && %s", RESUME),
      "another build of joint");
}

TEST(new_replaces_nothing) {
  const Output* output = shell("mkdir old && echo mine > old/robot.xml && jcbsim new old");
  assert_int_equal(output->status, 2);
  assert_contains(output->err, "old/robot.xml is there already");
  assert_string_equal(shell("ls -A old; cat old/*")->out, "robot.xml\nmine\n");
  assert_contains(jcbsim("new old/robot.xml")->err, "cannot write");
  assert_int_equal(jcbsim("new ''")->status, 2);
  assert_contains(shell("PATH=/nowhere " JCBSIM_BIN_DIR "/jcbsim new other")->out, "export PATH=");
}

RUN_TESTS(CASE(a_new_project_passes_and_fails_once_its_firmware_is_broken),
          CASE(a_snapshot_resumes_on_the_same_sources_built_in_another_folder),
          CASE(new_replaces_nothing))
