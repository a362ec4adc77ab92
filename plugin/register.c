// MuJoCo's callbacks, shared by every device type, and their registration when the library loads.
#include <mujoco/mujoco.h>

#include "plugin/step.h"
#include "plugin/visualize.h"

enum { MAX_ATTRIBUTES = 64 };

// After each call of a sensor instance MuJoCo searches all sensors, which makes a step quadratic in
// the number of boards. So sensors ask for a stage that never comes, and sensordata is filled with
// the passive forces. Should MuJoCo call them anyway, only time is lost.
enum { NO_STAGE = mjSTAGE_ACC + 1 };

static int on_nstate(const mjModel* m, int instance) {
  Error error;
  const int size = system_state_size(m, instance, &error);
  if (size < 0) mju_error("jcbsim: %s", error.text);
  return size;
}

static int on_nsensordata(const mjModel* m, int instance, int sensor) {
  (void)sensor;
  return instance_type(m, instance)->info.channel_count;
}

static int on_init(const mjModel* m, mjData* d, int instance) {
  return instance != system_leader(m) || step_bind(m, d) ? 0 : -1;
}

// A copy runs the firmware that its source ran, even if the files have changed since.
static void on_copy(mjData* dest, const mjModel* m, const mjData* src, int instance) {
  (void)m;
  dest->plugin_data[instance] = src->plugin_data[instance];
}

static void on_reset(const mjModel* m, mjtNum* state, void* data, int instance) {
  if (instance != system_leader(m)) return;
  Error error;
  const System* system = system_find((uintptr_t)data);
  if (!system) system = system_acquire(m, &error);
  if (system) {
    step_reset(state - m->plugin_stateadr[instance], system, m);
  } else {
    mju_error("jcbsim: %s", error.text);
  }
}

static void on_compute(const mjModel* m, mjData* d, int instance, int capability) {
  if (d->plugin_data[instance] == IDLE_INSTANCE) return;
  const System* system = step_system(m, d, instance);
  if (!system) return;
  if (capability == mjPLUGIN_ACTUATOR && instance == system->drive_instance) {
    step_forces(system, m, d);
  } else if (capability == mjPLUGIN_PASSIVE && instance == system->sensor_instance) {
    step_passive(system, m, d);
  }
}

static void on_advance(const mjModel* m, mjData* d, int instance) {
  if (d->plugin_data[instance] == IDLE_INSTANCE) return;
  const System* system = step_system(m, d, instance);
  if (system && instance == system->leader) step_advance(system, m, d);
}

mjPLUGIN_LIB_INIT(jcbsim) {
  for (int i = 0; device_type(i); i++) {
    const DeviceType* type = device_type(i);
    const char* names[MAX_ATTRIBUTES];  // MuJoCo copies them
    for (int j = 0; j < type->info.attribute_count; j++) names[j] = type->info.attributes[j].name;

    mjpPlugin plugin;
    mjp_defaultPlugin(&plugin);
    plugin.name = type->info.name;
    plugin.nattribute = type->info.attribute_count;
    plugin.attributes = names;
    plugin.capabilityflags =
        mjPLUGIN_PASSIVE | (type == &drive_type ? mjPLUGIN_ACTUATOR : mjPLUGIN_SENSOR);
    plugin.needstage = type->needs_acceleration ? mjSTAGE_ACC : NO_STAGE;
    plugin.nstate = on_nstate;
    plugin.nsensordata = on_nsensordata;
    plugin.init = on_init;
    plugin.copy = on_copy;
    plugin.reset = on_reset;
    plugin.compute = on_compute;
    plugin.advance = on_advance;
    plugin.visualize = visualize_boards;
    mjp_registerPlugin(&plugin);
  }
}
