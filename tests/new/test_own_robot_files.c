// jcbsim new --from and --update: what they refuse, and what they do to the user's files.
#include <stdio.h>

#include "tests/support/command.h"

#define LEVER(name, more)                                                \
  "<body pos='0 0 1'><joint name='" name "' " more "/><site name='" name \
  "'/><geom type='capsule' fromto='0 0 0 .2 0 0' size='.02' contype='0'/></body>"

static void write_robot(const char* bodies, const char* actuators) {
  write_file("robot.xml", "<mujoco><worldbody>%s</worldbody><actuator>%s</actuator></mujoco>",
             bodies, actuators);
}

static void start_project(void) {
  write_robot(LEVER("knee", "axis='0 1 0'"),
              "<position name='knee' joint='knee' kp='20' kv='.5'/>");
  assert_int_equal(shell("rm -rf p && jcbsim new p --from robot.xml")->status, 0);
}

TEST(an_actuator_that_no_drive_can_serve_is_named_with_the_way_out) {
  write_robot(
      LEVER("knee", "") LEVER("hip", "type='ball'"),
      "<motor name='lift' site='knee' gear='0 0 1'/><motor joint='knee'/>"
      "<motor name='hip_x' joint='hip'/><damper name='drag' joint='knee' kv='1' ctrlrange='0 1'/>");
  const Output* output = jcbsim("new refused --from robot.xml");
  expect_refusal(output, "actuator 'lift' pushes on a site, as a thruster does");
  expect_refusal(output, "actuator 'hip_x' turns a ball joint");
  expect_refusal(output, "actuator 'drag' has a gain that changes");
  expect_refusal(output, "--ideal NAME");
  expect_refusal(jcbsim("new refused --from robot.xml --ideal lfit"),
                 "no actuator is named 'lfit'");
  expect_refusal(jcbsim("new refused --from robot.xml --ideal '*'"),
                 "every actuator is left ideal");
  assert_int_equal(shell("test -e refused")->status, 1);

  assert_contains(jcbsim("new kept --from robot.xml --ideal lift --ideal 'hip*' --ideal drag")->out,
                  "for 1 actuator,");
  assert_contains(shell("jcbsim new kept --update && jcbsim test kept/scenarios")->out, "5 passed");
  assert_contains(shell("grep -A4 '<actuator>' kept/model/robot.xml | cut -c 1-30 | xargs")->out,
                  "<general name=lift");
}

TEST(a_file_that_is_no_robot_is_refused_with_the_cause) {
  expect_refusal(jcbsim("new none --from absent.xml"), "absent.xml: cannot read it");
  write_file("a.urdf", "<robot name='a'>\n<xacro:leg side='left'/></robot>");
  expect_refusal(jcbsim("new none --from a.urdf"), "line 2 has a xacro macro");
  write_file("a.urdf", "<robot name='a'>\n\n<origin xyz='$(optenv IMU 0 0 0)'/></robot>");
  expect_refusal(jcbsim("new none --from a.urdf"), "line 3 has a xacro macro");
  write_file("a.sdf", "<sdf version='1.6'/>");
  expect_refusal(jcbsim("new none --from a.sdf"), "give an MJCF or URDF file");
  write_robot("<geom size='1'/>", "");
  expect_refusal(jcbsim("new none --from robot.xml"), "no actuator, hinge or slide");
  expect_refusal(jcbsim("new none --from models/bench/knee.xml"), "devices already");
  write_file("b.xml",
             "<mujoco><asset><mesh file='lost.stl'/></asset><worldbody><body name='arm'><joint/>"
             "<geom type='mesh' mesh='lost'/></body></worldbody></mujoco>");
  expect_refusal(jcbsim("new none --from b.xml"), "body 'arm' takes its mass from mesh 'lost'");
  write_file("c.xml",
             "<mujoco><extension><plugin plugin='their.pid'/></extension><actuator>"
             "<plugin name='thumb' joint='j' plugin='their.pid'/></actuator></mujoco>");
  expect_refusal(jcbsim("new none --from c.xml"), "actuator 'thumb' is a plugin's");
  expect_refusal(jcbsim("new none --update"), "drives.yaml");
  assert_int_equal(shell("test -e none")->status, 1);
}

