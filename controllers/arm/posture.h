// The arm with its tool, at one set of joint positions: where the tip is, how it moves, and what
// torque that takes. Twists and wrenches are at the tip, in base axes.
#ifndef JCBSIM_CONTROLLERS_ARM_POSTURE_H_
#define JCBSIM_CONTROLLERS_ARM_POSTURE_H_

#include "controllers/arm/dynamics.h"

// In the flange's frame, whose axes the tip shares.
typedef struct {
  Vec3 tip;
  Body payload;
} Tool;

// Of the joints, or the derivatives of a path by its parameter.
typedef struct {
  VecN position, speed, acceleration;
} Course;

typedef struct {
  Frames frames;
  Pose tip;
  Jacobian jacobian;
} Posture;

void posture_at(Posture* posture, VecN q, const Tool* tool);

// The Jacobian times the joints' speeds, and its transpose times a wrench.
Vec6 posture_twist(const Posture* posture, VecN speed);
VecN posture_load(const Posture* posture, Vec6 wrench);

// The tip's acceleration while the joints keep their speeds.
Vec6 posture_drift(const Posture* posture, VecN speed);

// What the motors must give, friction aside: for links, payload, rotors and gravity.
VecN posture_torque(const Posture* posture, const Tool* tool, VecN speed, VecN acceleration);

// The same for a whole course.
VecN course_torque(const Course* course, const Tool* tool);

// The mass matrix of links, payload and rotors.
MatN posture_inertia(const Posture* posture, const Tool* tool);

// The tip's velocity for a unit speed of one joint.
static inline Vec3 posture_lever(const Posture* posture, int joint) {
  return vec6_linear(posture->jacobian.column[joint]);
}

// How far the gears let the tip move under a force on it.
Vec3 posture_deflection(const Posture* posture, Vec3 force);

// Joint torques, weighted for a least-squares fit: a softer gear is a finer sensor.
VecN gears_weigh(VecN torque);

// How far `pose` is from `origin`: a shift and a turn.
Vec6 pose_offset(const Pose* pose, const Pose* origin);

#endif  // JCBSIM_CONTROLLERS_ARM_POSTURE_H_
