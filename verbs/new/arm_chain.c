#include "verbs/new/arm_chain.h"

#include <ctype.h>
#include <math.h>

// What moves beyond the chain may have this share of all the moving mass. With more, the chain is
// a trunk or a wrist, and no arm.
static const double MOST_HAND_SHARE = 0.25;

// The arm controller is made for drives like the UR5e's: a rotor of over half the most inertia that
// its links have, and no less than a tenth of the largest rotor, on a gear that it swings on at
// 160 rad/s.
static const double ROTOR_SHARE = 0.55, LEAST_ROTOR_SHARE = 0.09, ROTOR_RESONANCE = 160;

// A rotor that its motor cannot give so many rad/s² has too stiff a gear to measure the torque
// with.
static const double ROTOR_ACCELERATION = 50;

// The torque laws cancel a joint's damping by way of the rotor, which rings if that is more than
// its inertia times this rate in 1/s.
static const double DAMPING_RATE = 30;

// Of the peak torque. The second is the most that a motor of our guessing loses to friction.
static const double BRAKE_SHARE = 1.3, FRICTION_SHARE = 0.02;

// Of the arm's length: the ball's radius, and how far its centre is beyond the hand.
static const double PROBE_RADIUS = 0.008, PROBE_REACH = 0.025;

//---------------------------------- The chain -----------------------------------------------------

static bool names_gripper(const char* name) {
  static const char* const words[] = {"grip", "jaw", "finger", "claw", "thumb"};
  AUTO_FREE char* lower = format_text("%s", name ? name : "");
  for (char* at = lower; *at; at++) *at = (char)tolower((unsigned char)*at);
  for (int i = 0; i < COUNT_OF(words); i++) {
    if (strstr(lower, words[i])) return true;
  }
  return false;
}

static bool is_coupled(const mjModel* m, int joint) {
  for (int i = 0; i < m->neq; i++) {
    if (m->eq_type[i] == mjEQ_JOINT && (m->eq_obj1id[i] == joint || m->eq_obj2id[i] == joint)) {
      return true;
    }
  }
  return false;
}

// The axis that turns this freedom and nothing else, or -1.
static int axis_at(const Plan* plan, int dof) {
  const int joint = plan->m->dof_jntid[dof];
  for (int i = 0; i < plan->axis_count && !is_coupled(plan->m, joint); i++) {
    if (plan->axes[i].joint == joint) return i;
  }
  return -1;
}

// The only freedom that hangs from `parent`, or -1. Loose things in the scene do not count.
static int only_child(const Plan* plan, int parent) {
  int child = -1;
  for (int dof = 0; dof < plan->m->nv; dof++) {
    if (plan->m->dof_parentid[dof] != parent || (parent < 0 && axis_at(plan, dof) < 0)) continue;
    if (child >= 0) return -1;
    child = dof;
  }
  return child;
}

int arm_link_of(const ArmChain* arm, const Plan* plan, int body) {
  int link = arm->count - 1;
  while (link >= 0 &&
         !body_is_below(plan->m, body, plan->m->jnt_bodyid[arm_joint(arm, plan, link)])) {
    link--;
  }
  return link;
}

static bool has_heavy_hand(const ArmChain* arm, const Plan* plan) {
  const mjModel* m = plan->m;
  const int last = m->jnt_bodyid[arm_joint(arm, plan, arm->count - 1)];
  double loose = 0;
  for (int body = last; body < m->nbody; body++) {
    if (body_is_below(m, body, last) && m->body_weldid[body] != last) loose += m->body_mass[body];
  }
  return loose > MOST_HAND_SHARE * m->body_subtreemass[m->jnt_bodyid[arm_joint(arm, plan, 0)]];
}

// A loop that closes within the hand is a gripper's linkage.
static bool closes_loop(const ArmChain* arm, const Plan* plan) {
  const mjModel* m = plan->m;
  for (int i = 0; i < m->neq; i++) {
    if (!m->eq_active0[i] || (m->eq_type[i] != mjEQ_CONNECT && m->eq_type[i] != mjEQ_WELD))
      continue;
    const bool sites = m->eq_objtype[i] == mjOBJ_SITE;
    const int a = sites ? m->site_bodyid[m->eq_obj1id[i]] : m->eq_obj1id[i];
    const int b = sites ? m->site_bodyid[m->eq_obj2id[i]] : m->eq_obj2id[i];
    if (arm_link_of(arm, plan, a) != arm_link_of(arm, plan, b)) return true;
  }
  return false;
}

