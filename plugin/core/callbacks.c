// MuJoCo's callbacks, shared by every device type.
#include "plugin/core/registry.h"

#include "plugin/core/step.h"

// After each call of a sensor instance MuJoCo searches all sensors, which makes a step quadratic in
// the number of boards. So sensors ask for a stage that never comes, and sensordata is filled with
// the passive forces. Should MuJoCo call them anyway, only time is lost, and
// tests/plugin/test_shortcuts.c fails.
enum { NO_STAGE = mjSTAGE_ACC + 1 };

// In place of the fingerprint of a state that MuJoCo has restarted.
enum { RESTARTED = 1 };

static int on_nsensordata(const mjModel* m, int instance, int sensor) {
  (void)sensor;
  return instance_type(m, instance)->info.channel_count;
}

// An error in the making of an mjData leaks it. So while MuJoCo compiles a model, which gets its
// signature last, a fault is left for the trial step to raise.
static void refuse(const mjModel* m, const Error* error) {
  if (m->signature) mju_error("jcbsim: %s", error->text);
}

static int on_init(const mjModel* m, mjData* d, int instance) {
  if (instance != system_leader(m)) return 0;
  for (int i = instance; i < m->nplugin; i++) {
    if (instance_type(m, i)) d->plugin_data[i] = 0;
  }
  Error error;
  if (!binding_build(m, d, &error)) refuse(m, &error);

  // While it is being compiled, nobody else has the model.
  for (int i = instance + 1; !m->signature && i < m->nplugin; i++) {
    const JcbsimDeviceType* type = instance_type(m, i);
    if (type && d->plugin_data[i] == IDLE_INSTANCE) m->plugin[i] = registry_standby_slot(type);
  }
  return 0;
}

static void on_destroy(mjData* d, int instance) {
  (void)instance;
  binding_end(d);
}

// A copy runs the firmware that its source ran, even if the files have changed since.
static void on_copy(mjData* dest, const mjModel* m, const mjData* src, int instance) {
  dest->plugin_data[instance] = src->plugin_data[instance];
  if (instance == system_leader(m)) binding_follow(dest, instance);
}

static void on_reset(const mjModel* m, mjtNum* state, void* data, int instance) {
  if (instance != system_leader(m)) return;
  Error error;
  const JcbsimSystem* system = system_share((uintptr_t)data);
  if (!system) system = system_acquire(m, &error);
  if (system) {
    step_reset(state - m->plugin_stateadr[instance], system, m);
    system_release(system);
  } else {
    mju_zero(state, m->plugin_statenum[instance]);
    refuse(m, &error);
  }
}

static void on_compute(const mjModel* m, mjData* d, int instance, int capability) {
  if (d->plugin_data[instance] == IDLE_INSTANCE) return;
  const JcbsimSystem* system = step_system(m, d, instance);
  if (!system) return;
  if (capability == mjPLUGIN_ACTUATOR && instance == system->drive_instance) {
    step_forces(system, m, d);
  } else if (capability == mjPLUGIN_PASSIVE && instance == system->leader) {
    step_passive(system, m, d);
  }
}

// MuJoCo counts a bad number twice, and between the two resets the data if it may. So a count of 1
// tells of a restart. It is made 2 here, since an earlier state that is set again must run.
static bool has_restarted(const JcbsimSystem* system, mjData* d) {
  static const int WARNINGS[] = {mjWARN_BADQPOS, mjWARN_BADQVEL, mjWARN_BADQACC};
  SystemState* state = (SystemState*)(d->plugin_state + system->clock);
  for (int i = 0; state->time_ns == 0 && i < COUNT_OF(WARNINGS); i++) {
    if (d->warning[WARNINGS[i]].number != 1) continue;
    d->warning[WARNINGS[i]].number++;
    state->fingerprint = RESTARTED;
  }
  return state->fingerprint == RESTARTED;
}

static void on_advance(const mjModel* m, mjData* d, int instance) {
  if (d->plugin_data[instance] == IDLE_INSTANCE) return;
  const JcbsimSystem* system = step_system(m, d, instance);
  if (!system || instance != system->leader) return;
  if (has_restarted(system, d)) {
    mju_error(
        "jcbsim: the physics diverged, and MuJoCo has restarted the run: look for an unstable "
        "loop, a huge force or a spring too stiff for the timestep, and go on with mj_resetData "
        "or an earlier state");
    return;
  }

  // A model has no signature yet in the step that MuJoCo takes as it compiles it.
  const bool first = ((const SystemState*)(d->plugin_state + system->clock))->time_ns == 0;
  if (!first || !m->signature || !warm_start_in_first_step(m, d)) {
    step_advance(system, m, d);
  }
}

static void on_visualize(const mjModel* m, mjData* d, const mjvOption* option, mjvScene* scene,
                         int instance) {
  const JcbsimSystem* system = instance == system_leader(m) ? binding_follow(d, instance) : NULL;
  const JcbsimStep step = {.system = system, .m = m, .d = d};
  for (int i = 0; system && i < system->plan.type_count; i++) {
    if (system->plan.types[i]->all_draw) system->plan.types[i]->all_draw(scene, &step, option);
  }
}

void callbacks_register(const JcbsimDeviceType* type, const char* standby_name) {
  const char* names[MAX_ATTRIBUTES];  // MuJoCo copies them
  for (int j = 0; j < type->info.attribute_count; j++) names[j] = type->info.attributes[j].name;

  mjpPlugin plugin;
  mjp_defaultPlugin(&plugin);
  plugin.name = type->info.name;
  plugin.nattribute = type->info.attribute_count;
  plugin.attributes = names;
  plugin.capabilityflags =
      mjPLUGIN_PASSIVE | (is_actuator(type) ? mjPLUGIN_ACTUATOR : mjPLUGIN_SENSOR);
  plugin.needstage = type->needs_acceleration ? mjSTAGE_ACC : NO_STAGE;
  plugin.nstate = system_state_size;
  plugin.nsensordata = on_nsensordata;
  plugin.init = on_init;
  plugin.destroy = on_destroy;
  plugin.copy = on_copy;
  plugin.reset = on_reset;
  plugin.compute = on_compute;
  plugin.advance = on_advance;
  plugin.visualize = on_visualize;
  if (standby_name) {
    plugin.name = standby_name;
    plugin.capabilityflags = type->needs_acceleration ? mjPLUGIN_SENSOR : 0;
    plugin.advance = NULL;
  }
  mjp_registerPlugin(&plugin);
}
