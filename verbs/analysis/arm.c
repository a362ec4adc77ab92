#include "verbs/analysis/arm.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/util/linear.h"

//---------------------------------- Finding it ----------------------------------------------------

static bool is_scalar(const mjModel* m, int joint) {
  return m->jnt_type[joint] == mjJNT_HINGE || m->jnt_type[joint] == mjJNT_SLIDE;
}

// Of joints between the world and a body; -1 if one of them is a ball or free.
static int depth_of(const mjModel* m, int body) {
  int depth = 0;
  for (; body; body = m->body_parentid[body]) {
    for (int i = 0; i < m->body_jntnum[body]; i++, depth++) {
      if (!is_scalar(m, m->body_jntadr[body] + i)) return -1;
    }
  }
  return depth;
}

// The moving body that carries this one, or 0.
static int carrier_of(const mjModel* m, int body) {
  body = m->body_parentid[body];
  while (body && !m->body_jntnum[body]) body = m->body_parentid[body];
  return body;
}

// The deepest body, or the one nearest to the base at which the way there branches.
static int last_link(const mjModel* m) {
  int last = 0;
  for (int body = 1; body < m->nbody; body++) {
    if (depth_of(m, body) > depth_of(m, last)) last = body;
  }
  for (int link = last; link; link = carrier_of(m, link)) {
    int children = 0;
    for (int body = 1; body < m->nbody; body++) {
      children += m->body_jntnum[body] && carrier_of(m, body) == link;
    }
    if (children > 1) last = link;
  }
  return last;
}

static void choose_tip(Arm* arm) {
  const mjModel* m = arm->model.m;
  const int link = last_link(m);
  arm->tip_type = mjOBJ_XBODY;
  arm->tip = link;
  for (int site = (int)m->nsite - 1; site >= 0; site--) {
    const int body = m->site_bodyid[site];
    if (body != link && (m->body_jntnum[body] || carrier_of(m, body) != link)) continue;
    arm->tip_type = mjOBJ_SITE;
    arm->tip = site;
  }
}

static bool find_tip(Arm* arm, const Source* tip, Error* error) {
  const mjModel* m = arm->model.m;
  Suggestion suggestion = {.typed = tip->text};
  for (int body = 0; body < 2; body++) {
    arm->tip_type = body ? mjOBJ_XBODY : mjOBJ_SITE;
    arm->tip = mj_name2id(m, arm->tip_type, tip->text);
    if (arm->tip >= 0) return true;
    for (int i = 0; i < (body ? m->nbody : m->nsite); i++) {
      const char* name = mj_id2name(m, arm->tip_type, i);
      if (name) suggestion_offer(&suggestion, name);
    }
  }
  error_set(error, "the model has no site or body '%s'", tip->text);
  suggestion_append(error, &suggestion, "check the name in the model");
  return LOCATE(error, tip);
}

static void read_drive(ArmJoint* joint, const mjModel* m, mjData* d, int device) {
  const double ratio = jcbsim_number(m, d, device, "gear_ratio");
  const double rated = jcbsim_number(m, d, device, "rated_peak_torque");
  joint->rotor_inertia += ratio * ratio * jcbsim_number(m, d, device, "rotor_inertia");
  const double coulomb = jcbsim_number(m, d, device, "coulomb_friction");
  const double viscous = jcbsim_number(m, d, device, "viscous_friction");
  const double efficiency_loss = 1 / jcbsim_number(m, d, device, "efficiency") -
                                 jcbsim_number(m, d, device, "back_efficiency");
  joint->coulomb_friction += coulomb;
  joint->viscous_friction += viscous;
  joint->offset += jcbsim_number(m, d, device, "torque_offset") +
                   coulomb * jcbsim_number(m, d, device, "friction_asymmetry");
  joint->viscous_asymmetry += viscous * jcbsim_number(m, d, device, "viscous_asymmetry");
  joint->load_friction = jcbsim_number(m, d, device, "load_friction") + efficiency_loss / 2;
  joint->load_asymmetry = jcbsim_number(m, d, device, "load_friction") *
                          jcbsim_number(m, d, device, "friction_asymmetry");
  joint->stribeck_speed = jcbsim_number(m, d, device, "stribeck_speed");
  if (joint->stribeck_speed > 0) {
    joint->stribeck_friction += jcbsim_number(m, d, device, "breakaway_friction") - coulomb;
  }
  joint->torque_constant = ratio * jcbsim_number(m, d, device, "torque_constant");
  joint->torque_limit =
      fmin(rated, fabs(joint->torque_constant) * jcbsim_number(m, d, device, "current_limit"));
  joint->speed_limit = jcbsim_number(m, d, device, "rated_speed");
}

static double reach_of(const mjtNum* ranges, int index) {
  return fmax(fabs(ROW(ranges, index, 2)[0]), fabs(ROW(ranges, index, 2)[1]));
}

static void read_actuator(ArmJoint* joint, const mjModel* m, mjData* d, int id) {
  joint->actuated = true;
  const int device = model_find_drive(&(JcbsimDrive){0}, m, d, id);
  if (device >= 0) {
    read_drive(joint, m, d, device);
    return;
  }
  const int ctrl = m->actuator_ctrladr[id];
  const double gear = fabs(*ROW(m->actuator_gear, m->actuator_outadr[id], 6));
  double force = m->actuator_forcelimited[id] ? reach_of(m->actuator_forcerange, id) : INFINITY;
  if (m->actuator_biastype[id] == mjBIAS_NONE && m->actuator_gaintype[id] == mjGAIN_FIXED &&
      m->actuator_ctrllimited[ctrl]) {
    const double gain = fabs(*ROW(m->actuator_gainprm, id, mjNGAIN));
    force = fmin(force, gain * reach_of(m->actuator_ctrlrange, ctrl));
  }
  joint->rotor_inertia += gear * gear * m->actuator_armature[id];
  joint->torque_limit = fmin(joint->torque_limit, gear * force);
}

