// jcbsim new --from, judged against the original model in plain MuJoCo. .ci/slow/own-robot builds
// the firmware that it copies, and breaks that.
#include <stdio.h>

#include "tests/support/command.h"

#define ROBOTS SOURCE_DIR "/tests/new/robots/"

static Sim* sim_path(const char* path) {
  AUTO_FREE char* real = format_text("%s", shell("printf %%s \"$(realpath %s)\"", path)->out);
  char message[512] = "";
  mjModel* m = mj_loadXML(real, NULL, message, sizeof message);
  if (!m) fail_msg("%s", message);
  return sim_of(m);
}

static void expect_passes(const char* request, const char* scenarios, const char* total) {
  const Output* output = jcbsim("new %s", request);
  assert_int_equal(output->status, 0);
  assert_contains(output->out, scenarios);
  assert_contains(jcbsim("test %.*s/scenarios --jobs 1", (int)strcspn(request, " "), request)->out,
                  total);
}

TEST(a_quadruped_with_torque_motors_stands_and_squats) {
  expect_passes("dog --from models/plain/quadruped.xml",
                "12 actuators, and the scenarios hold, step, push, bus_fault, ctrl, stand, squat.",
                "7 passed, 0 failed");

  // One motor is a third weaker than its board believes.
  const Output* output = jcbsim(
      "test dog/scenarios/push.yaml dog/scenarios/ctrl.yaml --set "
      "rear_left_knee_drive.torque_constant=0.2");
  assert_contains(output->out, "FAIL  rear_left_knee gives way");
  assert_contains(output->out, "FAIL  rear_left_knee pulls");
  assert_int_equal(jcbsim("run dog/scenarios/squat.yaml --set '*_drive.current_limit=0.8'")->status,
                   1);
}

TEST(a_urdf_gripper_holds_a_box_with_its_mimic_finger) {
  expect_passes("hand --from " ROBOTS "gripper/urdf/gripper.urdf",
                "2 actuators, and the scenarios hold, step, push, bus_fault, grip.",
                "5 passed, 0 failed");
  assert_contains(jcbsim("run hand/scenarios/grip.yaml --set left_drive.current_limit=0.2")->out,
                  "FAIL  it holds the box");
  AUTO_FREE char* settings = read_file("hand/drives.yaml");
  assert_contains(settings, "base: fixed  # guess");
  assert_contains(settings,
                  "from the model: peak_torque: 4 N·m, top_speed: 3 rad/s, friction: 0.02 N·m");

  Sim* sim = sim_path("hand/model/robot.xml");
  assert_false(sim->m->jnt_limited[mj_name2id(sim->m, mjOBJ_JOINT, "roll")]);
  assert_int_equal(sim->m->mesh_facenum[mj_name2id(sim->m, mjOBJ_MESH, "palm")], 4);
  sim->d->ctrl[1] = 0.02;
  sim_run(sim, 0.3);
  assert_true(fabs(sim_get(sim, "right/position") + 0.02) < 1e-4);
  sim_free(sim);
}

TEST(every_kind_of_ctrl_moves_its_joint_as_in_the_original) {
  expect_passes("laws --from " ROBOTS "laws.xml", "7 actuators", "5 passed, 0 failed");
  Sim* original = sim_path(ROBOTS "laws.xml");
  Sim* wired = sim_path("laws/model/robot.xml");
  const mjModel* m = original->m;
  assert_int_equal(wired->m->nq, m->nq);
  assert_int_equal(wired->m->nu, m->nu);
  assert_string_equal(mj_id2name(wired->m, mjOBJ_SENSOR, 0), "bus");
  assert_string_equal(mj_id2name(wired->m, mjOBJ_KEY, 0), "bent");
  assert_memory_equal(wired->m->key_qpos, m->key_qpos, (size_t)m->nq * sizeof(double));
  assert_memory_equal(wired->m->key_ctrl, m->key_ctrl, (size_t)m->nu * sizeof(double));

  // Armature is counted once.
  for (int i = 0; i < m->nv; i++) {
    assert_true(relative(wired->m->dof_invweight0[i], m->dof_invweight0[i]) < 1e-6);
  }

  // The margin is for the guessed friction, and for 4 ms on the way to the motor.
  static const double ctrl[] = {0.5, 1.2, 10, 0.7, 0.1, 0.8, -0.4};
  original->m->opt.timestep = 0.0005;
  mj_resetDataKeyframe(original->m, original->d, 0);
  mj_resetDataKeyframe(wired->m, wired->d, 0);
  sim_run(original, 0.01);
  sim_run(wired, 0.01);
  mju_copy(original->d->ctrl, ctrl, COUNT_OF(ctrl));
  mju_copy(wired->d->ctrl, ctrl, COUNT_OF(ctrl));
  for (int round = 0; round < 5; round++) {
    sim_run(original, 0.1);
    sim_run(wired, 0.1);
    for (int i = 0; i < COUNT_OF(ctrl); i++) {
      const int at = m->jnt_qposadr[m->actuator_trnid[2 * (ptrdiff_t)i]];
      const double moved = fabs(original->d->qpos[at] - m->key_qpos[at]);
      const double miss = fabs(wired->d->qpos[at] - original->d->qpos[at]);
      const double speed = original->d->qvel[m->jnt_dofadr[m->actuator_trnid[2 * (ptrdiff_t)i]]];
      if (miss < 0.02 * moved + 0.004 * fabs(speed)) continue;
      fail_msg("actuator %d is %g off after %g", i, miss, moved);
    }
  }
  sim_free(original);
  sim_free(wired);
}

RUN_TESTS(CASE(a_quadruped_with_torque_motors_stands_and_squats),
          CASE(a_urdf_gripper_holds_a_box_with_its_mimic_finger),
          CASE(every_kind_of_ctrl_moves_its_joint_as_in_the_original))
