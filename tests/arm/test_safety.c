// The safety circuit on a drive without firmware, whose ctrl never lets up.
#include "tests/support/sim.h"

#define BUTTON "objtype='actuator' objname='stop'"
#define GUARDS_JOINT "<tuple name='s'><element objtype='actuator' objname='joint'/></tuple>"

// One ampere accelerates it at 1 rad/s², and the brake slows it at 10 rad/s².
static char* guarded_xml(const char* config, const char* mount, const char* tuple) {
  char* more = format_text(
      "%s<actuator><general name='stop' joint='joint' gainprm='0'/>"
      "</actuator><sensor><plugin name='s' instance='s' %s/></sensor><custom>%s</custom>",
      instance_xml("safety", "s", config), mount, tuple);
  char* xml = rig_xml(
      (Rig){.drive = "rotor_inertia=0.5 stiffness=1e5 damping=100 brake_torque=10", .xml = more});
  free(more);
  return xml;
}

static Sim* guarded(const char* config) {
  char* xml = guarded_xml(config, BUTTON, GUARDS_JOINT);
  Sim* sim = sim_xml("%s", xml);
  free(xml);
  sim->d->ctrl[mj_name2id(sim->m, mjOBJ_ACTUATOR, "joint")] = 1;
  return sim;
}

static void press(Sim* sim, double seconds) {
  mjtNum* stop = sim->d->ctrl + mj_name2id(sim->m, mjOBJ_ACTUATOR, "stop");
  *stop = 1;
  sim_run(sim, seconds);
  *stop = 0;
}

TEST(the_stop_cuts_the_torque_after_its_delay_and_the_brake_holds) {
  Sim* sim = guarded("delay=0.1");
  sim_run(sim, 1);
  press(sim, 1);
  assert_near(sim_get(sim, "s/cause"), 1, 0);
  assert_near(sim_get(sim, "joint/current"), 0, 0);
  assert_near(sim_get(sim, "joint/rotor_speed"), 0, 0);
  assert_near(sim_get(sim, "joint/angle"), 1.1 * 1.1 / 2 + 1.1 * 1.1 / 20, 2e-3);

  sim_run(sim, 0.5);
  assert_near(sim_get(sim, "s/open"), 0, 0);
  assert_near(sim_get(sim, "joint/speed"), 0.5, 2e-3);
  sim_free(sim);
}

TEST(too_much_speed_trips_it_until_the_stop_is_pressed_and_let_go) {
  Sim* sim = guarded("speed_limit=2");
  sim_run(sim, 1.99);
  assert_near(sim_get(sim, "s/open"), 0, 0);
  sim_run(sim, 2);
  assert_near(sim_get(sim, "s/cause"), 2, 0);
  assert_near(sim_get(sim, "joint/angle"), 2 + 0.2, 5e-3);

  press(sim, 0.01);
  sim_run(sim, 0.1);
  assert_near(sim_get(sim, "joint/current"), 1, 0);
  sim_free(sim);
}

TEST(a_circuit_that_would_guard_nothing_is_refused) {
  static const char* const cases[][3] = {
      {BUTTON, "", "it guards nothing"},
      {"objtype='actuator' objname='joint'", GUARDS_JOINT, "an actuator that is no drive"},
      {"", "<tuple name='s'><element objtype='sensor' objname='s'/></tuple>", "it cannot guard"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error;
    char* xml = guarded_xml("", cases[i][0], cases[i][1]);
    assert_null(try_xml(xml, &error));
    assert_contains(error.text, cases[i][2]);
    free(xml);
  }
}

RUN_TESTS(CASE(the_stop_cuts_the_torque_after_its_delay_and_the_brake_holds),
          CASE(too_much_speed_trips_it_until_the_stop_is_pressed_and_let_go),
          CASE(a_circuit_that_would_guard_nothing_is_refused))
