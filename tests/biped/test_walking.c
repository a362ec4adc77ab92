// The walking biped, where a scenario cannot judge it: its log, its console, and balance signals.
#include <stdio.h>
#include <string.h>

#include "controllers/biped/gait.h"
#include "tests/support/command.h"

static const char* const JOINT_NAMES[] = {"left_z1",  "left_x2",  "left_y3",  "left_y4",
                                          "left_y5",  "left_x6",  "right_z1", "right_x2",
                                          "right_y3", "right_y4", "right_y5", "right_x6"};

static double get(Sim* sim, const char* before, const char* name, const char* after) {
  char signal[80];
  snprintf(signal, sizeof signal, "%s%s%s", before, name, after);
  return sim_get(sim, signal);
}

static Sim* standing(void) {
  Sim* sim = sim_file("scenes/biped/flat.xml");
  mj_resetDataKeyframe(sim->m, sim->d, 0);
  sim_run(sim, 0.3);
  return sim;
}

// The log is up to a cycle old. An ankle's torque also has the error of the zero-angle formula.
TEST(the_scene_walks_by_itself_and_the_rcus_log_is_the_truth) {
  Sim* sim = sim_file("scenes/biped/walk.xml");
  double misses[12] = {0};
  double squares[12] = {0};
  sim_run(sim, 2);
  for (int i = 0; i < 1600; i++) {
    sim_run(sim, i ? 0.0125 : 0.005);
    assert_between(sim_get(sim, "trunk/tilt"), 0, 5 * M_PI / 180);
    for (int joint = 0; joint < 12 && i % 7 == 0; joint++) {
      const char* name = JOINT_NAMES[joint];
      assert_near(get(sim, "rcu:logged.", name, ".position"), get(sim, "", name, "/angle"), 0.025);
      const double torque = joint % 6 < 2 ? 0 : sim->d->qfrc_actuator[6 + joint];
      misses[joint] += pow(get(sim, "rcu:logged.", name, ".torque") - torque, 2);
      squares[joint] += torque * torque;
    }
  }
  for (int joint = 0; joint < 12; joint++) assert_between(misses[joint], 0, 0.15 * squares[joint]);
  assert_between(sim_get(sim, "trunk/x"), 0.15 * 19, 0.17 * 20);
  assert_near(sim_get(sim, "trunk/yaw"), 0, 5 * M_PI / 180);
  sim_free(sim);
}

// What the boards hold, against where the foot really is.
TEST(a_leg_is_soft_in_the_air_and_rigid_under_the_robot) {
  Sim* sim = standing();
  int swinging = 0;
  int carrying = 0;
  sim_send(sim, "rcu", "walk");
  for (int i = 0; i < 200; i++) {
    sim_run(sim, 0.0125);
    const double gap = sim_get(sim, "left_foot/z") - sim_get(sim, "right_foot/z");
    const double knee = sim_get(sim, "left_y4:command[0].ks");
    if (gap > 0.015) {
      swinging++;
      assert_between(knee, 1, 64);
      assert_between(sim_get(sim, "left_ankle:command[1].ks"), 1, 32);
    } else if (gap < -0.015) {
      carrying++;
      assert_near(knee, 255, 0);
      assert_between(sim_get(sim, "left_ankle:command[1].ks"), 64, 255);
    }
  }
  assert_true(swinging > 10 && carrying > 10);

  // Switched off in mid-swing, it does not start again with a soft leg.
  while (sim_get(sim, "left_y4:command[0].ks") == 255) sim_run(sim, 0.0125);
  sim_send(sim, "rcu", "off; restart");
  sim_run(sim, 0.15);
  assert_near(sim_get(sim, "rcu/mode"), 1, 0);
  assert_near(sim_get(sim, "left_y4:command[0].ks"), 255, 0);
  sim_free(sim);
}

TEST(a_walk_that_is_ordered_as_another_ends_follows_it) {
  Sim* sim = standing();
  sim_send(sim, "rcu", "walk speed=0.1 steps=1");
  sim_run(sim, 2.1);
  sim->d->ctrl[3] = 1;  // and ctrl does not take a walking robot over
  sim_send(sim, "rcu", "walk speed=0.1 steps=2");
  sim_run(sim, 4.5);
  assert_near(sim_get(sim, "rcu/mode"), 1, 0);
  assert_near(sim_get(sim, "left_foot/x"), 3 * 0.065, 0.025);
  assert_near(sim_get(sim, "right_foot/x"), 3 * 0.065, 0.025);
  sim_free(sim);
}