// A second drive on a joint would hold it against the arm controller.
static bool has_rivals(const ArmChain* arm, Plan* plan) {
  for (int i = 0; i < arm->count; i++) {
    for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
      if (axis == &plan->axes[arm->axes[i]] || axis->joint != arm_joint(arm, plan, i)) continue;
      plan_note(plan,
                "There is no arm.xml: the arm controller takes one actuator on each joint. To get "
                "it, remove '%s' and its like.",
                axis->name);
      return true;
    }
  }
  return false;
}

static void find_chain(ArmChain* arm, Plan* plan) {
  const mjModel* m = plan->m;
  bool all_named = false;  // the robot as a whole is called a finger
  for (int dof = only_child(plan, -1); dof >= 0; dof = only_child(plan, dof)) {
    const int axis = axis_at(plan, dof);
    if (axis < 0) break;
    const char* joint = mj_id2name(m, mjOBJ_JOINT, m->dof_jntid[dof]);
    const bool is_last = only_child(plan, dof) < 0;
    const bool named = names_gripper(joint) || names_gripper(plan->axes[axis].name);
    if (!arm->count) all_named = named;
    if (is_last && named && !all_named) break;
    if (arm->count == ARM_MOST_AXES) {
      plan_note(plan, "The chain has over %d joints, which is too many for the arm controller.",
                ARM_MOST_AXES);
      arm->count = 0;
      return;
    }
    arm->axes[arm->count++] = axis;
  }
  if (arm->count < 2 || has_heavy_hand(arm, plan) || closes_loop(arm, plan) ||
      has_rivals(arm, plan)) {
    arm->count = 0;
  }
}

//---------------------------------- The probe -----------------------------------------------------

static const double* anchor_of(const ArmChain* arm, const Plan* plan, int index) {
  return plan->d->xanchor + 3 * (ptrdiff_t)arm_joint(arm, plan, index);
}

static double length_to(const double* point, const ArmChain* arm, const Plan* plan) {
  double length = mju_dist3(point, anchor_of(arm, plan, arm->count - 1));
  for (int i = 0; i < arm->count; i++) {
    const Axis* axis = &plan->axes[arm->axes[i]];
    if (i > 0) length += mju_dist3(anchor_of(arm, plan, i), anchor_of(arm, plan, i - 1));
    if (axis->linear) length += fmin(axis->max - axis->min, 1);
  }
  return fmax(length, 0.01);
}

// The way that the last link points: along its joint's axis if its mass lies there, as on a wrist
// that rolls, and else across it.
static void find_direction(double* direction, const ArmChain* arm, const Plan* plan, int last) {
  const double* anchor = anchor_of(arm, plan, arm->count - 1);
  const double* axis = plan->d->xaxis + 3 * (ptrdiff_t)arm_joint(arm, plan, arm->count - 1);
  const double least = 0.015 * length_to(anchor, arm, plan);
  mju_sub3(direction, plan->d->subtree_com + 3 * (ptrdiff_t)last, anchor);
  const bool centred = mju_norm3(direction) < least;
  for (int i = arm->count - 2; i >= 0 && mju_norm3(direction) < least; i--) {
    mju_sub3(direction, anchor, anchor_of(arm, plan, i));
  }
  const double along = mju_dot3(direction, axis);
  if (centred || fabs(along) > 0.6 * mju_norm3(direction)) {
    const double sense = fabs(along) > 0.1 * least ? along : -axis[2];
    mju_scl3(direction, axis, sense < 0 ? -1 : 1);
  } else {
    mju_addToScl3(direction, axis, -along);
    mju_normalize3(direction);
  }
}

// How far along that way the last link and all that it carries reach, by their geoms' boxes.
static double extent_of(const double* from, const double* direction, const Plan* plan, int last) {
  const mjModel* m = plan->m;
  const mjData* d = plan->d;
  double extent = 0;
  for (ptrdiff_t body = last; body < m->nbody; body++) {
    if (!body_is_below(m, (int)body, last)) continue;
    extent = fmax(extent, mju_dot3(d->xipos + 3 * body, direction) - mju_dot3(from, direction));
  }
  for (ptrdiff_t geom = 0; geom < m->ngeom; geom++) {
    if (!body_is_below(m, m->geom_bodyid[geom], last)) continue;
    const double* box = m->geom_aabb + 6 * geom;
    double own[3];
    mju_mulMatTVec3(own, d->geom_xmat + 9 * geom, direction);
    double end = mju_dot3(d->geom_xpos + 3 * geom, direction) - mju_dot3(from, direction);
    for (int i = 0; i < 3; i++) end += box[i] * own[i] + box[i + 3] * fabs(own[i]);
    extent = fmax(extent, end);
  }
  return extent;
}

