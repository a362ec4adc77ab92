// One joint as a supervisor's host sees it: what its ctrl means, and the replies as sensor data. It
// also gives the supervisor the drive's nameplate, so that the model states each figure only once.
//
// The nameplate has the design figures. A motor constant or a stiffness that an override or a fit
// changes is a real part that differs from its data sheet, and the firmware must not know of it.
#include <stdio.h>
#include <string.h>

#include "plugin/board/board.h"
#include "plugin/core/attribute.h"
#include "plugin/core/linkage.h"
#include "plugin/drives/drive.h"
#include "plugin/sensors/encoder.h"

enum { MOTOR, POSITION, VELOCITY, GENERAL, LEGGED };
enum { LEGGED_INPUTS = 4 };

typedef struct {
  JcbsimPart device;

  // Attributes: see docs/mjcf.md.
  int type, dyntype;
  double kp, kv, gainprm[3], biasprm[3], gear, timeconst, act_min, act_max, ki, imax, slewmax;

  int drive, supervisor;
  int ctrl, legged[LEGGED_INPUTS];  // addresses in ctrl
  int activation;                   // address in act, or NONE
  double origin;                    // the actuator's length at the drive's position 0
  HalNameplate nameplate;
} Axis;

typedef struct {
  double position, speed, torque, fault;  // channels
} AxisState;

#define AT(member) JCBSIM_NUMBER, offsetof(Axis, member)

static const JcbsimAttribute attributes[] = {
    {"type", JCBSIM_CHOICE, offsetof(Axis, type),
     "motor or position or velocity or general or legged", 0, 0, MOTOR, NULL},
    {"kp", AT(kp), "N·m/rad or N/m", 0, 1e12, 0, NULL},
    {"kv", AT(kv), "N·m·s/rad or N·s/m", 0, 1e12, 0, NULL},
    {"gainprm", JCBSIM_VECTOR, offsetof(Axis, gainprm), "", -1e12, 1e12, 0, NULL},
    {"biasprm", JCBSIM_VECTOR, offsetof(Axis, biasprm), "", -1e12, 1e12, 0, NULL},
    {"gear", AT(gear), "1", -1e9, 1e9, 1, NULL},
    {"dyntype", JCBSIM_CHOICE, offsetof(Axis, dyntype), "none or integrator or filter", 0, 0, 0,
     NULL},
    {"timeconst", AT(timeconst), "s", 0, 1e6, 0, NULL},
    {"act_min", AT(act_min), "", -1e12, 1e12, -INFINITY, NULL},
    {"act_max", AT(act_max), "", -1e12, 1e12, INFINITY, NULL},
    {"ki", AT(ki), "N·m/(rad·s) or N/(m·s)", 0, 1e12, 0, NULL},
    {"imax", AT(imax), "N·m or N", 0, 1e12, 0, NULL},
    {"slewmax", AT(slewmax), "", 0, 1e12, 0, NULL},
};

static const JcbsimChannel channels[] = {{"position", "rad", "m"},
                                         {"speed", "rad/s", "m/s"},
                                         {"torque", "N·m", "N"},
                                         {"fault", NULL, NULL}};

//---------------------------------- What ctrl means -----------------------------------------------

static const char* lack(const JcbsimPart* device, const char* attribute) {
  const Axis* axis = (const Axis*)device;
  const bool general = axis->type == GENERAL;
  const struct {
    const char *attribute, *lack;
    bool has;
  } rows[] = {
      {"kp", "type=\"position\"", axis->type == POSITION},
      {"kv", "type=\"position\" or \"velocity\"", axis->type == POSITION || axis->type == VELOCITY},
      {"gainprm", "type=\"general\"", general},
      {"biasprm", "type=\"general\"", general},
      {"ki", "a kp, or a biasprm with one", axis->kp > 0 || axis->biasprm[1] < 0},
      {"imax", "ki", axis->ki > 0},
      {"slewmax", "a type other than \"legged\"", axis->type != LEGGED},
      {"timeconst", "dyntype=\"filter\"", axis->dyntype == HAL_CTRL_FILTERED},
      {"act_min", "dyntype", axis->dyntype != HAL_CTRL_DIRECT},
      {"act_max", "dyntype", axis->dyntype != HAL_CTRL_DIRECT}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    if (!rows[i].has && !strcmp(attribute, rows[i].attribute)) return rows[i].lack;
  }
  return NULL;
}

