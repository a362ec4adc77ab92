// The warm start from a plain MuJoCo host. The scenarios named warm_start.yaml do the rest.
#include "tests/support/sim.h"

enum { KNEE, WHEEL, FINGER, KNEE_POSITION, KNEE_SPEED, KNEE_KP, KNEE_KD };

// A model with the numeric, under the prefix that an attached model would have.
static Sim* with_setting(const char* file, double seconds) {
  return sim_xml(
      "<mujoco><include file='" SOURCE_DIR
      "/%s'/><custom><numeric name='robot/jcbsim_warm_start' data='%g'/></custom></mujoco>",
      file, seconds);
}

// Every joint is moving, and away from its target.
static void set_in_motion(const Sim* sim) {
  mj_resetData(sim->m, sim->d);
  mju_copy3(sim->d->qpos, (mjtNum[]){0.7, -20, 0.01});
  mju_copy3(sim->d->qvel, (mjtNum[]){-3, 40, 0.2});
  mju_copy(sim->d->ctrl, (mjtNum[]){1, 41, 0.02, 0.5, -1, 30, 2}, 7);
}

TEST(the_first_step_has_the_torque_of_the_law_at_any_pose_and_speed) {
  Sim* sim = sim_file("models/bench/joints.xml");
  const mjData* d = sim->d;
  set_in_motion(sim);
  assert_true(jcbsim_warm_start(sim->m, sim->d, 0.02));
  assert_memory_equal(d->qpos, ((mjtNum[]){0.7, -20, 0.01}), 3 * sizeof(mjtNum));
  assert_memory_equal(d->qvel, ((mjtNum[]){-3, 40, 0.2}), 3 * sizeof(mjtNum));
  assert_near(d->time, 0, 0);
  assert_near(d->actuator_force[KNEE], 1 + 30 * (0.5 - 0.7) + 2 * (-1 + 3), 0.05);
  assert_near(d->actuator_force[WHEEL], 2 * (41 - 40), 0.05);
  assert_near(d->actuator_force[FINGER], 800 * 0.01 - 20 * 0.2, 0.05);
  assert_near(sim_get(sim, "wheel_axis/speed"), 40, 0.05);
  assert_false(jcbsim_warm_start(sim->m, sim->d, 0.02));
  sim_free(sim);
}

TEST(a_model_that_asks_for_it_needs_no_call_also_when_it_has_been_changed) {
  Sim* called = sim_file("models/bench/joints.xml");
  Sim* plain = with_setting("models/bench/joints.xml", 0.02);
  for (int episode = 0; episode < 2; episode++) {
    Sim* both[] = {called, plain};
    for (int i = 0; i < 2; i++) {
      both[i]->m->body_mass[3] *= 2;
      mj_setConst(both[i]->m, both[i]->d);
      set_in_motion(both[i]);
    }
    assert_false(jcbsim_warm_start(called->m, called->d, 0));
    jcbsim_warm_start(called->m, called->d, 0.02);
    for (int step = 0; step < 20; step++) {
      mj_step(called->m, called->d);
      mj_step(plain->m, plain->d);
      for (int i = 0; i < 3; i++) assert_near(plain->d->qvel[i], called->d->qvel[i], 1e-9);
      assert_near(plain->d->time, called->d->time, 0);
    }
  }
  sim_free(called);
  sim_free(plain);
}

TEST(a_fault_for_time_0_waits_for_it) {
  Sim* sim = with_setting("models/bench/joints.xml", 0.05);
  sim_inject(sim, "brownout", "knee_jcb", (JcbsimFault){.duration_ns = 20000000});
  sim_run(sim, 0.001);
  assert_near(sim_get(sim, "knee_jcb/resets"), 1, 0);
  assert_near(sim_get(sim, "supervisor/mode"), 1, 0);
  sim_run(sim, 0.015);
  assert_near(sim_get(sim, "knee_axis/fault"), 100, 0);
  sim_free(sim);
}

// The furthest that a joint gets from where it started.
static double stray(Sim* sim, double seconds) {
  AUTO_FREE mjtNum* start = allocate((size_t)sim->m->nq, sizeof(mjtNum));
  mju_copy(start, sim->d->qpos, (int)sim->m->nq);
  double most = 0;
  while (sim->d->time < seconds) {
    mj_step(sim->m, sim->d);
    for (int i = 0; i < sim->m->nq; i++) most = fmax(most, fabs(sim->d->qpos[i] - start[i]));
  }
  return most;
}

// The `pid` image knows nothing of warm starts, as a stranger's firmware would not.
TEST(an_integrator_learns_its_load_if_it_is_given_the_time) {
  double strays[2];
  for (int warm = 0; warm < 2; warm++) {
    Sim* sim = with_setting("models/bench/pid.xml", warm);
    sim->m->jnt_stiffness[0] = 0.1;
    sim->m->qpos_spring[0] = 1;
    sim_send(sim, "pid", "set kp=8 ki=60 kd=0.3");
    strays[warm] = stray(sim, 0.5);
    sim_free(sim);
  }
  report("the stray with a warm start, over that without", strays[1] / strays[0], 0.02);
}

TEST(the_arm_starts_at_rest_under_a_load_in_any_pose) {
  Sim* sim = with_setting("scenes/ur5e/table.xml", 0.15);
  for (int pose = 0; pose < 3; pose++) {
    mj_resetDataKeyframe(sim->m, sim->d, 0);
    for (int i = 0; i < 6; i++) sim->d->qpos[i] += 0.2 * sin(1 + i + 7 * pose);
    sim->d->qpos[1] -= 0.3;
    mju_copy(sim->d->ctrl, sim->d->qpos, 6);
    report("the arm's stray in rad", stray(sim, 0.1), 2e-5);
    assert_true(sim_get(sim, "arm/mode") > 0 && sim_get(sim, "arm/fault") == 0);
  }
  sim_free(sim);
}

// After a cold start its brakes stop it at 140 rad/s².
TEST(the_arm_that_starts_at_speed_comes_to_rest_gently) {
  Sim* sim = with_setting("models/ur5e/ur5e.xml", 0.15);
  mjData* d = sim->d;
  mj_resetDataKeyframe(sim->m, d, 0);
  mju_zero(d->ctrl, 6);
  mju_fill(d->qvel, 1.5, 6);
  double hardest = 0;
  while (d->time < 0.6) {
    mj_step(sim->m, d);
    for (int i = 0; i < 3; i++) hardest = fmax(hardest, fabs(d->qacc[i]));
  }
  report("its hardest braking in rad/s²", hardest, 15);
  assert_true(mju_norm(d->qvel, 6) < 0.01 && sim_get(sim, "arm/fault") == 0);
  sim_free(sim);
}

RUN_TESTS(CASE(the_first_step_has_the_torque_of_the_law_at_any_pose_and_speed),
          CASE(a_model_that_asks_for_it_needs_no_call_also_when_it_has_been_changed),
          CASE(a_fault_for_time_0_waits_for_it),
          CASE(an_integrator_learns_its_load_if_it_is_given_the_time),
          CASE(the_arm_starts_at_rest_under_a_load_in_any_pose),
          CASE(the_arm_that_starts_at_speed_comes_to_rest_gently))
