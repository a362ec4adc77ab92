// A six-axis force and torque sensor between a site's body and that body's parent.
//
// It reads what the body and all it carries exert on the sensor, in the site's frame and about its
// origin: a hanging mass reads its weight, pointing down. MuJoCo's own sensors have the other sign.
#include "hal/abi.h"
#include "plugin/devices/six_axis.h"

// The ranges fit the registers.
static const JcbsimAttribute attributes[] = {
    VECTOR_ATTRIBUTES("force", 0, "N", 2e6),
    VECTOR_ATTRIBUTES("torque", 1, "N·m", 2e3),
    SIX_AXIS_ATTRIBUTES(31),
};

static const JcbsimChannel channels[] = {{"force_x", "N", NULL},    {"force_y", "N", NULL},
                                         {"force_z", "N", NULL},    {"torque_x", "N·m", NULL},
                                         {"torque_y", "N·m", NULL}, {"torque_z", "N·m", NULL}};

static void advance(const Device* device, const Step* step) {
  const SixAxis* sensor = (const SixAxis*)device;
  const mjData* d = step->d;
  const ptrdiff_t site = sensor->site;
  const ptrdiff_t body = step->m->site_bodyid[site];
  const ptrdiff_t root = step->m->body_rootid[body];
  mjtNum wrench[6];                                             // torque, then force
  if (!d->flg_rnepost) mj_rnePostConstraint(step->m, step->d);  // MuJoCo's sensors are off
  mju_transformSpatial(wrench, d->cfrc_int + 6 * body, 1, d->site_xpos + 3 * site,
                       d->subtree_com + 3 * root, d->site_xmat + 9 * site);
  mju_scl(wrench, wrench, -1, 6);
  six_axis_sample(sensor, step, wrench + 3, wrench);
}

static void read_wrench(void* registers, const Device* device, const Step* step, int64_t time_ns) {
  (void)time_ns;
  const SixAxisState* state = device_state(device, step);
  HalWrench* wrench = registers;
  for (int axis = 0; axis < 3; axis++) {
    wrench->force_mn[axis] = (int32_t)lround(state->reading[axis] * 1e3);
    wrench->torque_unm[axis] = (int32_t)lround(state->reading[axis + 3] * 1e6);
  }
}

const DeviceType force_torque_type = {
    .info = TYPE_INFO("force_torque", attributes, channels),
    .phase = PHASE_SENSOR,
    .needs_acceleration = true,
    .size = sizeof(SixAxis),
    .state_size = sizeof(SixAxisState),
    .configure = six_axis_configure,
    .advance = advance,
    .peripheral = HAL_WRENCH,
    .read = read_wrench,
};
