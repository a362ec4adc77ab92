// Builds the devices of a model, and keeps one System for each distinct result.
#ifndef JCBSIM_PLUGIN_SYSTEM_H_
#define JCBSIM_PLUGIN_SYSTEM_H_

#include "plugin/device.h"
#include "plugin/fault.h"

// The state that belongs to no device. It leads the first instance's share of plugin_state.
typedef struct {
  uint64_t fingerprint;  // of the system that made this state
  uint64_t seed;
  int64_t time_ns;
  Faults faults;
} SystemState;

// NULL past the last.
const DeviceType* device_type(int index);

// NULL for an instance of somebody else's plugin.
const DeviceType* instance_type(const mjModel* m, int instance);

// The first of our instances, which acts for them all, or NONE.
int system_leader(const mjModel* m);

// The doubles of plugin_state that an instance needs, or -1 with an error.
int system_state_size(const mjModel* m, int instance, Error* error);

// Builds the model's system and returns the one shared copy of it, which is never freed.
// NULL with an error if the model cannot run.
const System* system_acquire(const mjModel* m, Error* error);

// NULL if this process has built no such system.
const System* system_find(uint64_t hash);

#endif  // JCBSIM_PLUGIN_SYSTEM_H_
