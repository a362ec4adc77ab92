// The warm start: the electronics boot before time 0, while a cradle holds the links.
//
// MuJoCo takes no step meanwhile. The links stay where the host has put them, at no acceleration,
// and for the last 10 ms they move at its qvel, so that they arrive at its qpos with the
// firmware's speed filters settled. Moving all along would drag a controller far from its target.
//
// A joint that is held quite still shows its controller no error, so an integrator would never
// learn the load. The cradle therefore has a little play, in which each driven joint moves under
// its drive and its load, and which closes slowly until none is left.
#include <string.h>

#include "base/clamp.h"
#include "plugin/core/fault.h"
#include "plugin/core/host.h"
#include "plugin/core/step.h"
#include "plugin/drives/drive_transmission.h"
#include "plugin/sensors/site_motion.h"

static const char SETTING[] = JCBSIM_WARM_START;
static const double LONGEST = JCBSIM_LONGEST_WARM_START;
static const double RUN_UP = 0.01;     // s
static const double CLOSING = 0.05;    // rad/s, of the play
static const double CLOSING_M = 0.01;  // m/s
static const double AT_REST = 1e-9;    // of every qvel

// One drive's output in the cradle.
typedef struct {
  double load;            // that holds the pose
  double length, speed;   // at the release
  double offset, motion;  // within the play, and its rate
} Seat;

typedef struct {
  const JcbsimSystem* system;
  const mjModel* m;
  mjData* d;
  int drives;
  Seat* seats;
  mjtNum *qpos, *qvel;  // at the release
  double run_up;        // its length in s
} Cradle;

static const Drive* drive_at(const Cradle* cradle, int index) {
  return (const Drive*)cradle->system->devices[index];
}

// The longest that the model asks for. A model that is attached to another has a prefix.
double jcbsim_warm_start_of(const mjModel* m) {
  double seconds = 0;
  for (int i = 0; i < m->nnumeric; i++) {
    const char* name = m->names + m->name_numericadr[i];
    const size_t length = strlen(name);
    if (length < sizeof SETTING - 1 || strcmp(name + length - sizeof SETTING + 1, SETTING) != 0) {
      continue;
    }
    const double own = m->numeric_data[m->numeric_adr[i]];
    if (!(own >= 0 && own <= LONGEST)) return own;
    seconds = fmax(seconds, own);
  }
  return seconds;
}

//---------------------------------- The links -----------------------------------------------------

// Puts them where they are `left` seconds before the release.
static void place_links(const Cradle* cradle, double left, bool moving) {
  const mjModel* m = cradle->m;
  mjData* d = cradle->d;
  mju_copy(d->qpos, cradle->qpos, (int)m->nq);
  if (left > 0) mj_integratePos(m, d->qpos, cradle->qvel, -fmin(left, cradle->run_up));
  mju_scl(d->qvel, cradle->qvel, moving, (int)m->nv);
  for (int i = 0; i < cradle->drives; i++) {
    const Drive* drive = drive_at(cradle, i);
    if (drive->dof == NONE) continue;
    d->qpos[drive->qpos] += cradle->seats[i].offset;
    d->qvel[drive->dof] += cradle->seats[i].motion;
  }
}

// What a step's forward pass would have told the drives.
static void place_transmissions(const Cradle* cradle, double left, bool moving) {
  mjData* d = cradle->d;
  for (int i = 0; i < cradle->drives; i++) {
    const Drive* drive = drive_at(cradle, i);
    const Seat* seat = &cradle->seats[i];
    d->actuator_length[drive->output] =
        seat->length - seat->speed * fmin(left, cradle->run_up) + seat->offset;
    d->actuator_velocity[drive->output] = (moving ? seat->speed : 0) + seat->motion;
  }
}

// Keeps the contacts' rows of a vector over all constraints.
static void keep_contacts(mjtNum* rows, const mjData* d) {
  for (int i = 0; i < d->nefc; i++) rows[i] *= d->efc_type[i] >= mjCNSTR_CONTACT_FRICTIONLESS;
}

