#include "plugin/binding.h"

const System* step_bind(const mjModel* m, mjData* d) {
  Error error;
  const System* system = system_acquire(m, &error);
  if (!system) {
    mju_error("jcbsim: %s", error.text);
    return NULL;
  }
  for (int i = 0; i < m->nplugin; i++) {
    const bool acts =
        i == system->leader || i == system->drive_instance || i == system->sensor_instance;
    if (instance_type(m, i)) d->plugin_data[i] = acts ? (uintptr_t)system->hash : IDLE_INSTANCE;
  }
  return system;
}

const System* step_system(const mjModel* m, mjData* d, int instance) {
  const System* system = system_find(d->plugin_data[instance]);
  if (system && system->timestep == m->opt.timestep && m->opt.integrator != mjINT_RK4) {
    return system;
  }
  return step_bind(m, d);
}