static bool prepare(JcbsimPart* device, size_t* extra, Error* error) {
  const Axis* axis = (const Axis*)device;
  *extra = 0;
  const char* unused = NULL;
  if (axis->type == MOTOR && (axis->kp > 0 || axis->kv > 0)) unused = axis->kp > 0 ? "kp" : "kv";
  if (axis->type != GENERAL && mju_norm3(axis->gainprm) > 0) unused = "gainprm";
  if (axis->type != GENERAL && mju_norm3(axis->biasprm) > 0) unused = "biasprm";
  if (axis->ki > 0 && lack(device, "ki")) unused = "ki";
  if (unused)
    return FAIL(error, "%s needs %s: add that, or leave it out", unused, lack(device, unused));
  if (axis->type == LEGGED && (axis->gear != 1 || axis->dyntype != HAL_CTRL_DIRECT)) {
    return FAIL(error, "a legged command is in the joint's own units: leave gear and dyntype out");
  }
  if (axis->gear == 0) return FAIL(error, "gear is 0: give the original actuator's, or none");
  return axis->act_min <= axis->act_max || FAIL(error, "act_min is above act_max: swap them");
}

// MuJoCo's actuator has the length gear·(origin + position), and gives gear times its force.
static void to_joint(double* out, const double* terms, const Axis* axis) {
  const double square = axis->gear * axis->gear;
  out[0] = axis->gear * terms[0] + square * terms[1] * axis->origin;
  out[1] = square * terms[1];
  out[2] = square * terms[2];
}

static HalCtrlLaw ctrl_law(const Axis* axis) {
  const double gains[][3] = {
      [MOTOR] = {1}, [POSITION] = {axis->kp}, [VELOCITY] = {axis->kv}, [LEGGED] = {1}};
  const double biases[][3] = {
      [POSITION] = {0, -axis->kp, -axis->kv}, [VELOCITY] = {0, 0, -axis->kv}, [LEGGED] = {0}};
  const bool dynamic = axis->dyntype != HAL_CTRL_DIRECT;
  HalCtrlLaw law = {.type = axis->type == LEGGED ? HAL_CTRL_LEGGED : HAL_CTRL_AFFINE,
                    .dynamics = (uint32_t)axis->dyntype,
                    .time_constant = axis->timeconst,
                    .least = dynamic ? axis->act_min : -INFINITY,
                    .most = dynamic ? axis->act_max : INFINITY,
                    .ki = axis->gear * axis->gear * axis->ki,
                    .imax = fabs(axis->gear) * axis->imax,
                    .slewmax = axis->slewmax};
  to_joint(law.gain, axis->type == GENERAL ? axis->gainprm : gains[axis->type], axis);
  to_joint(law.bias, axis->type == GENERAL ? axis->biasprm : biases[axis->type], axis);
  return law;
}

static bool find_legged_inputs(Axis* axis, const char* drive, const mjModel* m, Error* error) {
  static const char* const endings[LEGGED_INPUTS] = {"position", "speed", "kp", "kd"};
  for (int i = 0; i < LEGGED_INPUTS; i++) {
    char name[JCBSIM_MAX_NAME + 16];
    snprintf(name, sizeof name, "%s_%s", drive, endings[i]);
    const int id = mj_name2id(m, mjOBJ_ACTUATOR, name);
    const bool inert = id >= 0 && m->actuator_plugin[id] < 0 && m->actuator_ctrlnum[id] == 1 &&
                       m->actuator_gaintype[id] == mjGAIN_FIXED &&
                       m->actuator_gainprm[mjNGAIN * (ptrdiff_t)id] == 0 &&
                       m->actuator_biastype[id] == mjBIAS_NONE;
    if (!inert) {
      return FAIL(error,
                  "its legged command needs an actuator that gives no force: write <general "
                  "name=\"%s\" joint=\"...\" gainprm=\"0\" biastype=\"none\"/>",
                  name);
    }
    axis->legged[i] = m->actuator_ctrladr[id];
  }
  return true;
}