TEST(a_figure_is_edited_in_one_place_and_no_run_passes_on_the_old_one) {
  start_project();
  assert_int_equal(shell("cp -R p same && jcbsim new same --update && diff -r p same")->status, 0);
  shell(
      "sed -i 's/gear_ratio: .*/gear_ratio: 9/; s/armature: .*/armature: 0.02/' p/drives.yaml && "
      "printf '    stiffness: 2 kN·m/rad\\n    backlash: 0.05 deg\\n' >> p/drives.yaml");
  expect_refusal(jcbsim("run p/scenarios/hold.yaml"), "drives.yaml has changed");
  assert_contains(shell("jcbsim new p --update && jcbsim test p/scenarios")->out,
                  "4 passed, 0 failed");
  AUTO_FREE char* model = read_file("p/model/robot.xml");
  assert_contains(model, "\"gear_ratio\" value=\"9\"");
  assert_contains(model, "\"stiffness\" value=\"2000\"");

  // The same holds for the user's model, while that is there. Line ends do not count.
  shell("sed -i \"s/kp='20'/kp='40'/\" robot.xml");
  expect_refusal(jcbsim("run p/scenarios/hold.yaml"), "robot.xml has changed");
  assert_contains(
      shell("jcbsim new p --update && rm robot.xml && sed -i 's/$/\\r/' p/drives.yaml && "
            "mv p moved && jcbsim test moved/scenarios")
          ->out,
      "4 passed, 0 failed");
}

TEST(a_wrong_figure_is_refused_at_its_line) {
  static const char* const rows[][2] = {
      {"gear_ration: 3", "did you mean 'gear_ratio'"},
      {"peak_torque: 3 kg", "drives.yaml:2:14"},
      {"motor_bits: 12.5", "whole number"},
      {"backlash: 1 deg", "give its stiffness too"},
      {"motors: [{joints: kne}]", "did you mean 'knee'"},
      {"motors: [{joints: knee}, {joints: knee}]", "has a motor on line 2 already"},
      {"peak_torque: 5000\npeak_current: 1", "give it a peak_current above 3.33 A"},
      {"peak_torque: 0.5\npeak_current: 900", "give it a peak_current below 500 A"},
      {"gear_ratio: 2000", "fewer motor_bits"},
      {"base: floating", "only a URDF"},
      {"format: 2", "reads format 1"}};
  start_project();
  for (int i = 0; i < COUNT_OF(rows); i++) {
    write_file("p/drives.yaml", "model: ../robot.xml\n%s\n", rows[i][0]);
    expect_refusal(jcbsim("new p --update"), rows[i][1]);
  }
}

TEST(figures_are_read_as_data_sheets_give_them) {
  write_robot(LEVER("knee", "axis='0 1 0'"), "<position name='m1' joint='knee' kp='20'/>");
  assert_int_equal(jcbsim("new sheet --from robot.xml")->status, 0);
  write_file("sheet/drives.yaml",
             "model: ../robot.xml\nmotors:\n"
             "  - {joints: knee, peak_torque: 100 kgf·cm, armature: 0.01 kgm2, kd: 0.5 Nms/rad,\n"
             "     stiffness: 300, backlash: 3 arcmin, joint_bits: 10, motor_bits: 10}\n");
  assert_contains(shell("jcbsim new sheet --update && jcbsim test sheet/scenarios")->out,
                  "4 passed, 0 failed");
  AUTO_FREE char* model = read_file("sheet/model/robot.xml");
  assert_contains(model, "\"backlash\" value=\"0.00087266462");
  assert_contains(model, "\"rotor_inertia\" value=\"4e-06\"");
  assert_contains(model, "\"torque_constant\" value=\"0.0196133\"");
  assert_contains(model, "\"kv\" value=\"0.5\"");
}

