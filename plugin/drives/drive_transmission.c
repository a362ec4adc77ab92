#include "plugin/drives/drive_transmission.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plugin/core/linkage.h"

static int target_of(const Drive* drive, const mjModel* m) {
  return m->actuator_trnid[2 * (ptrdiff_t)drive->device.element];
}

//---------------------------------- Description ---------------------------------------------------

static bool carries_gravcomp(const mjModel* m, int top) {
  for (int body = top; body < m->nbody; body++) {
    if (m->body_gravcomp[body] != 0 && body_carries(m, top, body)) return true;
  }
  return false;
}

static bool check_joints(const Drive* drive, const mjModel* m, Error* error) {
  for (int dof = 0; dof < m->nv; dof++) {
    const int joint = m->dof_jntid[dof];
    const bool compensated = m->jnt_actgravcomp[joint] && carries_gravcomp(m, m->dof_bodyid[dof]);
    if (!compensated && !m->jnt_actfrclimited[joint]) continue;
    if (!actuator_moves(m, drive->device.element, dof)) continue;
    const char* name = name_or_unnamed(m, mjOBJ_JOINT, joint);
    if (compensated) {
      return FAIL(error,
                  "actuatorgravcomp on its joint '%s' would add torque that no current makes: "
                  "remove it, and leave gravity to the firmware",
                  name);
    }
    return FAIL(error,
                "actuatorfrcrange on its joint '%s' would cut the torque without the rotor feeling "
                "it: remove it, and give the drive a current_limit",
                name);
  }
  return true;
}

// Whether the mass matrix has a term for two degrees of freedom, of which `dof` is the later.
static bool share_a_term(const mjModel* m, int dof, int earlier) {
  for (int i = m->M_rowadr[dof]; i < m->M_rowadr[dof] + m->M_rownnz[dof]; i++) {
    if (m->M_colind[i] == earlier) return true;
  }
  return false;
}

static bool is_branched(const mjModel* m, int actuator, int tendon) {
  const int* dofs = m->ten_J_colind + m->ten_J_rowadr[tendon];
  for (int i = 0; i < m->ten_J_rownnz[tendon]; i++) {
    for (int j = 0; j < m->ten_J_rownnz[tendon]; j++) {
      if (dofs[j] < dofs[i] && !share_a_term(m, dofs[i], dofs[j]) &&
          actuator_moves(m, actuator, dofs[i]) && actuator_moves(m, actuator, dofs[j])) {
        return true;
      }
    }
  }
  return false;
}

static bool check_branched(const mjModel* m, int tendon, Error* error) {
  const char* obstacle = m->tendon_frictionloss[tendon] > 0 ? "frictionloss on the tendon"
                         : mj_isDual(m)                     ? "the PGS solver or noslip_iterations"
                         : m->nflex && m->opt.solver == mjSOL_CG ? "a flex under the CG solver"
                                                                 : NULL;
  return !obstacle ||
         FAIL(error,
              "it has an armature on a tendon between branches, which does not work with "
              "%s: remove that, or give the drive a stiffness, and neither it nor "
              "the tendon an armature",
              obstacle);
}

static bool configure_tendon(Drive* drive, const mjModel* m, Error* error) {
  const int tendon = target_of(drive, m);
  const bool has_armature = m->actuator_armature[drive->device.element] > 0;
  if (m->tendon_actfrclimited[tendon]) {
    return FAIL(error,
                "actuatorfrcrange on its tendon would cut the force without the rotor feeling it: "
                "remove it, and give the drive a current_limit");
  }

  // A rod cannot go round a corner.
  if (drive->tendon == NONE && tendon_is_spatial(m, tendon) && m->tendon_num[tendon] > 2) {
    drive->tendon = TENDON_CABLE;
  }
  if (drive->tendon == TENDON_CABLE &&
      (has_armature || (drive->gear.stiffness == 0 && drive->inertia > 0))) {
    return FAIL(error,
                "its tendon is a cable, which cannot go slack behind a rigid gear or an armature: "
                "give the drive the cable's stiffness and no armature, or tendon=\"rod\" if it can "
                "push");
  }
  if (drive->tendon == TENDON_CABLE && drive->inertia == 0) {
    return FAIL(error,
                "its tendon is a cable, and without a rotor nothing keeps count of the slack: give "
                "the drive a rotor_inertia and the cable's stiffness, or tendon=\"rod\" if it can "
                "push");
  }
  drive->branched = (has_armature || m->tendon_armature[tendon] > 0) &&
                    is_branched(m, drive->device.element, tendon);
  return !drive->branched || check_branched(m, tendon, error);
}

