// What the firmware and the RCU know of the legs, against MuJoCo's model of them.
#include "controllers/biped/leg.h"
#include "jcb/ankle.h"
#include "tests/support/sim.h"

enum { FIRST_QPOS = 7, FIRST_DOF = 6, GRID = 40 };

static const char* const FILE_NAME = "models/biped/biped.xml";

// As the RCU uploads it, in words.
static JcbConfig ankle_config(void) {
  Link links[LEG_BOARDS];
  robot_init_leg(links);
  return links[robot_board_of(Y5)].axis[0].config;
}

static void screw_lengths(double lengths[2], const Sim* sim, int leg, double pitch, double roll) {
  sim->d->qpos[FIRST_QPOS + leg * LEG_JOINTS + Y5] = pitch;
  sim->d->qpos[FIRST_QPOS + leg * LEG_JOINTS + X6] = roll;
  mj_fwdKinematics(sim->m, sim->d);
  for (int screw = 0; screw < 2; screw++) lengths[screw] = sim->d->ten_length[2 * leg + screw];
}

// From one mechanical stop to the other.
static double along_range(const Sim* sim, int leg_joint, int step) {
  const mjtNum* range = sim->m->jnt_range + (ptrdiff_t)2 * (1 + leg_joint);
  return range[0] + (range[1] - range[0]) * step / (double)GRID;
}

TEST(the_firmwares_screw_lengths_are_mujocos_within_a_count) {
  Sim* sim = sim_file(FILE_NAME);
  const JcbConfig config = ankle_config();
  double worst = 0;
  for (int leg = 0; leg < LEGS; leg++) {
    double zero[2];
    screw_lengths(zero, sim, leg, 0, 0);
    for (int i = 0; i < (GRID + 1) * (GRID + 1); i++) {
      const double pitch = along_range(sim, Y5, i / (GRID + 1));
      const double roll = along_range(sim, X6, i % (GRID + 1));
      double lengths[2];
      Q24 travel[2];
      screw_lengths(lengths, sim, leg, pitch, roll);
      ankle_travel(travel, (Q24)lround(pitch * 0x1p24), (Q24)lround(roll * 0x1p24), &config);
      for (int screw = 0; screw < 2; screw++) {
        worst = fmax(worst, fabs(travel[screw] * 0x1p-24 - (lengths[screw] - zero[screw])));
      }
    }
  }
  report("screw length, in encoder counts", worst * config.screw_counts, 1);
  sim_free(sim);
}

// The size of the formula's error, for a true torque of 1 N·m about one joint.
static double formula_error(const Sim* sim, double pitch, double roll, int axis) {
  const double step = 1e-6;
  const JcbConfig config = ankle_config();
  double at[2];
  double arms[2][2];  // by joint and screw
  screw_lengths(at, sim, LEFT, pitch, roll);
  screw_lengths(arms[0], sim, LEFT, pitch + step, roll);
  screw_lengths(arms[1], sim, LEFT, pitch, roll + step);
  for (int i = 0; i < 4; i++) arms[i / 2][i % 2] = (arms[i / 2][i % 2] - at[i % 2]) / step;

  // The forces that have no moment about the other joint.
  const double* other = arms[!axis];
  const double scale = 65536 / (arms[axis][0] * other[1] - arms[axis][1] * other[0]);
  Q16 torque[2];
  ankle_torque(torque, (Q16)lround(other[1] * scale), (Q16)lround(-other[0] * scale), &config);
  return hypot(torque[axis] / 65536.0 - 1, torque[!axis] / 65536.0);
}

// The greatest error of a pitch and of a roll torque, at the worst pose in each range of angles.
TEST(the_zero_angle_torque_formula_errs_as_documented) {
  static const struct {
    double pitch[2], roll, percent[2];
  } rows[] = {{{0, 0}, 0, {0, 0}},
              {{-0.44, -0.44}, 0, {9, 9}},
              {{-0.75, -0.15}, 0.2, {29, 37}},
              {{-1.05, 0.6}, 0.4, {69, 112}},
              {{-1.15, 0.7}, 0.5, {91, 169}}};
  Sim* sim = sim_file(FILE_NAME);
  for (int row = 0; row < COUNT_OF(rows); row++) {
    const double* range = rows[row].pitch;
    for (int axis = 0; axis < 2; axis++) {
      double worst = 0;
      for (int i = 0; i <= GRID; i++) {
        for (int j = 0; j <= GRID; j++) {
          const double pitch = range[0] + (range[1] - range[0]) * i / (double)GRID;
          const double roll = rows[row].roll * (2 * j / (double)GRID - 1);
          worst = fmax(worst, formula_error(sim, pitch, roll, axis));
        }
      }
      assert_near(100 * worst, rows[row].percent[axis], row ? 0.5 : 0.01);
    }
  }
  sim_free(sim);
}

