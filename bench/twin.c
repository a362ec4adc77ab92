#include "bench/twin.h"

#include <stdio.h>
#include <stdlib.h>

// A rotor's servo is this much stiffer than its gear.
static const double SERVO_STIFFNESS = 4;

// The stiffness of a servo whose gear has none to copy, in N·m/rad.
static const double RIGID_GEAR_SERVO = 300;

static void* checked(void* result, const char* path, const char* problem) {
  if (result) return result;
  fprintf(stderr, "%s: %s\n", path, problem);
  exit(2);
}

mjSpec* load_spec(const char* path) {
  char whole[4096];
  char problem[1024];
  snprintf(whole, sizeof whole, "%s%s", *path == '.' ? "" : SOURCE_DIR "/", path);
  return checked(mj_parseXML(whole, NULL, problem, sizeof problem), path, problem);
}

mjModel* compile(mjSpec* spec) {
  mjModel* m = mj_compile(spec, NULL);
  checked(m, mjs_getString(spec->modelname), mjs_getError(spec));
  mj_deleteSpec(spec);
  return m;
}

// At the joint.
typedef struct {
  const char* name;
  int type;  // of its target: a joint or a tendon
  const char* target;
  const char* carrier;  // the link that the motor rides on
  double inertia, stiffness, damping, friction;
} Drive;

static mjsActuator* add_actuator(mjSpec* spec, const char* name, int type, const char* target) {
  mjsActuator* actuator = mjs_addActuator(spec, NULL);
  mjs_setName(actuator->element, name);
  actuator->trntype = type == mjOBJ_JOINT ? mjTRN_JOINT : mjTRN_TENDON;
  mjs_setString(actuator->target, target);
  return actuator;
}

static void make_servo(mjsActuator* actuator, double stiffness, double inertia) {
  double damping = mju_sqrt(stiffness * inertia);
  mjs_setToPosition(actuator, stiffness, &damping, NULL, NULL, 0);
}

static const char* add_site(mjsBody* body, const char* owner, double x) {
  char name[128];
  mjsSite* site = mjs_addSite(body, NULL);
  snprintf(name, sizeof name, "%s_%g", owner, x);
  mjs_setName(site->element, name);
  site->pos[0] = x;
  return mjs_getString(mjs_getName(site->element));
}

// The spring is a tendon over joint and rotor. A screw's own tendon gets a branch that the rotor
// shortens.
static void add_rotor(mjSpec* spec, const Drive* drive) {
  char name[128];
  snprintf(name, sizeof name, "%s_rotor", drive->name);
  mjsBody* carrier = mjs_findBody(spec, drive->carrier);
  mjsBody* body = mjs_addBody(carrier, NULL);
  body->explicitinertial = 1;
  body->mass = body->inertia[0] = body->inertia[1] = body->inertia[2] = 1e-6;
  mju_zero3(body->ipos);

  mjsJoint* rotor = mjs_addJoint(body, NULL);
  mjs_setName(rotor->element, name);
  rotor->type = drive->type == mjOBJ_JOINT ? mjJNT_HINGE : mjJNT_SLIDE;
  mju_copy3(rotor->axis, (double[]){1, 0, 0});
  rotor->armature = drive->inertia;
  rotor->frictionloss = drive->friction;
  make_servo(add_actuator(spec, drive->name, mjOBJ_JOINT, name), SERVO_STIFFNESS * drive->stiffness,
             drive->inertia);

  mjsTendon* spring = NULL;
  if (drive->type == mjOBJ_JOINT) {
    spring = mjs_addTendon(spec, NULL);
    mjs_wrapJoint(spring, drive->target, 1);
    mjs_wrapJoint(spring, name, -1);
  } else {
    spring = mjs_asTendon(mjs_findElement(spec, mjOBJ_TENDON, drive->target));
    mjs_wrapPulley(spring, 1);
    mjs_wrapSite(spring, add_site(body, name, 0));
    mjs_wrapSite(spring, add_site(carrier, name, 1));
  }
  spring->stiffness[0] = drive->stiffness;
  spring->damping[0] = drive->damping;
}

