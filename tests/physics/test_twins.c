// Random mechanisms with drives and sensors, each against its twin in plain MuJoCo.
// TWINS=1000 sets their number, and FIRST_TWIN=7 where they start.
#include <stdio.h>

#include "tests/physics/random_model.h"
#include "tests/support/sim.h"

enum { STEPS = 300, DISTURBED_AT = 150, FINER = 8 };

enum { POSITION, SPEED, ENCODER, LOAD_CELL, IMU, WRIST, IMU_EXACT, WRIST_EXACT, MEASURES };

// The twin's rigid gear is a soft constraint, which sets the first limits. An error is the rms of
// the difference over that of the reference plus the floor.
static const struct {
  const char* name;
  double floor, limit;
} measures[MEASURES] = {
    {"joint positions", 0.01, 0.005},
    {"joint speeds", 0.1, 0.02},
    {"motor encoders", 0.01, 0.01},
    {"load cells", 1, 0.05},
    {"IMU against the twin's", 1, 0.02},
    {"force sensor against the twin's", 1, 0.02},
    {"IMU against MuJoCo's in the same model", 1, 1e-9},
    {"force sensor against the springs that it hangs on", 1, 1e-4},
};

typedef struct {
  RandomModel model;
  uint32_t seed;
  int substeps;  // by which the timestep is divided
  Sim *ours, *twin;
  double differences[MEASURES], references[MEASURES], counts[MEASURES];
} Pair;

static void compare(Pair* pair, int measure, const double* values, const double* references,
                    int count) {
  for (int i = 0; i < count; i++) {
    pair->differences[measure] += pow(values[i] - references[i], 2);
    pair->references[measure] += pow(references[i], 2);
    pair->counts[measure]++;
  }
}

static ptrdiff_t id_of(const Sim* sim, int type, char letter, int number) {
  return mj_name2id(sim->m, type, (char[]){letter, (char)('0' + number), '\0'});
}

static const mjtNum* sensor_of(const Sim* sim, const char* name) {
  return sim->d->sensordata + sim->m->sensor_adr[mj_name2id(sim->m, mjOBJ_SENSOR, name)];
}

static const double* channels_of(const Sim* sim, const char* name) {
  return jcbsim_device(sim->m, sim->d, sim_device(sim, name)).channels;
}

// How soft a constraint is depends on these, and so on where a rotor's inertia is counted.
// On a branched tendon MuJoCo can even make them negative.
// The twin's rigid gears are made much harder than any other.
static void share_weights(const mjModel* twin, const mjModel* ours, int drives) {
  for (int i = 0; i < ours->nv; i++) ours->dof_invweight0[i] = fabs(ours->dof_invweight0[i]);
  for (int i = 0; i < 2 * ours->nbody; i++)
    ours->body_invweight0[i] = fabs(ours->body_invweight0[i]);
  for (int i = 0; i < ours->ntendon; i++)
    ours->tendon_invweight0[i] = fabs(ours->tendon_invweight0[i]);
  mju_copy(twin->dof_invweight0, ours->dof_invweight0, (int)ours->nv);
  mju_copy(twin->body_invweight0, ours->body_invweight0, 2 * (int)ours->nbody);
  mju_copy(twin->tendon_invweight0, ours->tendon_invweight0, (int)twin->ntendon - drives);
  mju_fill(twin->tendon_invweight0 + twin->ntendon - drives, 1e-3, drives);
}

// Only the compiled model knows where a tendon's limits are within reach.
static void limit_strap(const mjModel* m) {
  const ptrdiff_t strap = mj_name2id(m, mjOBJ_TENDON, "strap");
  if (strap < 0) return;
  m->tendon_range[2 * strap] = m->tendon_length0[strap] - 0.02;
  m->tendon_range[2 * strap + 1] = m->tendon_length0[strap] + 0.02;
}

// Gives the twin our pose and speeds. Its gears keep `twists`, and their rotors move with them.
static void place_twin(const Pair* pair, const double* twists) {
  const mjModel* m = pair->twin->m;
  mjData* d = pair->twin->d;
  mju_copy(d->qpos, pair->ours->d->qpos, (int)pair->ours->m->nq);
  mju_copy(d->qvel, pair->ours->d->qvel, (int)pair->ours->m->nv);
  mj_forward(m, d);
  for (int i = 0; i < pair->model.drive_count; i++) {
    const ptrdiff_t gear = id_of(pair->twin, mjOBJ_TENDON, 'g', i);
    d->qpos[pair->ours->m->nq + i] += d->ten_length[gear] - m->tendon_length0[gear] + twists[i];
    const bool moves = m->ten_J_rownnz[gear] > 1;  // anything but the rotor
    const bool slack = pair->model.drives[i].cable && twists[i] > 0;
    if (moves && !slack) d->qvel[pair->ours->m->nv + i] += d->ten_velocity[gear];
  }
}

static void scramble(Pair* pair, mjtNum* qpos, mjtNum* qvel) {
  const mjModel* m = pair->ours->m;
  for (int i = 0; i < m->nv; i++) qvel[i] = random_between(&pair->seed, -1, 1);
  mj_integratePos(m, qpos, qvel, 0.01);
  for (int i = 0; i < m->nv; i++) qvel[i] = random_between(&pair->seed, -1, 1);
}