TEST(a_joint_beyond_the_boards_torque_is_refused) {
  write_robot(
      "<body><joint name='boom' axis='0 1 0'/><geom pos='3 0 0' size='1' mass='900'/></body>",
      "<position joint='boom' kp='2e6' forcerange='-2e5 2e5'/>");
  expect_refusal(jcbsim("new boom --from robot.xml"), "actuator 'boom' needs 2.65e+04 N·m");
  write_robot(LEVER("hair", ""), "<motor joint='hair' ctrlrange='-1e-4 1e-4'/>");
  expect_refusal(jcbsim("new hair --from robot.xml"), "actuator 'hair' needs 0.0001 N·m");
}

TEST(a_long_travel_a_shell_mesh_and_a_name_of_the_legged_command_are_served) {
  write_file(
      "robot.xml",
      "<mujoco><asset><mesh name='m' vertex='0 0 0 .2 0 0 0 .2 0 0 0 .2'/></asset><worldbody>"
      "<body><joint name='x' type='slide' axis='1 0 0' range='-200 200'/>"
      "<geom type='mesh' mesh='m' mass='1' shellinertia='true'/></body></worldbody><actuator>"
      "<motor name='x' joint='x' ctrlrange='-9 9'/><position name='x_position' joint='x' "
      "kp='50'/></actuator></mujoco>");
  const Output* output = shell("jcbsim new cart --from robot.xml && jcbsim test cart/scenarios");
  assert_contains(output->out, "is now 'x_position_2'");
  assert_contains(output->out, "5 passed, 0 failed");
}

TEST(a_tendon_that_wraps_gets_a_drive_without_a_rotor) {
  write_file(
      "robot.xml",
      "<mujoco><worldbody><site name='a' pos='-.1 0 .02'/><geom name='pulley' type='cylinder' "
      "size='.03 .01' zaxis='0 1 0' contype='0' conaffinity='0'/><site name='over' pos='0 0 .1'/>"
      "<body><joint name='j' axis='0 1 0' range='-20 60' damping='.05'/><site name='b' pos='.1 0 "
      "0'/>"
      "<geom type='capsule' fromto='0 0 0 .2 0 0' size='.01'/></body></worldbody>"
      "<tendon><spatial name='t'><site site='a'/><geom geom='pulley' sidesite='over'/>"
      "<site site='b'/></spatial></tendon>"
      "<actuator><position tendon='t' kp='3000'/></actuator></mujoco>");
  assert_contains(shell("jcbsim new finger --from robot.xml && jcbsim test finger/scenarios")->out,
                  "4 passed, 0 failed");
  shell("sed -i 's/^armature: 0/armature: 1/' finger/drives.yaml");
  expect_refusal(jcbsim("new finger --update"), "the tendon of 't' wraps round a geom");
}

TEST(what_a_drive_does_otherwise_is_said) {
  write_file("robot.xml",
             "<mujoco><worldbody>" LEVER("a", "") LEVER("b", "") "</worldbody><actuator>"
             "<position name='p' joint='a' kp='5' gear='2' forcerange='-1 0'/>"
             "<velocity name='v' joint='a' kv='.01'/><position name='weak' joint='b' kp='1e-4'/>"
             "</actuator><sensor><actuatorfrc actuator='p'/></sensor></mujoco>");
  const Output* output = jcbsim("new noted --from robot.xml");
  assert_contains(output->out, "'p', a drive is as strong both ways");
  assert_contains(output->out, "'p', a drive has no gear attribute");
  assert_contains(output->out, "'v', the joint gets a further drive");
  assert_contains(output->out, "'weak' ignores errors of up to 0.15 rad");
}

static void write_arm(const char* shoulder, const char* actuators) {
  AUTO_FREE char* bodies = format_text(
      "<body name='upper'><joint name='a' axis='0 1 0' range='-110 110' %s/>"
      "<geom type='capsule' fromto='0 0 0 0 0 .2' size='.03' contype='0'/>"
      "<body pos='0 0 .2'><joint name='b' axis='0 1 0' range='-130 130' damping='2.5'/>"
      "<geom type='capsule' fromto='0 0 0 0 0 .2' size='.03' contype='0'/></body></body>",
      shoulder);
  write_robot(bodies, actuators);
}

