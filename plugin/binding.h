// Ties each mjData to the system that it runs.
#ifndef JCBSIM_PLUGIN_BINDING_H_
#define JCBSIM_PLUGIN_BINDING_H_

#include "plugin/system.h"

// In plugin_data, for an instance whose work another does. The others have their system's hash.
enum { IDLE_INSTANCE = 1 };

// The system of an mjData, through the hash in an instance that is not idle. Builds it anew if the
// data came from another process or the options changed; raises mju_error if that fails.
const System* step_system(const mjModel* m, mjData* d, int instance);

// Builds the system and stores its hash in the data; raises mju_error if that fails.
const System* step_bind(const mjModel* m, mjData* d);

#endif  // JCBSIM_PLUGIN_BINDING_H_
