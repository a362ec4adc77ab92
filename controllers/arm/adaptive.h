// The passivity-based adaptive law of Slotine and Li, for a payload that the controller was not
// told of. With the error e, the sliding variable s = de/dt + ω·e and the reference speed v = dq/dt
// − s,
//
//     torque = M·dv/dt + C·v + g − ω·M·s + Y·θ,    dθ/dt = −Γ·Yᵀ·s
//
// M, C and g are those of the declared arm. Y·θ is the same sum for the rest of the payload, which
// is linear in its ten inertial parameters θ. As in their composite law, θ also learns from how far
// it mispredicts the gears' torques.
#ifndef JCBSIM_CONTROLLERS_ARM_ADAPTIVE_H_
#define JCBSIM_CONTROLLERS_ARM_ADAPTIVE_H_

#include "controllers/arm/senses.h"

// θ: what the flange carries beyond the declared payload, about its origin and in its frame.
typedef struct {
  double mass;
  Vec3 moment;   // mass times centre
  Mat3 inertia;  // symmetric
} Learnt;

typedef struct {
  Learnt learnt;
  VecN rate;         // de/dt, filtered
  Mat6 information;  // the fit's normal equations, for mass and moment
  Vec6 evidence;
} Adaptive;

// The torque for this cycle. It then learns, unless that torque passes `most` on some joint.
VecN adaptive_torque(Adaptive* adaptive, const Senses* senses, VecN acceleration, VecN error,
                     VecN rate, double bandwidth, VecN most);

#endif  // JCBSIM_CONTROLLERS_ARM_ADAPTIVE_H_
