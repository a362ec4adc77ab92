#include "plugin/core/system.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "plugin/core/attribute.h"
#include "plugin/core/fitted_check.h"
#include "plugin/core/host_options.h"
#include "plugin/core/wiring.h"

enum { BUCKETS = 256 };

typedef struct {
  JcbsimSystem system;
  int users;
} SharedSystem;

static JcbsimSystem* systems[BUCKETS];
static pthread_mutex_t systems_lock = PTHREAD_MUTEX_INITIALIZER;

bool jcbsim_is(const JcbsimPart* device, const char* kind) {
  return !strcmp(jcbsim_kind(device), kind);
}

const JcbsimPart* jcbsim_part(const JcbsimSystem* system, int index) {
  return system->devices[index];
}

bool jcbsim_fail(Error* error, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
  return false;
}

// Hosts come here in every step, so it compares no names.
int system_leader(const mjModel* m) {
  for (int i = 0; i < m->nplugin; i++) {
    if (mjp_getPluginAtSlot(m->plugin[i])->nstate == system_state_size) return i;
  }
  return NONE;
}

static int doubles_for(size_t bytes) {
  return (int)((bytes + sizeof(mjtNum) - 1) / sizeof(mjtNum));
}

// The first actuator or sensor from `start` on that uses the instance, or NONE.
static int next_element(const mjModel* m, const JcbsimDeviceType* type, int instance, int start) {
  const bool drive = is_actuator(type);
  const int* plugin = drive ? m->actuator_plugin : m->sensor_plugin;
  for (int i = start; i < (drive ? m->nactuator : m->nsensor); i++) {
    if (plugin[i] == instance) return i;
  }
  return NONE;
}

// A device with the instance's attributes, and the doubles of state that each of its kind takes.
static JcbsimPart* read_instance(int* state_size, const mjModel* m, int instance, Error* error) {
  const JcbsimDeviceType* type = instance_type(m, instance);
  JcbsimPart* device = allocate(1, attributes_device_size(m, instance, type));
  device->type = type;
  device->info = &type->info;
  device->instance = instance;
  device->address = device->bus = NONE;
  size_t extra = 0;
  const JcbsimLibrary* library = jcbsim_library_of(&type->info);
  if (library) device->identity = library->hash;
  error_set(error, NO_REASON);
  if (!registry_check(type, error) || !attributes_read(device, m, error) ||
      (type->prepare && !type->prepare(device, &extra, error))) {
    error_prefix(error, "%s instance '%s'", jcbsim_kind(device),
                 m->names + m->name_pluginadr[instance]);
    free(device);
    return NULL;
  }
  *state_size = doubles_for(type->state_size) + doubles_for(extra);
  return device;
}

int system_state_size(const mjModel* m, int instance) {
  int each = 0;
  Error error;
  AUTO_FREE JcbsimPart* device = read_instance(&each, m, instance, &error);
  if (!device) return 0;
  const JcbsimDeviceType* type = device->type;
  int size = instance == system_leader(m) ? doubles_for(sizeof(SystemState)) : 0;
  for (int i = next_element(m, type, instance, 0); i != NONE;
       i = next_element(m, type, instance, i + 1)) {
    size += each;
  }
  return size;
}

static bool name_device(JcbsimPart* device, const mjModel* m, Error* error) {
  const bool drive = is_actuator(device->type);
  const char* name = mj_id2name(m, drive ? mjOBJ_ACTUATOR : mjOBJ_SENSOR, device->element);
  if (!name || strlen(name) >= JCBSIM_MAX_NAME) {
    return FAIL(error, "%s %d, a %s, needs a name of 1 to %d bytes: give it name=\"...\"",
                drive ? "actuator" : "sensor", device->element, jcbsim_kind(device),
                JCBSIM_MAX_NAME - 1);
  }
  memcpy(device->name, name, strlen(name));
  return true;
}

