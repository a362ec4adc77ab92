// The linear-quadratic regulator for the arm, linearised at rest in one pose.
#ifndef JCBSIM_CONTROLLERS_ARM_LQR_H_
#define JCBSIM_CONTROLLERS_ARM_LQR_H_

#include "controllers/arm/posture.h"

// torque = −position·error − speed·d(error)/dt
typedef struct {
  MatN position, speed;
} LqrGains;

// Minimises the sum over all cycles of bandwidth⁴·|error|² + Σ(torque / the joint's own inertia)².
// A joint on its own would get the natural frequency `bandwidth`, in rad/s, and a damping ratio of
// 0.71.
void lqr_design(LqrGains* gains, VecN pose, const Tool* tool, double bandwidth);

#endif  // JCBSIM_CONTROLLERS_ARM_LQR_H_
