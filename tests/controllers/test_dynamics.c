// The UR5e's MJCF and the arm controller's own dynamics, each against the values that Pinocchio 3.9
// gives for the same parameters.
#include <jansson.h>

#include "controllers/arm/dynamics.h"
#include "controllers/arm/quintic.h"
#include "tests/support/sim.h"

enum { JOINTS = 6 };

static const double REST[JOINTS];

typedef struct {
  double pose[4][4], jacobian[6][6], mass[6][6], g[6], c[6], tau[6];
} Dynamics;

typedef void (*Compute)(Dynamics* out, const double* q, const double* qd, const double* qdd,
                        void* context);

// Flattens an array of numbers or of such arrays.
static double* read_numbers(double* out, const json_t* json) {
  if (json_is_number(json)) *out++ = json_number_value(json);
  for (size_t i = 0; i < json_array_size(json); i++)
    out = read_numbers(out, json_array_get(json, i));
  return out;
}

static double worst_difference(Compute compute, void* context) {
  static const char* const keys[] = {"flange_pose", "jacobian", "M",  "g",  "c",
                                     "tau",         "q",        "qd", "qdd"};
  json_t* reference = json_load_file(SOURCE_DIR "/tests/data/ur5e_reference.json", 0, NULL);
  const json_t* states = json_object_get(reference, "states");
  enum { COUNT = sizeof(Dynamics) / sizeof(double) };
  double worst = 0;
  assert_int_equal(json_array_size(states), 23);
  for (size_t i = 0; i < json_array_size(states); i++) {
    double expected[COUNT + 18] = {0};
    double* end = expected;
    for (int k = 0; k < COUNT_OF(keys); k++)
      end = read_numbers(end, json_object_get(json_array_get(states, i), keys[k]));
    assert_int_equal(end - expected, COUNT + 18);

    Dynamics dynamics = {.pose[3][3] = 1};
    double actual[COUNT];
    compute(&dynamics, expected + COUNT, expected + COUNT + 6, expected + COUNT + 12, context);
    memcpy(actual, &dynamics, sizeof actual);
    for (int j = 0; j < COUNT; j++) {
      assert_true(isfinite(actual[j]));
      worst = fmax(worst, fabs(actual[j] - expected[j]));
    }
  }
  json_decref(reference);
  return worst;
}

static VecN joints_of(const double* values) {
  VecN v = {{0}};
  mju_copy(v.at, values, JOINTS);
  return v;
}

static void controller_torque(double* torque, const Body* payload, const Frames* frames,
                              const double* qd, const double* qdd, double gravity) {
  const VecN speed = joints_of(qd);
  const VecN acceleration = joints_of(qdd);
  const VecN found = arm_inverse_dynamics(&ur5e, payload, frames,
                                          &(ArmMotion){&speed, &acceleration, {0, 0, -gravity}});
  mju_copy(torque, found.at, JOINTS);
}

static void by_controller(Dynamics* out, const double* q, const double* qd, const double* qdd,
                          void* payload) {
  const VecN position = joints_of(q);
  Frames frames;
  Jacobian jacobian;
  arm_kinematics(&frames, &ur5e, &position);
  const Pose* flange = &frames.flange;
  const Vec3 columns[] = {flange->rotation.x, flange->rotation.y, flange->rotation.z,
                          flange->position};
  for (int i = 0; i < 4; i++) {
    out->pose[0][i] = columns[i].x;
    out->pose[1][i] = columns[i].y;
    out->pose[2][i] = columns[i].z;
  }
  arm_jacobian(&jacobian, &ur5e, &frames, (Vec3){0});
  const MatN mass = arm_mass_matrix(&ur5e, payload, &frames);
  for (int i = 0; i < JOINTS; i++) {
    for (int row = 0; row < 6; row++) out->jacobian[row][i] = jacobian.column[i].at[row];
    mju_copy(out->mass[i], mass.at[i], JOINTS);
  }
  controller_torque(out->g, payload, &frames, REST, REST, GRAVITY);
  controller_torque(out->c, payload, &frames, qd, REST, 0);
  controller_torque(out->tau, payload, &frames, qd, qdd, GRAVITY);
}

// mj_rne knows the links alone, with no armature.
static void links_torque(double* torque, const Sim* sim, const double* qd, const double* qdd,
                         double gravity) {
  sim->m->opt.gravity[2] = -gravity;
  mju_copy(sim->d->qvel, qd, JOINTS);
  mju_copy(sim->d->qacc, qdd, JOINTS);
  mj_comVel(sim->m, sim->d);
  mj_rne(sim->m, sim->d, 1, torque);
}

