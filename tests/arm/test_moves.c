// The arm's moves on the full plant, judged by the true pose and torques.
#include <stdio.h>

#include "tests/arm/arm_rig.h"

static const double MODE_HOLDING = 1;
static const double DEGREE = mjPI / 180;

static const double* tip(const Sim* sim) {
  return sim->d->xpos + 3L * mj_name2id(sim->m, mjOBJ_BODY, "tool_tip");
}

// Steps a cycle, unless the arm has come to the end of its program.
static bool moves_on(Sim* sim) {
  sim_run(sim, 0.002);
  assert_near(sim_get(sim, "arm/fault"), 0, 0);
  assert_true(sim->d->time < 30);
  return sim_get(sim, "arm/mode") != MODE_HOLDING;
}

static void assert_pose(Sim* sim, const double degrees[6]) {
  sim_run(sim, 0.5);
  for (int i = 0; i < 6; i++) assert_near(sim->d->qpos[i] / DEGREE, degrees[i], 0.02);
}

//---------------------------------- Joint moves ---------------------------------------------------

TEST(the_joints_start_and_arrive_together_within_the_speed_asked_for) {
  static const char* const profiles[] = {"quintic", "cubic", "trapezoid", "s_curve"};
  for (int i = 0; i < 4; i++) {
    Sim* sim = at_table();
    char* line = format_text(
        "move to=40deg,-90deg,70deg,-90deg,-90deg,10deg speed=0.5 acceleration=2 profile=%s",
        profiles[i]);
    tell(sim, line, 0.004);
    double fastest = 0;
    while (moves_on(sim)) {
      const double share = sim->d->qpos[0] / (40 * DEGREE);
      assert_near(sim->d->qpos[2] / DEGREE, 90 - 20 * share, 0.05);
      assert_near(sim->d->qpos[5] / DEGREE, 10 * share, 0.05);
      fastest = fmax(fastest, sim->d->qvel[0]);
    }
    assert_near(fastest, 0.5, 0.02);
    assert_pose(sim, (double[]){40, -90, 70, -90, -90, 10});
    free(line);
    sim_free(sim);
  }
}

TEST(a_spline_passes_its_waypoints_without_stopping) {
  const double waypoints[2][3] = {{20, -100, 80}, {40, -80, 60}};
  double nearest[2] = {INFINITY, INFINITY};
  double speed[2] = {0};
  Sim* sim = at_table();
  tell(sim,
       "via to=20deg,-100deg,80deg,-90deg,-90deg,0; via to=40deg,-80deg,60deg,-90deg,-90deg,0; "
       "move to=60deg,-90deg,90deg,-90deg,-90deg,0",
       0.004);
  while (moves_on(sim)) {
    double at[3];
    mju_scl3(at, sim->d->qpos, 1 / DEGREE);
    for (int i = 0; i < 2; i++) {
      if (mju_dist3(at, waypoints[i]) >= nearest[i]) continue;
      nearest[i] = mju_dist3(at, waypoints[i]);
      speed[i] = mju_norm3(sim->d->qvel);
    }
  }
  for (int i = 0; i < 2; i++) {
    assert_between(nearest[i], 0, 0.1);
    assert_between(speed[i], 0.2, 2);
  }
  assert_pose(sim, (double[]){60, -90, 90, -90, -90, 0});
  sim_free(sim);
}

//---------------------------------- Cartesian moves -----------------------------------------------