// Adds a device for each element that uses the instance.
static bool add_devices(JcbsimSystem* system, const mjModel* m, int instance, Error* error) {
  const char* name = m->names + m->name_pluginadr[instance];
  int each = 0;
  AUTO_FREE JcbsimPart* pattern = read_instance(&each, m, instance, error);
  if (!pattern) return false;
  const JcbsimDeviceType* type = pattern->type;
  int state = m->plugin_stateadr[instance];
  if (instance == system->leader) {
    state += doubles_for(sizeof(SystemState));
  }

  const size_t size = attributes_device_size(m, instance, type);
  bool ok = true;
  int element = next_element(m, type, instance, 0);
  if (element == NONE && type->phase >= JCBSIM_PHASE_BUS) {
    ok = FAIL(error,
              "%s '%s' has no anchor, so MuJoCo would drop it: add "
              "<sensor><plugin name=\"%s\" instance=\"%s\"/></sensor>",
              jcbsim_kind(pattern), name, name, name);
  }
  for (; ok && element != NONE; element = next_element(m, type, instance, element + 1)) {
    JcbsimPart* device = memcpy(allocate(1, size), pattern, size);
    APPEND(system->devices, system->count, device);
    device->element = element;
    device->state = state;
    if (!is_actuator(type)) {
      device->output = m->sensor_adr[element];
      device->cutoff = m->sensor_cutoff[element];
    }
    state += each;
    ok = name_device(device, m, error);
  }
  if (ok && state != m->plugin_stateadr[instance] + m->plugin_statenum[instance]) {
    ok = FAIL(error,
              "%s instance '%s' needs another amount of state than the model was compiled with, "
              "as after a firmware rebuild: load the model again from its XML",
              jcbsim_kind(pattern), name);
  }
  return ok;
}

static int compare_devices(const void* left, const void* right) {
  const JcbsimPart* a = *(const JcbsimPart* const*)left;
  const JcbsimPart* b = *(const JcbsimPart* const*)right;
  if (a->type->phase != b->type->phase) return a->type->phase < b->type->phase ? -1 : 1;
  return strcmp(a->name, b->name);
}

// Name order makes a run independent of the order of the XML, which MuJoCo does not keep.
static void sort_devices(JcbsimSystem* system) {
  if (system->count) {
    qsort((void*)system->devices, (size_t)system->count, sizeof(JcbsimPart*), compare_devices);
  }
  for (int i = 0; i < system->count; i++) {
    system->devices[i]->index = i;
    for (int phase = (int)system->devices[i]->type->phase + 1; phase <= JCBSIM_PHASE_COUNT;
         phase++) {
      system->first[phase] = i + 1;
    }
  }
}

static int first_drive_instance(const mjModel* m) {
  for (int i = 0; i < m->nplugin; i++) {
    const JcbsimDeviceType* type = instance_type(m, i);
    if (type && is_actuator(type)) return i;
  }
  return NONE;
}

static void identify(JcbsimSystem* system, const mjModel* m) {
  uint64_t hash = hash_bytes(HASH_START, &system->count,
                             offsetof(JcbsimSystem, hash) - offsetof(JcbsimSystem, count));
  uint64_t fingerprint = HASH_START;
  for (int i = 0; i < system->count; i++) {
    const JcbsimPart* device = system->devices[i];
    hash = hash_bytes(hash, device, attributes_device_size(m, device->instance, device->type));
    fingerprint = hash_text(hash_text(fingerprint, device->type->info.name), device->name);
    fingerprint = hash_bytes(fingerprint, &device->state, sizeof device->state);
    if (device->identity)
      fingerprint = hash_bytes(fingerprint, &device->identity, sizeof(uint64_t));
  }
  system->hash = hash;
  system->fingerprint = fingerprint;
}

static bool check_options(const mjModel* m, Error* error) {
  if (m->opt.integrator == mjINT_RK4) {
    return FAIL(error,
                "integrator RK4 cannot run drives or firmware, which advance once a step: "
                "set <option integrator=\"implicitfast\"/> or \"Euler\"");
  }
  if (!(m->opt.timestep >= 1e-7 && m->opt.timestep <= 1)) {
    return FAIL(error, "timestep %g s is out of range: give 1e-7 to 1", m->opt.timestep);
  }
  return true;
}

