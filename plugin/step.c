#include "plugin/step.h"

#include <string.h>

#include "plugin/devices/drive.h"

const System* step_bind(const mjModel* m, mjData* d) {
  Error error;
  const System* system = system_acquire(m, &error);
  if (!system) {
    mju_error("jcbsim: %s", error.text);
    return NULL;
  }
  for (int i = 0; i < m->nplugin; i++) {
    if (instance_type(m, i)) d->plugin_data[i] = (uintptr_t)system->hash;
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

static uint64_t model_seed(const mjModel* m) {
  const int id = mj_name2id(m, mjOBJ_NUMERIC, "jcbsim_seed");
  const double seed = id < 0 ? 1 : m->numeric_data[m->numeric_adr[id]];
  return seed >= 0 && seed < 0x1p63 ? (uint64_t)seed : 1;
}

void step_reset(mjtNum* plugin_state, const System* system, const mjModel* m) {
  for (int i = 0; i < m->nplugin; i++) {
    if (instance_type(m, i)) mju_zero(plugin_state + m->plugin_stateadr[i], m->plugin_statenum[i]);
  }
  SystemState* state = (SystemState*)(plugin_state + system->clock);
  state->fingerprint = system->fingerprint;
  state->seed = model_seed(m);
  for (int i = 0; i < system->count; i++) {
    const Device* device = system->devices[i];
    if (device->type->reset) device->type->reset(device, plugin_state + device->state);
  }
}

void step_forces(const System* system, const mjModel* m, mjData* d) {
  const Step step = {.system = system, .m = m, .d = d};
  for (int i = 0; i < system->first[PHASE_SUPPLY]; i++) {
    const Drive* drive = (const Drive*)system->devices[i];
    d->actuator_force[drive->output] = drive_force(drive, &step);
  }
}

void step_passive(const System* system, const mjModel* m, mjData* d, int instance) {
  const Step step = {.system = system, .m = m, .d = d};
  for (int i = 0; i < system->count; i++) {
    const Device* device = system->devices[i];
    if (device->instance == instance) device->type->passive(device, &step);
  }
}

void step_sensordata(const System* system, const mjModel* m, mjData* d) {
  for (int i = system->first[PHASE_SUPPLY]; i < system->count; i++) {
    const Device* device = system->devices[i];
    mjtNum* out = d->sensordata + m->sensor_adr[device->element];
    const mjtNum* channels = d->plugin_state + device->state;
    for (int j = 0; j < device->type->info.channel_count; j++) out[j] = channels[j];
  }
}

static int64_t due_time(const Device* device, const Step* step) {
  return *(const int64_t*)((const char*)device_state(device, step) + device->type->due_offset);
}

// Runs the events up to the end of the step in time order; at one instant buses go before boards.
// An event only ever causes later ones, so each instant takes one pass.
static void run_events(const Step* step) {
  const System* system = step->system;
  for (;;) {
    int64_t now = NEVER;
    for (int i = system->first[PHASE_BUS]; i < system->count; i++) {
      const int64_t due = due_time(system->devices[i], step);
      if (due < now) now = due;
    }
    if (now > step->end_ns) return;
    for (int i = system->first[PHASE_BUS]; i < system->count; i++) {
      const Device* device = system->devices[i];
      if (due_time(device, step) == now) device->type->run(device, step, now);
    }
  }
}

void step_advance(const System* system, const mjModel* m, mjData* d) {
  SystemState* state = (SystemState*)(d->plugin_state + system->clock);
  if (state->fingerprint != system->fingerprint) {
    mju_error(
        "jcbsim: this state was made with other firmware or wiring: load the build and model "
        "that made it, or start again with mj_resetData");
    return;
  }
  const int64_t end_ns = state->time_ns + llround(system->timestep * 1e9);
  const Step step = {system, m, d, state->time_ns, end_ns, state->seed};
  for (int i = 0; i < system->first[PHASE_BUS]; i++) {
    system->devices[i]->type->advance(system->devices[i], &step);
  }
  run_events(&step);
  for (int i = 0; i < system->first[PHASE_SUPPLY]; i++) {
    const Drive* drive = (const Drive*)system->devices[i];
    if (drive->stage == STAGE_THREE_PHASE) inverter_finish(drive, &step);
  }
  state->time_ns = end_ns;
}