TEST(a_line_is_straight_and_turns_evenly_about_one_axis) {
  const double way[3] = {0.1, 0.25, 0.15};
  double start[3];
  double attitude[4];
  Sim* sim = at_table();
  const double* quaternion = sim->d->xquat + 4L * mj_name2id(sim->m, mjOBJ_BODY, "tool_tip");
  mju_copy3(start, tip(sim));
  mju_copy4(attitude, quaternion);
  tell(sim, "line by=0.1,0.25,0.15 turn=30deg,0,0 speed=0.2", 0.004);
  double share = 0;
  while (moves_on(sim)) {
    double off[3];
    double turn[4];
    double wanted[4];
    mju_sub3(off, tip(sim), start);
    share = mju_dot3(off, way) / mju_dot3(way, way);
    mju_addToScl3(off, way, -share);
    assert_between(mju_norm3(off), 0, 0.3e-3);

    mju_axisAngle2Quat(turn, (double[]){1, 0, 0}, share * 30 * DEGREE);
    mju_mulQuat(wanted, turn, attitude);
    mju_subQuat(off, quaternion, wanted);
    assert_between(mju_norm3(off), 0, 0.1 * DEGREE);
  }
  assert_near(share, 1, 1e-3);
  sim_free(sim);
}

// Three quarters of a circle of 100 mm, so the way round matters.
TEST(an_arc_keeps_its_radius_and_speed) {
  double centre[3];
  Sim* sim = at_table();
  mju_add3(centre, tip(sim), (double[]){0, 0.1, 0});
  tell(sim, "arc via=-0.1,0.1,0 by=0.1,0.1,0 speed=0.1", 0.004);
  const double began = sim->d->time;
  while (moves_on(sim)) assert_near(mju_dist3(tip(sim), centre), 0.1, 0.3e-3);
  assert_near(sim->d->time - began, 1.5 * mjPI + 0.15, 0.02);
  assert_near(tip(sim)[0] - centre[0], 0.1, 0.3e-3);
  sim_free(sim);
}

// The same pose with the elbow down and the wrist flipped; a line must not leave that branch.
TEST(a_line_stays_on_its_branch) {
  Sim* sim = at_nominal("models/ur5e/ur5e.xml");
  tell(sim, "move to=0,-20deg,-80deg,-60deg,60deg,0 time=2; line by=0.1,0.3,0.1", 2.1);
  while (moves_on(sim)) {
    assert_between(sim->d->qpos[2], -mjPI, -0.1);
    assert_between(sim->d->qpos[4], 0.1, mjPI);
  }
  assert_true(fabs(sim->d->qpos[0]) > 0.3);
  sim_free(sim);
}

