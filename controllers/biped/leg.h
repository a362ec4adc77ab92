// One leg's geometry and masses: from a foot to joint angles and back, and the joints' torques.
// Vectors are in any frame whose z is up.
#ifndef JCBSIM_CONTROLLERS_BIPED_LEG_H_
#define JCBSIM_CONTROLLERS_BIPED_LEG_H_

#include <stddef.h>

#include "controllers/biped/robot.h"
#include "controllers/common/maths.h"

#define HIP_SPACING 0.11
#define SEGMENT_LENGTH 0.20  // thigh and shank alike
#define ANKLE_HEIGHT 0.045
#define ROBOT_MASS 5.0

enum { LEG_MASSES = 5 };

// Of the trunk, midway between the hips, or of a foot, at its ankle. Yaw, then pitch, then roll.
typedef struct {
  Vec3 position;
  double yaw, pitch, roll;
} Pose;

typedef struct {
  Vec3 origins[LEG_JOINTS], axes[LEG_JOINTS];
  Vec3 masses[LEG_MASSES];  // where they are
  Pose foot;
} LegShape;

// +1 for the left leg and −1 for the right.
static inline double leg_side(int leg) {
  return leg == LEFT ? 1 : -1;
}

// One leg's part of an array over all joints.
static inline const double* of_leg(const double* values, int leg) {
  return values + (ptrdiff_t)leg * LEG_JOINTS;
}

// The point (x, y, 0) of a frame that is turned about z.
static inline Vec3 turned(double yaw, double x, double y) {
  return (Vec3){x * cos(yaw) - y * sin(yaw), x * sin(yaw) + y * cos(yaw), 0};
}

Mat3 pose_frame(const Pose* pose);

// The angles that put the foot there, under an upright trunk. Exact for a level foot, and to first
// order in its pitch. A foot that is out of reach gets a straight leg.
void leg_angles(double angles[LEG_JOINTS], int leg, const Pose* trunk, const Pose* foot);

LegShape leg_shape(int leg, const Pose* trunk, const double angles[LEG_JOINTS]);

// Of the masses at past[0], which is one period after past[1] and one before `shape`.
void leg_accelerations(Vec3 accelerations[LEG_MASSES], const LegShape* shape,
                       const LegShape past[2], double period);

// What the drives put on the joints to give the masses these accelerations, while the ground
// pushes with `force` at `point`.
void leg_torques(double torques[LEG_JOINTS], const LegShape* shape,
                 const Vec3 accelerations[LEG_MASSES], Vec3 force, Vec3 point);

// The force, forward and up, that explains extra torques at Y3 to Y5, wherever on the foot it acts.
Vec3 leg_foot_force(const double angles[LEG_JOINTS], const double torques[LEG_JOINTS]);

#endif  // JCBSIM_CONTROLLERS_BIPED_LEG_H_
