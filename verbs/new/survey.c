#include "verbs/new/survey.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>

#include "base/clamp.h"
#include "verbs/new/actuators.h"
#include "verbs/new/settings.h"

// What one supervisor takes.
enum { MOST_AXES = 96 };

//---------------------------------- What can be served --------------------------------------------

static bool matches(const Source* pattern, const char* name) {
  return !strcmp(pattern->text, name) || !fnmatch(pattern->text, name, 0);
}

static bool stays_ideal(const Plan* plan, const char* name) {
  for (int i = 0; i < plan->settings->ideal.count; i++) {
    if (matches(&plan->settings->ideal.items[i], name)) return true;
  }
  return false;
}

static bool check_patterns(const Plan* plan, Error* error) {
  for (int i = 0; i < plan->settings->ideal.count; i++) {
    const Source* pattern = &plan->settings->ideal.items[i];
    bool used = false;
    for (int j = 0; j < plan->m->nactuator; j++) {
      used |= matches(pattern, mj_id2name(plan->m, mjOBJ_ACTUATOR, j));
    }
    if (used) continue;
    return FAIL_AT(error, pattern, "no actuator is named '%s'; the first is '%s'", pattern->text,
                   mj_id2name(plan->m, mjOBJ_ACTUATOR, 0));
  }
  return true;
}

static bool check_actuators(const Plan* plan, Error* error) {
  enum { MOST_NAMED = 8 };
  int refused = 0;
  int served = 0;
  error_set(error, "a drive moves one hinge, slide or tendon, but");
  for (int i = 0; i < plan->m->nactuator; i++) {
    const char* name = mj_id2name(plan->m, mjOBJ_ACTUATOR, i);
    const char* reason = actuator_obstacle(plan->m, i);
    if (stays_ideal(plan, name) && plan->m->actuator_plugin[i] >= 0) {
      return FAIL(error,
                  "jcbsim runs no other plugin, so actuator '%s' cannot stay ideal; give it a "
                  "drive, or make it a <position>",
                  name);
    }
    if (stays_ideal(plan, name)) continue;
    served += !reason;
    if (reason && refused++ < MOST_NAMED) error_append(error, "\n  actuator '%s' %s", name, reason);
  }
  if (refused > MOST_NAMED) error_append(error, "\n  and so do %d more", refused - MOST_NAMED);
  if (!refused && !served) return FAIL(error, "every actuator is left ideal; leave fewer");
  if (!refused) {
    return served <= MOST_AXES ||
           FAIL(error,
                "it has %d actuators, and a supervisor takes %d; leave some with --ideal NAME",
                served, MOST_AXES);
  }
  error_append(
      error,
      "\nPut a motor or position actuator on a hinge, slide or tendon in the place of each; "
      "a ball joint becomes three hinges.");
  if (served) {
    error_append(
        error, "\nOr leave each as MuJoCo has it, with --ideal NAME, where * stands for any text.");
  }
  return false;
}

//---------------------------------- One actuator --------------------------------------------------

// A fixed tendon goes as far as its joints let it.
static void read_tendon(Axis* axis, const mjModel* m) {
  const ptrdiff_t tendon = axis->tendon;
  read_range(&axis->min, &axis->max, m->tendon_limited[tendon], m->tendon_range + 2 * tendon);
  for (int i = m->tendon_adr[tendon]; i < m->tendon_adr[tendon] + m->tendon_num[tendon]; i++) {
    axis->wraps |= m->wrap_type[i] == mjWRAP_SPHERE || m->wrap_type[i] == mjWRAP_CYLINDER;
  }
  double least = 0;
  double most = 0;
  for (int i = m->tendon_adr[tendon]; i < m->tendon_adr[tendon] + m->tendon_num[tendon]; i++) {
    if (m->wrap_type[i] != mjWRAP_JOINT) return;
    const ptrdiff_t joint = m->wrap_objid[i];
    double ends[2];
    if (m->wrap_prm[i] == 0) continue;
    read_range(&ends[0], &ends[1], m->jnt_limited[joint], m->jnt_range + 2 * joint);
    least += m->wrap_prm[i] * ends[m->wrap_prm[i] < 0];
    most += m->wrap_prm[i] * ends[m->wrap_prm[i] > 0];
    axis->turns = m->jnt_type[joint] == mjJNT_HINGE && fabs(m->wrap_prm[i]) > 0.2;
  }
  axis->min = fmax(axis->min, least);
  axis->max = fmin(axis->max, most);
}

