// Builds the devices of a model, and keeps one JcbsimSystem for each distinct result in use.
#ifndef JCBSIM_PLUGIN_CORE_SYSTEM_H_
#define JCBSIM_PLUGIN_CORE_SYSTEM_H_

#include "base/error.h"
#include "base/memory.h"
#include "plugin/core/registry.h"
#include "plugin/core/step_plan.h"

#define NEVER INT64_MAX
#define NONE (-1)

// All the devices of one model, wired together. Immutable once built.
struct JcbsimSystem {
  JcbsimPart** devices;
  int count;
  int first[JCBSIM_PHASE_COUNT + 1];  // where each phase starts
  int clock;                          // where the SystemState is in plugin_state
  int leader;                         // the instance whose callbacks do all the rest
  int drive_instance;                 // the instance whose callback computes all forces
  double timestep;
  uint64_t hash;         // of all the above: tells systems apart within a process
  uint64_t fingerprint;  // of the state's layout and the images: the same in every process
  Plan plan;
  JcbsimSystem* next;
};

typedef struct {
  int64_t count;  // of the slots up to the last in use
  JcbsimActiveFault slots[JCBSIM_MAX_FAULTS];
} Faults;

// The state that belongs to no device. It leads the first instance's share of plugin_state.
typedef struct {
  uint64_t fingerprint;  // of the system that made this state
  uint64_t seed;
  int64_t time_ns;
  Faults faults;
  int64_t origin_ns;  // the time_ns at the host's time 0: how long a warm start has taken
} SystemState;

static inline bool is_actuator(const JcbsimDeviceType* type) {
  return type->phase == JCBSIM_PHASE_DRIVE;
}

// The first of our instances, which acts for them all, or NONE.
int system_leader(const mjModel* m);

// The doubles of plugin_state that an instance needs. 0 if it is at fault, which system_acquire
// then reports.
int system_state_size(const mjModel* m, int instance);

// Builds the model's system and returns a share of the one copy of it. NULL with an error if the
// model cannot run.
const JcbsimSystem* system_acquire(const mjModel* m, Error* error);

// Another share of a system. NULL if this process has none such.
const JcbsimSystem* system_share(uint64_t hash);

// Gives a share back. The last frees the system.
void system_release(const JcbsimSystem* system);

#endif  // JCBSIM_PLUGIN_CORE_SYSTEM_H_