// A keyframe's feet only just touch the floor, which will carry the robot a moment later. So what a
// free joint lacks is shared out among its contacts, by least squares.
static void rest_on_contacts(const mjModel* m, mjData* d, int first_dof) {
  mj_markStack(d);
  mjtNum* dofs = mj_stackAllocNum(d, (size_t)m->nv);
  mjtNum* columns = mj_stackAllocNum(d, 7 * (size_t)d->nefc);
  mjtNum* forces = columns + 6 * (ptrdiff_t)d->nefc;
  for (ptrdiff_t i = 0; i < 6; i++) {
    mju_zero(dofs, (int)m->nv);
    dofs[first_dof + i] = 1;
    mj_mulJacVec(m, d, columns + i * d->nefc, dofs);
    keep_contacts(columns + i * d->nefc, d);
  }
  mjtNum gram[36];
  mjtNum shares[6];
  mju_mulMatMatT(gram, columns, columns, 6, d->nefc, 6);
  for (ptrdiff_t i = 0; i < 6; i++) gram[7 * i] += 1e-6;  // for too few contacts to stand on
  mju_cholFactor(gram, 6, mjMINVAL);
  mju_cholSolve(shares, gram, d->qfrc_inverse + first_dof, 6);
  mju_mulMatTVec(forces, columns, shares, 6, d->nefc);
  mj_mulJacTVec(m, d, dofs, forces);
  mju_subFrom(d->qfrc_inverse, dofs, (int)m->nv);
  mj_freeStack(d);
}

// Inverse dynamics gives the drives their loads, and the sensors the forces of a body that is held.
static void weigh(const Cradle* cradle, bool moving) {
  const mjModel* m = cradle->m;
  mjData* d = cradle->d;
  place_links(cradle, 0, moving);
  mju_zero(d->qacc, (int)m->nv);
  mj_fwdPosition(m, d);
  mj_inverseSkip(m, d, mjSTAGE_POS, 1);
  d->flg_rnepost = 0;
  for (int i = 0; d->nefc && i < m->njnt; i++) {
    if (m->jnt_type[i] == mjJNT_FREE) rest_on_contacts(m, d, m->jnt_dofadr[i]);
  }
  for (int i = 0; i < cradle->drives; i++) {
    const Drive* drive = drive_at(cradle, i);
    const int row = d->moment_rowadr[drive->output];
    double along = 0;
    double square = 0;
    double speed = 0;
    for (int j = row; j < row + d->moment_rownnz[drive->output]; j++) {
      along += d->actuator_moment[j] * d->qfrc_inverse[d->moment_colind[j]];
      square += d->actuator_moment[j] * d->actuator_moment[j];
      speed += d->actuator_moment[j] * cradle->qvel[d->moment_colind[j]];
    }
    const double most = fabs(drive->constant) * drive->current_limit;
    cradle->seats[i].load = square > mjMINVAL ? clamp(along / square, -most, most) : 0;
    cradle->seats[i].length = d->actuator_length[drive->output];
    cradle->seats[i].speed = speed;
  }
}

//---------------------------------- The drives ----------------------------------------------------

static bool is_switched_on(const Drive* drive, const mjData* d) {
  const DriveState* state = (const DriveState*)(d->plugin_state + drive->device.state);
  if (drive->board == NONE) return true;
  if (drive->stage == STAGE_THREE_PHASE) return ((const InverterState*)(state + 1))->enable;
  return state->command.enable;
}

// Winds a flexible gear up until it carries the load, with the rotor at the link's speed. The
// cradle does so while the motor is off, and through the run-up, whose sudden start no loop could
// follow.
static void preload(const Cradle* cradle, int index) {
  const Drive* drive = drive_at(cradle, index);
  const double load = cradle->seats[index].load;
  if (drive->gear.stiffness == 0) return;
  mjtNum* act = cradle->d->act + drive->act;
  const double twist = load / drive->gear.stiffness;
  act[ACT_TWIST] = load == 0 ? 0 : twist + copysign(drive->gear.backlash / 2, load);
  if (drive->tendon == TENDON_CABLE) act[ACT_TWIST] = fmin(act[ACT_TWIST], 0);
  act[ACT_SPEED] = cradle->d->actuator_velocity[drive->output];
}

// One step of a joint within `closing` seconds' worth of play.
static void use_play(const Cradle* cradle, int index, double closing) {
  const Drive* drive = drive_at(cradle, index);
  Seat* seat = &cradle->seats[index];
  const double h = cradle->system->timestep;
  const double inertia = transmission_inertia(drive, cradle->m);
  const double damping = cradle->m->dof_damping[drive->dof];
  const double excess = cradle->d->actuator_force[drive->output] - seat->load;
  const double motion = (inertia * seat->motion + h * excess) / (inertia + h * damping);
  const double play = closing * (drive->device.linear ? CLOSING_M : CLOSING);
  const double offset = clamp(seat->offset + h * motion, -play, play);
  seat->motion = (offset - seat->offset) / h;
  seat->offset = offset;
}

