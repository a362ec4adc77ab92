// Runs a system: reset, forces, sensordata, and the phases of one step.
#ifndef JCBSIM_PLUGIN_CORE_STEP_H_
#define JCBSIM_PLUGIN_CORE_STEP_H_

#include "plugin/core/binding.h"

// Puts every device in its power-up state. `plugin_state` is the whole array.
void step_reset(mjtNum* plugin_state, const JcbsimSystem* system, const mjModel* m);

// These two change no state, so MuJoCo may call them any number of times. The second also fills
// sensordata.
void step_forces(const JcbsimSystem* system, const mjModel* m, mjData* d);
void step_passive(const JcbsimSystem* system, const mjModel* m, mjData* d);

// Brings every device to the end of the step that MuJoCo has just integrated.
// Raises mju_error for a state that other firmware or wiring made.
void step_advance(const JcbsimSystem* system, const mjModel* m, mjData* d);

// In place of step_advance for the first step, if the model asks for a warm start; else false. It
// is in start/warm_start.c.
bool warm_start_in_first_step(const mjModel* m, mjData* d);

// A device's time as the host counts it, which is negative during a warm start.
static inline int64_t host_time(const JcbsimStep* step, int64_t time_ns) {
  return time_ns - ((const SystemState*)(step->d->plugin_state + step->system->clock))->origin_ns;
}

#endif  // JCBSIM_PLUGIN_CORE_STEP_H_