//---------------------------------- The nameplate -------------------------------------------------

static void describe_drive(HalNameplate* plate, const Drive* drive, const mjModel* m) {
  const JcbsimPart* part = &drive->device;
  const double ratio = drive->gear_ratio;
  snprintf(plate->name, sizeof plate->name, "%s",
           part->name + later(0, (int64_t)strlen(part->name) - (int64_t)sizeof plate->name + 1));
  plate->gear_ratio = ratio;
  plate->torque_constant = ratio * attribute_stated(part, m, "torque_constant");
  plate->rotor_inertia = ratio * ratio * attribute_stated(part, m, "rotor_inertia");
  plate->stiffness = attribute_stated(part, m, "stiffness");
  plate->current_limit = drive->current_limit;
  plate->resistance = attribute_stated(part, m, "resistance");
  plate->inductance = attribute_stated(part, m, "inductance");
  plate->pole_pairs = drive->inverter.pole_pairs;
  plate->electrical_offset = attribute_stated(part, m, "electrical_offset");
  plate->dead_time = attribute_stated(part, m, "dead_time");
  plate->sense_range = drive->inverter.sense_range;
  plate->coulomb_friction = attribute_stated(part, m, "coulomb_friction");
  plate->viscous_friction = attribute_stated(part, m, "viscous_friction");
  plate->backlash = attribute_stated(part, m, "backlash");
  plate->rated_speed = attribute_stated(part, m, "rated_speed");
}

static void describe_range(HalNameplate* plate, const Axis* axis, const mjModel* m, int actuator) {
  const ptrdiff_t target = m->actuator_trnid[2 * (ptrdiff_t)actuator];
  const int type = m->actuator_trntype[actuator];
  const mjtNum* range = NULL;
  if (type == mjTRN_TENDON) {
    if (m->tendon_limited[target]) range = m->tendon_range + 2 * target;
  } else if (type != mjTRN_SLIDERCRANK && m->jnt_limited[target]) {
    range = m->jnt_range + 2 * target;
  }
  plate->position_min = range ? range[0] - axis->origin : -INFINITY;
  plate->position_max = range ? range[1] - axis->origin : INFINITY;
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Axis* axis = (Axis*)device;
  JcbsimMount mount;
  if (!jcbsim_mount(&mount, device, JCBSIM_ON_DRIVE, system, m, error)) return false;
  Drive* drive = (Drive*)system->devices[mount.drive];
  const int actuator = drive->device.element;
  const int type = m->actuator_trntype[actuator];
  axis->drive = mount.drive;
  axis->supervisor = NONE;
  axis->ctrl = m->actuator_ctrladr[actuator];
  drive->keeps_activation = m->actuator_actnum[actuator] > ACT_SIZE &&
                            (axis->dyntype != HAL_CTRL_DIRECT || axis->slewmax > 0);
  axis->activation = drive->keeps_activation ? m->actuator_actadr[actuator] + ACT_SIZE : NONE;
  if (type == mjTRN_TENDON || type == mjTRN_SLIDERCRANK) {
    axis->origin = m->actuator_length0[m->actuator_outadr[actuator]];
  }
  describe_drive(&axis->nameplate, drive, m);
  describe_range(&axis->nameplate, axis, m, actuator);
  axis->nameplate.law = ctrl_law(axis);
  return axis->type != LEGGED || find_legged_inputs(axis, drive->device.name, m, error);
}

static HalEncoderPlate describe_encoder(const JcbsimEncoder* encoder) {
  return (HalEncoderPlate){
      .counts = encoder->counts * encoder->ratio * (encoder->device.linear ? 2 * mjPI : 1),
      .zero = encoder->offset * encoder->scale,
      .bits = (uint32_t)encoder->bits,
      .absolute = (uint32_t)encoder->absolute};
}

