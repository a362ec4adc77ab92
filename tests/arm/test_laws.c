// The arm's control laws on the full plant: passing between them, singularities, protective stops,
// and that the scenarios fail without the parts that they are about.
#include "tests/arm/arm_rig.h"
#include "tests/support/command.h"

enum { FAULT_SAFETY = 2, FAULT_FORCE, FAULT_TRACKING = 5, FAULT_SPEED, FAULT_RANGE, FAULT_PROGRAM };

// Builds up over half a second, as a hand's would.
static void lean(Sim* sim, int axis, double force) {
  mjtNum* applied = sim->d->xfrc_applied + 6L * mj_name2id(sim->m, mjOBJ_BODY, "tool_tip") + axis;
  const double before = *applied;
  for (int i = 1; i <= 50; i++) {
    *applied = before + (force - before) * i / 50;
    sim_run(sim, 0.01);
  }
}

// The greatest change of the tip's velocity within 10 ms, as an acceleration.
static double jolt(Sim* sim, double seconds) {
  static const char* const names[] = {"tool_tip/vx", "tool_tip/vy", "tool_tip/vz"};
  double worst = 0;
  for (long i = lround(seconds / 0.01); i > 0; i--) {
    double change[3];
    for (int j = 0; j < 3; j++) change[j] = -sim_get(sim, names[j]);
    sim_run(sim, 0.01);
    for (int j = 0; j < 3; j++) change[j] += sim_get(sim, names[j]);
    worst = fmax(worst, mju_norm3(change) / 0.01);
  }
  return worst;
}

// Under 5 N the springs stand 5 mm off their plan, and guiding and hybrid control are on the move.
TEST(any_law_passes_into_any_other_without_a_jolt) {
  static const char* const laws[] = {"position",
                                     "position law=pid",
                                     "position law=mpc",
                                     "position law=adaptive",
                                     "impedance",
                                     "admittance",
                                     "guide",
                                     "hybrid select=1,0,0,0,0,0 approach=0 integral=0"};
  const int count = sizeof laws / sizeof laws[0];
  Sim* sim = at_table();
  mjData* start = mj_makeData(sim->m);
  lean(sim, 0, 5);
  mj_copyData(start, sim->m, sim->d);
  double worst = 0;
  for (int from = 0; from < count; from++) {
    mjData* settled = mj_makeData(sim->m);
    mj_copyData(sim->d, sim->m, start);
    tell(sim, laws[from], 0.6);
    mj_copyData(settled, sim->m, sim->d);
    for (int to = 0; to < count; to++) {
      if (to == from) continue;
      mj_copyData(sim->d, sim->m, settled);
      sim_send(sim, "arm", laws[to]);
      worst = fmax(worst, jolt(sim, 0.3));
      assert_near(sim_get(sim, "arm/fault"), 0, 0);
    }
    mj_deleteData(settled);
  }
  report("greatest acceleration of the tip in a switch, m/s²", worst, 1.5);

  // The measure does see a law that ends abruptly.
  mj_copyData(sim->d, sim->m, start);
  tell(sim, "line by=0.2,0,0 speed=0.05", 0.5);
  sim_send(sim, "arm", "off");
  assert_between(jolt(sim, 0.3), 3, 100);
  mj_deleteData(start);
  sim_free(sim);
}

TEST(a_spring_stiffens_while_it_is_loaded) {
  Sim* sim = at_table();
  const double rest = sim_get(sim, "tool_tip/y");
  tell(sim, "impedance stiffness=500", 0.1);
  lean(sim, 1, 10);
  sim_run(sim, 1);
  assert_near(sim_get(sim, "tool_tip/y") - rest, 0.02, 0.001);
  sim_send(sim, "arm", "impedance stiffness=5000");
  assert_between(jolt(sim, 1), 0.1, 3);
  assert_near(sim_get(sim, "tool_tip/y") - rest, 0.002, 0.0001);
  sim_free(sim);
}

