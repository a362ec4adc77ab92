// A six-axis force and torque sensor between a site's body and that body's parent.
//
// It reads what the body and all it carries exert on the sensor, in the site's frame and about its
// origin: a hanging mass reads its weight, pointing down. MuJoCo's own sensors have the other sign.
#include "hal/abi.h"
#include "plugin/sensors/outside_loads.h"
#include "plugin/sensors/site_motion.h"
#include "plugin/sensors/six_axis.h"

// The ranges fit the registers.
static const JcbsimAttribute attributes[] = {
    JCBSIM_VECTOR_ATTRIBUTES("force", 0, "N", 2e6),
    JCBSIM_VECTOR_ATTRIBUTES("torque", 1, "N·m", 2e3),
    JCBSIM_SIX_AXIS_ATTRIBUTES(31),
};

static const JcbsimChannel channels[] = {{"force_x", "N", NULL},    {"force_y", "N", NULL},
                                         {"force_z", "N", NULL},    {"torque_x", "N·m", NULL},
                                         {"torque_y", "N·m", NULL}, {"torque_z", "N·m", NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  JcbsimSixAxis* sensor = (JcbsimSixAxis*)device;
  if (!six_axis_configure(device, system, m, error)) return false;
  const int body = m->site_bodyid[sensor->site];
  if (body == 0) {
    return FAIL(error,
                "its site is on the world, which has no parent: put it on the body that the sensor "
                "carries");
  }
  return outside_loads_check(&sensor->has_outside_loads, m, body, error);
}

// By now qvel has moved on.
static void find_joint_forces(const mjModel* m, mjData* d) {
  mj_markStack(d);
  mjtNum* after = mj_stackAllocNum(d, (size_t)m->nv);
  mju_copy(after, d->qvel, (int)m->nv);
  for (int body = 1; body < m->nbody; body++) {
    if (m->body_dofnum[body]) joint_speeds_before(d->qvel + m->body_dofadr[body], m, d, body);
  }
  mj_rnePostConstraint(m, d);
  mju_copy(d->qvel, after, (int)m->nv);
  mj_freeStack(d);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const JcbsimSixAxis* sensor = (const JcbsimSixAxis*)device;
  const mjData* d = step->d;
  const ptrdiff_t site = sensor->site;
  const ptrdiff_t body = step->m->site_bodyid[site];
  const ptrdiff_t root = step->m->body_rootid[body];
  mjtNum wrench[6];  // torque, then force
  mjtNum carried[6];
  if (!carrying_force(carried, step->m, d, (int)body)) {
    if (!d->flg_rnepost) find_joint_forces(step->m, step->d);
    mju_copy(carried, d->cfrc_int + 6 * body, 6);
  }
  mju_transformSpatial(wrench, carried, 1, d->site_xpos + 3 * site, d->subtree_com + 3 * root,
                       d->site_xmat + 9 * site);
  mju_scl(wrench, wrench, -1, 6);
  if (sensor->has_outside_loads || has_fluid(step->m)) {
    mjtNum world[6];
    mjtNum local[6];
    outside_loads(world, step->m, d, (int)body, d->site_xpos + 3 * site);
    mju_mulMatTVec3(local, d->site_xmat + 9 * site, world);
    mju_mulMatTVec3(local + 3, d->site_xmat + 9 * site, world + 3);
    mju_addTo(wrench, local, 6);
  }
  six_axis_sample(sensor, step, wrench + 3, wrench);
}

// Any body can come to rest on a sensor that is fixed.
static bool keeps_awake(const JcbsimPart* device, const mjModel* m, int tree) {
  const int own = m->body_treeid[m->site_bodyid[((const JcbsimSixAxis*)device)->site]];
  return own == tree || own < 0;
}

static void read_wrench(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                        int64_t time_ns) {
  (void)time_ns;
  const JcbsimSixAxisState* state = jcbsim_state_of(device, step);
  HalWrench* wrench = registers;
  for (int axis = 0; axis < 3; axis++) {
    wrench->force_mn[axis] = (int32_t)lround(state->reading[axis] * 1e3);
    wrench->torque_unm[axis] = (int32_t)lround(state->reading[axis + 3] * 1e6);
  }
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_FREEZE, "freeze", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL}, {0}};

static const JcbsimConnector connectors[] = {{.kind = HAL_WRENCH, .read = read_wrench}, {0}};

static const JcbsimDeviceType force_torque_type = {
    .info = JCBSIM_TYPE("force_torque", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .traits = JCBSIM_WEIGHS,
    .size = sizeof(JcbsimSixAxis),
    .state_size = sizeof(JcbsimSixAxisState),
    .faults = faults,
    .configure = configure,
    .advance = advance,
    .keeps_awake = keeps_awake,
    .connectors = connectors,
};
JCBSIM_REGISTER(force_torque_type)