static void by_mujoco(Dynamics* out, const double* q, const double* qd, const double* qdd,
                      void* context) {
  const Sim* sim = context;
  const ptrdiff_t site = mj_name2id(sim->m, mjOBJ_SITE, "flange");
  mju_copy(sim->d->qpos, q, JOINTS);
  mj_kinematics(sim->m, sim->d);
  mj_comPos(sim->m, sim->d);
  for (ptrdiff_t row = 0; row < 3; row++) {
    mju_copy3(out->pose[row], sim->d->site_xmat + 9 * site + 3 * row);
    out->pose[row][3] = sim->d->site_xpos[3 * site + row];
  }
  mj_jacSite(sim->m, sim->d, (mjtNum*)out->jacobian, (mjtNum*)out->jacobian + 18, (int)site);
  for (int i = 0; i < JOINTS; i++) {
    double unit[JOINTS] = {0};
    unit[i] = 1;
    links_torque(out->mass[i], sim, REST, unit, 0);
  }
  links_torque(out->g, sim, REST, REST, GRAVITY);
  links_torque(out->c, sim, qd, REST, 0);
  links_torque(out->tau, sim, qd, qdd, GRAVITY);
}

TEST(the_controller_matches_the_reference) {
  report("controller against Pinocchio", worst_difference(by_controller, &(Body){0}), 1e-9);
  assert_true(worst_difference(by_controller, &(Body){.mass = 1e-6}) > 1e-9);
}

TEST(the_mjcf_matches_the_reference) {
  Sim* sim = sim_file("models/ur5e/ur5e.xml");
  assert_near(sim->m->opt.gravity[2], -9.81, 0);
  for (int i = 0; i < JOINTS; i++)
    assert_string_equal(mj_id2name(sim->m, mjOBJ_JOINT, i), ur5e.drives[i].name);
  report("MJCF against Pinocchio", worst_difference(by_mujoco, sim), 1e-9);
  sim_free(sim);
}

TEST(a_payload_weighs_what_the_probe_does) {
  static const double q[] = {0.3, -1, 1.2, -0.4, 0.9, 0.2};
  static const double qd[] = {1, -2, 0.5, 3, -1, 2};
  const double across = 0.5 * (3 * 0.028 * 0.028 + 0.05 * 0.05) / 12;
  Body probe = {0.5, {0, 0, 0.025}, {{across, 0, 0}, {0, across, 0}, {0, 0, 0.25 * 0.028 * 0.028}}};
  Sim* sim = sim_file("scenes/ur5e/table.xml");
  Dynamics ours;
  Dynamics theirs;
  by_controller(&ours, q, qd, q, &probe);
  by_mujoco(&theirs, q, qd, q, sim);
  for (int i = 0; i < JOINTS; i++) assert_near(ours.tau[i], theirs.tau[i], 1e-9);
  sim_free(sim);
}

TEST(a_quintic_meets_its_ends_and_its_own_derivatives) {
  uint32_t seed = 9;
  for (int i = 0; i < 1000; i++) {
    const Sample start = {random_between(&seed, -3, 3), random_between(&seed, -2, 2),
                          random_between(&seed, -5, 5)};
    const double duration = random_between(&seed, 0.5, 4);
    const double time = random_between(&seed, 0.01, 0.99) * duration;
    const Sample first = quintic_at(start, 1, duration, 0);
    const Sample last = quintic_at(start, 1, duration, duration - 1e-9);
    const Sample before = quintic_at(start, 1, duration, time - 1e-6);
    const Sample after = quintic_at(start, 1, duration, time + 1e-6);
    assert_near(fabs(first.position - start.position) + fabs(first.speed - start.speed), 0, 1e-12);
    assert_near(first.acceleration, start.acceleration, 1e-12);
    assert_near(fabs(last.position - 1) + fabs(last.speed) + fabs(last.acceleration), 0, 1e-5);
    assert_near(quintic_at(start, 1, duration, time).speed,
                (after.position - before.position) / 2e-6, 1e-6);
    assert_near(quintic_at(start, 1, duration, time).acceleration,
                (after.speed - before.speed) / 2e-6, 1e-5);
  }
}

RUN_TESTS(CASE(the_controller_matches_the_reference), CASE(the_mjcf_matches_the_reference),
          CASE(a_payload_weighs_what_the_probe_does),
          CASE(a_quintic_meets_its_ends_and_its_own_derivatives))
