// What the arm controller knows of the UR5e. models/ur5e/arm.xml is the robot that this describes.
#ifndef JCBSIM_CONTROLLERS_ARM_UR5E_H_
#define JCBSIM_CONTROLLERS_ARM_UR5E_H_

#include "controllers/arm/dynamics.h"

// At the joint, in SI units.
typedef struct {
  char name[16];
  double range, speed_limit, torque_limit;  // each either way
  double rotor_inertia, torque_constant, stiffness;
  double coulomb_friction, viscous_friction;
  double speed_gain;
} ArmDrive;

extern const ArmLink ur5e_links[ARM_JOINTS];
extern const ArmDrive ur5e_drives[ARM_JOINTS];

#endif  // JCBSIM_CONTROLLERS_ARM_UR5E_H_
