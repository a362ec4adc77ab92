// The laws that make the tip a mass on a spring and damper about the plan, along each base axis:
//
//     mass·d²e/dt² + damping·de/dt + stiffness·e = wrench
//
// Impedance measures e and commands torques. Admittance integrates e and commands positions.
// Joints that the tip leaves free follow the plan's posture.
#ifndef JCBSIM_CONTROLLERS_ARM_SPRING_H_
#define JCBSIM_CONTROLLERS_ARM_SPRING_H_

#include "controllers/arm/senses.h"

typedef struct {
  Vec6 stiffness, damping, mass;
} Spring;

// Where the joints are and should be, and what pushes on the tip.
typedef struct {
  const Posture* posture;
  VecN position, speed;
  const Course* plan;
  const Tool* tool;
  Vec6 wrench;
} Strain;

// The joints' acceleration by the equation above, as far as their speed allows. It first adds to
// `*surplus` whatever change that makes from `before`, the spring of the last cycle, so that new
// gains fade in; `before` is NULL on entering the law. Each call lets the surplus decay.
VecN spring_acceleration(Vec6* surplus, const Spring* spring, const Spring* before,
                         const Strain* strain);

// A wrench with `force` and `torque` taken off the sizes of its two parts.
Vec6 beyond_dead_band(Vec6 wrench, double force, double torque);

#endif  // JCBSIM_CONTROLLERS_ARM_SPRING_H_
