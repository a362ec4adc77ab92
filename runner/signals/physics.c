// The physics' truth, and MuJoCo's own sensors, as signals. Vectors are in the world frame.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "plugin/jcbsim.h"
#include "runner/signals/signals.h"

enum { ROLL, PITCH, YAW, TILT };

typedef double (*Reader)(const Signal* signal);

typedef struct {
  Signals* signals;
  const char* kind;
  const char* name;
  int id;
} Object;

static void add(const Object* object, const char* quantity, const char* unit, const mjtNum* value) {
  signals_add_quantity(object->signals, object->kind, object->name, quantity, unit, value);
}

static Signal* add_computed(const Object* object, const char* quantity, const char* unit,
                            Reader read, int part) {
  Signal* signal = signals_add_quantity(object->signals, object->kind, object->name, quantity, unit,
                                        object->signals);
  signal->read = read;
  signal->id = object->id;
  signal->part = part;
  return signal;
}

// Yaw about z, then pitch, then roll; tilt is the angle between the frame's z and the vertical.
static double read_angle(const Signal* signal) {
  const mjtNum* r = signal->source;
  switch (signal->part) {
    case ROLL:
      return atan2(r[7], r[8]);
    case PITCH:
      return atan2(-r[6], hypot(r[7], r[8]));
    case YAW:
      return atan2(r[3], r[0]);
    default:
      return atan2(hypot(r[6], r[7]), r[8]);
  }
}

static double velocity_of(const Signal* signal, int type) {
  const Signals* signals = signal->source;
  mjtNum velocity[6];
  mj_objectVelocity(signals->m, signals->d, type, signal->id, velocity, 0);
  return velocity[signal->part];
}

static double read_body_velocity(const Signal* signal) {
  return velocity_of(signal, mjOBJ_XBODY);
}

static double read_site_velocity(const Signal* signal) {
  return velocity_of(signal, mjOBJ_SITE);
}

// With both of these flags off MuJoCo applies no adhesion, but still takes it off the force.
static void contact_force(mjtNum local[6], const mjModel* m, const mjData* d, int contact) {
  const int passive = mjDSBL_SPRING | mjDSBL_DAMPER;
  mj_contactForce(m, d, contact, local);
  if ((m->opt.disableflags & passive) == passive && d->contact[contact].efc_address >= 0) {
    local[0] += d->contact[contact].adhesion;
  }
}

// The sum of the contact forces on a body's own geoms. Part 3 is its size.
static double read_contact_force(const Signal* signal) {
  const Signals* signals = signal->source;
  const mjData* d = signals->d;
  mjtNum total[3] = {0};
  for (int i = 0; i < d->ncon; i++) {
    const mjContact* contact = &d->contact[i];
    for (int side = 0; side < 2; side++) {
      const int geom = contact->geom[side];
      if (geom < 0 || signals->m->geom_bodyid[geom] != signal->id) continue;
      mjtNum local[6];
      mjtNum world[3];
      contact_force(local, signals->m, d, i);
      mju_mulMatTVec3(world, contact->frame, local);
      mju_addToScl3(total, world, side ? 1 : -1);
    }
  }
  return signal->part < 3 ? total[signal->part] : mju_norm3(total);
}

static bool carries(const mjModel* m, int body, int geom) {
  int at = geom < 0 ? 0 : m->geom_bodyid[geom];
  while (at > body) at = m->body_parentid[at];
  return at == body;
}

// The mean of the points at which anything else touches a body or those it carries, weighted by
// normal force. With nothing pressing it is their centre of mass, so that it always has a value.
static double read_centre_of_pressure(const Signal* signal) {
  const Signals* signals = signal->source;
  const mjModel* m = signals->m;
  const mjData* d = signals->d;
  double total = 0;
  double moment = 0;
  for (int i = 0; i < d->ncon; i++) {
    const int* geom = d->contact[i].geom;
    if (carries(m, signal->id, geom[0]) == carries(m, signal->id, geom[1])) continue;
    mjtNum local[6];
    contact_force(local, m, d, i);
    total += local[0];
    moment += local[0] * d->contact[i].pos[signal->part];
  }
  return total > 0 ? moment / total : d->subtree_com[3 * signal->id + signal->part];
}

static void add_frame(const Object* object, const mjtNum* position, const mjtNum* rotation,
                      Reader read_velocity) {
  static const char* const axes[] = {"x", "y", "z"};
  static const char* const angles[] = {"roll", "pitch", "yaw", "tilt"};
  static const char* const velocities[] = {"wx", "wy", "wz", "vx", "vy", "vz"};
  for (int i = 0; i < 3; i++) add(object, axes[i], "m", position + i);
  for (int i = 0; i < 4; i++)
    add_computed(object, angles[i], "rad", read_angle, i)->source = rotation;
  for (int i = 3; i < 9; i++) {
    add_computed(object, velocities[i % 6], i < 6 ? "m/s" : "rad/s", read_velocity, i % 6);
  }
}

static void add_joint(const Object* object, const mjModel* m, const mjData* d) {
  const int type = m->jnt_type[object->id];
  const int dof = m->jnt_dofadr[object->id];
  const bool hinge = type == mjJNT_HINGE;
  if (!hinge && type != mjJNT_SLIDE) return;
  add(object, hinge ? "angle" : "position", hinge ? "rad" : "m",
      d->qpos + m->jnt_qposadr[object->id]);
  add(object, "speed", hinge ? "rad/s" : "m/s", d->qvel + dof);
  add(object, "acceleration", hinge ? "rad/s²" : "m/s²", d->qacc + dof);
}

