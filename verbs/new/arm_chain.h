// A robot that is a serial arm also gets the arm controller: model/arm.xml, with elastic gears, a
// wrist sensor and a probe, and the scenarios `stiffness` and `wipe`.
#ifndef JCBSIM_VERBS_NEW_ARM_CHAIN_H_
#define JCBSIM_VERBS_NEW_ARM_CHAIN_H_

#include "verbs/new/plan.h"

enum { ARM_MOST_AXES = 8 };

typedef struct {
  int count;                // 0 if the robot is no arm
  int axes[ARM_MOST_AXES];  // of the plan, from the base outwards
  double length;       // from joint to joint and on to the wrist sensor, with the slides' travel
  const char* sensor;  // the site of the wrist sensor, whose z points to the probe
  const char* probe;   // the body at the centre of the probe's ball
  double probe_radius;
} ArmChain;

// Finds the chain, and adds the wrist sensor's site and the massless probe to the model. What hangs
// beyond the chain, such as a gripper, is its load.
bool arm_find(ArmChain* arm, Plan* plan, Error* error);

// Guesses the figures that only the arm controller needs. The others must be known.
void arm_guess(const ArmChain* arm, Plan* plan);

// How many times slower than its best the arm controller must be on these drives: a whole number,
// which is 1 for the guessed ones.
double arm_slowness(const ArmChain* arm, const Plan* plan);

bool arm_write(const ArmChain* arm, Plan* plan, Error* error);

static inline int arm_joint(const ArmChain* arm, const Plan* plan, int index) {
  return plan->axes[arm->axes[index]].joint;
}

// The place in the chain of the last joint that moves a body, or -1.
int arm_link_of(const ArmChain* arm, const Plan* plan, int body);

// The motion of a joint that counts as a radian.
static inline double arm_unit(const ArmChain* arm, const Plan* plan, int index) {
  return plan->axes[arm->axes[index]].linear ? arm->length / 2 : 1;
}

#endif  // JCBSIM_VERBS_NEW_ARM_CHAIN_H_
