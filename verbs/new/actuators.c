#include "verbs/new/actuators.h"

//---------------------------------- PID -----------------------------------------------------------

// In the actuator's own units. `imax` limits the integral term's force, and is 0 without a limit.
typedef struct {
  double kp, kd, ki, imax, slewmax;
} Pid;

static int no_state(const mjModel* m, int instance) {
  (void)m, (void)instance;
  return 0;
}

static void no_force(const mjModel* m, mjData* d, int instance, int capability) {
  (void)m, (void)d, (void)instance, (void)capability;
}

// Only the plugin's attributes are wanted, so its library need not be found.
void actuators_declare_pid(void) {
  static const char* const attributes[] = {"kp", "ki", "kd", "imax", "slewmax"};
  const mjpPlugin plugin = {.name = "mujoco.pid",
                            .nattribute = COUNT_OF(attributes),
                            .attributes = attributes,
                            .capabilityflags = mjPLUGIN_ACTUATOR,
                            .nstate = no_state,
                            .compute = no_force};
  if (!mjp_getPlugin(plugin.name, NULL)) mjp_registerPlugin(&plugin);
}

// No other plugin gets past the parser.
static bool is_pid(const mjModel* m, int actuator) {
  return m->actuator_plugin[actuator] >= 0 || m->actuator_gaintype[actuator] == mjGAIN_PID;
}

static double setting(const mjModel* m, int instance, const char* key) {
  const char* text = mj_getPluginConfig(m, instance, key);
  return text ? strtod(text, NULL) : 0;
}

// The <pid> element limits the integral of the error, and the plugin its force.
static Pid pid_of(const mjModel* m, ptrdiff_t id) {
  const int instance = m->actuator_plugin[id];
  if (instance >= 0) {
    return (Pid){setting(m, instance, "kp"), setting(m, instance, "kd"), setting(m, instance, "ki"),
                 setting(m, instance, "imax"), setting(m, instance, "slewmax")};
  }
  const double* bias = m->actuator_biasprm + mjNBIAS * id;
  const double* limits = m->actuator_dynprm + mjNDYN * id;
  const double ki = m->actuator_gainprm[mjNGAIN * id];
  const bool has_states = m->actuator_dyntype[id] == mjDYN_PID;
  return (Pid){-bias[1], -bias[2], ki, has_states ? ki * limits[0] : 0, has_states ? limits[1] : 0};
}

static const char* pid_obstacle(const mjModel* m, int actuator) {
  const Pid pid = pid_of(m, actuator);
  const int dynamics = m->actuator_dyntype[actuator];
  if (m->actuator_plugin[actuator] < 0 && m->actuator_ctrlspec[actuator] != mjINPUT_POS) {
    return "is a PID that takes more than a position; input=\"pos\" would do";
  }
  if (dynamics != mjDYN_NONE && dynamics != mjDYN_PID) return "is a PID with a dyntype";
  return pid.kp > 0 && fmin(fmin(pid.kd, pid.ki), fmin(pid.imax, pid.slewmax)) >= 0
             ? NULL
             : "is a PID without a kp, or with a negative figure";
}

// The plugin's slew limit starts from ctrl, and the element's from its first act.
static void read_pid(Axis* axis, const mjModel* m, double gear) {
  const Pid pid = pid_of(m, axis->actuator);
  axis->law.gain = gear * pid.kp;
  axis->law.bias = 0;
  axis->law.kp = gear * gear * pid.kp;
  axis->law.kd = gear * gear * pid.kd;
  axis->law.ki = gear * gear * pid.ki;
  axis->law.imax = pid.ki > 0 ? fabs(gear) * pid.imax : 0;
  axis->law.slewmax = pid.slewmax;
  if (pid.slewmax == 0) axis->law.act = -1;
}

//---------------------------------- Any actuator --------------------------------------------------

const char* actuator_obstacle(const mjModel* m, int actuator) {
  const int type = m->actuator_trntype[actuator];
  const int target = m->actuator_trnid[2 * (ptrdiff_t)actuator];
  const int dynamics = m->actuator_dyntype[actuator];
  const double* gain = m->actuator_gainprm + mjNGAIN * (ptrdiff_t)actuator;
  if (type == mjTRN_SITE) return "pushes on a site, as a thruster does";
  if (type == mjTRN_BODY) return "is an adhesion";
  if (type == mjTRN_SLIDERCRANK) return "is a slider-crank";
  if (type == mjTRN_SO3 || (type != mjTRN_TENDON && m->jnt_type[target] == mjJNT_BALL)) {
    return "turns a ball joint";
  }
  if (type != mjTRN_TENDON && m->jnt_type[target] == mjJNT_FREE) return "pushes on a free joint";
  if (m->actuator_gear[6 * (ptrdiff_t)m->actuator_outadr[actuator]] == 0) return "has a gear of 0";
  if (is_pid(m, actuator)) return pid_obstacle(m, actuator);
  if (m->actuator_gaintype[actuator] == mjGAIN_MUSCLE || dynamics == mjDYN_MUSCLE) {
    return "is a muscle";
  }
  if (m->actuator_gaintype[actuator] == mjGAIN_AFFINE && (gain[1] != 0 || gain[2] != 0)) {
    return "has a gain that changes with the motion, as a damper does";
  }
  if (m->actuator_gaintype[actuator] > mjGAIN_AFFINE || dynamics > mjDYN_FILTEREXACT ||
      m->actuator_biastype[actuator] > mjBIAS_AFFINE || m->actuator_ctrlnum[actuator] != 1) {
    return "is none of motor, position, velocity, intvelocity, pid or an affine general";
  }
  return NULL;
}