// The channel of the board's master port on that device, or NONE.
static int master_channel(const Board* board, int bus) {
  for (const Wire* wire = board->wires; wire < board->wires + board->pinout->pin_count; wire++) {
    if (wire->device == bus && wire->pin->type->plugs == PLUGS_MASTERED_BUS) {
      return wire->pin->channel;
    }
  }
  return NONE;
}

// The rest of the nameplate comes from the wiring, which is complete only now.
static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  Axis* axis = (Axis*)system->devices[device->index];
  const Drive* drive = (const Drive*)system->devices[axis->drive];
  if (axis->supervisor == NONE) {
    return FAIL(error, "no supervisor serves it: list it in the tuple of one");
  }
  if (drive->board == NONE) {
    return FAIL(error, "no board drives '%s': list it in the tuple of one", drive->device.name);
  }
  for (int i = 0; i < device->index; i++) {
    const JcbsimPart* other = system->devices[i];
    if (other->type != device->type || ((const Axis*)other)->drive != axis->drive) continue;
    return FAIL(error, "'%s' is on the same drive: give each its own objname", other->name);
  }
  const Board* supervisor = (const Board*)system->devices[axis->supervisor];
  const Board* board = (const Board*)system->devices[drive->board];
  int bus = NONE;
  for (const Wire* wire = board->wires; wire < board->wires + board->pinout->pin_count; wire++) {
    if (wire->device == NONE) continue;
    if (wire->connector == encoder_connectors && wire->pin->channel < 2) {
      axis->nameplate.encoder[wire->pin->channel] =
          describe_encoder((const JcbsimEncoder*)system->devices[wire->device]);
    }
    if (bus == NONE) bus = master_channel(supervisor, wire->device);
  }
  if (bus == NONE || board->device.address <= 0) {
    return FAIL(error,
                "'%s' cannot reach '%s': list one bus in the tuples of both, and give no address 0",
                supervisor->device.name, board->device.name);
  }
  axis->nameplate.bus = (uint32_t)bus;
  axis->nameplate.address = (uint32_t)board->device.address;
  return true;
}

//---------------------------------- At the supervisor's pins --------------------------------------

static bool connect(JcbsimPart* device, const JcbsimPart* board, int pin, JcbsimSystem* system,
                    Error* error) {
  (void)pin;
  Axis* axis = (Axis*)device;
  if (axis->supervisor != NONE) {
    return FAIL(error, "'%s' already serves axis '%s': list it in one tuple only",
                system->devices[axis->supervisor]->name, device->name);
  }
  axis->supervisor = board->index;
  return true;
}

static void read_command(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                         int64_t time_ns) {
  (void)time_ns;
  const Axis* axis = (const Axis*)device;
  HalAxis* io = registers;
  if (!io->nameplate.address) io->nameplate = axis->nameplate;
  io->ctrl = clamped_ctrl(step->m, step->d, axis->ctrl);
  io->activation = axis->activation == NONE ? NAN : step->d->act[axis->activation];
  if (axis->type != LEGGED) return;
  io->position = clamped_ctrl(step->m, step->d, axis->legged[0]) - axis->origin;
  io->speed = clamped_ctrl(step->m, step->d, axis->legged[1]);
  io->kp = clamped_ctrl(step->m, step->d, axis->legged[2]);
  io->kd = clamped_ctrl(step->m, step->d, axis->legged[3]);
}

static void write_reply(const JcbsimPart* device, const JcbsimStep* step, const void* registers,
                        int64_t time_ns) {
  (void)time_ns;
  const HalAxis* io = registers;
  *(AxisState*)jcbsim_state_of(device, step) =
      (AxisState){io->reply.position + ((const Axis*)device)->origin, io->reply.speed,
                  io->reply.torque, io->reply.fault};
}

static const JcbsimConnector connectors[] = {
    {.kind = HAL_AXIS, .connect = connect, .read = read_command, .write = write_reply}, {0}};

static const JcbsimDeviceType axis_type = {
    .info = JCBSIM_TYPE("axis", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Axis),
    .state_size = sizeof(AxisState),
    .traits = JCBSIM_READS_CTRL,
    .connectors = connectors,
    .prepare = prepare,
    .configure = configure,
    .verify = verify,
    .lack = lack,
};
JCBSIM_REGISTER(axis_type)