// An inverse of the Jacobian would ask the elbow for unbounded speed as the arm straightens.
TEST(guiding_to_full_stretch_keeps_the_joints_slow) {
  Sim* sim = at_nominal("scenes/ur5e/loaded.xml");
  tell(sim, "tool tip=0,0,0.1; payload mass=2 centre=0,0,0.1", 0.1);
  tell(sim, "move to=0,-60deg,30deg,-60deg,-90deg,0 time=1.5", 1.7);
  tell(sim, "guide", 0.1);
  lean(sim, 0, -6);
  lean(sim, 2, 6);
  double fastest = 0;
  double straightest = INFINITY;
  for (int i = 0; i < 300; i++) {
    sim_run(sim, 0.01);
    fastest = fmax(fastest, fabs(sim_get(sim, "elbow/speed")));
    straightest = fmin(straightest, fabs(sim_get(sim, "elbow/angle")));
  }
  assert_between(straightest, 0, 0.05);
  assert_between(fastest, 0.1, 1.5);
  assert_near(sim_get(sim, "arm/fault"), 0, 0);
  sim_free(sim);
}

// The line passes 3° from the wrist's singularity, where the wrist must swing far and fast.
TEST(a_fast_line_past_a_singularity_keeps_the_speed_limits_under_every_law) {
  static const char* const laws[] = {"position",
                                     "position law=pid",
                                     "position law=pd",
                                     "position law=computed_torque",
                                     "position law=lqr",
                                     "position law=mpc",
                                     "position law=adaptive",
                                     "impedance",
                                     "admittance"};
  Sim* sim = at_nominal("models/ur5e/ur5e.xml");
  mjData* start = mj_makeData(sim->m);
  tell(sim, "move to=0,-100deg,100deg,-10deg,20deg,0 time=1.5", 1.6);
  mj_copyData(start, sim->m, sim->d);
  for (int law = 0; law < COUNT_OF(laws); law++) {
    mj_copyData(sim->d, sim->m, start);
    tell(sim, laws[law], 0.01);
    tell(sim, "line by=0,0.3,0 profile=optimal", 0.01);
    double fastest = 0;
    double nearest = INFINITY;
    for (int step = 0; step < 1000; step++) {
      sim_run(sim, 0.002);
      for (int i = 0; i < 6; i++) fastest = fmax(fastest, fabs(sim->d->qvel[i]));
      nearest = fmin(nearest, fabs(sim_get(sim, "wrist_2/angle")));
    }
    assert_between(nearest, 0.01, 0.1);
    assert_between(fastest, 0.75 * mjPI, mjPI);
    assert_near(sim_get(sim, "arm/fault"), 0, 0);
  }
  mj_deleteData(start);
  sim_free(sim);
}

static void assert_stopped(Sim* sim, int fault) {
  sim_run(sim, 0.7);
  assert_near(sim_get(sim, "arm/fault"), fault, 0);
  for (int i = 0; i < 6; i++) assert_near(sim->d->qvel[i], 0, 0.02);
  sim_free(sim);
}

// The payload leaves 30 N of the sensor's range, and the gears feel the rest.
TEST(the_force_limit_holds_beyond_the_sensors_range) {
  Sim* sim = at_nominal("scenes/ur5e/loaded.xml");
  tell(sim, "tool tip=0,0,0.1; payload mass=2 centre=0,0,0.1; admittance", 0.1);
  const double height = sim_get(sim, "tool_tip/z");
  lean(sim, 2, -40);
  sim_run(sim, 1);
  assert_near(sim_get(sim, "wrist/force_z"), 50, 0.01);
  assert_near(height - sim_get(sim, "tool_tip/z"), 0.04, 0.001);
  assert_near(sim_get(sim, "arm/fault"), 0, 0);
  lean(sim, 2, -48);
  assert_stopped(sim, FAULT_FORCE);
}

TEST(a_yielding_arm_stops_when_it_is_too_fast) {
  Sim* sim = at_table();
  tell(sim, "protect speed=0.2; guide", 0.1);
  lean(sim, 1, 13);
  sim_run(sim, 0.5);
  assert_near(sim_get(sim, "arm/fault"), 0, 0);
  lean(sim, 1, 16);
  assert_stopped(sim, FAULT_SPEED);
}

TEST(a_yielding_arm_stops_short_of_a_joints_end) {
  Sim* sim = at_table();
  tell(sim, "move to=0,-90deg,90deg,-90deg,-90deg,350deg time=4", 4.1);
  tell(sim, "guide", 0.1);
  lean(sim, 5, -2);
  sim_run(sim, 0.5);
  assert_between(sim_get(sim, "wrist_3/angle"), 2 * mjPI - 0.03, 2 * mjPI);
  assert_stopped(sim, FAULT_RANGE);
}

