#include "verbs/analysis/regressor.h"

#include <math.h>

#include "base/memory.h"
#include "runner/util/linear.h"

// The row and column of each of the inertia's six numbers.
static const int ENTRIES[BODY_MOMENT][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

typedef struct {
  const mjtNum *position, *rotation;
} Frame;

static Frame body_frame(const mjData* d, int body) {
  return (Frame){ROW(d->xpos, body, 3), ROW(d->xmat, body, 9)};
}

static void add_cross(double* sum, const double* a, const double* b) {
  double product[3];
  mju_cross(product, a, b);
  mju_addTo3(sum, product);
}

// The moment and then the force, in a frame, that one unit of a parameter takes.
static void unit_wrench(double wrench[6], int parameter, const double* spin,
                        const double* spin_rate, const double* acceleration) {
  double vector[3] = {0};
  mju_zero(wrench, 6);
  if (parameter < BODY_MOMENT) {
    const int i = ENTRIES[parameter][0];
    const int j = ENTRIES[parameter][1];
    wrench[i] = spin_rate[j];
    wrench[j] = spin_rate[i];
    vector[i] = spin[j];
    vector[j] = spin[i];
    add_cross(wrench, spin, vector);
  } else if (parameter < BODY_MASS) {
    double swept[3];
    vector[parameter - BODY_MOMENT] = 1;
    mju_cross(swept, spin, vector);
    add_cross(wrench, vector, acceleration);
    add_cross(wrench + 3, spin_rate, vector);
    add_cross(wrench + 3, spin, swept);
  } else {
    mju_copy3(wrench + 3, acceleration);
  }
}

// The ten columns of a body that the first `joints` joints move. `motion` is its spatial velocity
// and acceleration, in MuJoCo's frame at the arm's centre of mass.
static void fill_body(double* y, const Arm* arm, int joints, Frame frame, const double* motion) {
  const mjData* d = arm->model.d;
  const mjtNum* centre = ROW(d->subtree_com, arm->model.m->body_rootid[arm->tip_body], 3);
  double velocity[6];
  double acceleration[6];
  double axes[ARM_MOST_JOINTS][6];
  mju_transformSpatial(velocity, motion, 0, frame.position, centre, frame.rotation);
  mju_transformSpatial(acceleration, motion + 6, 0, frame.position, centre, frame.rotation);
  add_cross(acceleration + 3, velocity, velocity + 3);
  for (int j = 0; j < joints; j++) {
    mju_transformSpatial(axes[j], ROW(d->cdof, arm->joints[j].dof, 6), 0, frame.position, centre,
                         frame.rotation);
  }
  for (int k = 0; k < BODY_SIZE; k++) {
    double wrench[6];
    unit_wrench(wrench, k, velocity, acceleration, acceleration + 3);
    for (int j = 0; j < joints; j++)
      ROW(y, j, regressor_size(arm))[k] = mju_dot(axes[j], wrench, 6);
  }
}

// Between two joints of one body there is no link.
static bool has_link(const Arm* arm, int joint) {
  return joint + 1 == arm->count || arm->joints[joint + 1].body != arm->joints[joint].body;
}

void regressor_at(double* y, const Arm* arm, const double* q, const double* speed,
                  const double* acceleration) {
  const mjModel* m = arm->model.m;
  mjData* d = arm->model.d;
  mju_zero(y, arm->count * regressor_size(arm));
  arm_place(arm, q);
  for (int i = 0; i < arm->count; i++) d->qvel[arm->joints[i].dof] = speed[i];
  mj_comVel(m, d);

  double motion[12] = {0};
  if (!(m->opt.disableflags & mjDSBL_GRAVITY)) mju_scl3(motion + 9, m->opt.gravity, -1);
  for (int i = 0; i < arm->count; i++) {
    const ArmJoint* joint = &arm->joints[i];
    mju_addToScl(motion, ROW(d->cdof, joint->dof, 6), speed[i], 6);
    mju_addToScl(motion + 6, ROW(d->cdof_dot, joint->dof, 6), speed[i], 6);
    mju_addToScl(motion + 6, ROW(d->cdof, joint->dof, 6), acceleration[i], 6);
    if (has_link(arm, i)) {
      fill_body(ROW(y, i, BODY_SIZE), arm, i + 1, body_frame(d, joint->body), motion);
    }
    double* drive = ROW(y, i, regressor_size(arm)) + regressor_drive(arm, i);
    drive[DRIVE_ROTOR] = acceleration[i];
    drive[DRIVE_COULOMB] = mju_sign(speed[i]);
    drive[DRIVE_VISCOUS] = speed[i];
    drive[DRIVE_OFFSET] = 1;
    drive[DRIVE_ASYMMETRY] = fabs(speed[i]);
  }
  const Frame tip = arm->tip_type == mjOBJ_SITE
                        ? (Frame){ROW(d->site_xpos, arm->tip, 3), ROW(d->site_xmat, arm->tip, 9)}
                        : body_frame(d, arm->tip);
  fill_body(y + regressor_payload(arm), arm, arm->count, tip, motion);
}

// The last of the arm's joints that moves a body, or -1.
static int link_of(const Arm* arm, int body) {
  for (; body; body = arm->model.m->body_parentid[body]) {
    for (int i = arm->count - 1; i >= 0; i--) {
      if (arm->joints[i].body == body) return i;
    }
  }
  return -1;
}

static void add_body(double* link, const Arm* arm, Frame frame, int body) {
  const mjData* d = arm->model.d;
  const double mass = arm->model.m->body_mass[body];
  const mjtNum* principal = ROW(arm->model.m->body_inertia, body, 3);
  double offset[3];
  double centre[3];
  double axes[3][3];
  mju_sub3(offset, ROW(d->xipos, body, 3), frame.position);
  mju_mulMatTVec3(centre, frame.rotation, offset);
  mju_mulMatTMat(&axes[0][0], frame.rotation, ROW(d->ximat, body, 9), 3, 3, 3);
  for (int k = 0; k < BODY_MOMENT; k++) {
    const int i = ENTRIES[k][0];
    const int j = ENTRIES[k][1];
    link[k] += mass * ((i == j ? mju_dot3(centre, centre) : 0) - centre[i] * centre[j]);
    for (int axis = 0; axis < 3; axis++) link[k] += axes[i][axis] * principal[axis] * axes[j][axis];
  }
  mju_addToScl3(link + BODY_MOMENT, centre, mass);
  link[BODY_MASS] += mass;
}

void regressor_model(double* parameters, const Arm* arm) {
  mju_zero(parameters, regressor_size(arm));
  arm_place(arm, (Joints){0});
  for (int body = 1; body < arm->model.m->nbody; body++) {
    const int link = link_of(arm, body);
    if (link < 0) continue;
    const Frame frame = body_frame(arm->model.d, arm->joints[link].body);
    add_body(ROW(parameters, link, BODY_SIZE), arm, frame, body);
  }
  for (int i = 0; i < arm->count; i++) {
    double* drive = parameters + regressor_drive(arm, i);
    drive[DRIVE_ROTOR] = arm->joints[i].rotor_inertia;
    drive[DRIVE_COULOMB] = arm->joints[i].coulomb_friction;
    drive[DRIVE_VISCOUS] = arm->joints[i].viscous_friction;
    drive[DRIVE_OFFSET] = arm->joints[i].offset;
    drive[DRIVE_ASYMMETRY] = arm->joints[i].viscous_asymmetry;
    drive[DRIVE_LOAD] = arm->joints[i].load_friction;
    drive[DRIVE_LOAD_ASYMMETRY] = arm->joints[i].load_asymmetry;
    drive[DRIVE_STRIBECK] = arm->joints[i].stribeck_friction;
    drive[DRIVE_STRIBECK_SPEED] = arm->joints[i].stribeck_speed;
  }
}

// From the whole arm's mass and length.
void regressor_bounds(double* bounds, const Arm* arm) {
  const mjModel* m = arm->model.m;
  const int base = arm->joints[0].body;
  const double mass = 3 * m->body_subtreemass[base];
  double length = 0.1 + mju_norm3(ROW(m->body_ipos, arm->tip_body, 3));
  for (int body = arm->tip_body; body != base; body = m->body_parentid[body]) {
    length += mju_norm3(ROW(m->body_pos, body, 3));
  }
  for (int i = 0; i < regressor_size(arm); i++) {
    const int drive = i - regressor_drive(arm, 0);
    if (drive >= 0 && i < regressor_payload(arm)) {
      const ArmJoint* joint = &arm->joints[drive / DRIVE_SIZE];
      bounds[i] = 10 * (mass * (joint->linear ? 1 : length) + joint->rotor_inertia +
                        joint->coulomb_friction + joint->viscous_friction);
      const int term = drive % DRIVE_SIZE;
      if (term == DRIVE_LOAD || term == DRIVE_LOAD_ASYMMETRY) bounds[i] = 1;
      continue;
    }
    const int k = (drive < 0 ? i : i - regressor_payload(arm)) % BODY_SIZE;
    bounds[i] = mass * pow(length, (k < BODY_MASS) + (k < BODY_MOMENT));
  }
}

static const struct {
  const char *name, *unit, *linear_unit;
} kinds[BODY_SIZE + DRIVE_SIZE] = {
    {"Ixx", "kg·m²", NULL},
    {"Iyy", "kg·m²", NULL},
    {"Izz", "kg·m²", NULL},
    {"Ixy", "kg·m²", NULL},
    {"Ixz", "kg·m²", NULL},
    {"Iyz", "kg·m²", NULL},
    {"mx", "kg·m", NULL},
    {"my", "kg·m", NULL},
    {"mz", "kg·m", NULL},
    {"m", "kg", NULL},
    {"rotor", "kg·m²", "kg"},
    {"coulomb", "N·m", "N"},
    {"viscous", "N·m·s/rad", "N·s/m"},
    {"offset", "N·m", "N"},
    {"viscous_forward", "N·m·s/rad", "N·s/m"},
    {"load_friction", "1", NULL},
    {"load_forward", "1", NULL},
    {"stribeck", "N·m", "N"},
    {"stribeck_speed", "rad/s", "m/s"},
};

// The parameter's row in `kinds`, and its joint or NULL for the payload.
static int kind_of(const ArmJoint** joint, const Arm* arm, int index) {
  const int drive = index - regressor_drive(arm, 0);
  *joint = NULL;
  if (index >= regressor_payload(arm)) return index - regressor_payload(arm);
  *joint = &arm->joints[drive < 0 ? index / BODY_SIZE : drive / DRIVE_SIZE];
  return drive < 0 ? index % BODY_SIZE : BODY_SIZE + drive % DRIVE_SIZE;
}

char* regressor_name(const Arm* arm, int index) {
  const ArmJoint* joint = NULL;
  const int kind = kind_of(&joint, arm, index);
  return format_text("%s.%s", joint ? joint->name : "payload", kinds[kind].name);
}

const char* regressor_unit(const Arm* arm, int index) {
  const ArmJoint* joint = NULL;
  const int kind = kind_of(&joint, arm, index);
  const char* linear = kinds[kind].linear_unit;
  return joint && joint->linear && linear ? linear : kinds[kind].unit;
}
