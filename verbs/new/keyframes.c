#include "verbs/new/keyframes.h"

#include <math.h>

#include "base/clamp.h"

// Of the drive's own: the gear's twist and the rotor's speed.
enum { DRIVE_ACT = 2 };

// The values of LEGGED_INPUTS.
enum { POSITION, SPEED, STIFFNESS_GAIN, DAMPING_GAIN };

// One keyframe's ctrl and act in a model with drives.
typedef struct {
  Plan* plan;
  bool legged;
  const Takeover* takeover;
  int nu, na;
  double *ctrl, *act;
  int* act_start;  // for each actuator
} Inputs;

// What the law's gain must multiply for the axis to rest at a position, if any value does.
static double set_point(const Axis* axis, double position) {
  return axis_has_spring(axis) ? (axis->law.kp * position - axis->law.bias) / axis->law.gain : 0;
}

double keyframes_ctrl(const Plan* plan, const Axis* axis, double position) {
  return plan->legged ? position : set_point(axis, position);
}

const char* keyframes_ctrl_name(Plan* plan, const Axis* axis) {
  return plan->legged ? PLAN_TEXT(plan, "%s_position", axis->name) : axis->name;
}

int keyframes_act_size(const Plan* plan, const Axis* axis, bool legged, const Takeover* takeover) {
  return DRIVE_ACT + (axis->law.act >= 0 && !legged && !is_taken(takeover, plan, axis));
}

//---------------------------------- Inputs --------------------------------------------------------

// All zero. They last as long as the plan.
static Inputs inputs_of(Plan* plan, bool legged, const Takeover* takeover) {
  const mjModel* m = plan->m;
  Inputs inputs = {.plan = plan, .legged = legged, .takeover = takeover};
  inputs.nu = (int)m->nu + (legged ? COUNT_OF(LEGGED_INPUTS) * plan->axis_count : 0);
  inputs.act_start = pile_keep(&plan->kept, allocate((size_t)m->nactuator, sizeof(int)));
  for (int i = 0; i < m->nactuator; i++) {
    const Axis* axis = plan_axis_of(plan, i);
    inputs.act_start[i] = inputs.na;
    inputs.na += axis ? keyframes_act_size(plan, axis, legged, takeover) : m->actuator_actnum[i];
  }
  inputs.ctrl = pile_keep(&plan->kept, allocate((size_t)inputs.nu, sizeof(double)));
  inputs.act = pile_keep(&plan->kept, allocate((size_t)inputs.na, sizeof(double)));
  return inputs;
}

static double* ctrl_of(const Inputs* inputs, const Axis* axis) {
  return inputs->ctrl + inputs->plan->m->actuator_ctrladr[axis->actuator];
}

static double* legged_input(const Inputs* inputs, const Axis* axis, ptrdiff_t input) {
  const Plan* plan = inputs->plan;
  return inputs->ctrl + plan->m->nu + input * plan->axis_count + (axis - plan->axes);
}

static void set_own_law(const Inputs* inputs, const Axis* axis, double ctrl, double activation) {
  *ctrl_of(inputs, axis) = ctrl;
  if (axis->law.act >= 0) inputs->act[inputs->act_start[axis->actuator] + DRIVE_ACT] = activation;
}

static void send_to(const Inputs* inputs, const Axis* axis, double position) {
  if (inputs->legged) {
    *legged_input(inputs, axis, POSITION) = position;
    *legged_input(inputs, axis, STIFFNESS_GAIN) = axis->kp;
    *legged_input(inputs, axis, DAMPING_GAIN) = axis->kd;
  } else if (is_taken(inputs->takeover, inputs->plan, axis)) {
    *ctrl_of(inputs, axis) = position;
  } else {
    const double value = set_point(axis, position);
    set_own_law(inputs, axis, axis->law.integrates ? 0 : value, value);
  }
}

// An axis whose ctrl has become a position, and was none, holds the keyframe's pose.
static void translate(const Inputs* inputs, const Axis* axis, ptrdiff_t key) {
  const Plan* plan = inputs->plan;
  const mjModel* m = plan->m;
  const double ctrl = m->key_ctrl[m->nu * key + m->actuator_ctrladr[axis->actuator]];
  const double activation = axis->law.act >= 0
                                ? m->key_act[m->na * key + axis->law.act]
                                : clamp(ctrl, axis->law.ctrl_min, axis->law.ctrl_max);
  const double torque = axis->law.gain * activation + axis->law.bias;
  const bool taken = is_taken(inputs->takeover, plan, axis);
  if (plan->positions || (taken && !axis_has_spring(axis))) {
    send_to(inputs, axis, axis_position(axis, m, plan->d));
  } else if (!taken && !inputs->legged) {
    set_own_law(inputs, axis, ctrl, activation);
  } else if (axis->law.kp > 0) {
    send_to(inputs, axis, torque / axis->law.kp);
  } else if (axis->law.kd > 0) {
    *legged_input(inputs, axis, SPEED) = torque / axis->law.kd;
    *legged_input(inputs, axis, DAMPING_GAIN) = axis->law.kd;
  } else {
    *ctrl_of(inputs, axis) = torque;
  }
}

