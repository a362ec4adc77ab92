// The serial arm in a model, and its rigid-body dynamics. The model's other joints, such as a
// gripper's, stand still in qpos0.
#ifndef JCBSIM_VERBS_ANALYSIS_ARM_H_
#define JCBSIM_VERBS_ANALYSIS_ARM_H_

#include "runner/model/model.h"

enum { ARM_MOST_JOINTS = 16 };

typedef double Joints[ARM_MOST_JOINTS];
typedef double JointMatrix[ARM_MOST_JOINTS * ARM_MOST_JOINTS];  // used from its start, row by row

// From the joint's drive, or else from the joint and its plain actuator. All are at the joint.
typedef struct {
  char name[96];
  int id, qpos, dof, body;
  bool linear, actuated;
  double rotor_inertia, coulomb_friction, viscous_friction;
  double offset,
      viscous_asymmetry;  // what is added in either direction, and for each unit of speed
  double load_friction, load_asymmetry, stribeck_friction, stribeck_speed;
  double torque_constant;            // NAN without a drive
  double torque_limit, speed_limit;  // INFINITY if the model has none
} ArmJoint;

typedef struct {
  Model model;
  const char* path;
  int count;
  ArmJoint joints[ARM_MOST_JOINTS];  // from the base
  int tip_type, tip;                 // a site, or a body as mjOBJ_XBODY
  int tip_body;
} Arm;

// `tip` names a site or a body. If it is left out, the arm is the longest chain of hinges and
// slides up to where it branches, and its tip the last link's first site. `arm` must not move
// afterwards. Call arm_close even on failure.
bool arm_open(Arm* arm, const ModelRequest* request, const Source* tip, Error* error);
void arm_close(Arm* arm);

const char* arm_tip_name(const Arm* arm);

// Brings the model's frames, and what follows, to a pose.
void arm_place(const Arm* arm, const double* q);

// Geometric, 6 × count, at the tip and in world axes: rows vx, vy, vz, ωx, ωy, ωz.
void arm_tip_jacobian(double* jacobian, const Arm* arm);

// M·acceleration + c + g of the links alone, with g only if `weighed`. NULL stands for zeros.
void arm_torque(double* torque, const Arm* arm, const double* speed, const double* acceleration,
                bool weighed);

// count × count.
void arm_mass(double* mass, const Arm* arm, bool with_rotors);

#endif  // JCBSIM_VERBS_ANALYSIS_ARM_H_