// The heaviest body that is bolted to the last link and has some mass, such as a gripper's; or -1.
static int hand_of(const mjModel* m, int last) {
  int hand = -1;
  for (int body = last + 1; body < m->nbody; body++) {
    if (m->body_parentid[body] != last || m->body_jntnum[body]) continue;
    if (m->body_subtreemass[body] > (hand < 0 ? 0 : m->body_subtreemass[hand])) hand = body;
  }
  return hand;
}

static mjsBody* body_in_spec(const Plan* plan, int id) {
  FOR_ELEMENTS(element, plan->spec, mjOBJ_BODY) {
    if (mjs_getId(element) == id) return mjs_asBody(element);
  }
  abort();
}

// A point and a direction of the world, as a position and an attitude in a body.
static void place(double* pos, double* quat, const double* point, const double* direction,
                  const Plan* plan, ptrdiff_t body) {
  double offset[3];
  double own[3];
  mju_sub3(offset, point, plan->d->xpos + 3 * body);
  mju_mulMatTVec3(pos, plan->d->xmat + 9 * body, offset);
  mju_mulMatTVec3(own, plan->d->xmat + 9 * body, direction);
  mju_quatZ2Vec(quat, own);
}

static void add_probe_geom(mjsBody* probe, mjtGeom type, double radius, double behind) {
  mjsGeom* geom = mjs_addGeom(probe, NULL);
  const bool ball = type == mjGEOM_SPHERE;
  geom->type = type;
  geom->fromto[0] = NAN;  // as the rest, in place of the model's defaults
  geom->alt.type = mjORIENTATION_QUAT;
  mju_unit4(geom->quat);
  geom->size[0] = radius;
  geom->size[1] = behind / 2;
  geom->pos[0] = geom->pos[1] = 0;
  geom->pos[2] = -behind / 2;
  geom->mass = geom->margin = geom->gap = 0;
  geom->contype = ball ? PROBE_CONTYPE : 0;
  geom->conaffinity = geom->group = geom->priority = 0;
  mjs_setString(geom->meshname, "");
  mjs_setString(geom->material, "");
  memcpy(geom->rgba, (float[]){0.8F, 0.15F, 0.15F, 1}, sizeof geom->rgba);
}

// The sensor carries the hand if that is a body of its own, and else just the probe.
static void add_probe(ArmChain* arm, Plan* plan) {
  const int last = plan->m->jnt_bodyid[arm_joint(arm, plan, arm->count - 1)];
  const int hand = hand_of(plan->m, last);
  const double* anchor = anchor_of(arm, plan, arm->count - 1);
  double direction[3];
  double sensor[3];
  double ball[3];
  find_direction(direction, arm, plan, last);
  const double extent = extent_of(anchor, direction, plan, last);
  const double mount = hand < 0 ? extent
                                : mju_dot3(plan->d->xpos + 3 * (ptrdiff_t)hand, direction) -
                                      mju_dot3(anchor, direction);
  mju_addScl3(sensor, anchor, direction, mount);
  arm->length = length_to(sensor, arm, plan);
  arm->probe_radius = PROBE_RADIUS * arm->length;
  mju_addScl3(ball, anchor, direction, extent + PROBE_REACH * arm->length);

  const int carrier = hand < 0 ? last : hand;
  mjsBody* parent = body_in_spec(plan, carrier);
  mjsBody* probe = mjs_addBody(parent, NULL);
  arm->probe = plan_free_name(plan, mjOBJ_BODY, "probe");
  mjs_setName(probe->element, arm->probe);

  // MuJoCo would put a massless body's centre, at which a push acts, somewhere else.
  probe->explicitinertial = true;
  mju_zero3(probe->ipos);
  place(probe->pos, probe->quat, ball, direction, plan, carrier);
  add_probe_geom(probe, mjGEOM_SPHERE, arm->probe_radius, 0);
  add_probe_geom(probe, mjGEOM_CYLINDER, arm->probe_radius / 2, PROBE_REACH * arm->length);

  mjsSite* site = mjs_addSite(hand < 0 ? probe : parent, NULL);
  arm->sensor = plan_free_name(plan, mjOBJ_SITE, "wrist_sensor");
  mjs_setName(site->element, arm->sensor);
  site->group = 4;
  site->fromto[0] = NAN;
  site->alt.type = mjORIENTATION_QUAT;
  mju_unit4(site->quat);
  if (hand < 0) {
    mju_copy3(site->pos, (double[]){0, 0, -PROBE_REACH * arm->length});
  } else {
    place(site->pos, site->quat, sensor, direction, plan, hand);
  }
}

