// Tells a robot with legs by its trunk, whatever pose the legs are in.
#ifndef JCBSIM_VERBS_NEW_HIPS_H_
#define JCBSIM_VERBS_NEW_HIPS_H_

#include "verbs/new/plan.h"

enum { MOST_FEET = 12 };

// Counts and gives the first bodies of the limbs with two joints or more, if some start from each
// corner of the trunk, and else none. The fingers of a hand lie in a row, or closer together.
int hips_find(int hips[MOST_FEET], const Plan* plan, int root);

#endif  // JCBSIM_VERBS_NEW_HIPS_H_