static void add_body(const Object* object, const mjModel* m, const mjData* d) {
  static const char* const forces[] = {"force_x", "force_y", "force_z", "contact_force"};
  static const char* const masses[] = {"com_x", "com_y", "com_z"};
  static const char* const pressures[] = {"cop_x", "cop_y", "cop_z"};
  const ptrdiff_t id = object->id;
  (void)m;
  if (id > 0) add_frame(object, d->xpos + 3 * id, d->xmat + 9 * id, read_body_velocity);
  for (int i = 0; i < 4; i++) add_computed(object, forces[i], "N", read_contact_force, i);
  if (id == 0) return;
  for (int i = 0; i < 3; i++) add(object, masses[i], "m", d->subtree_com + 3 * id + i);
  for (int i = 0; i < 3; i++) add_computed(object, pressures[i], "m", read_centre_of_pressure, i);
}

static void add_site(const Object* object, const mjModel* m, const mjData* d) {
  const ptrdiff_t id = object->id;
  (void)m;
  add_frame(object, d->site_xpos + 3 * id, d->site_xmat + 9 * id, read_site_velocity);
}

static void add_tendon(const Object* object, const mjModel* m, const mjData* d) {
  const bool spatial = m->wrap_type[m->tendon_adr[object->id]] != mjWRAP_JOINT;
  add(object, "length", spatial ? "m" : NULL, d->ten_length + object->id);
  add(object, "speed", spatial ? "m/s" : NULL, d->ten_velocity + object->id);
}

// At the joint or tendon, beyond MuJoCo's gear.
static double read_geared_force(const Signal* signal) {
  const Signals* signals = signal->source;
  const ptrdiff_t output = signals->m->actuator_outadr[signal->id];
  return signals->m->actuator_gear[6 * output] * signals->d->actuator_force[output];
}

// A joint's actuatorgravcomp and actuatorfrcrange act on the sum of its actuators. Those that are
// on the joint itself share the difference equally.
static double read_joint_force(const Signal* signal) {
  const Signals* signals = signal->source;
  const mjModel* m = signals->m;
  const mjData* d = signals->d;
  const int joint = m->actuator_trnid[2 * (ptrdiff_t)signal->id];
  const int dof = m->jnt_dofadr[joint];
  double difference = d->qfrc_actuator[dof];
  for (int output = 0; output < m->nout; output++) {
    const int row = d->moment_rowadr[output];
    for (int i = row; i < row + d->moment_rownnz[output]; i++) {
      if (d->moment_colind[i] == dof)
        difference -= d->actuator_moment[i] * d->actuator_force[output];
    }
  }
  int count = 0;
  for (ptrdiff_t i = 0; i < m->nactuator; i++) {
    const int type = m->actuator_trntype[i];
    count +=
        (type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT) && m->actuator_trnid[2 * i] == joint;
  }
  return read_geared_force(signal) + difference / count;
}

static void add_actuator(const Object* object, const mjModel* m, const mjData* d) {
  const ptrdiff_t id = object->id;
  const int type = m->actuator_trntype[id];
  const bool joint = type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT;
  const bool turns = joint && m->jnt_type[m->actuator_trnid[2 * id]] != mjJNT_SLIDE;
  const bool scalar =
      type == mjTRN_TENDON || (joint && m->jnt_type[m->actuator_trnid[2 * id]] >= mjJNT_SLIDE);
  const char* quantity = turns ? "torque" : "force";
  const char* unit = turns ? "N·m" : "N";
  if (m->actuator_outnum[id] == 1 && scalar) {
    const int target = m->actuator_trnid[2 * id];
    const bool altered = joint && (m->jnt_actfrclimited[target] || m->jnt_actgravcomp[target]);
    add_computed(object, quantity, unit, altered ? read_joint_force : read_geared_force, 0);
  } else if (m->actuator_outnum[id] == 1) {
    add(object, quantity, unit, d->actuator_force + m->actuator_outadr[id]);
  }
  if (m->actuator_ctrlnum[id] == 1) add(object, "ctrl", NULL, d->ctrl + m->actuator_ctrladr[id]);
}

// jcbsim's devices name their own channels.
static void add_sensor(const Object* object, const mjModel* m, const mjData* d) {
  const int size = m->sensor_dim[object->id];
  const int instance = m->sensor_plugin[object->id];
  if (instance >= 0 && jcbsim_instance_type(m, instance)) return;
  for (int i = 0; i < size; i++) {
    char quantity[24] = "value";
    if (size > 1) snprintf(quantity, sizeof quantity, "value_%d", i);
    add(object, quantity, NULL, d->sensordata + m->sensor_adr[object->id] + i);
  }
}

void signals_add_physics(Signals* signals) {
  const mjModel* m = signals->m;
  const struct {
    int type;
    mjtSize count;
    void (*add)(const Object* object, const mjModel* m, const mjData* d);
  } kinds[] = {{mjOBJ_JOINT, m->njnt, add_joint},
               {mjOBJ_BODY, m->nbody, add_body},
               {mjOBJ_SITE, m->nsite, add_site},
               {mjOBJ_TENDON, m->ntendon, add_tendon},
               {mjOBJ_ACTUATOR, m->nactuator, add_actuator},
               {mjOBJ_SENSOR, m->nsensor, add_sensor}};
  for (size_t k = 0; k < sizeof kinds / sizeof kinds[0]; k++) {
    for (int id = 0; id < kinds[k].count; id++) {
      const Object object = {signals, mju_type2Str(kinds[k].type), mj_id2name(m, kinds[k].type, id),
                             id};
      if (object.name) kinds[k].add(&object, m, signals->d);
    }
  }
}