static bool has_branched_armature(const mjModel* m) {
  for (int i = 0; i < m->nactuator; i++) {
    const int tendon = m->actuator_trnid[2 * (ptrdiff_t)i];
    if (m->actuator_trntype[i] == mjTRN_TENDON &&
        m->actuator_armature[i] + m->tendon_armature[tendon] > 0 && is_branched(m, i, tendon)) {
      return true;
    }
  }
  return false;
}

static void dense_moment(mjtNum* moment, const mjModel* m, const mjData* d, int actuator) {
  const int output = m->actuator_outadr[actuator];
  mju_sparse2dense(moment, d->actuator_moment, 1, (int)m->nv, d->moment_rownnz + output,
                   d->moment_rowadr + output, d->moment_colind);
}

static void add_armature(mjtNum* mass, const mjtNum* moment, double armature, int nv) {
  for (ptrdiff_t row = 0; row < nv; row++) {
    mju_addToScl(mass + nv * row, moment, armature * moment[row], nv);
  }
}

// Where MuJoCo has no figure, or one from its incomplete mass matrix.
static double measure_inertia(const Drive* drive, const mjModel* m) {
  const int nv = (int)m->nv;
  mjModel bare = *m;
  bare.nplugin = 0;
  bare.opt.enableflags = 0;
  bare.actuator_armature = allocate((size_t)m->nactuator, sizeof(mjtNum));
  bare.tendon_armature = allocate((size_t)m->ntendon + 1, sizeof(mjtNum));
  mjData* d = mj_makeData(&bare);
  mj_fwdKinematics(&bare, d);
  mj_makeM(&bare, d);
  mj_transmission(&bare, d);

  AUTO_FREE mjtNum* mass = allocate((size_t)nv * (size_t)nv, sizeof(mjtNum));
  mjtNum* moment = d->qfrc_actuator;
  mj_fullM(&bare, d, mass);
  for (int i = 0; i < m->nactuator; i++) {
    dense_moment(moment, m, d, i);
    add_armature(mass, moment, m->actuator_armature[i], nv);
  }
  for (int i = 0; i < m->ntendon; i++) {
    mju_sparse2dense(moment, d->ten_J, 1, nv, m->ten_J_rownnz + i, m->ten_J_rowadr + i,
                     m->ten_J_colind);
    add_armature(mass, moment, m->tendon_armature[i], nv);
  }
  dense_moment(moment, m, d, drive->device.element);
  mju_cholFactor(mass, nv, mjMINVAL);
  mju_cholSolve(d->qacc, mass, moment, nv);
  const double inertia = 1 / fmax(mju_dot(d->qacc, moment, nv), mjMINVAL);
  mj_deleteData(d);
  free(bare.actuator_armature);
  free(bare.tendon_armature);
  return inertia;
}

bool transmission_configure(Drive* drive, const mjModel* m, Error* error) {
  const int id = drive->device.element;
  const int target = target_of(drive, m);
  const int type = m->actuator_trntype[id];
  const bool joint = (type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT) &&
                     (m->jnt_type[target] == mjJNT_HINGE || m->jnt_type[target] == mjJNT_SLIDE);
  if (!joint && type != mjTRN_TENDON && type != mjTRN_SLIDERCRANK) {
    return FAIL(error,
                "a drive moves one coordinate, and no site, body, ball or free joint: give it a "
                "hinge or slide joint, a tendon or a slider-crank");
  }
  drive->device.linear = !joint || m->jnt_type[target] == mjJNT_SLIDE;
  drive->qpos = joint ? m->jnt_qposadr[target] : NONE;
  drive->dof = joint ? m->jnt_dofadr[target] : NONE;
  drive->act = m->actuator_actadr[id];
  drive->output = m->actuator_outadr[id];
  drive->ctrl = m->actuator_ctrladr[id];
  if (type != mjTRN_TENDON && drive->tendon != NONE) {
    return FAIL(error, "it is on no tendon: leave the attribute tendon out of its instance");
  }
  if (type == mjTRN_SLIDERCRANK && drive->gear.stiffness == 0 && drive->inertia > 0) {
    return FAIL(error,
                "a slider-crank takes no armature for its rotor: give the drive a stiffness");
  }
  if (!check_joints(drive, m, error)) return false;
  if (type == mjTRN_TENDON && !configure_tendon(drive, m, error)) return false;
  if (type == mjTRN_SLIDERCRANK || has_branched_armature(m)) {
    drive->link_inertia = measure_inertia(drive, m);
  }
  return true;
}

