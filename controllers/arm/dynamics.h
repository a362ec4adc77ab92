// Kinematics and rigid-body dynamics of a serial arm, without its rotors.
#ifndef JCBSIM_CONTROLLERS_ARM_DYNAMICS_H_
#define JCBSIM_CONTROLLERS_ARM_DYNAMICS_H_

#include "controllers/arm/description.h"

// In the base frame.
typedef struct {
  Pose links[ARM_MOST_JOINTS];
  Pose flange;
} Frames;

// The twist for a unit speed of each joint, in base axes.
typedef struct {
  Vec6 column[ARM_MOST_JOINTS];
} Jacobian;

void arm_kinematics(Frames* frames, const Arm* chain, const VecN* q);

// At the point that is `reach` from the flange's origin, in base axes.
void arm_jacobian(Jacobian* jacobian, const Arm* chain, const Frames* frames, Vec3 reach);

typedef struct {
  const VecN* speed;
  const VecN* acceleration;
  Vec3 gravity;
} ArmMotion;

// M·acceleration + c + g and the joints' damping, by recursive Newton-Euler, with `payload` fixed
// to the flange.
VecN arm_inverse_dynamics(const Arm* chain, const Body* payload, const Frames* frames,
                          const ArmMotion* motion);

MatN arm_mass_matrix(const Arm* chain, const Body* payload, const Frames* frames);

#endif  // JCBSIM_CONTROLLERS_ARM_DYNAMICS_H_
