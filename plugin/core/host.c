#include "plugin/core/host.h"

#include <pthread.h>
#include <search.h>
#include <string.h>

#include "plugin/core/attribute.h"

const JcbsimSystem* host_system(const mjModel* m, mjData* d) {
  const int leader = system_leader(m);
  return leader == NONE ? NULL : step_system(m, d, leader);
}

const void* host_device(const mjModel* m, mjData* d, int index, const char* kind) {
  const JcbsimSystem* system = host_system(m, d);
  if (!system || index < 0 || index >= system->count) return NULL;
  return !kind || jcbsim_is(system->devices[index], kind) ? system->devices[index] : NULL;
}

static int compare_texts(const void* left, const void* right) {
  return strcmp(left, right);
}

const char* lasting_text(const char* text) {
  static void* texts;
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  void* node = tfind(text, &texts, compare_texts);
  if (!node) node = tsearch(format_text("%s", text), &texts, compare_texts);
  const char* copy = node ? *(const char**)node : text;
  pthread_mutex_unlock(&lock);
  return copy;
}

const char* host_name(const mjModel* m, mjData* d, int index) {
  const JcbsimPart* device = host_device(m, d, index, NULL);
  return device ? lasting_text(device->name) : NULL;
}

void jcbsim_set_seed(const mjModel* m, mjData* d, uint64_t seed) {
  const JcbsimSystem* system = host_system(m, d);
  if (system) ((SystemState*)(d->plugin_state + system->clock))->seed = seed;
}

uint64_t jcbsim_seed(const mjModel* m, mjData* d) {
  const JcbsimSystem* system = host_system(m, d);
  return system ? ((const SystemState*)(d->plugin_state + system->clock))->seed : 0;
}

int jcbsim_device_count(const mjModel* m, mjData* d) {
  const JcbsimSystem* system = host_system(m, d);
  return system ? system->count : 0;
}

JcbsimDevice jcbsim_device(const mjModel* m, mjData* d, int device) {
  const JcbsimPart* found = host_device(m, d, device, NULL);
  if (!found) return (JcbsimDevice){0};
  return (JcbsimDevice){lasting_text(found->name),
                        found->info,
                        found->element,
                        found->linear,
                        found->address,
                        host_name(m, d, found->bus),
                        d->plugin_state + found->state};
}

// Where the state after the device's starts.
static int state_end(const JcbsimSystem* system, const JcbsimPart* device, const mjModel* m) {
  int end = m->plugin_stateadr[device->instance] + m->plugin_statenum[device->instance];
  for (int i = 0; i < system->count; i++) {
    const int start = system->devices[i]->state;
    if (start > device->state && start < end) end = start;
  }
  return end;
}

JcbsimState jcbsim_state(const mjModel* m, mjData* d, int device) {
  const JcbsimSystem* system = host_system(m, d);
  if (!system || device < JCBSIM_SHARED || device >= system->count) return (JcbsimState){0};
  if (device == JCBSIM_SHARED) {
    _Static_assert(offsetof(SystemState, seed) == sizeof(mjtNum), "the fingerprint is left out");
    return (JcbsimState){.start = system->clock + 1,
                         .fixed = (int)(sizeof(SystemState) / sizeof(mjtNum)) - 1};
  }
  const JcbsimPart* found = system->devices[device];
  const int fixed = (int)((found->type->state_size + sizeof(mjtNum) - 1) / sizeof(mjtNum));
  return (JcbsimState){found->type->state_version, found->state, fixed,
                       state_end(system, found, m) - found->state - fixed};
}

const char* jcbsim_lack(const mjModel* m, mjData* d, int device, const char* attribute) {
  const JcbsimPart* found = host_device(m, d, device, NULL);
  return found && found->type->lack ? found->type->lack(found, attribute) : NULL;
}

double jcbsim_number(const mjModel* m, mjData* d, int device, const char* attribute) {
  const JcbsimPart* found = host_device(m, d, device, NULL);
  for (int i = 0; found && i < found->type->info.attribute_count; i++) {
    const JcbsimAttribute* own = &found->type->info.attributes[i];
    const void* value = (const char*)found + own->offset;
    if (strcmp(own->name, attribute) != 0) continue;
    if (own->type == JCBSIM_NUMBER) return *(const double*)value;
    if (own->type == JCBSIM_INTEGER || own->type == JCBSIM_CHOICE) return *(const int*)value;
  }
  return NAN;
}
