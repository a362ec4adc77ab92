// The UR5e on its full plant, at rest in the nominal pose, with its console.
#ifndef JCBSIM_TESTS_ARM_ARM_RIG_H_
#define JCBSIM_TESTS_ARM_ARM_RIG_H_

#include "tests/support/sim.h"

static inline Sim* at_nominal(const char* scene) {
  Sim* sim = sim_file(scene);
  mj_resetDataKeyframe(sim->m, sim->d, mj_name2id(sim->m, mjOBJ_KEY, "nominal"));
  sim_run(sim, 0.5);
  return sim;
}

static inline Sim* at_table(void) {
  return at_nominal("scenes/ur5e/table.xml");
}

// NULL if the controller has refused no line.
static inline const char* refusal(const Sim* sim) {
  const char* reason = NULL;
  return jcbsim_console_refusal(&reason, sim->m, sim->d, sim_device(sim, "arm")) ? reason : NULL;
}

static inline void tell(Sim* sim, const char* text, double seconds) {
  sim_send(sim, "arm", text);
  sim_run(sim, seconds);
  require(!refusal(sim), refusal(sim));
}

#endif  // JCBSIM_TESTS_ARM_ARM_RIG_H_
