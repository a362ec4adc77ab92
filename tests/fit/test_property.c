// Masses, joints and armatures set by name, against the same change in the XML.
#include "tests/support/json.h"

static void write_model(const char* path, const char* body, const char* joint, const char* more) {
  write_file(path,
             "<mujoco><worldbody><body name='bob'><joint name='pivot' axis='0 1 0' %s/>%s</body>"
             "</worldbody>%s</mujoco>",
             joint, body, more);
  write_file("swing.yaml",
             "model: %s\nduration: 1\nchecks: [{signal: pivot/angle, metric: final, above: -9}]\n",
             path);
}

static double final_angle(const char* options) {
  json_t* result = json_of(jcbsim("run swing.yaml --json %s", options));
  const double angle = json_figure(result, "checks.0.value");
  json_decref(result);
  return angle;
}

TEST(a_setting_or_a_numeric_does_what_editing_the_xml_does) {
  static const char* const bodies[][2] = {
      {"<inertial pos='.3 0 0' mass='1' diaginertia='.1 .1 .1'/>",
       "<inertial pos='.3 0 0' mass='2.5' diaginertia='.25 .25 .25'/>"},
      {"<geom pos='.3 0 0' size='.1' mass='.4'/><geom pos='.1 0 0' size='.1' mass='.6'/>",
       "<geom pos='.3 0 0' size='.1' mass='1'/><geom pos='.1 0 0' size='.1' mass='1.5'/>"},
      {"<geom type='box' pos='.3 0 0' size='.05 .05 .05'/>",
       "<geom type='box' pos='.3 0 0' size='.05 .05 .05' density='2500'/>"}};
  for (int i = 0; i < COUNT_OF(bodies); i++) {
    write_model("edited.xml", bodies[i][1], "damping='.2' frictionloss='.3'", "");
    const double edited = final_angle("");
    write_model("plain.xml", bodies[i][0], "", "");
    assert_near(
        final_angle("--set bob.mass=2500g --set pivot.damping=.2 --set pivot.frictionloss=.3"),
        edited, 1e-9);
    assert_true(fabs(final_angle("--set pivot.damping=.2 --set pivot.frictionloss=.3") - edited) >
                0.01);
    write_model(
        "numerics.xml", bodies[i][0], "",
        "<custom><numeric name='bob/mass' data='2.5'/><numeric name='pivot/damping' data='9'/>"
        "<numeric name='pivot/frictionloss' data='.3'/></custom>");
    assert_near(final_angle("--set pivot.joint_damping=.2"), edited, 1e-9);
  }
}

static void write_slope(const char* path, const char* body, const char* geom) {
  write_file(
      path,
      "<mujoco><worldbody><body name='ramp' %s><geom name='ramp' type='plane' size='0 0 1' %s/>"
      "</body><body name='sled' pos='0 0 .2'><freejoint/><geom type='box' size='.1 .1 .1'/></body>"
      "</worldbody></mujoco>",
      body, geom);
  write_file("swing.yaml",
             "model: %s\nduration: 1\nchecks: [{signal: sled/y, metric: final, above: -9}]\n",
             path);
}

TEST(a_friction_and_a_turn_do_what_editing_the_xml_does) {
  write_slope("edited.xml", "euler='-20 0 90'", "priority='1' friction='.1'");
  const double edited = final_angle("");
  assert_true(edited > 0.5);
  write_slope("plain.xml", "euler='0 0 90'", "priority='1'");
  assert_near(final_angle("--set ramp.pitch=5deg --set ramp.pitch=20deg --set ramp.friction=.1"),
              edited, 1e-6);
  write_slope("masked.xml", "", "");
  expect_refusal(jcbsim("run swing.yaml --set ramp.friction=.1"), "would change no contact");
  expect_refusal(jcbsim("run swing.yaml --set world.roll=1"), "cannot be turned");
}

TEST(what_cannot_be_set_is_refused) {
  write_model("plain.xml", "<geom size='.1'/><body name='mark'/>", "", "");
  expect_refusal(jcbsim("run swing.yaml --set bab.mass=1"), "did you mean 'bob'");
  expect_refusal(jcbsim("run swing.yaml --set bob.mass=1m"), "kg");
  expect_refusal(jcbsim("run swing.yaml --set bob.mass=0"), "out of range");
  expect_refusal(jcbsim("run swing.yaml --set mark.mass=1"), "a mass cannot be set");
}

RUN_TESTS(CASE(a_setting_or_a_numeric_does_what_editing_the_xml_does),
          CASE(a_friction_and_a_turn_do_what_editing_the_xml_does),
          CASE(what_cannot_be_set_is_refused))
