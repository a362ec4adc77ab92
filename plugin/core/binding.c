#include "plugin/core/binding.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BUCKET_BITS = 10 };

// Only the thread that is using its mjData looks past `data`.
typedef struct Binding {
  _Atomic(const mjData*) data;  // NULL while it is free for another
  const JcbsimSystem* system;
  Backlog* backlogs;  // by device
  _Atomic(struct Binding*) next;
} Binding;

// Append-only lists, so that a step reads them without a lock. The first of each is here, or the
// heap would grow as new data came to lie at new addresses.
static Binding bindings[1 << BUCKET_BITS];
static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;

static Binding* bucket_of(const mjData* d) {
  return &bindings[(uintptr_t)d * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
}

static Binding* find_in(Binding* bucket, const mjData* d) {
  Binding* binding = bucket;
  while (binding && binding->data != d) binding = binding->next;
  return binding;
}

static Binding* find(const mjData* d) {
  return find_in(bucket_of(d), d);
}

void binding_end(const mjData* d) {
  Binding* binding = find(d);
  if (!binding) return;
  for (int i = 0; i < binding->system->count; i++) free(binding->backlogs[i].text);
  free(binding->backlogs);
  system_release(binding->system);
  binding->data = NULL;
}

// Takes over the caller's share of the system.
static void bind_to(const mjData* d, const JcbsimSystem* system) {
  binding_end(d);
  Binding* bucket = bucket_of(d);
  pthread_mutex_lock(&bindings_lock);
  Binding* binding = find_in(bucket, NULL);
  if (!binding) {
    binding = allocate(1, sizeof *binding);
    binding->next = bucket->next;
    bucket->next = binding;
  }
  binding->system = system;
  binding->backlogs = allocate((size_t)system->count, sizeof(Backlog));
  binding->data = d;
  pthread_mutex_unlock(&bindings_lock);
}

const JcbsimSystem* binding_build(const mjModel* m, mjData* d, Error* error) {
  const JcbsimSystem* system = system_acquire(m, error);
  if (!system) return NULL;
  bind_to(d, system);
  for (int i = 0; i < m->nplugin; i++) {
    const bool acts = i == system->leader || i == system->drive_instance;
    if (instance_type(m, i)) d->plugin_data[i] = acts ? (uintptr_t)system->hash : IDLE_INSTANCE;
  }
  return system;
}

const JcbsimSystem* binding_follow(const mjData* d, int instance) {
  const Binding* binding = find(d);
  if (binding && binding->system->hash == d->plugin_data[instance]) return binding->system;
  const JcbsimSystem* system = system_share(d->plugin_data[instance]);
  if (system) bind_to(d, system);
  return system;
}

const JcbsimSystem* step_system(const mjModel* m, mjData* d, int instance) {
  const JcbsimSystem* system = binding_follow(d, instance);
  if (system && system->timestep == m->opt.timestep && m->opt.integrator != mjINT_RK4) {
    return system;
  }
  Error error;
  system = binding_build(m, d, &error);
  if (!system) mju_error("jcbsim: %s", error.text);
  return system;
}

Backlog* binding_backlog(const mjData* d, int device) {
  return &find(d)->backlogs[device];
}