TEST(the_console_refuses_what_the_gait_cannot_do) {
  static const char* const cases[][2] = {
      {"walk speed=1", "speed is out of range; give -0.276 to 0.276 m/s"},
      {"walk side=0.1", "side is out of range"},
      {"walk steps=1.5", "whole number"},
      {"squat count=2.5", "whole number"},
      {"walk steps=0", "steps is out of range"},
      {"walk sped=0.1", "unknown key 'sped'"},
      {"turn", "give the angle"},
      {"turn angle=90", "angle is out of range"},
      {"gait name=trot", "choose from: compliant, fast, rigid"},
      {"gait lift=10mm lfit=1", "unknown key 'lfit'"},
      {"gait lift=10mm swing_ks=0", "swing_ks is out of range"},
      {"walk; squat", "the robot is walking; send stop"},
      {"watch tolerance=0", "tolerance is out of range"},
      {"off; walk", "send restart"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Sim* sim = sim_file("scenes/biped/flat.xml");
    const char* reason = NULL;
    sim_run(sim, 0.001);
    const double lift = sim_get(sim, "rcu:posture.gait.lift");
    sim_send(sim, "rcu", cases[i][0]);
    sim_run(sim, 0.001);
    assert_true(jcbsim_console_refusal(&reason, sim->m, sim->d, sim_device(sim, "rcu")));
    assert_contains(reason, cases[i][1]);
    assert_near(sim_get(sim, "rcu:posture.gait.lift"), lift, 0);
    sim_free(sim);
  }
}

static const char* refusal_of(Sim* sim, const char* line) {
  const char* reason = "";
  sim_send(sim, "rcu", line);
  sim_run(sim, 0.001);
  jcbsim_console_refusal(&reason, sim->m, sim->d, sim_device(sim, "rcu"));
  return reason;
}

static void inject(const Sim* sim, const char* name, const char* device) {
  JcbsimFault fault = {.device = sim_device(sim, device), .duration_ns = 50000000};
  while (strcmp(jcbsim_fault_type(fault.type)->name, name) != 0) fault.type++;
  assert_true(jcbsim_inject(sim->m, sim->d, 0, &fault));
}

TEST(a_fault_that_has_passed_forbids_walking_until_a_restart) {
  for (int restarted = 0; restarted < 2; restarted++) {
    Sim* sim = standing();
    inject(sim, "open", "left_y4_pot");
    sim_run(sim, 0.3);
    assert_near(sim_get(sim, "rcu/mode"), 1, 0);
    if (restarted) sim_send(sim, "rcu", "restart");
    sim_run(sim, 0.5);
    assert_string_equal(
        refusal_of(sim, "walk"),
        restarted ? "" : "'walk': the robot has fault 6; mend it, and send restart");
    sim_free(sim);
  }
}

// After an open potentiometer its board runs without comparing its sensors.
TEST(a_restart_has_every_board_watch_its_sensors_again) {
  Sim* sim = standing();
  const double limit = sim_get(sim, "left_ankle:config[1].sensor_limit");
  assert_true(limit > 0 && sim_get(sim, "left_ankle:config[1].stall_time") > 0);
  inject(sim, "open", "left_x6_pot");
  sim_run(sim, 0.3);
  assert_near(sim_get(sim, "rcu/fault"), 6, 0);
  assert_near(sim_get(sim, "left_ankle:config[1].sensor_limit"), 0, 0);
  sim_send(sim, "rcu", "restart");
  sim_run(sim, 0.2);
  assert_near(sim_get(sim, "left_ankle:config[0].sensor_limit"), limit, 0);
  assert_near(sim_get(sim, "left_ankle:config[1].sensor_limit"), limit, 0);
  sim_free(sim);
}

// The right foot is in the air from 1.45 s to 1.94 s after the order.
static Sim* pushed_in_a_swing(double leftwards) {
  Sim* sim = standing();
  sim_send(sim, "rcu", "gait hit_force=100; walk");
  sim_run(sim, 1.5);
  sim->d->xfrc_applied[6 + 1] = leftwards;
  sim_run(sim, 0.1);
  sim->d->xfrc_applied[6 + 1] = 0;
  return sim;
}

TEST(a_push_towards_the_swinging_foot_lands_it_sooner_and_wider_and_one_away_later) {
  double times[3] = {0};
  double widths[3];
  for (int i = 0; i < 3; i++) {
    Sim* sim = pushed_in_a_swing(12 * (i - 1));
    for (; sim_get(sim, "right_foot/force_z") < 5 && times[i] < 2; times[i] += 0.005) {
      sim_run(sim, 0.005);
    }
    widths[i] = sim_get(sim, "left_foot/y") - sim_get(sim, "right_foot/y");
    sim_free(sim);
  }
  assert_between(times[0], 0.1, times[1] - 0.05);
  assert_between(widths[0], widths[1] + 0.015, 0.25);
  assert_between(times[2], times[1] + 0.05, 1.5);
}

// In the air the leg's true torques are those of its motion, unless something pulls on the foot.
TEST(the_rcu_knows_the_trunks_speed_and_the_drag_on_a_swinging_foot) {
  for (int pull = 0; pull <= 2; pull += 2) {
    Sim* sim = pushed_in_a_swing(0);
    sim->d->xfrc_applied[(ptrdiff_t)6 * mj_name2id(sim->m, mjOBJ_BODY, "right_foot")] = -pull;
    sim_run(sim, 0.1);
    assert_near(sim_get(sim, "rcu:posture.walker.drag"), pull, 0.8);
    assert_near(sim_get(sim, "rcu:posture.walker.observer.velocity.y"), sim_get(sim, "imu/vy"),
                0.04);
    sim_free(sim);
  }
}

// Under a load, a knee of 10 N·m/rad sags by more than the tolerance. One without duty has no such
// excuse, and the RCU sees that without its board's help.
TEST(a_joint_may_miss_its_command_by_its_spring_and_the_tolerance) {
  static const struct {
    const char* line;
    int fault;
  } cases[] = {{"set joint=y4 ks=40", 0},
               {"set joint=y4 duty_limit=0 stall_time=0", 8},
               {"set joint=y4 duty_limit=0 stall_time=0; watch tolerance=3", 0}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Sim* sim = standing();
    sim_send(sim, "rcu", cases[i].line);
    sim->m->opt.gravity[2] = 0;
    sim->d->qfrc_applied[6 + 3] = 3;
    sim_run(sim, 0.6);
    const double miss = sim_get(sim, "left_y4/angle") - sim_get(sim, "rcu:logged.left_y4.command");
    assert_true(fabs(miss) > 0.08);
    assert_near(sim_get(sim, "rcu/fault"), cases[i].fault, 0);
    sim_free(sim);
  }
}

// A 3 kg plank with 1 kg on an arm, pushed sideways by too little to slide. It rests on a second
// body, which rests on the floor.
TEST(the_centres_of_mass_and_pressure_obey_statics) {
  Sim* sim = sim_xml(
      "<mujoco><option cone='elliptic' noslip_iterations='5'/><worldbody><geom type='plane' "
      "size='0 0 1'/>"
      "<body name='mat' pos='0 0 .01'><freejoint/><geom type='box' size='1 1 .01' mass='4'/></body>"
      "<body name='plank' pos='0 0 .12'><freejoint/><geom type='box' size='.5 .3 .1' mass='3'/>"
      "<body name='arm' pos='.4 -.2 .4'><geom size='.05' mass='1'/></body></body>"
      "</worldbody></mujoco>");
  sim->d->xfrc_applied[6 * 3 + 1] = 5;
  sim_run(sim, 2);
  assert_near(sim_get(sim, "plank/com_x"), 0.1, 0.002);
  assert_near(sim_get(sim, "plank/com_y"), -0.05, 0.002);
  assert_near(sim_get(sim, "plank/com_z"), 0.22, 0.002);
  assert_near(sim_get(sim, "plank/cop_x"), 0.1, 0.002);
  assert_near(sim_get(sim, "plank/cop_y"), -0.05 + 5 * 0.5 / (4 * 9.81), 0.002);
  assert_near(sim_get(sim, "plank/cop_z"), 0.02, 0.002);
  assert_near(sim_get(sim, "arm/cop_z"), sim_get(sim, "arm/com_z"), 0);
  sim_free(sim);
}

RUN_TESTS(CASE(the_scene_walks_by_itself_and_the_rcus_log_is_the_truth),
          CASE(a_leg_is_soft_in_the_air_and_rigid_under_the_robot),
          CASE(a_walk_that_is_ordered_as_another_ends_follows_it),
          CASE(the_console_refuses_what_the_gait_cannot_do),
          CASE(a_fault_that_has_passed_forbids_walking_until_a_restart),
          CASE(a_restart_has_every_board_watch_its_sensors_again),
          CASE(a_push_towards_the_swinging_foot_lands_it_sooner_and_wider_and_one_away_later),
          CASE(the_rcu_knows_the_trunks_speed_and_the_drag_on_a_swinging_foot),
          CASE(a_joint_may_miss_its_command_by_its_spring_and_the_tolerance),
          CASE(the_centres_of_mass_and_pressure_obey_statics))