static void read_joint(ArmJoint* joint, const mjModel* m, mjData* d, int id, int place) {
  const int dof = m->jnt_dofadr[id];
  *joint = (ArmJoint){
      .id = id,
      .qpos = m->jnt_qposadr[id],
      .dof = dof,
      .body = m->jnt_bodyid[id],
      .linear = m->jnt_type[id] == mjJNT_SLIDE,
      .rotor_inertia = m->dof_armature[dof],
      .coulomb_friction = m->dof_frictionloss[dof],
      .viscous_friction = m->dof_damping[dof],
      .torque_constant = NAN,
      .torque_limit = m->jnt_actfrclimited[id] ? reach_of(m->jnt_actfrcrange, id) : INFINITY,
      .speed_limit = INFINITY};
  const char* name = mj_id2name(m, mjOBJ_JOINT, id);
  if (name) {
    snprintf(joint->name, sizeof joint->name, "%s", name);
  } else {
    snprintf(joint->name, sizeof joint->name, "joint_%d", place + 1);
  }
  for (int i = 0; i < m->nactuator; i++) {
    const int type = m->actuator_trntype[i];
    const bool direct = type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT;
    if (direct && *ROW(m->actuator_trnid, i, 2) == id) read_actuator(joint, m, d, i);
  }
}

bool arm_open(Arm* arm, const ModelRequest* request, const Source* tip, Error* error) {
  *arm = (Arm){.path = request->path};
  if (!model_open(&arm->model, request, error)) return false;
  const mjModel* m = arm->model.m;
  if (!tip->text) choose_tip(arm);
  if (tip->text && !find_tip(arm, tip, error)) return false;
  arm->tip_body = arm->tip_type == mjOBJ_SITE ? m->site_bodyid[arm->tip] : arm->tip;
  const int count = depth_of(m, arm->tip_body);
  if (count < 1 || count > ARM_MOST_JOINTS) {
    return FAIL(error,
                "%s: it has no chain of 1 to %d hinges and slides from the world to %s; fix the "
                "arm's base to the world, and name its end with --tip",
                request->path, ARM_MOST_JOINTS, tip->text ? tip->text : "a tip");
  }

  arm->count = count;
  int place = count;
  for (int body = arm->tip_body; body; body = m->body_parentid[body]) {
    for (int i = m->body_jntnum[body] - 1; i >= 0 && place > 0; i--) {
      place--;
      read_joint(&arm->joints[place], m, arm->model.d, m->body_jntadr[body] + i, place);
    }
  }
  return true;
}

void arm_close(Arm* arm) {
  model_close(&arm->model);
}

const char* arm_tip_name(const Arm* arm) {
  const char* name = mj_id2name(arm->model.m, arm->tip_type, arm->tip);
  return name ? name : "the last link";
}

//---------------------------------- Dynamics ------------------------------------------------------

void arm_place(const Arm* arm, const double* q) {
  for (int i = 0; i < arm->count; i++) arm->model.d->qpos[arm->joints[i].qpos] = q[i];
  mj_kinematics(arm->model.m, arm->model.d);
  mj_comPos(arm->model.m, arm->model.d);
}

void arm_tip_jacobian(double* jacobian, const Arm* arm) {
  const mjModel* m = arm->model.m;
  const mjData* d = arm->model.d;
  const int nv = (int)m->nv;
  AUTO_FREE double* whole = matrix_new(6, nv);
  const mjtNum* point = ROW(arm->tip_type == mjOBJ_SITE ? d->site_xpos : d->xpos, arm->tip, 3);
  mj_jac(m, d, whole, ROW(whole, 3, nv), point, arm->tip_body);
  for (int row = 0; row < 6; row++) {
    for (int i = 0; i < arm->count; i++) {
      ROW(jacobian, row, arm->count)[i] = ROW(whole, row, nv)[arm->joints[i].dof];
    }
  }
}

// mj_rne knows nothing of armature, friction or drives.
void arm_torque(double* torque, const Arm* arm, const double* speed, const double* acceleration,
                bool weighed) {
  mjModel* m = arm->model.m;
  mjData* d = arm->model.d;
  for (int i = 0; i < arm->count; i++) {
    d->qvel[arm->joints[i].dof] = speed ? speed[i] : 0;
    d->qacc[arm->joints[i].dof] = acceleration ? acceleration[i] : 0;
  }
  const int flags = m->opt.disableflags;
  if (!weighed) m->opt.disableflags |= mjDSBL_GRAVITY;
  mj_comVel(m, d);
  mj_rne(m, d, 1, d->qfrc_inverse);
  m->opt.disableflags = flags;
  for (int i = 0; i < arm->count; i++) torque[i] = d->qfrc_inverse[arm->joints[i].dof];
}

void arm_mass(double* mass, const Arm* arm, bool with_rotors) {
  for (int i = 0; i < arm->count; i++) {
    Joints unit = {0};
    unit[i] = 1;
    arm_torque(ROW(mass, i, arm->count), arm, NULL, unit, false);
    if (with_rotors) ROW(mass, i, arm->count)[i] += arm->joints[i].rotor_inertia;
  }
}
