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

// Levers under gravity, with the joints a, b and c.
static void write_levers(const char* before, const char* actuators, const char* key) {
  static const char LEVER[] =
      "axis='0 1 0' armature='.01' damping='.1'/><geom type='capsule' fromto='0 0 0 .2 0 0' "
      "size='.02' contype='0'/></body>";
  write_file("levers.xml",
             "<mujoco>%s<option timestep='.0005' integrator='implicitfast'/><worldbody>"
             "<body><joint name='a' %s<body><joint name='b' %s<body><joint name='c' %s</worldbody>"
             "<actuator>%s</actuator><keyframe><key %s/></keyframe></mujoco>",
             before, LEVER, LEVER, LEVER, actuators, key);
}

// From their first keyframes on, the two keep within 0.015 rad of each other.
static void expect_alike(const char* first, const char* second) {
  Sim* sims[] = {sim_path(first), sim_path(second)};
  for (int i = 0; i < 2; i++) mj_resetDataKeyframe(sims[i]->m, sims[i]->d, 0);
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < 2; i++) sim_run(sims[i], 0.15);
    for (int i = 0; i < 3; i++) {
      if (fabs(sims[0]->d->qpos[i] - sims[1]->d->qpos[i]) < 0.015) continue;
      fail_msg("%s has joint %d at %g, not %g", second, i, sims[1]->d->qpos[i],
               sims[0]->d->qpos[i]);
    }
  }
  for (int i = 0; i < 2; i++) sim_free(sims[i]);
}

TEST(a_keyframe_means_the_same_in_each_model) {
  write_levers("",
               "<position name='a' joint='a' kp='20' kv='1' timeconst='.3'/>"
               "<intvelocity name='b' joint='b' kp='5' kv='.2' gear='-2' actrange='-3 3'/>"
               "<intvelocity name='c' joint='c' kp='20' kv='1' actrange='-3 3'/>",
               "qpos='.3 .2 .1' qvel='0 0 1' ctrl='.5 0 0' act='.5 -.8 .6'");
  assert_int_equal(jcbsim("new keyed --from levers.xml --ideal c")->status, 0);
  expect_alike("levers.xml", "keyed/model/robot.xml");
  expect_alike("levers.xml", "keyed/model/legged.xml");
}

TEST(a_pid_and_a_one_sided_motor_act_as_in_the_original) {
  write_levers("",
               "<pid joint='a' kp='1' kv='.1' ki='5' imax='.02' gear='-2' input='pos'/>"
               "<pid joint='b' kp='20' kv='1' slewmax='1' input='pos'/>"
               "<motor joint='c' gear='-2' ctrlrange='-1 1' forcerange='-.2 1'/>",
               "qpos='0 0 1.57' ctrl='0 .5 0'");
  assert_int_equal(jcbsim("new pid --from levers.xml")->status, 0);
  expect_alike("levers.xml", "pid/model/robot.xml");
  AUTO_FREE char* model = read_file("pid/model/robot.xml");
  assert_contains(model, "ctrlrange=\"-0.2 1\"");

  write_levers(
      "<extension><plugin plugin='mujoco.pid'><instance name='pid'><config key='kp' value='1'/>"
      "<config key='kd' value='.1'/><config key='ki' value='5'/><config key='imax' value='.1'/>"
      "</instance></plugin></extension>",
      "<plugin name='a' joint='a' instance='pid' gear='-2' actdim='1'/>"
      "<pid joint='b' kp='20' kv='1' slewmax='1' input='pos'/>"
      "<motor joint='c' gear='-2' ctrlrange='-1 1' forcerange='-.2 1'/>",
      "qpos='0 0 1.57' ctrl='0 .5 0'");
  assert_int_equal(
      shell("jcbsim new plugin --from levers.xml && diff pid/model/robot.xml plugin/model")->status,
      0);
  expect_refusal(jcbsim("new ideal --from levers.xml --ideal a"), "'a' cannot stay ideal");
}

TEST(masses_are_those_that_mujoco_works_out) {
  write_file("scaled.xml",
             "<mujoco><compiler settotalmass='14' inertiafromgeom='true'/><worldbody>"
             "<body><joint name='a'/><geom size='.1'/></body>"
             "<body><joint type='slide'/><geom size='.02' mass='1e-9' contype='0'/></body>"
             "</worldbody><actuator><motor joint='a'/></actuator></mujoco>");
  assert_int_equal(jcbsim("new scaled --from scaled.xml")->status, 0);
  Sim* sim = sim_path("scaled/model/robot.xml");
  assert_true(fabs(mj_getTotalmass(sim->m) - 14) < 1e-9);
  sim_free(sim);
}

#define URDF_LINK(name, shape)                                    \
  "<link name='" name                                             \
  "'><inertial><mass value='.4'/><inertia ixx='.002' iyy='.002' " \
  "izz='.002' ixy='0' ixz='0' iyz='0'/></inertial>" shape "</link>"
#define URDF_JOINT(parent, child, place)                                                   \
  "<joint name='" child "' type='revolute'><parent link='" parent "'/><child link='" child \
  "'/><origin xyz='" place                                                                 \
  "'/><axis xyz='0 1 0'/><limit lower='-3' upper='3' effort='9' "                          \
  "velocity='30'/></joint>"
#define FOLDED_LEG(name, place)                                                             \
  URDF_LINK(name "_thigh", "")                                                              \
  URDF_LINK(name "_shank",                                                                  \
            "<collision><origin xyz='.15 0 0'/><geometry><sphere radius='.02'/></geometry>" \
            "</collision>")                                                                 \
  URDF_JOINT("trunk", name "_thigh", place) URDF_JOINT(name "_thigh", name "_shank", "-.15 0 0")

TEST(a_urdf_quadruped_that_lies_folded_gets_up) {
  write_file("flat.urdf", "<robot name='flat'>%s%s%s</robot>", URDF_LINK("trunk", ""),
             FOLDED_LEG("a", ".2 .1 0") FOLDED_LEG("b", ".2 -.1 0"),
             FOLDED_LEG("c", "-.2 .1 0") FOLDED_LEG("d", "-.2 -.1 0"));
  assert_contains(jcbsim("new flat --from flat.urdf")->out, "bus_fault, stand, squat.");
}

RUN_TESTS(CASE(a_keyframe_means_the_same_in_each_model),
          CASE(a_pid_and_a_one_sided_motor_act_as_in_the_original),
          CASE(masses_are_those_that_mujoco_works_out),
          CASE(a_urdf_quadruped_that_lies_folded_gets_up),
          CASE(a_quadruped_with_torque_motors_stands_and_squats),
          CASE(a_urdf_gripper_holds_a_box_with_its_mimic_finger),
          CASE(every_kind_of_ctrl_moves_its_joint_as_in_the_original))
