// Runs a system: reset, forces, sensordata, and the phases of one step.
#ifndef JCBSIM_PLUGIN_STEP_H_
#define JCBSIM_PLUGIN_STEP_H_

#include "plugin/system.h"

// In plugin_data, for an instance whose work another does. The others have their system's hash.
enum { IDLE_INSTANCE = 1 };

// The system of an mjData, through the hash in an instance that is not idle. Builds it anew if the
// data came from another process or the options changed; raises mju_error if that fails.
const System* step_system(const mjModel* m, mjData* d, int instance);

// Builds the system and stores its hash in the data; raises mju_error if that fails.
const System* step_bind(const mjModel* m, mjData* d);

// Puts every device in its power-up state. `plugin_state` is the whole array.
void step_reset(mjtNum* plugin_state, const System* system, const mjModel* m);

// These two change no state, so MuJoCo may call them any number of times. The second also fills
// sensordata.
void step_forces(const System* system, const mjModel* m, mjData* d);
void step_passive(const System* system, const mjModel* m, mjData* d);

// Brings every device to the end of the step that MuJoCo has just integrated.
// Raises mju_error for a state that other firmware or wiring made.
void step_advance(const System* system, const mjModel* m, mjData* d);

#endif  // JCBSIM_PLUGIN_STEP_H_