double transmission_inertia(const Drive* drive, const mjModel* m) {
  if (drive->link_inertia > 0) return drive->link_inertia;

  // Of a body that only slides, MuJoCo's weight leaves the armature out.
  if (drive->dof != NONE && m->body_simple[m->dof_bodyid[drive->dof]] == 2) {
    return m->dof_M0[drive->dof];
  }
  if (drive->dof != NONE) return 1 / m->dof_invweight0[drive->dof];
  return 1 /
         fmax(m->tendon_invweight0[target_of(drive, m)], mjMINVAL);  // it may be at a dead centre
}

//---------------------------------- A step --------------------------------------------------------

// The weights differ, so that joints which are set to opposite speeds do not cancel.
static double weight_of(int dof) {
  return 1 + 0.1414 * dof;
}

bool transmission_was_set(const Drive* drive, const JcbsimStep* step) {
  const mjData* d = step->d;
  const TransmissionState* last = transmission_state(drive, step);
  if (drive->dof != NONE) return fabs(d->qvel[drive->dof] - last->motion) > NUDGE && last->known;

  // A tendon's speed also changes with the pose.
  const DriveState* state = jcbsim_state_of(&drive->device, step);
  const int row = d->moment_rowadr[drive->output];
  double motion = 0;
  for (int i = row; i < row + d->moment_rownnz[drive->output]; i++) {
    motion += weight_of(d->moment_colind[i]) * d->qvel[d->moment_colind[i]];
  }
  const double moved = transmission_position(drive, step) - state->position;
  return (fabs(motion - last->motion) > NUDGE || fabs(moved) > NUDGE + last->reach) && last->known;
}

// MuJoCo has not updated its tendons yet, so the length is carried forward along the new velocity.
// What that misses of a curved path would add up in the twist, and is taken out once it is known.
// That waits for one more step, so that mjd_transitionFD does not take a nudge of qpos for it.
static double advance_tendon(TransmissionState* last, const Drive* drive, const JcbsimStep* step) {
  static const double MOST_MISSED = 0.1;  // of what the joints travel in a step
  DriveState* state = jcbsim_state_of(&drive->device, step);
  mjData* d = step->d;
  const double h = step->system->timestep;
  const double start = transmission_position(drive, step);
  if (drive->gear.stiffness > 0) d->act[drive->act + ACT_TWIST] -= last->drift;
  last->drift = fabs(start - state->position) <= last->reach ? start - state->position : 0;

  double speed = 0;
  double motion = 0;
  double travel = 0;
  const int row = d->moment_rowadr[drive->output];
  const int end = row + d->moment_rownnz[drive->output];
  for (int i = row; i < end; i++) {
    const double own = d->qvel[d->moment_colind[i]];
    speed += d->actuator_moment[i] * own;
    motion += weight_of(d->moment_colind[i]) * own;
    travel += fabs(own);
  }
  last->motion = motion;
  last->reach = MOST_MISSED * h * travel;
  state->position = start + h * speed;

  // An integrator that takes damping implicitly gives the joints less than the solver's qacc.
  if (drive->branched) {
    last->slip = d->ten_velocity[target_of(drive, step->m)] - speed;
    for (int i = row; i < end; i++) {
      last->slip += h * d->actuator_moment[i] * d->qacc[d->moment_colind[i]];
    }
  }
  return speed;
}

double transmission_advance(const Drive* drive, const JcbsimStep* step) {
  TransmissionState* last = transmission_state(drive, step);
  last->known = true;
  if (drive->dof == NONE) return advance_tendon(last, drive, step);
  ((DriveState*)jcbsim_state_of(&drive->device, step))->position = step->d->qpos[drive->qpos];
  return last->motion = step->d->qvel[drive->dof];
}

//---------------------------------- Branched tendons ----------------------------------------------