//---------------------------------- Writing -------------------------------------------------------

static void write_numbers(FILE* out, const char* attribute, const double* values, mjtSize count) {
  if (!count) return;
  fprintf(out, "\n         %s=\"", attribute);
  for (int i = 0; i < count; i++) fprintf(out, "%s%.12g", i ? " " : "", values[i] + 0);
  fputc('"', out);
}

static void write_unless_zero(FILE* out, const char* attribute, const double* values,
                              mjtSize count) {
  if (!mju_isZero(values, (int)count)) write_numbers(out, attribute, values, count);
}

static void end_key(FILE* out, const Inputs* inputs) {
  write_numbers(out, "ctrl", inputs->ctrl, inputs->nu);
  write_unless_zero(out, "act", inputs->act, inputs->na);
  fputs("/>\n", out);
}

static void write_users_key(FILE* out, const Inputs* inputs, ptrdiff_t key) {
  Plan* plan = inputs->plan;
  const mjModel* m = plan->m;
  plan_pose(plan, m->key_qpos + m->nq * key);
  mju_copy(inputs->ctrl, m->key_ctrl + m->nu * key, (int)m->nu);
  for (int i = 0; i < m->nactuator; i++) {
    const Axis* axis = plan_axis_of(plan, i);
    if (axis) {
      *ctrl_of(inputs, axis) = 0;
      translate(inputs, axis, key);
    } else if (m->actuator_actnum[i]) {
      mju_copy(inputs->act + inputs->act_start[i], m->key_act + m->na * key + m->actuator_actadr[i],
               m->actuator_actnum[i]);
    }
  }
  const char* name = mj_id2name(m, mjOBJ_KEY, (int)key);
  fputs("    <key", out);
  if (name) fprintf(out, " name=\"%s\"", plan_xml(plan, name));
  write_unless_zero(out, "time", m->key_time + key, 1);
  write_numbers(out, "qpos", m->key_qpos + m->nq * key, m->nq);
  write_unless_zero(out, "qvel", m->key_qvel + m->nv * key, m->nv);
  write_numbers(out, "mpos", m->key_mpos + 3 * m->nmocap * key, 3 * m->nmocap);
  write_numbers(out, "mquat", m->key_mquat + 4 * m->nmocap * key, 4 * m->nmocap);
  end_key(out, inputs);
}

// Without targets, each axis stays at its start. It ends the section.
static void write_last_key(FILE* out, Inputs inputs, const char* name, const double* qpos,
                           mjtSize nq, const double* targets) {
  const Plan* plan = inputs.plan;
  for (int i = 0; i < plan->axis_count; i++) {
    send_to(&inputs, &plan->axes[i], targets ? targets[i] : plan->axes[i].start);
  }
  fprintf(out, "    <key name=\"%s\"", name);
  write_numbers(out, "qpos", qpos, nq);
  end_key(out, &inputs);
  fputs("  </keyframe>\n", out);
}

void keyframes_write_all(FILE* out, Plan* plan, bool legged, const Takeover* takeover) {
  fputs("\n  <keyframe>\n", out);
  for (int key = 0; key < plan->m->nkey; key++) {
    const Inputs inputs = inputs_of(plan, legged, takeover);
    write_users_key(out, &inputs, key);
  }
  write_last_key(out, inputs_of(plan, legged, takeover), plan->start_key, plan->start, plan->m->nq,
                 NULL);
}

void keyframes_write(FILE* out, Plan* plan, const char* name, const double* qpos, int nq,
                     const double* targets) {
  fputs("\n  <keyframe>\n", out);
  write_last_key(out, inputs_of(plan, plan->legged, NULL), name, qpos, nq, targets);
}

void keyframes_write_taken(FILE* out, Plan* plan, const Takeover* takeover, const char* name,
                           const double* qpos, const double* targets) {
  fputs("\n  <keyframe>\n", out);
  write_last_key(out, inputs_of(plan, false, takeover), name, qpos, plan->m->nq, targets);
}
