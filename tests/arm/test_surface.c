// Surfaces of a stated stiffness, against Hooke's law and the closed form of a bounce.
#include "tests/support/sim.h"

#define ON_FLOOR "<plugin name='s' instance='s' objtype='geom' objname='floor'/>"

// A ball that just touches the floor. The caller frees the text.
static char* ball_xml(const char* option, const char* config, double mass, const char* sensors) {
  return format_text(
      "<mujoco><option timestep='0.0001' %s/>%s<worldbody>"
      "<geom name='floor' type='plane' size='0 0 1'/><body name='ball' pos='0 0 0.1'><freejoint/>"
      "<geom size='0.1' mass='%g'/></body></worldbody><sensor>%s</sensor></mujoco>",
      option, instance_xml("surface", "s", config), mass, sensors);
}

static Sim* ball(const char* option, const char* config, double mass, const char* sensors) {
  char* xml = ball_xml(option, config, mass, sensors);
  Sim* sim = sim_xml("%s", xml);
  free(xml);
  return sim;
}

TEST(the_stiffness_holds_for_any_mass) {
  double worst = 0;
  for (int power = 4; power <= 6; power++) {
    for (int mass = 1; mass <= 4; mass += 3) {
      char* config = format_text("stiffness=1e%d", power);
      Sim* sim = ball("cone='elliptic'", config, mass, ON_FLOOR);
      sim_run(sim, 2.5);
      const double sunk = 0.1 - sim_get(sim, "ball/z");
      worst = fmax(worst, relative(mass * 9.81 / sunk, pow(10, power)));
      assert_near(sim_get(sim, "s/depth"), sunk, 1e-9);
      assert_near(sim_get(sim, "s/normal_force"), mass * 9.81, 1e-3);
      sim_free(sim);
      free(config);
    }
  }
  report("surface stiffness", worst, 1e-4);
}

TEST(two_surfaces_are_springs_in_series) {
  Sim* sim = ball("cone='elliptic'", "stiffness=1e5", 1,
                  ON_FLOOR "<plugin name='t' instance='s' objtype='body' objname='ball'/>");
  sim_run(sim, 2);
  assert_near(0.1 - sim_get(sim, "ball/z"), 2 * 9.81 / 1e5, 1e-8);
  sim_free(sim);
}

// The solver's own mass, which equals the ball's, rides along while it is in contact.
TEST(a_bounce_is_that_of_twice_the_mass_on_the_spring) {
  Sim* sim = ball("cone='elliptic' gravity='0 0 0'", "stiffness=1e4 damping=0", 1, ON_FLOOR);
  double deepest = 0;
  sim->d->qvel[2] = -0.1;
  for (int i = 0; i < 500; i++) {
    sim_run(sim, 1e-4);
    deepest = fmax(deepest, sim_get(sim, "s/depth"));
  }
  assert_near(deepest / (0.1 * sqrt(2 / 1e4)), 1, 0.01);
  assert_near(sim_get(sim, "ball/vz"), 0.1, 1e-3);
  sim_free(sim);
}

TEST(a_surface_that_could_not_hold_its_stiffness_is_refused) {
  static const char* const cases[][3] = {
      {"", ON_FLOOR, "cone=\"elliptic\""},
      {"cone='elliptic' solver='PGS'", ON_FLOOR, "Newton or CG"},
      {"cone='elliptic' noslip_iterations='2'", ON_FLOOR, "noslip_iterations"},
      {"cone='elliptic'", "<plugin name='s' instance='s'/>", "it covers nothing"},
      {"cone='elliptic'", ON_FLOOR "<plugin name='t' instance='s' objtype='geom' objname='floor'/>",
       "covers the same object"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error;
    char* xml = ball_xml(cases[i][0], "stiffness=1e4", 1, cases[i][1]);
    assert_null(try_xml(xml, &error));
    assert_contains(error.text, cases[i][2]);
    free(xml);
  }
}

RUN_TESTS(CASE(the_stiffness_holds_for_any_mass), CASE(two_surfaces_are_springs_in_series),
          CASE(a_bounce_is_that_of_twice_the_mass_on_the_spring),
          CASE(a_surface_that_could_not_hold_its_stiffness_is_refused))
