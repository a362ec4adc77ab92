// Hybrid control on surfaces that it does not know, judged by the true normal force.
#include "tests/support/command.h"

#define PLATE "scenes/ur5e/envelopes/wipe.yaml"
#define DOME "scenes/ur5e/envelopes/dome.yaml"

static void passes(const Output* output) {
  if (output->status) fail_msg("%s%s", output->out, output->err);
}

TEST(it_holds_the_corners_of_its_envelope) {
  LONG_CASE();
  passes(jcbsim("run " PLATE " --set length=0.6 --set start=-0.49,-0.3,0.099"));
  passes(jcbsim("run " PLATE " --set tilt=5 --set force=5"));
  passes(jcbsim("run " PLATE " --set stiffness=1e4"));
  passes(jcbsim("run " DOME));
  passes(jcbsim("run " DOME " --set stiffness=1e4"));
}

// Friction makes the arm's own modes grow on these, and wedges the tool in as it starts.
TEST(it_holds_strokes_away_from_the_base) {
  passes(jcbsim("run " PLATE " --set tilt=0 --set direction=76"));
  passes(jcbsim("run " PLATE " --set tilt=0 --set direction=-104"));
  passes(jcbsim("run " DOME " --set direction=76"));
  passes(jcbsim("run " DOME " --set direction=105 --set force=5"));
  passes(jcbsim("run " DOME " --set direction=-104 --set stiffness=1e4"));
}

// The stroke back starts 0.26 m from the base's axis and climbs, so the tool nearly locks.
TEST(it_holds_where_the_tool_wedges) {
  passes(jcbsim("run " PLATE " --seed 77 --set direction=-90 --set tilt=5 --set axis=90"));
  passes(jcbsim("run " DOME " --set direction=-90"));
  passes(jcbsim("run " DOME " --set direction=-90 --set force=5"));
}

TEST(it_holds_a_stroke_away_from_the_base_on_a_high_plate) {
  shell(
      "sed 's/-0.12 0.08/-0.12 0.37/' scenes/ur5e/tilted.xml | "
      "sed 's|\\.\\./\\.\\./||; s|\\.\\./|scenes/|' > high.xml");
  passes(jcbsim("run " PLATE " --set model=high.xml --set start=-0.49,-0.12,0.373 --set tilt=0 "
                "--set direction=76"));
}

// Here the shoulder turns back while the tool climbs, and its friction changes sign.
TEST(it_holds_while_a_joint_reverses) {
  passes(jcbsim("run " DOME " --set direction=20"));
}

TEST(a_heavy_tool_does_not_take_its_own_ringing_for_a_touch) {
  passes(jcbsim("run " PLATE " --set mass=5"));
}

TEST(it_holds_a_sample_of_random_points) {
  LONG_CASE();
  passes(jcbsim("sweep " PLATE " --seeds 1..3"));
  passes(jcbsim("sweep " DOME " --seeds 1..3"));
}

TEST(the_envelope_fails_a_controller_that_strikes_hard) {
  shell("sed 's/strokes=4/& approach=0.01/' " PLATE ".inc > hard.yaml.inc");
  shell("sed 's/wipe.yaml.inc/hard.yaml.inc/; s|../tilted|scenes/ur5e/tilted|' " PLATE
        " > hard.yaml");
  assert_contains(jcbsim("run hard.yaml --set force=5")->out, "FAIL  overshoot");
}

// The probe starts at (−0.492, −0.133, 0.388). Geoms "first" and "second" have these stiffnesses.
static const Output* follow(const char* geoms, double first, double second, const char* moves,
                            double from) {
  write_file(
      "world.xml",
      "<mujoco><asset><model name='tool' file='models/ur5e/probe.xml'/></asset>"
      "<include file='models/ur5e/arm.xml'/><option cone='elliptic'/><extension>"
      "<plugin plugin='jcbsim.surface'>"
      "<instance name='a'><config key='stiffness' value='%g'/></instance>"
      "<instance name='b'><config key='stiffness' value='%g'/></instance></plugin></extension>"
      "<default><default class='slab'><geom type='box' priority='1' friction='0.3'/></default>"
      "</default><worldbody><body childclass='slab' pos='-0.4919 -0.1333 0.3879'>%s</body>"
      "</worldbody><sensor><plugin name='first' instance='a' objtype='geom' objname='first'/>"
      "<plugin name='second' instance='b' objtype='geom' objname='second'/></sensor></mujoco>",
      first, second, geoms);
  write_file("follow.yaml",
             "model: world.xml\nkeyframe: nominal\nduration: 5 s\n"
             "events: [{at: 0.1 s, board: arm, send: 'tool tip=0,0,0.1; payload mass=0.5 "
             "centre=0,0,0.025; %s'}]\nchecks:\n"
             "  - {signal: first/normal_force + second/normal_force, target: 10 N, metric: rms, "
             "from: %g, below: 0.6 N}\n"
             "  - {signal: 'hypot(tool_tip/vx, hypot(tool_tip/vy, tool_tip/vz))', metric: min, "
             "from: 4 s, above: 20 mm/s}\n"
             "  - {signal: arm/fault, metric: max, equals: 0}\n",
             moves, from);
  return jcbsim("run follow.yaml");
}