static void read_law(Axis* axis, const mjModel* m, double gear) {
  const ptrdiff_t id = axis->actuator;
  const ptrdiff_t ctrl = m->actuator_ctrladr[id];
  const int dynamics = m->actuator_dyntype[id];
  axis->law.gain = gear * m->actuator_gainprm[mjNGAIN * id];
  if (m->actuator_biastype[id] == mjBIAS_AFFINE) {
    const double* bias = m->actuator_biasprm + mjNBIAS * id;
    axis->law.bias = gear * bias[0];
    axis->law.kp = 0 - gear * gear * bias[1];
    axis->law.kd = 0 - gear * gear * bias[2];
  }
  axis->law.act = dynamics == mjDYN_NONE ? -1 : m->actuator_actadr[id];
  axis->law.integrates = dynamics == mjDYN_INTEGRATOR;
  if (is_pid(m, axis->actuator)) {
    read_pid(axis, m, gear);
  } else if (dynamics > mjDYN_INTEGRATOR) {
    axis->law.lag = m->actuator_dynprm[mjNDYN * id];
  }
  read_range(&axis->law.ctrl_min, &axis->law.ctrl_max, m->actuator_ctrllimited[ctrl],
             m->actuator_ctrlrange + 2 * ctrl);
  read_range(&axis->law.act_min, &axis->law.act_max, m->actuator_actlimited[id],
             m->actuator_actrange + 2 * id);
}

// A drive is as strong one way as the other, so a motor that is not gets a narrower ctrlrange.
double actuator_read(Axis* axis, const mjModel* m, double gear) {
  const ptrdiff_t id = axis->actuator;
  const ptrdiff_t joint = axis->joint;
  const ptrdiff_t tendon = axis->tendon;
  read_law(axis, m, gear);
  double own[2];
  double shared[2];
  read_range(&own[0], &own[1], m->actuator_forcelimited[id], m->actuator_forcerange + 2 * id);
  read_range(&shared[0], &shared[1],
             joint >= 0 ? m->jnt_actfrclimited[joint] : m->tendon_actfrclimited[tendon],
             joint >= 0 ? m->jnt_actfrcrange + 2 * joint : m->tendon_actfrcrange + 2 * tendon);
  const double least = fmax(gear * own[gear < 0], shared[0]);
  const double most = fmin(gear * own[gear > 0], shared[1]);
  const bool is_motor = axis->law.kp == 0 && axis->law.kd == 0 && !axis->law.integrates;
  const double gain = axis->law.gain;
  if (-least != most && is_motor && gain != 0) {
    const double ends[] = {(least - axis->law.bias) / gain, (most - axis->law.bias) / gain};
    axis->law.ctrl_min = fmax(axis->law.ctrl_min, ends[gain < 0]);
    axis->law.ctrl_max = fmin(axis->law.ctrl_max, ends[gain > 0]);
  }
  axis->lopsided = -least != most && !is_motor;
  const double asked = fabs(gain) * fmax(-axis->law.ctrl_min, axis->law.ctrl_max);
  return fmin(fmax(-least, most), is_motor ? asked + fabs(axis->law.bias) : INFINITY);
}

//---------------------------------- What changes --------------------------------------------------

static bool is_delayed(const Plan* plan, const Axis* axis) {
  return plan->m->actuator_delay[axis->actuator] > 0;
}

static bool is_lopsided(const Plan* plan, const Axis* axis) {
  (void)plan;
  return axis->lopsided;
}

static bool shares_joint(const Plan* plan, const Axis* axis) {
  for (const Axis* other = plan->axes; other < axis; other++) {
    if (other->joint == axis->joint && other->tendon == axis->tendon) return true;
  }
  return false;
}

static bool is_sensed_through_gear(const Plan* plan, const Axis* axis) {
  const mjModel* m = plan->m;
  for (int i = 0; i < m->nsensor; i++) {
    if (m->sensor_objtype[i] != mjOBJ_ACTUATOR || m->sensor_objid[i] != axis->actuator) continue;
    return m->actuator_gear[6 * (ptrdiff_t)m->actuator_outadr[axis->actuator]] != 1;
  }
  return false;
}

static bool has_keyed_pid_state(const Plan* plan, const Axis* axis) {
  const mjModel* m = plan->m;
  const int first = m->actuator_actadr[axis->actuator];
  for (int at = first; at < first + m->actuator_actnum[axis->actuator]; at++) {
    for (ptrdiff_t key = 0; at != axis->law.act && key < m->nkey; key++) {
      if (m->key_act[m->na * key + at] != 0) return true;
    }
  }
  return false;
}

void actuators_note_changes(Plan* plan) {
  static const struct {
    bool (*applies)(const Plan* plan, const Axis* axis);
    const char* text;
  } changes[] = {
      {is_delayed, "the bus's own delay takes the place of the model's"},
      {is_lopsided, "a drive is as strong both ways, so the larger end of the force range holds"},
      {shares_joint, "the joint gets a further drive, with a rotor and a torque limit of its own"},
      {is_sensed_through_gear, "a drive has no gear attribute, so its sensors read at the joint"},
      {has_keyed_pid_state, "the PID starts afresh, whatever a keyframe's act says"}};
  for (int i = 0; i < COUNT_OF(changes); i++) {
    const char* first = NULL;
    int count = 0;
    for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
      if (changes[i].applies(plan, axis) && !count++) first = axis->name;
    }
    if (!count) continue;
    plan_note(plan, "For actuator '%s'%s, %s.", first,
              count > 1 ? PLAN_TEXT(plan, " and %d more", count - 1) : "", changes[i].text);
  }
}