static mjtNum* stack_copy(mjData* d, const mjtNum* numbers, mjtSize count, bool keep) {
  mjtNum* copy = mj_stackAllocNum(d, (size_t)count);
  mju_scl(copy, numbers, keep, (int)count);
  return copy;
}

// MuJoCo softens a constraint by weights from its incomplete mass matrix, which can be indefinite.
static bool has_valid_weights(const mjModel* m) {
  bool valid = true;
  for (int i = 0; i < m->nv; i++) valid &= m->dof_invweight0[i] >= 0;
  for (int i = 0; i < 2 * m->nbody; i++) valid &= m->body_invweight0[i] >= 0;
  for (int i = 0; i < m->ntendon; i++) valid &= m->tendon_invweight0[i] >= -mjMINVAL;
  return valid;
}

// A friction row that never slips costs D·(a − aref)²/2, as a mass D does.
static void weigh_row(mjData* d, ptrdiff_t row, double armature, double acceleration) {
  mju_copy4(d->efc_KBIP + 4 * row, (mjtNum[4]){1, 0, 1, 0});
  d->efc_margin[row] = acceleration;
  d->efc_D[row] = armature;
  d->efc_R[row] = 1 / armature;
  if (!d->nisland) return;
  d->iefc_D[d->map_efc2iefc[row]] = d->efc_D[row];
  d->iefc_R[d->map_efc2iefc[row]] = d->efc_R[row];
}

bool transmissions_are_branched(const JcbsimSystem* system) {
  for (int i = 0; i < system->first[JCBSIM_PHASE_SUPPLY]; i++) {
    if (((const Drive*)system->devices[i])->branched) return true;
  }
  return false;
}

void transmissions_couple_branches(const JcbsimStep* step) {
  if (!step->m->ntendon || !transmissions_are_branched(step->system)) return;
  const mjModel* m = step->m;
  const JcbsimSystem* system = step->system;
  mjData* d = step->d;

  // MuJoCo makes the rows, from a view of the model in which these tendons have friction.
  mjModel view = *m;
  const int off = m->opt.disableflags;
  const bool friction = !(off & (mjDSBL_CONSTRAINT | mjDSBL_FRICTIONLOSS));
  if (off & mjDSBL_CONSTRAINT)
    view.opt.disableflags |= mjDSBL_EQUALITY | mjDSBL_LIMIT | mjDSBL_CONTACT;
  view.opt.disableflags &= ~(mjDSBL_CONSTRAINT | mjDSBL_FRICTIONLOSS);
  if (!has_valid_weights(m)) view.opt.enableflags |= mjENBL_DIAGEXACT;
  mj_markStack(d);
  view.actuator_armature = stack_copy(d, m->actuator_armature, m->nactuator, true);
  view.tendon_armature = stack_copy(d, m->tendon_armature, m->ntendon, true);
  view.dof_frictionloss = stack_copy(d, m->dof_frictionloss, m->nv, friction);
  view.tendon_frictionloss = stack_copy(d, m->tendon_frictionloss, m->ntendon, friction);
  mjtNum* armature = stack_copy(d, m->tendon_armature, m->ntendon, false);
  mjtNum* slip = stack_copy(d, m->tendon_armature, m->ntendon, false);
  for (int i = 0; i < system->first[JCBSIM_PHASE_SUPPLY]; i++) {
    const Drive* drive = (const Drive*)system->devices[i];
    if (!drive->branched) continue;
    const int tendon = target_of(drive, m);
    armature[tendon] += m->actuator_armature[drive->device.element] + view.tendon_armature[tendon];
    slip[tendon] = transmission_was_set(drive, step) ? 0 : transmission_state(drive, step)->slip;
    view.actuator_armature[drive->device.element] = view.tendon_armature[tendon] = 0;
    view.tendon_frictionloss[tendon] = mjMAXVAL;
  }
  mj_makeM(&view, d);
  mj_factorM(&view, d);
  mj_makeConstraint(&view, d);
  mj_island(&view, d);
  mj_projectConstraint(&view, d);
  for (int row = d->ne; row < d->ne + d->nf; row++) {
    const int tendon = d->efc_id[row];
    if (d->efc_type[row] != mjCNSTR_FRICTION_TENDON || armature[tendon] == 0) continue;
    weigh_row(d, row, armature[tendon], slip[tendon] / system->timestep);
  }
  mj_freeStack(d);
}