#define UNUSED_SECOND "<geom name='second' pos='0 0 -1' size='.1 .1 .1'/>"

TEST(it_follows_a_slope_round_a_circle) {
  passes(follow(
      "<geom name='first' pos='0 0 -0.012' size='.3 .3 .01' euler='.06 .06 0'/>" UNUSED_SECOND, 1e6,
      1e6,
      "hybrid force=0,0,-10; arc via=0.08,0.08,0 by=0,0.16,0 speed=0.1; "
      "arc via=-0.08,-0.08,0 by=0,-0.16,0 speed=0.1",
      1.2));
}

TEST(it_follows_a_wall_along_any_axis_and_sign) {
  const char* wall =
      "<geom name='first' pos='0.022 0 -0.07' size='.01 .5 .1' euler='0 0 -.06'/>" UNUSED_SECOND;
  passes(follow(wall, 1e5, 1e5, "hybrid force=10,0,0; line by=0,0.45,0 speed=0.1", 1.2));
  passes(follow(wall, 1e5, 1e5, "wipe frame=0,-90deg,0 length=0.45", 1.2));
}

// The harder slab lies as much lower as the softer one sinks, so that there is no step.
TEST(it_recovers_on_another_material) {
  const char* moves = "hybrid force=0,0,-10; line by=0,0.45,0 speed=0.1";
  passes(
      follow("<geom name='first' pos='0 0 -0.012' size='.1 .1 .01'/>"
             "<geom name='second' pos='0 0.3 -0.013' size='.1 .2 .01'/>",
             1e4, 1e6, moves, 3.5));
  passes(
      follow("<geom name='first' pos='0 0 -0.012' size='.1 .1 .01'/>"
             "<geom name='second' pos='0 0.3 -0.012' size='.1 .2 .01'/>",
             1e6, 1e4, moves, 3.5));
}

// At 250 mm/s towards the base, a halt in a straight line of the joints leads into the plate.
static void halts(const char* law, const char* event, double most, double last) {
  write_file("halt.yaml",
             "model: scenes/ur5e/plate.xml\nkeyframe: nominal\nduration: 5.5 s\nevents:\n"
             "  - {at: 0.1 s, board: arm, send: 'tool tip=0,0,0.1; payload mass=0.5 "
             "centre=0,0,0.025; line to=-0.6,-0.13,0.022 time=1.5'}\n"
             "  - {at: 0.1 s, board: arm, send: '%s; line by=0.22,0,0 speed=0.25'}\n"
             "  - {name: sliding, when: (plate/normal_force > 5) * (tool_tip/vx > 0.2)}\n"
             "  - {name: halt, after: sliding, at: 0.1 s, %s}\nchecks:\n"
             "  - {signal: plate/normal_force, metric: max, after: halt, below: %g}\n"
             "  - {signal: plate/normal_force, metric: final, below: %g}\n"
             "  - {signal: tool_tip/x, metric: final, below: -0.42}\n",
             law, event, most, last);
  passes(jcbsim("run halt.yaml"));
}

TEST(a_stop_while_it_slides_does_not_press_harder) {
  const char* hybrid = "hybrid force=0,0,-20";
  halts(hybrid, "board: arm, send: protect force=15", 25, 0.1);
  halts(hybrid, "board: arm, send: stop", 45, 25);
  halts("admittance stiffness=5000 damping=1000; line by=0,0,-0.006 time=0.5; wait time=0.5",
        "board: arm, send: protect force=15", 45, 25);
}

RUN_TESTS(CASE(it_holds_the_corners_of_its_envelope), CASE(it_holds_strokes_away_from_the_base),
          CASE(it_holds_where_the_tool_wedges),
          CASE(it_holds_a_stroke_away_from_the_base_on_a_high_plate),
          CASE(it_holds_while_a_joint_reverses),
          CASE(a_heavy_tool_does_not_take_its_own_ringing_for_a_touch),
          CASE(it_holds_a_sample_of_random_points),
          CASE(the_envelope_fails_a_controller_that_strikes_hard),
          CASE(it_follows_a_slope_round_a_circle), CASE(it_follows_a_wall_along_any_axis_and_sign),
          CASE(it_recovers_on_another_material), CASE(a_stop_while_it_slides_does_not_press_harder))