static void state(Motor* motor, int figure, double value) {
  if (value <= 0 || isinf(value)) return;
  motor->value[figure] = value;
  motor->origin[figure] = STATED;
}

// What belongs to a joint goes to the first of its actuators.
static void read_motor(Axis* axis, const Plan* plan, double gear) {
  const mjModel* m = plan->m;
  const ptrdiff_t id = axis->actuator;
  const ptrdiff_t joint = axis->joint;
  const ptrdiff_t tendon = axis->tendon;
  double first = 1;
  for (const Axis* other = plan->axes; other < axis; other++) {
    if (other->joint == joint && other->tendon == tendon) first = 0;
  }
  const double peak = actuator_read(axis, m, gear);
  const int dof = joint >= 0 ? m->jnt_dofadr[joint] : 0;
  if (peak <= MOST_TORQUE) state(&axis->motor, PEAK_TORQUE, peak);
  state(&axis->motor, ARMATURE,
        gear * gear * m->actuator_armature[id] +
            first * (joint >= 0 ? m->dof_armature[dof] : m->tendon_armature[tendon]));
  state(&axis->motor, FRICTION,
        first * (joint >= 0 ? m->dof_frictionloss[dof] : m->tendon_frictionloss[tendon]));
  axis->damping = gear * gear * m->actuator_damping[id] +
                  (joint >= 0 ? m->dof_damping[dof] : m->tendon_damping[tendon]);
  for (int i = 0; joint >= 0 && i < plan->speed_limit_count; i++) {
    if (mj_name2id(m, mjOBJ_JOINT, plan->speed_limits[i].joint) != joint) continue;
    const double speed = plan->speed_limits[i].top_speed;
    if (speed <= MOST_SPEED) state(&axis->motor, TOP_SPEED, speed);
  }
}

static bool has_word(const Plan* plan, const char* word) {
  for (int i = 0; i < plan->axis_count; i++) {
    if (plan->axes[i].word && !strcmp(plan->axes[i].word, word)) return true;
  }
  return false;
}

static void name_parts(Axis* axis, Plan* plan) {
  enum { LONGEST = 40 };
  const size_t length = strlen(axis->name);
  const char* tail = axis->name + (length > LONGEST ? length - LONGEST : 0);
  AUTO_FREE char* word = format_text("%s%s", isalpha((unsigned char)*tail) ? "" : "j", tail);
  for (char* at = word; *at; at++) {
    if (!isalnum((unsigned char)*at)) *at = '_';
  }
  const char* unique = PLAN_TEXT(plan, "%s", word);
  for (int i = 2; has_word(plan, unique); i++) unique = PLAN_TEXT(plan, "%s_%d", word, i);
  axis->word = unique;
  axis->board = plan_free_name(
      plan, mjOBJ_SENSOR,
      PLAN_TEXT(plan, "%s_%s", unique, settings_unsupervised(plan->settings) ? "board" : "jcb"));
  axis->replies = plan_free_name(plan, mjOBJ_SENSOR, PLAN_TEXT(plan, "%s_axis", unique));
}