bool arm_find(ArmChain* arm, Plan* plan, Error* error) {
  *arm = (ArmChain){0};
  if (!plan->base) find_chain(arm, plan);
  if (!arm->count) return true;
  plan_pose(plan, plan->start);
  add_probe(arm, plan);
  return plan_compile(plan, error);
}

//---------------------------------- The drives ----------------------------------------------------

// Upwards, to two digits.
static void guess(Motor* motor, int figure, double value) {
  if (motor->origin[figure] != ABSENT) return;
  const double step = pow(10, floor(log10(value)) - 1);
  motor->value[figure] = step * ceil(value / step - 1e-9);
  motor->origin[figure] = GUESSED;
}

void arm_guess(const ArmChain* arm, Plan* plan) {
  double rotors[ARM_MOST_AXES];
  double largest = 0;
  for (int i = 0; i < arm->count; i++) {
    const Axis* axis = &plan->axes[arm->axes[i]];
    const double unit = arm_unit(arm, plan, i);
    rotors[i] = fmax(fmax(ROTOR_SHARE * axis->most_inertia, axis->damping / DAMPING_RATE),
                     axis->motor.value[ARMATURE]);
    largest = fmax(largest, rotors[i] * unit * unit);
  }
  int heavier = 0;
  for (int i = 0; i < arm->count; i++) {
    Motor* motor = &plan->axes[arm->axes[i]].motor;
    const double unit = arm_unit(arm, plan, i);
    const double least = LEAST_ROTOR_SHARE * largest / (unit * unit);
    const double needed = fmax(ROTOR_ACCELERATION * unit * fmax(rotors[i], least),
                               motor->value[FRICTION] / FRICTION_SHARE);
    if (motor->origin[PEAK_TORQUE] == GUESSED && motor->value[PEAK_TORQUE] < needed) {
      motor->origin[PEAK_TORQUE] = ABSENT;
      guess(motor, PEAK_TORQUE, fmin(needed, MOST_TORQUE));
    }
    const double driven = motor->value[PEAK_TORQUE] / (ROTOR_ACCELERATION * unit);
    guess(motor, ARM_ARMATURE, fmin(fmax(rotors[i], fmin(least, driven) * (1 - 1e-6)), MOST_ROTOR));
    guess(motor, ARM_STIFFNESS,
          fmax(motor->value[ARM_ARMATURE] * ROTOR_RESONANCE * ROTOR_RESONANCE, 10));
    guess(motor, BRAKE_TORQUE, BRAKE_SHARE * motor->value[PEAK_TORQUE]);
    heavier += motor->origin[ARM_ARMATURE] == GUESSED &&
               motor->value[ARM_ARMATURE] > 1.1 * motor->value[ARMATURE];
  }
  if (heavier) {
    plan_note(
        plan,
        "In arm.xml the gears are springs, and %d rotors are heavier, as the arm controller's "
        "torque laws need: see arm_stiffness and arm_armature.",
        heavier);
  }
}

// It mirrors bandwidth_of in controllers/arm/scale.c, with the guessed drives for the UR5e's.
double arm_slowness(const ArmChain* arm, const Plan* plan) {
  const double usual_share = ROTOR_SHARE / (1 + ROTOR_SHARE);
  double slowness = 1;
  for (int i = 0; i < arm->count; i++) {
    const Axis* axis = &plan->axes[arm->axes[i]];
    const double* value = axis->motor.value;
    const double whole = value[ARM_ARMATURE] + axis->most_inertia;
    const double stiffness = value[value[STIFFNESS] > 0 ? STIFFNESS : ARM_STIFFNESS];
    slowness = fmax(slowness, fmax(usual_share * whole / value[ARM_ARMATURE],
                                   ROTOR_RESONANCE * sqrt(usual_share * whole / stiffness)));
  }
  return ceil(0.9 * slowness);
}