TEST(an_arm_gets_the_scenarios_that_it_can_pass_or_the_reason) {
  static const char MOTORS[] =
      "<motor joint='a' ctrlrange='-30 30'/><motor joint='b' ctrlrange='-15 15'/>";
  write_arm("damping='2.5'", MOTORS);
  assert_int_equal(
      shell("jcbsim new damped --from robot.xml && jcbsim run damped/scenarios/stiffness.yaml")
          ->status,
      0);
  shell("sed -i 's/^joint_bits: 19/joint_bits: 12/' damped/drives.yaml");
  assert_contains(jcbsim("new damped --update")->out, "'a' has fewer than 16 joint_bits");

  // The plate needs contacts, and then the first link would rub on its pedestal.
  shell(
      "sed -i \"s|<worldbody>|<option><flag contact='disable'/></option>&<geom size='.05'/>|\" "
      "robot.xml");
  assert_contains(jcbsim("new ghost --from robot.xml")->out, "'world' and 'upper' rub");
  write_arm("armature='2'", "<motor joint='a' ctrlrange='-4 4'/><motor joint='b'/>");
  assert_int_equal(
      shell("jcbsim new weak --from robot.xml && jcbsim run weak/scenarios/wipe.yaml")->status, 0);
  assert_contains(shell("grep ^duration weak/scenarios/wipe.yaml")->out, "7.9 s");  // not 5.9
  write_arm("stiffness='2'", MOTORS);
  assert_contains(jcbsim("new sprung --from robot.xml")->out, "the joint of 'a' has a spring");
  write_arm("", "<motor joint='a'/><motor joint='b'/><velocity name='v' joint='b'/>");
  assert_contains(jcbsim("new twice --from robot.xml")->out, "There is no arm.xml");
}

TEST(an_update_loses_nothing_that_the_user_wrote) {
  start_project();
  expect_refusal(jcbsim("new p --from robot.xml"), "is there already");
  shell(
      "cd p && echo '# mine' >> scenarios/step.yaml && rm scenarios/push.yaml && "
      "cp scenarios/hold.yaml hold && echo 'kp: 5' >> drives.yaml");
  for (int i = 0; i < 2; i++) {
    assert_contains(jcbsim("new p --update")->out, "scenarios/step.yaml stays as you edited it");
  }
  assert_int_equal(shell("cd p && grep -q '# mine' scenarios/step.yaml && "
                         "test ! -e scenarios/push.yaml && ! cmp -s hold scenarios/hold.yaml")
                       ->status,
                   0);
  shell("echo '<!-- mine -->' >> p/model/robot.xml");
  expect_refusal(jcbsim("new p --update"), "model/robot.xml has been edited");
  assert_int_equal(shell("rm p/model/robot.xml && jcbsim new p --update")->status, 0);
}

RUN_TESTS(CASE(an_actuator_that_no_drive_can_serve_is_named_with_the_way_out),
          CASE(a_file_that_is_no_robot_is_refused_with_the_cause),
          CASE(a_figure_is_edited_in_one_place_and_no_run_passes_on_the_old_one),
          CASE(a_wrong_figure_is_refused_at_its_line),
          CASE(figures_are_read_as_data_sheets_give_them),
          CASE(a_joint_beyond_the_boards_torque_is_refused),
          CASE(a_long_travel_a_shell_mesh_and_a_name_of_the_legged_command_are_served),
          CASE(a_tendon_that_wraps_gets_a_drive_without_a_rotor),
          CASE(what_a_drive_does_otherwise_is_said),
          CASE(an_arm_gets_the_scenarios_that_it_can_pass_or_the_reason),
          CASE(an_update_loses_nothing_that_the_user_wrote))