static double twist_of(const Pair* pair, int drive) {
  const ptrdiff_t gear = id_of(pair->twin, mjOBJ_TENDON, 'g', drive);
  return pair->twin->m->tendon_length0[gear] - pair->twin->d->ten_length[gear];
}

// As a host does, which sets qpos and qvel and knows nothing of rotors.
static void disturb(Pair* pair) {
  double twists[MOST_DRIVES];
  mj_forward(pair->twin->m, pair->twin->d);
  for (int i = 0; i < pair->model.drive_count; i++) twists[i] = twist_of(pair, i);
  scramble(pair, pair->ours->d->qpos, pair->ours->d->qvel);
  place_twin(pair, twists);
}

// The dampers are controls, so that the twin takes them explicitly whatever its integrator.
static void control(const Pair* pair, int step) {
  const Sim* twin = pair->twin;
  mju_fill(pair->ours->d->ctrl, 1, (int)pair->ours->m->nu);
  mju_fill(twin->d->ctrl, 1, (int)twin->m->nu);
  for (int i = 0; i < pair->model.drive_count; i++) {
    const RandomDrive* drive = &pair->model.drives[i];
    const double torque = 5 * sin(0.03 * step / pair->substeps + 2 * i);
    pair->ours->d->ctrl[id_of(pair->ours, mjOBJ_ACTUATOR, 'd', i)] = torque;
    twin->d->ctrl[id_of(twin, mjOBJ_ACTUATOR, 'd', i)] =
        torque - drive->viscous * twin->d->qvel[pair->ours->m->nv + i];
    if (drive->stiffness == 0) continue;
    const ptrdiff_t gear = id_of(twin, mjOBJ_TENDON, 'g', i);
    const bool slack = drive->cable && twist_of(pair, i) > 0;
    twin->d->ctrl[id_of(twin, mjOBJ_ACTUATOR, 'g', i)] =
        drive->stiffness * twin->m->tendon_length0[gear] -
        (slack ? 0 : drive->damping * twin->d->ten_velocity[gear]);
  }
}

static double gear_force(const Sim* twin, int drive) {
  const ptrdiff_t spring = id_of(twin, mjOBJ_ACTUATOR, 'g', drive);
  if (spring >= 0) return twin->d->actuator_force[spring];
  int row = 0;
  while (twin->d->efc_id[row] != id_of(twin, mjOBJ_EQUALITY, 'g', drive)) row++;
  return twin->d->efc_force[row];
}

// `loads` are what the cells read before the step, which for a spring is what acts in the step.
static void compare_drives(Pair* pair, const double* loads, bool disturbed) {
  for (int i = 0; i < pair->model.drive_count; i++) {
    const char digit = (char)('0' + i);
    const double count = *channels_of(pair->ours, (char[]){'e', digit, '\0'});
    const double angle = (int32_t)(uint32_t)count * 1e-5;
    compare(pair, ENCODER, &angle, pair->twin->d->qpos + pair->ours->m->nq + i, 1);
    const double force = gear_force(pair->twin, i);
    if (pair->model.drives[i].stiffness == 0) {
      compare(pair, LOAD_CELL, channels_of(pair->ours, (char[]){'l', digit, '\0'}), &force, 1);
    } else if (!disturbed) {
      compare(pair, LOAD_CELL, loads + i, &force, 1);
    }
  }
}

// What the tool's three slides and its ball are about to pass on through their springs and dampers.
static void flexure_loads(double loads[6], const Sim* sim) {
  const mjModel* m = sim->m;
  const int joint = mj_name2id(m, mjOBJ_JOINT, "flexure");
  const int dof = m->jnt_dofadr[joint];
  mju_copy3(loads, sim->d->qpos + m->jnt_qposadr[joint]);
  mju_quat2Vel(loads + 3, sim->d->qpos + m->jnt_qposadr[joint] + 3, 1);
  for (int i = 0; i < 6; i++) {
    loads[i] *= m->opt.disableflags & mjDSBL_SPRING ? 0 : m->jnt_stiffness[m->dof_jntid[dof + i]];
    if (m->opt.disableflags & mjDSBL_DAMPER) continue;
    loads[i] += m->dof_damping[dof + i] * sim->d->qvel[dof + i];
  }
}

// The tool's six joints carry all that passes between it and its parent, gravcomp included.
static void flexure_wrench(double wrench[6], const double loads[6], const Sim* sim) {
  const mjData* d = sim->d;
  const int joint = mj_name2id(sim->m, mjOBJ_JOINT, "flexure");
  const ptrdiff_t body = sim->m->jnt_bodyid[joint];
  double force[3] = {0};
  for (int i = 0; i < 6; i++) {
    const int dof = sim->m->jnt_dofadr[joint] + i;
    wrench[i] = loads[i] - d->qfrc_gravcomp[dof];
    if (i < 3) mju_addToScl3(force, d->xaxis + 3 * (ptrdiff_t)(joint + i), wrench[i]);
  }
  mju_mulMatTVec3(wrench, d->xmat + 9 * body, force);
}