static void add_axis(Plan* plan, int actuator) {
  const mjModel* m = plan->m;
  const ptrdiff_t target = m->actuator_trnid[2 * (ptrdiff_t)actuator];
  const bool tendon = m->actuator_trntype[actuator] == mjTRN_TENDON;
  const double gear = m->actuator_gear[6 * (ptrdiff_t)m->actuator_outadr[actuator]];
  Axis* axis = APPEND_ZERO(plan->axes, plan->axis_count);
  *axis = (Axis){.name = PLAN_TEXT(plan, "%s", mj_id2name(m, mjOBJ_ACTUATOR, actuator)),
                 .actuator = actuator,
                 .joint = tendon ? -1 : (int)target,
                 .tendon = tendon ? (int)target : -1,
                 .turns = !tendon && m->jnt_type[target] == mjJNT_HINGE};
  axis->linear = !axis->turns;
  if (tendon) {
    read_tendon(axis, m);
  } else {
    read_range(&axis->min, &axis->max, m->jnt_limited[target], m->jnt_range + 2 * target);
  }
  name_parts(axis, plan);
  read_motor(axis, plan, gear);
}

//---------------------------------- Poses ---------------------------------------------------------

void survey_couple(double* qpos, const mjModel* m) {
  for (int i = 0; i < m->neq; i++) {
    if (m->eq_type[i] != mjEQ_JOINT || !m->eq_active0[i] || m->eq_obj2id[i] < 0) continue;
    const int follower = m->jnt_qposadr[m->eq_obj1id[i]];
    const int leader = m->jnt_qposadr[m->eq_obj2id[i]];
    const double* terms = m->eq_data + mjNEQDATA * (ptrdiff_t)i;
    double offset = 0;
    for (int power = 4; power >= 0; power--) {
      offset = offset * (qpos[leader] - m->qpos0[leader]) + terms[power];
    }
    qpos[follower] = m->qpos0[follower] + offset;
  }
}

static int start_key(const mjModel* m) {
  static const char* const usual[] = {"home", "stand", "standing", "ready", "nominal"};
  for (int i = 0; i < COUNT_OF(usual); i++) {
    if (mj_name2id(m, mjOBJ_KEY, usual[i]) >= 0) return mj_name2id(m, mjOBJ_KEY, usual[i]);
  }
  return m->nkey ? 0 : -1;
}

// The user's keyframe, or else qpos0 moved into the limits.
static void choose_start(Plan* plan) {
  const mjModel* m = plan->m;
  const int key = start_key(m);
  plan->start = pile_keep(&plan->kept, allocate((size_t)m->nq, sizeof(double)));
  plan->start_key = plan_free_name(plan, mjOBJ_KEY, "start");
  plan->has_start = key >= 0;
  mju_copy(plan->start, key >= 0 ? m->key_qpos + m->nq * key : m->qpos0, (int)m->nq);
  for (ptrdiff_t joint = 0; key < 0 && joint < m->njnt; joint++) {
    if (!m->jnt_limited[joint] || m->jnt_type[joint] == mjJNT_BALL) continue;
    const double* range = m->jnt_range + 2 * joint;
    const double margin = 0.1 * (range[1] - range[0]);
    double* position = plan->start + m->jnt_qposadr[joint];
    if (*position < range[0] || *position > range[1]) {
      *position = clamp(*position, range[0] + margin, range[1] - margin);
    }
  }
  if (key < 0) survey_couple(plan->start, m);
}

// The free body that carries the first joint with a drive.
static void find_base(Plan* plan) {
  const mjModel* m = plan->m;
  const Axis* axis = plan->axes;
  const int dof = axis->joint >= 0 ? m->jnt_dofadr[axis->joint]
                                   : m->ten_J_colind[m->ten_J_rowadr[axis->tendon]];
  const int root = m->body_rootid[m->dof_bodyid[dof]];
  if (!m->body_jntnum[root] || m->jnt_type[m->body_jntadr[root]] != mjJNT_FREE) return;
  plan->base = root;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_BODY) {
    if (mjs_getId(element) != root || *name_of(element)) continue;
    mjs_setName(element, plan_free_name(plan, mjOBJ_BODY, "base"));
  }
}

bool survey_axes(Plan* plan, Error* error) {
  if (!check_patterns(plan, error) || !check_actuators(plan, error)) return false;
  for (int i = 0; i < plan->m->nactuator; i++) {
    if (!stays_ideal(plan, mj_id2name(plan->m, mjOBJ_ACTUATOR, i))) add_axis(plan, i);
  }
  if (settings_unsupervised(plan->settings)) {
    plan->positions = true;
  } else {
    plan->supervisor = plan_free_name(plan, mjOBJ_SENSOR, "supervisor");
    plan->bus = plan_free_name(plan, mjOBJ_SENSOR, "bus");
  }
  actuators_note_changes(plan);
  choose_start(plan);
  find_base(plan);
  return true;
}