TEST(what_it_cannot_do_is_refused_before_it_moves) {
  static const char* const cases[][2] = {
      {"line to=-1.5,0,0.4", "reach"},
      {"line to=0.49,0.133,0.39", "singularity"},  // through the base's axis
      {"line by=0,0.1,0; line by=-1,0,0", "reach"},
      {"arc via=0,0.1,0 by=0,0.2,0", "line"},
      {"move to=0,0,200deg,0,0,0", "elbow turns only"},
      {"move to=0,0,0,0,0,0 time=0.2", "too fast for the joints; give time="},
      {"move to=0,0,0,0,0,0 profile=optimal effort=0.2", "cannot carry"},
      {"move to=0,0,0,0,0,0 profile=wobbly", "quintic"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
    Sim* sim = at_table();
    sim_send(sim, "arm", cases[i][0]);
    sim_run(sim, 0.001);
    assert_contains(refusal(sim), cases[i][1]);
    sim_free(sim);
  }
}

//---------------------------------- Blending and override -----------------------------------------

typedef struct {
  double time;
  double widest;   // from a corner, of any point off the square
  double slowest;  // away from the start
} Lap;

static Lap square_with(double zone) {
  double start[3];
  Lap lap = {.slowest = INFINITY};
  Sim* sim = at_table();
  char* lines = format_text(
      "line by=0,0.2,0 zone=%g; line by=0,0,0.2 zone=%g; line by=0,-0.2,0 zone=%g; line "
      "by=0,0,-0.2",
      zone, zone, zone);
  mju_copy3(start, tip(sim));
  tell(sim, lines, 0.004);
  for (; moves_on(sim); lap.time += 0.002) {
    const double y = 0.1 - fabs(tip(sim)[1] - start[1] - 0.1);
    const double z = 0.1 - fabs(tip(sim)[2] - start[2] - 0.1);
    if (fmin(fabs(y), fabs(z)) > 0.3e-3) lap.widest = fmax(lap.widest, hypot(y, z));
    if (mju_dist3(tip(sim), start) < 0.05) continue;
    lap.slowest =
        fmin(lap.slowest, hypot(sim_get(sim, "tool_tip/vy"), sim_get(sim, "tool_tip/vz")));
  }
  assert_between(mju_dist3(tip(sim), start), 0, 0.3e-3);
  free(lines);
  sim_free(sim);
  return lap;
}

TEST(blending_shortens_a_square_and_stays_within_its_zone) {
  const Lap exact = square_with(0);
  assert_near(exact.widest, 0, 0);
  assert_between(exact.slowest, 0, 0.005);

  Lap last = exact;
  for (int i = 0; i < 2; i++) {
    const double zone = i ? 0.04 : 0.01;
    const Lap lap = square_with(zone);
    printf("zone %g m: %.3f s against %.3f s, off the square within %.4f m of a corner\n", zone,
           lap.time, exact.time, lap.widest);
    assert_between(lap.time, 0, last.time - 0.3);
    assert_between(lap.widest, zone / 3, zone);
    assert_true(lap.slowest > 0.03);
    last = lap;
  }
}

TEST(an_override_changes_the_speed_and_not_the_path) {
  double start[3];
  Sim* sim = at_table();
  mju_copy3(start, tip(sim));
  tell(sim, "line by=0,0.4,0 speed=0.1", 0.5);
  tell(sim, "override speed=0.25", 1);
  assert_near(sim_get(sim, "tool_tip/vy"), 0.025, 0.002);
  tell(sim, "override speed=0", 1);
  assert_near(sim_get(sim, "tool_tip/vy"), 0, 0.001);
  tell(sim, "override speed=1", 0.004);
  while (moves_on(sim)) assert_near(tip(sim)[0], start[0], 0.2e-3);
  assert_near(tip(sim)[1] - start[1], 0.4, 0.2e-3);
  sim_free(sim);
}

//---------------------------------- Time-optimal --------------------------------------------------

static const char* const joints[] = {"shoulder_pan", "shoulder_lift", "elbow",
                                     "wrist_1",      "wrist_2",       "wrist_3"};

static double of_joint(Sim* sim, int joint, const char* quantity) {
  char name[64];
  snprintf(name, sizeof name, "%s/%s", joints[joint], quantity);
  return sim_get(sim, name);
}

// Shares of the ratings: 150 or 28 N·m, and π rad/s.
typedef struct {
  double time;
  double active;       // the share of the time with a motor's torque or speed above 95%
  double motor, gear;  // the highest
  double lag;          // rad, of any joint behind the plan
} Ride;

static void take_sample(Ride* ride, Sim* sim) {
  double motor = 0;
  for (int i = 0; i < 6; i++) {
    char plan[64];
    snprintf(plan, sizeof plan, "arm:motion.now.position.at[%d]", i);
    const double rating = i < 3 ? 150 : 28;
    motor = fmax(motor, fabs(of_joint(sim, i, "current")) * (i < 3 ? 12 : 8) / rating);
    motor = fmax(motor, fabs(of_joint(sim, i, "rotor_speed")) / mjPI);
    ride->gear = fmax(ride->gear, fabs(of_joint(sim, i, "torque")) / rating);
    ride->lag = fmax(ride->lag, fabs(sim_get(sim, plan) - sim->d->qpos[i]));
  }
  ride->time += 0.002;
  ride->active += 0.002 * (motor > 0.95);
  ride->motor = fmax(ride->motor, motor);
}

static Ride ride(const char* move, const char* profile) {
  Ride ride = {0};
  Sim* sim = at_nominal("models/ur5e/ur5e.xml");
  char* line = format_text("%s profile=%s", move, profile);
  tell(sim, "stop", 0.1);
  tell(sim, line, 0.002);
  while (moves_on(sim)) take_sample(&ride, sim);
  ride.active /= ride.time;
  printf("%s: %.3f s, %.1f%% of it at a limit; motors %.1f%%, gears %.1f%%, lag %.2f°\n", profile,
         ride.time, 100 * ride.active, 100 * ride.motor, 100 * ride.gear, ride.lag / DEGREE);
  free(line);
  sim_free(sim);
  return ride;
}

// The amplifiers cap the torque, so a plan that asked for too much would show as lag.
TEST(the_time_optimal_move_rides_its_limits) {
  static const char* const moves[] = {
      "move to=150deg,-30deg,20deg,-40deg,-20deg,90deg",
      "via to=90deg,-120deg,60deg,-60deg,-90deg,0; move to=180deg,-45deg,45deg,-90deg,-30deg,90deg",
      "line by=0,0.6,0.1"};
  for (int i = 0; i < 3; i++) {
    const Ride optimal = ride(moves[i], "optimal");
    assert_between(optimal.active, 0.7, 1);
    assert_between(optimal.motor, 0.97, 1.001);
    assert_between(optimal.gear, 0.6, 1);
    assert_between(optimal.lag, 0, 1.5 * DEGREE);
  }
  assert_between(ride(moves[0], "quintic speed=180deg/s").active, 0.05, 0.3);
}

// From the pose (0, lift, −lift), with 5 kg. The vias are pan, lift and elbow, in degrees.
static double gear_load_of_loop(double lift, const double vias[6]) {
  Ride ride = {0};
  Sim* sim = sim_file("scenes/ur5e/envelopes/free.xml");
  sim->m->body_mass[mj_name2id(sim->m, mjOBJ_BODY, "tool")] = 5;
  mj_setConst(sim->m, sim->d);
  mju_scl(sim->d->qpos, (double[]){0, lift, -lift, -90, -90, 0}, DEGREE, 6);
  tell(sim, "tool tip=0,0,0.15; payload mass=5 centre=0.02,0,0.06", 0.5);
  char* line = format_text(
      "via to=%gdeg,%gdeg,%gdeg,-90deg,-90deg,0; via to=%gdeg,%gdeg,%gdeg,-90deg,-90deg,0; "
      "move to=0,%gdeg,%gdeg,-90deg,-90deg,0 profile=optimal",
      vias[0], vias[1], vias[2], vias[3], vias[4], vias[5], lift, -lift);
  for (int i = 0; i < 2; i++) tell(sim, line, 0.002);
  while (moves_on(sim)) take_sample(&ride, sim);
  free(line);
  sim_free(sim);
  return ride.gear;
}

// Each loop runs twice without a pause. The last turns back on itself in a sharp bend.
TEST(short_time_optimal_splines_do_not_ring_the_gears_past_their_rating) {
  assert_between(gear_load_of_loop(-60, (double[]){-7.25, -51.7, 45.1, -7.72, -47, 56.9}), 0.85, 1);
  assert_between(gear_load_of_loop(
                     -10, (double[]){-2.65482, -18.1966, -3.60054, -1.07399, -20.4461, -0.771616}),
                 0.85, 1);
  assert_between(
      gear_load_of_loop(-10, (double[]){4.92777, -2.67005, 19.5735, -3.60941, -16.181, 1.34643}),
      0.7, 1);
}

RUN_TESTS(CASE(the_joints_start_and_arrive_together_within_the_speed_asked_for),
          CASE(a_spline_passes_its_waypoints_without_stopping),
          CASE(a_line_is_straight_and_turns_evenly_about_one_axis),
          CASE(an_arc_keeps_its_radius_and_speed), CASE(a_line_stays_on_its_branch),
          CASE(what_it_cannot_do_is_refused_before_it_moves),
          CASE(blending_shortens_a_square_and_stays_within_its_zone),
          CASE(an_override_changes_the_speed_and_not_the_path),
          CASE(the_time_optimal_move_rides_its_limits),
          CASE(short_time_optimal_splines_do_not_ring_the_gears_past_their_rating))
