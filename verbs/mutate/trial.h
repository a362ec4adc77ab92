// Finds out whether the scenarios catch one mutant.
#ifndef JCBSIM_VERBS_MUTATE_TRIAL_H_
#define JCBSIM_VERBS_MUTATE_TRIAL_H_

#include "verbs/mutate/mutants.h"
#include "verbs/mutate/suite.h"

typedef enum {
  FATE_KILLED,

  // Survivors.
  FATE_UNCHECKED,  // it changes an output, and every check passes
  FATE_NO_EFFECT,
  FATE_UNREACHED,

  // These are no bugs that a scenario could catch, and do not count.
  FATE_DOES_NOT_COMPILE,
  FATE_SAME_CODE,
  FATE_COUNT
} Fate;

extern const char* const fate_names[FATE_COUNT];

// Builds in `folder`, and removes that. Gives "outcome", a name of the above, and for the first two
// "scenario" and "reason"; for the second also "moves", which says whether the motion changes.
json_t* trial_run(const Suite* suite, const Mutant* mutant, const char* folder);

#endif  // JCBSIM_VERBS_MUTATE_TRIAL_H_