// The step that starts `steps` before the release, of which the last `run_up` are in motion.
static void hold_for_a_step(const Cradle* cradle, int64_t steps, int64_t run_up, bool at_rest) {
  const double h = cradle->system->timestep;
  const bool moving = steps <= run_up;
  mjData* d = cradle->d;
  place_links(cradle, h * (double)steps, moving);
  place_transmissions(cradle, h * (double)steps, moving);
  for (int i = 0; i < cradle->drives; i++) {
    const Drive* drive = drive_at(cradle, i);
    if (!is_switched_on(drive, d) || (moving && !at_rest)) preload(cradle, i);
    mju_zero(d->act_dot + drive->act, ACT_SIZE);
  }
  step_forces(cradle->system, cradle->m, d);
  for (int i = 0; i < cradle->drives; i++) {
    const Drive* drive = drive_at(cradle, i);
    const bool plays =
        is_switched_on(drive, d) || cradle->seats[i].offset != 0 || cradle->seats[i].motion != 0;
    mju_addToScl(d->act + drive->act, d->act_dot + drive->act, h, ACT_SIZE);
    if (drive->dof != NONE && plays) use_play(cradle, i, h * fmax(0, (double)(steps - run_up - 2)));
  }
  place_links(cradle, h * (double)(steps - 1), moving);
  step_advance(cradle->system, cradle->m, d);
}

//---------------------------------- The whole -----------------------------------------------------

// A fault that was injected for time 0 waits for it. A wrap is the board's from power-up.
static void put_off_faults(SystemState* state) {
  for (JcbsimActiveFault* fault = state->faults.slots;
       fault < state->faults.slots + state->faults.count; fault++) {
    if (!fault->kind || fault->kind == JCBSIM_FAULT_WRAP) continue;
    fault->start_ns += state->origin_ns;
    if (fault->end_ns < FAULT_ENDLESS) fault->end_ns += state->origin_ns;
  }
}

static void announce_faults(const SystemState* state, const JcbsimSystem* system, mjData* d) {
  for (int i = 0; i < state->faults.count; i++) {
    const JcbsimPart* device = system->devices[state->faults.slots[i].device];
    if (!state->faults.slots[i].kind || !device->type->alert) continue;
    device->type->alert(d->plugin_state + device->state, state->time_ns);
  }
}

static void hold(Cradle* cradle, int64_t steps) {
  const double h = cradle->system->timestep;
  const int64_t run_up = llround(fmin(ceil(RUN_UP / h), (double)steps));
  const bool at_rest = mju_L1(cradle->qvel, (int)cradle->m->nv) < AT_REST;
  cradle->run_up = h * (double)run_up;
  weigh(cradle, false);
  for (; steps > 0; steps--) {
    if (steps == run_up && !at_rest) weigh(cradle, true);
    hold_for_a_step(cradle, steps, run_up, at_rest);
  }
}

bool jcbsim_warm_start(const mjModel* m, mjData* d, double seconds) {
  const JcbsimSystem* system = host_system(m, d);
  SystemState* state = system ? (SystemState*)(d->plugin_state + system->clock) : NULL;
  if (!state || state->time_ns != 0) return false;
  if (seconds <= 0) seconds = jcbsim_warm_start_of(m);
  if (seconds == 0) return false;
  if (!(seconds > 0 && seconds <= LONGEST)) {
    mju_error("jcbsim: a warm start of %g s is out of range: give 0 to %g s", seconds, LONGEST);
    return false;
  }
  const int64_t steps = llround(fmax(1, seconds / system->timestep));
  state->origin_ns = steps * llround(system->timestep * 1e9);
  put_off_faults(state);

  mj_markStack(d);
  Cradle cradle = {system, m, d, .drives = system->first[JCBSIM_PHASE_SUPPLY]};
  const size_t size = (size_t)(cradle.drives + 1) * sizeof(Seat);
  cradle.seats = memset(mj_stackAllocByte(d, size, _Alignof(Seat)), 0, size);
  cradle.qpos = mj_stackAllocNum(d, (size_t)(m->nq + m->nv + 1));
  cradle.qvel = cradle.qpos + m->nq;
  mju_copy(cradle.qpos, d->qpos, (int)m->nq);
  mju_copy(cradle.qvel, d->qvel, (int)m->nv);
  hold(&cradle, steps);
  mj_freeStack(d);

  announce_faults(state, system, d);
  mj_forward(m, d);
  return true;
}

// Until MuJoCo integrates, the host may still be setting the pose. So the first step is taken back,
// and taken again once the boards are up.
bool warm_start_in_first_step(const mjModel* m, mjData* d) {
  if (jcbsim_warm_start_of(m) == 0) return false;
  const double h = m->opt.timestep;
  const double time = d->time;
  mj_integratePos(m, d->qpos, d->qvel, -h);
  for (int body = 1; body < m->nbody; body++) {
    if (m->body_dofnum[body]) joint_speeds_before(d->qvel + m->body_dofadr[body], m, d, body);
  }
  mju_addToScl(d->act, d->act_dot, -h, (int)m->na);
  d->time -= h;
  jcbsim_warm_start(m, d, 0);
  mj_step(m, d);
  d->time = time;
  return true;
}