static bool build(JcbsimSystem* system, const mjModel* m, Error* error) {
  if (!check_options(m, error) || !fitted_check(m, error)) return false;
  system->timestep = m->opt.timestep;
  system->leader = system_leader(m);
  system->clock = m->plugin_stateadr[system->leader];
  for (int i = 0; i < m->nplugin; i++) {
    if (instance_type(m, i) && !add_devices(system, m, i, error)) return false;
  }
  sort_devices(system);
  system->drive_instance = first_drive_instance(m);
  if (!wiring_connect(system, m, error)) return false;
  identify(system, m);
  system->plan = plan_make(system);
  return true;
}

static void system_free(JcbsimSystem* system) {
  for (int i = 0; i < system->count; i++) free(system->devices[i]);
  free((void*)system->devices);
  plan_free(&system->plan);
  free(system);
}

// Where the system of this hash is in its list, or would be. The caller has the lock.
static JcbsimSystem** link_to(uint64_t hash) {
  JcbsimSystem** link = &systems[hash % BUCKETS];
  while (*link && (*link)->hash != hash) link = &(*link)->next;
  return link;
}

const JcbsimSystem* system_share(uint64_t hash) {
  pthread_mutex_lock(&systems_lock);
  JcbsimSystem* system = *link_to(hash);
  if (system) ((SharedSystem*)system)->users++;
  pthread_mutex_unlock(&systems_lock);
  return system;
}

// The halves of the hash of the system that a model is tied to; or NULL.
static mjtNum* mark_of(const mjModel* m) {
  const int id = mj_name2id(m, mjOBJ_NUMERIC, JCBSIM_FITTED_MARK);
  const bool fits = id >= 0 && m->numeric_size[id] == JCBSIM_MARK_SIZE;
  return fits ? m->numeric_data + m->numeric_adr[id] : NULL;
}

void jcbsim_keep_options(mjModel* m, const mjData* d) {
  mjtNum* mark = mark_of(m);
  const int leader = system_leader(m);
  if (!mark || leader == NONE) return;
  mark[0] = (uint32_t)((uint64_t)d->plugin_data[leader] >> 32);
  mark[1] = (uint32_t)d->plugin_data[leader];
}

static const JcbsimSystem* share_marked(const mjModel* m, const mjtNum* mark, Error* error) {
  const JcbsimSystem* system = system_share((uint64_t)mark[0] << 32 | (uint64_t)mark[1]);
  if (system && system->timestep == m->opt.timestep && m->opt.integrator != mjINT_RK4)
    return system;
  if (system) system_release(system);
  error_set(error,
            "this model came from a run with its own firmware or settings, so it needs that run's "
            "mjData, timestep and process: load it again from its file");
  return NULL;
}

const JcbsimSystem* system_acquire(const mjModel* m, Error* error) {
  const mjtNum* mark = options_are_set() ? NULL : mark_of(m);
  if (mark && mark[0] >= 0 && mark[1] >= 0 && mark[0] + mark[1] > 0 && mark[0] + mark[1] < 0x1p33) {
    return share_marked(m, mark, error);
  }
  JcbsimSystem* built = allocate(1, sizeof(SharedSystem));
  if (!build(built, m, error)) {
    system_free(built);
    return NULL;
  }
  pthread_mutex_lock(&systems_lock);
  JcbsimSystem** link = link_to(built->hash);
  if (!*link) *link = built;
  JcbsimSystem* system = *link;
  ((SharedSystem*)system)->users++;
  pthread_mutex_unlock(&systems_lock);
  if (system != built) system_free(built);
  return system;
}

void system_release(const JcbsimSystem* system) {
  pthread_mutex_lock(&systems_lock);
  JcbsimSystem** link = link_to(system->hash);
  JcbsimSystem* own = *link;
  const bool unused = own && --((SharedSystem*)own)->users == 0;
  if (unused) *link = own->next;
  pthread_mutex_unlock(&systems_lock);
  if (unused) system_free(own);
}