// Six readings are followed by the same six before they are quantised.
static void compare_sensors(Pair* pair, const double flexure[6]) {
  const double* imu = channels_of(pair->ours, "imu") + 6;
  const double* wrist = channels_of(pair->ours, "wrist") + 6;
  double wrench[6];
  compare(pair, IMU, imu, sensor_of(pair->twin, "accelerometer"), 6);
  if (!(pair->ours->m->opt.disableflags & mjDSBL_SENSOR)) {
    compare(pair, IMU_EXACT, imu, sensor_of(pair->ours, "accelerometer"), 6);
  }
  mju_scl(wrench, sensor_of(pair->twin, "force"), -1, 6);
  if (!pair->model.has_outside_loads) compare(pair, WRIST, wrist, wrench, 6);
  flexure_wrench(wrench, flexure, pair->ours);
  compare(pair, WRIST_EXACT, wrist, wrench, 6);
}

// The twin's rigid gears stiffen along with the step.
static void divide_step(const Pair* pair) {
  mjModel* twin = pair->twin->m;
  pair->ours->m->opt.timestep /= pair->substeps;
  twin->opt.timestep /= pair->substeps;
  for (ptrdiff_t i = pair->ours->m->neq; i < twin->neq; i++) {
    twin->eq_solref[mjNREF * i] *= pair->substeps * pair->substeps;
    twin->eq_solref[mjNREF * i + 1] *= pair->substeps;
  }
}

static void run_pair(Pair* pair) {
  const mjModel* m = pair->ours->m;
  mjData* d = pair->ours->d;
  share_weights(pair->twin->m, m, pair->model.drive_count);
  divide_step(pair);
  limit_strap(m);
  limit_strap(pair->twin->m);
  scramble(pair, m->key_qpos, m->key_qvel);
  mj_resetDataKeyframe(m, d, 0);
  place_twin(pair, (double[MOST_DRIVES]){0});
  for (int step = 0; step < STEPS * pair->substeps; step++) {
    double loads[MOST_DRIVES];
    for (int i = 0; i < pair->model.drive_count; i++) {
      loads[i] = *channels_of(pair->ours, (char[]){'l', (char)('0' + i), '\0'});
    }
    if (step == DISTURBED_AT * pair->substeps) disturb(pair);
    mj_step1(pair->twin->m, pair->twin->d);
    control(pair, step);
    mj_step2(pair->twin->m, pair->twin->d);
    double flexure[6];
    flexure_loads(flexure, pair->ours);
    mj_step(m, d);
    compare(pair, POSITION, d->qpos, pair->twin->d->qpos, (int)m->nq);
    compare(pair, SPEED, d->qvel, pair->twin->d->qvel, (int)m->nv);
    compare_drives(pair, loads, step % (DISTURBED_AT * pair->substeps) == 0);
    compare_sensors(pair, flexure);
  }
}

static int setting(const char* name, int fallback) {
  const char* text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : fallback;
}

// Fills in the errors, and says whether all are within their limits.
static bool try_pair(double errors[MEASURES], int index, int substeps) {
  Pair pair = {.seed = 2654435761U * (uint32_t)(index + 1), .substeps = substeps};
  pair.model = random_model(&pair.seed);
  pair.ours = sim_xml("%s", pair.model.ours);
  pair.twin = sim_xml("%s", pair.model.twin);
  run_pair(&pair);
  bool agree = true;
  for (int i = 0; i < MEASURES; i++) {
    const double count = fmax(1, pair.counts[i]);
    errors[i] =
        sqrt(pair.differences[i] / count) / (sqrt(pair.references[i] / count) + measures[i].floor);
    if (errors[i] <= measures[i].limit) continue;
    print_message("twin %d at 1/%d of the step: %s: %.3g\n", index, substeps, measures[i].name,
                  errors[i]);
    agree = false;
  }
  if (!agree && substeps > 1) puts(pair.model.ours);
  sim_free(pair.ours);
  sim_free(pair.twin);
  free(pair.model.ours);
  free(pair.model.twin);
  return agree;
}

// The two are integrated differently, which a hard impact can bring out. Such a difference goes
// with a shorter step, and a wrong law does not. It must be rare too.
TEST(random_models_match_their_twins) {
  const int first = setting("FIRST_TWIN", 0);
  const int count = setting("TWINS", 150);
  double worst[MEASURES] = {0};
  int repeated = 0;
  for (int index = first; index < first + count; index++) {
    double errors[MEASURES];
    if (!try_pair(errors, index, 1)) {
      try_pair(errors, index, FINER);
      repeated++;
    }
    for (int i = 0; i < MEASURES; i++) {
      if (isnan(errors[i]) || errors[i] > worst[i]) worst[i] = errors[i];
    }
  }
  for (int i = 0; i < MEASURES; i++) report(measures[i].name, worst[i], measures[i].limit);
  report("models that needed a shorter step", repeated, 1 + count / 100.0);
}

RUN_TESTS(CASE(random_models_match_their_twins))