static void add_drive(mjSpec* spec, TwinKind kind, const Drive* drive) {
  if (kind == TWIN_ROTORS) {
    add_rotor(spec, drive);
    return;
  }
  mjsActuator* actuator = add_actuator(spec, drive->name, drive->type, drive->target);
  actuator->armature = drive->inertia;
  const double stiffness = drive->stiffness > 0 ? drive->stiffness : RIGID_GEAR_SERVO;
  if (kind != TWIN_MOTORS) make_servo(actuator, stiffness, drive->inertia);
  if (kind == TWIN_RUBBING) {
    mjs_asJoint(mjs_findElement(spec, mjOBJ_JOINT, drive->target))->frictionloss = drive->friction;
  }
}

static bool is_plugged(mjsElement* element) {
  return element->elemtype != mjOBJ_SENSOR || mjs_asSensor(element)->type == mjSENS_PLUGIN;
}

static void strip(mjSpec* spec, mjtObj type) {
  mjsElement* element = mjs_firstElement(spec, type);
  while (element) {
    const bool goes = is_plugged(element) && mjs_delete(spec, element) == 0;
    element = goes ? mjs_firstElement(spec, type) : mjs_nextElement(spec, element);
  }
}

mjSpec* twin_of(const char* path, TwinKind kind) {
  static const mjtObj stripped[] = {mjOBJ_KEY,    mjOBJ_TUPLE,    mjOBJ_TEXT,
                                    mjOBJ_SENSOR, mjOBJ_ACTUATOR, mjOBJ_PLUGIN};
  mjModel* m = compile(load_spec(path));
  mjData* d = mj_makeData(m);
  mjSpec* spec = load_spec(path);
  for (size_t i = 0; i < sizeof stripped / sizeof stripped[0]; i++) strip(spec, stripped[i]);

  for (int id = 0; id < m->nu; id++) {
    for (int i = 0; i < jcbsim_device_count(m, d); i++) {
      JcbsimDrive facts;
      const JcbsimDevice device = jcbsim_device(m, d, i);
      if (!jcbsim_drive(&facts, m, d, i) || device.element != id) continue;
      const int type = m->actuator_trntype[id] == mjTRN_JOINT ? mjOBJ_JOINT : mjOBJ_TENDON;
      const int target = m->actuator_trnid[2L * id];
      const int carrier = type == mjOBJ_JOINT
                              ? m->body_parentid[m->jnt_bodyid[target]]
                              : m->site_bodyid[m->wrap_objid[m->tendon_adr[target]]];
      add_drive(spec, kind,
                &(Drive){device.name, type, mj_id2name(m, type, target),
                         mj_id2name(m, mjOBJ_BODY, carrier), facts.reflected_inertia,
                         jcbsim_number(m, d, i, "stiffness"), jcbsim_number(m, d, i, "damping"),
                         jcbsim_number(m, d, i, "coulomb_friction")});
    }
  }
  mj_deleteData(d);
  mj_deleteModel(m);
  return spec;
}

// Only the first joint may have no name.
static int joint_in_twin(const mjModel* twin, const mjModel* m, int joint) {
  const char* name = mj_id2name(m, mjOBJ_JOINT, joint);
  return name ? mj_name2id(twin, mjOBJ_JOINT, name) : joint;
}

void twin_adopt(const mjModel* twin, mjData* data, const mjModel* m, const mjData* d) {
  for (int i = 0; i < m->njnt; i++) {
    mju_copy(data->qpos + twin->jnt_qposadr[joint_in_twin(twin, m, i)], d->qpos + m->jnt_qposadr[i],
             m->jnt_type[i] == mjJNT_FREE ? 7 : 1);
  }
  for (int i = 0; i < twin->nu; i++) {
    const double servo = twin->actuator_gainprm[(long)mjNGAIN * i];
    const double load = d->actuator_force[i];
    double position = d->actuator_length[i];
    if (twin->nq > m->nq) {
      if (m->actuator_trntype[i] == mjTRN_TENDON) position -= m->actuator_length0[i];
      position += load * SERVO_STIFFNESS / servo;
      data->qpos[twin->jnt_qposadr[twin->actuator_trnid[2L * i]]] = position;
    }
    data->ctrl[i] = position + load / servo;
  }
}

double twin_distance(const mjModel* twin, const mjData* data, const mjModel* m, const mjData* d) {
  double furthest = 0;
  for (int i = 0; i < m->njnt; i++) {
    const mjtNum* anchor = data->xanchor + 3L * joint_in_twin(twin, m, i);
    furthest = mju_max(furthest, mju_dist3(anchor, d->xanchor + 3L * i));
  }
  return furthest;
}
