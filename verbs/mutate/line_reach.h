// Which lines each scenario runs, by gcov on a copy of the build that counts them.
#ifndef JCBSIM_VERBS_MUTATE_LINE_REACH_H_
#define JCBSIM_VERBS_MUTATE_LINE_REACH_H_

#include "verbs/mutate/mutants.h"
#include "verbs/mutate/suite.h"

// A line without code of its own, such as a macro's or a constant's, is unknown.
typedef enum { REACH_UNKNOWN, REACH_NEVER, REACH_RUNS } Reach;

// Gives each recorded scenario its `reach`: for each file, a digit for each line. Where that cannot
// be done, the suite gets a warning.
void line_reach_measure(Suite* suite);

Reach line_reach_of(const SuiteScenario* scenario, const Mutant* mutant);

#endif  // JCBSIM_VERBS_MUTATE_LINE_REACH_H_
