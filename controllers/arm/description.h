// What the controller knows of its arm: a serial chain of hinges and slides, with their drives.
//
// On a slide, read metres and newtons for radians and newton metres.
#ifndef JCBSIM_CONTROLLERS_ARM_DESCRIPTION_H_
#define JCBSIM_CONTROLLERS_ARM_DESCRIPTION_H_

#include "controllers/arm/algebra.h"

#define ARM_RATE_HZ 500
#define ARM_PERIOD (1.0 / ARM_RATE_HZ)

// The feedforward of Coulomb friction fades in up to this speed, in rad/s.
#define FRICTION_SPEED 0.0003

typedef struct {
  Vec3 position;
  Mat3 rotation;
} Pose;

// In the frame of the link that carries it.
typedef struct {
  double mass;
  Vec3 centre;
  Mat3 inertia;  // about the centre
} Body;

// From its parent's frame: move to `origin`, turn by `turn`, then turn about z or slide along it.
typedef struct {
  Vec3 origin;
  Mat3 turn;
  Body body;
  bool slides;
  double damping;   // of the joint, beyond the gear
  double gravcomp;  // the share of its weight, and its payload's, that something else carries
} ArmLink;

// The settings of a servo's cascade, of which the controller has a model. See servos_read_back.
typedef struct {
  double position_gain, speed_gain, speed_integral, twist_filter;
} ServoLoop;

// At the joint, in SI units.
typedef struct {
  char name[48];
  double min, max;
  double speed_limit, torque_limit;  // each either way
  double rotor_inertia, torque_constant, stiffness;
  double coulomb_friction, viscous_friction;
  ServoLoop loop;
} ArmDrive;

// The controller's constants are stated for the UR5e. Each is multiplied by one of these ratios of
// this arm's measure to the UR5e's, which scale.h works out.
typedef struct {
  double length;         // of the chain
  double force, torque;  // the wrist sensor's ranges, and with them its noise
  double mass, inertia;  // as the flange shows them to a push, rotors included
  double compliance;     // of the gears, at the flange
  double deflection;     // force times compliance
  double payload;        // what it can carry
  double acceleration;   // what the weakest joint has beyond gravity; at most 1
  double bandwidth;      // that a torque law can have; at most 1
  double slowness;       // 1 down to half of that bandwidth, and then in inverse proportion
} Scale;

typedef struct {
  int count;
  ArmLink links[ARM_MOST_JOINTS];
  ArmDrive drives[ARM_MOST_JOINTS];
  bool has_flange;  // and else it is the last link's frame
  Pose flange;      // in that frame; the wrist sensor has its origin and axes
  Vec3 gravity;
  double force_range, torque_range;  // of the wrist sensor
  VecN backlash;                     // of each gear: the whole dead band
  VecN coarseness;  // by how much a joint encoder's step exceeds the UR5e's, and its motor's

  // These follow from the above.
  int shifts, turns;  // the flange's freedoms: in how many directions it moves, and turns in place
  VecN unit;          // the motion that counts as a radian: 1 for a hinge
  Scale scale;
} Arm;

// The arm of models/ur5e/arm.xml, which the controller serves unless it is told of another.
extern const Arm ur5e;

// The one that it serves.
extern Arm arm;

// Whether some motion of the joints leaves the flange where it is.
static inline bool arm_is_redundant(void) {
  return arm.count > arm.shifts + arm.turns;
}

// Whether the flange's pose and the joints' positions fix each other, but for a choice of branch.
static inline bool arm_is_square(void) {
  return arm.count == 6 && !arm_is_redundant();
}

// The greatest size of any joint's element, in radians.
static inline double joints_peak(VecN v) {
  double peak = 0;
  for (int i = 0; i < arm.count; i++) {
    const double size = fabs(v.at[i]) / arm.unit.at[i];
    if (size > peak) peak = size;
  }
  return peak;
}

// A servo takes the twist within its gear's backlash for torque too: this much, either way.
static inline double joint_slack_torque(int joint) {
  return arm.drives[joint].stiffness * arm.backlash.at[joint] / 2;
}

// What the drive's friction takes at this speed.
static inline double joint_friction(int joint, double speed) {
  const ArmDrive* drive = &arm.drives[joint];
  return drive->viscous_friction * speed +
         drive->coulomb_friction * limit(speed / (FRICTION_SPEED * arm.unit.at[joint]), -1, 1);
}

#endif  // JCBSIM_CONTROLLERS_ARM_DESCRIPTION_H_