TEST(an_arm_that_cannot_keep_up_stops) {
  Sim* sim = at_table();
  tell(sim, "position law=pd limit=1,150,150,28,28,28", 0.1);
  tell(sim, "move to=90deg,-90deg,90deg,-90deg,-90deg,0 time=1", 0.5);
  assert_stopped(sim, FAULT_TRACKING);
}

TEST(an_approach_that_meets_nothing_stops) {
  Sim* sim = at_table();
  const double height = sim_get(sim, "tool_tip/z");
  tell(sim, "hybrid force=0,0,-10 reach=0.005", 1.2);
  assert_near(height - sim_get(sim, "tool_tip/z"), 0.005, 0.001);
  assert_stopped(sim, FAULT_PROGRAM);
}

TEST(after_an_emergency_stop_the_arm_waits_for_restart) {
  Sim* sim = at_nominal("scenes/ur5e/loaded.xml");
  mjtNum* button = sim->d->ctrl + mj_name2id(sim->m, mjOBJ_ACTUATOR, "emergency_stop");
  tell(sim, "move to=90deg,-90deg,90deg,-90deg,-90deg,0 time=2", 1);
  *button = 1;
  sim_run(sim, 0.5);
  *button = 0;
  const double stopped = sim_get(sim, "shoulder_pan/rotor_position");
  sim_run(sim, 0.5);
  assert_near(sim_get(sim, "arm/fault"), FAULT_SAFETY, 0);
  assert_near(sim_get(sim, "shoulder_pan/rotor_position"), stopped, 1e-9);

  tell(sim, "restart", 0.5);
  assert_near(sim_get(sim, "shoulder_pan/angle"), stopped, 0.002);
  tell(sim, "move to=0,-90deg,90deg,-90deg,-90deg,0 time=1", 1.5);
  assert_near(sim_get(sim, "shoulder_pan/angle"), 0, 1e-4);
  sim_free(sim);
}

static void fails_without(const char* scenario, const char* edit, const char* options,
                          const char* check) {
  shell("sed '%s; s|^model: |&scenes/ur5e/|' scenes/ur5e/%s.yaml > changed.yaml", edit, scenario);
  assert_contains(jcbsim("run changed.yaml %s", options)->out, check);
}

TEST(impedance_needs_the_friction_observer) {
  fails_without("impedance", "s/impedance stiffness=500 /set rotor_inertia=0; &/", "--until 4s",
                "FAIL  500 N/m along x");
}

TEST(guiding_needs_the_tare_and_the_payload) {
  fails_without("guide", "s/; tare//", "", "FAIL  no drift in z");
  fails_without("guide_loaded", "s/mass=2 /mass=1.2 /", "", "FAIL  no drift in z");
}

// Too light an impedance bounces ever harder. The stop comes in a rebound, and must not press on.
TEST(a_stop_in_a_rebound_leaves_the_surface) {
  const char* out =
      jcbsim(
          "run scenes/ur5e/envelopes/stiffness.yaml --set mass=5 --set gains=mass=7 --out bounce")
          ->out;
  assert_contains(out, "too much force");
  assert_between(strtod(shell("tail -n 1 bounce/trace.csv | cut -d, -f2")->out, NULL), 0, 20);
}

RUN_TESTS(CASE(any_law_passes_into_any_other_without_a_jolt),
          CASE(a_spring_stiffens_while_it_is_loaded),
          CASE(guiding_to_full_stretch_keeps_the_joints_slow),
          CASE(a_fast_line_past_a_singularity_keeps_the_speed_limits_under_every_law),
          CASE(the_force_limit_holds_beyond_the_sensors_range),
          CASE(a_stop_in_a_rebound_leaves_the_surface),
          CASE(a_yielding_arm_stops_when_it_is_too_fast),
          CASE(a_yielding_arm_stops_short_of_a_joints_end), CASE(an_arm_that_cannot_keep_up_stops),
          CASE(an_approach_that_meets_nothing_stops),
          CASE(after_an_emergency_stop_the_arm_waits_for_restart),
          CASE(impedance_needs_the_friction_observer), CASE(guiding_needs_the_tare_and_the_payload))