//---------------------------------- Loads ---------------------------------------------------------

// What the mass matrix has of an axis's rotor: nothing if a spring lies between.
static double rotor_of(const Axis* axis) {
  return axis->motor.value[STIFFNESS] > 0 ? 0 : axis->motor.value[ARMATURE];
}

static double* armature_of(const mjModel* m, const Axis* axis) {
  return axis->joint >= 0 ? m->dof_armature + m->jnt_dofadr[axis->joint]
                          : m->tendon_armature + axis->tendon;
}

// A joint's inertia depends on its neighbours' rotors too.
static void fit_rotors(const Plan* plan) {
  const Axis* end = plan->axes + plan->axis_count;
  for (const Axis* axis = plan->axes; axis < end; axis++) {
    *armature_of(plan->m, axis) = plan->m->actuator_armature[axis->actuator] = 0;
  }
  for (const Axis* axis = plan->axes; axis < end; axis++) {
    if (!axis->wraps) *armature_of(plan->m, axis) += rotor_of(axis);
  }
  mj_setConst(plan->m, plan->d);
}

static void measure(Axis* axis, const Plan* plan, double* row, double* product) {
  const mjModel* m = plan->m;
  mjData* d = plan->d;
  const int nv = (int)m->nv;
  axis_moment(row, axis, m, d);
  const double square = mju_dot(row, row, nv);
  if (square < 1e-12) return;
  const double rotor = rotor_of(axis);
  mj_solveM(m, d, product, row, 1);
  axis->least_inertia = fmin(axis->least_inertia, fmax(1 / mju_dot(row, product, nv) - rotor, 0));
  mj_mulM(m, d, product, row);
  axis->most_inertia =
      fmax(axis->most_inertia, mju_dot(row, product, nv) / (square * square) - rotor);
  mju_sub(product, d->qfrc_bias, d->qfrc_passive, nv);
  axis->weight = fmax(axis->weight, fabs(mju_dot(row, product, nv)) / square);
}

// The poses are the start, and points of a Halton sequence within the limits.
void survey_loads(Plan* plan) {
  enum { POSES = 48 };
  static const int primes[] = {2, 3, 5, 7, 11, 13, 17};
  const mjModel* m = plan->m;
  AUTO_FREE double* row = allocate(2 * (size_t)m->nv, sizeof(double));
  fit_rotors(plan);
  for (int i = 0; i < plan->axis_count; i++) {
    plan->axes[i].least_inertia = INFINITY;
    plan->axes[i].most_inertia = 0;
  }
  double* qpos = plan->d->qpos;
  for (int pose = POSES; pose >= 0; pose--) {
    mju_copy(qpos, plan->start, (int)m->nq);
    for (ptrdiff_t joint = 0; pose && joint < m->njnt; joint++) {
      const double* range = m->jnt_range + 2 * joint;
      const double share = mju_Halton(pose, primes[joint % COUNT_OF(primes)]);
      if (m->jnt_limited[joint] && m->jnt_type[joint] != mjJNT_BALL) {
        qpos[m->jnt_qposadr[joint]] = range[0] + share * (range[1] - range[0]);
      } else if (m->jnt_type[joint] == mjJNT_HINGE && m->jnt_stiffness[joint] == 0) {
        qpos[m->jnt_qposadr[joint]] = 2 * mjPI * share;
      }
    }
    plan_pose(plan, qpos);
    mj_fwdVelocity(m, plan->d);
    for (int i = 0; i < plan->axis_count; i++) measure(&plan->axes[i], plan, row, row + m->nv);
  }
  for (Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    axis->start = axis_position(axis, m, plan->d);
    axis->least_inertia = fmin(axis->least_inertia, axis->most_inertia);
  }
}