// The trunk is at the origin and upright.
static void place_legs(const Sim* sim, const double angles[LEG_JOINTS]) {
  mju_zero3(sim->d->qpos);
  for (int i = 0; i < JOINTS; i++) sim->d->qpos[FIRST_QPOS + i] = angles[i % LEG_JOINTS];
  mj_forward(sim->m, sim->d);
}

static void assert_foot_at(Sim* sim, int leg, const Pose* foot) {
  static const char* const names[LEGS][6] = {
      {"left_foot/x", "left_foot/y", "left_foot/z", "left_foot/yaw", "left_foot/pitch",
       "left_foot/roll"},
      {"right_foot/x", "right_foot/y", "right_foot/z", "right_foot/yaw", "right_foot/pitch",
       "right_foot/roll"}};
  const double values[] = {foot->position.x, foot->position.y, foot->position.z,
                           foot->yaw,        foot->pitch,      foot->roll};
  for (int i = 0; i < 6; i++) assert_near(sim_get(sim, names[leg][i]), values[i], 1e-9);
}

TEST(the_rcu_puts_a_foot_where_it_means_to_and_knows_where_it_is) {
  Sim* sim = sim_file(FILE_NAME);
  const Pose trunk = {0};
  uint32_t seed = 3;
  for (int i = 0; i < 200; i++) {
    const int leg = i % LEGS;
    Pose foot = {.position.x = random_between(&seed, -0.12, 0.12)};
    foot.position.y = leg_side(leg) * random_between(&seed, 0, 0.12);
    foot.position.z = random_between(&seed, -0.37, -0.28);
    foot.yaw = random_between(&seed, -0.4, 0.4);
    foot.roll = random_between(&seed, -0.2, 0.2);
    double angles[LEG_JOINTS];
    leg_angles(angles, leg, &trunk, &foot);
    place_legs(sim, angles);
    assert_foot_at(sim, leg, &foot);

    for (int joint = 0; joint < LEG_JOINTS; joint++)
      angles[joint] = random_between(&seed, -0.4, 0.4);
    foot = leg_shape(leg, &trunk, angles).foot;
    place_legs(sim, angles);
    assert_foot_at(sim, leg, &foot);
  }
  sim_free(sim);
}

// MuJoCo has the links' full inertias, where the RCU has five point masses.
TEST(the_expected_torques_are_mujocos_inverse_dynamics) {
  Sim* sim = sim_file(FILE_NAME);
  const Pose trunk = {0};
  const double time = 1e-4;
  uint32_t seed = 4;
  for (int i = 0; i < 200; i++) {
    double angles[LEG_JOINTS];
    double later[LEG_JOINTS];
    for (int joint = 0; joint < LEG_JOINTS; joint++)
      angles[joint] = random_between(&seed, -0.5, 0.5);
    place_legs(sim, angles);
    mju_zero(sim->d->qacc, (int)sim->m->nv);
    for (int joint = 0; joint < LEG_JOINTS; joint++) {
      sim->d->qacc[FIRST_DOF + joint] = random_between(&seed, -20, 20);
      later[joint] = angles[joint] + sim->d->qacc[FIRST_DOF + joint] * time * time / 2;
    }
    const LegShape shape = leg_shape(LEFT, &trunk, angles);
    const LegShape next = leg_shape(LEFT, &trunk, later);
    Vec3 accelerations[LEG_MASSES];
    for (int j = 0; j < LEG_MASSES; j++) {
      accelerations[j] = vec_scale(vec_sub(next.masses[j], shape.masses[j]), 2 / (time * time));
    }

    mjtNum truth[FIRST_DOF + JOINTS];
    double torques[LEG_JOINTS];
    mj_rne(sim->m, sim->d, 1, truth);
    mj_applyFT(sim->m, sim->d, (mjtNum[]){-5, 3, -40}, NULL, (mjtNum[]){0.02, 0.05, -0.4},
               mj_name2id(sim->m, mjOBJ_BODY, "left_foot"), truth);
    leg_torques(torques, &shape, accelerations, (Vec3){5, -3, 40}, (Vec3){0.02, 0.05, -0.4});
    for (int joint = 0; joint < LEG_JOINTS; joint++) {
      assert_near(torques[joint], truth[FIRST_DOF + joint], 0.05);
    }
  }
  sim_free(sim);
}

RUN_TESTS(CASE(the_firmwares_screw_lengths_are_mujocos_within_a_count),
          CASE(the_zero_angle_torque_formula_errs_as_documented),
          CASE(the_rcu_puts_a_foot_where_it_means_to_and_knows_where_it_is),
          CASE(the_expected_torques_are_mujocos_inverse_dynamics))
