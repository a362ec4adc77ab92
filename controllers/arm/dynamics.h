// Kinematics and rigid-body dynamics of a serial arm with six revolute joints.
#ifndef JCBSIM_CONTROLLERS_ARM_DYNAMICS_H_
#define JCBSIM_CONTROLLERS_ARM_DYNAMICS_H_

#include "controllers/common/maths.h"

enum { ARM_JOINTS = 6 };

// In the frame of the link that carries it.
typedef struct {
  double mass;
  Vec3 centre;
  Mat3 inertia;  // about the centre
} Body;

// From its parent's frame: move to `origin`, turn by `turn`, then turn about z by the joint's
// angle.
typedef struct {
  Vec3 origin;
  Mat3 turn;
  Body body;
} ArmLink;

typedef struct {
  Vec3 position;
  Mat3 rotation;
} Pose;

// Every link's frame in the base frame. The last is the flange.
void arm_kinematics(Pose frames[ARM_JOINTS], const ArmLink* links, const double q[ARM_JOINTS]);

// Geometric, at the flange's origin, in base axes: rows vx, vy, vz, ωx, ωy, ωz.
void arm_jacobian(double jacobian[6][ARM_JOINTS], const Pose frames[ARM_JOINTS]);

// Joint speeds and accelerations, and the acceleration of gravity, which points down the base's z.
typedef struct {
  const double* speed;
  const double* acceleration;
  double gravity;
} ArmMotion;

// M·acceleration + c + g by recursive Newton-Euler, with `payload` fixed to the flange.
void arm_inverse_dynamics(double torque[ARM_JOINTS], const ArmLink* links, const Body* payload,
                          const Pose frames[ARM_JOINTS], const ArmMotion* motion);

void arm_mass_matrix(double mass[ARM_JOINTS][ARM_JOINTS], const ArmLink* links, const Body* payload,
                     const Pose frames[ARM_JOINTS]);

#endif  // JCBSIM_CONTROLLERS_ARM_DYNAMICS_H_
