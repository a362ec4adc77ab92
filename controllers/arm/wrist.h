// What the world puts on the tool, from the wrist sensor. Wrenches here are in the flange's frame.
//
// A light payload's inertia is taken out by the acceleration that the joints were told, which costs
// no time. A heavy one would close a loop around the gears' resonance that way, and uses up the
// sensor's range. Its wrench is worked out from the measured motion instead, 5 to 10 ms late, and
// the gears' torques stand in for an axis that is saturated.
#ifndef JCBSIM_CONTROLLERS_ARM_WRIST_H_
#define JCBSIM_CONTROLLERS_ARM_WRIST_H_

#include "controllers/arm/posture.h"

typedef struct {
  Vec6 readings[2];  // of the last two cycles, the newer first
  VecN gear_torque;  // of the last cycle
  Vec6 filter[2];
  double delay;  // s by which the answer is late
  bool blind;    // a force axis is saturated, and nothing stands in for it
} Wrist;

typedef struct {
  Vec6 reading, bias;
  const Tool* tool;
  const Posture* posture;
  VecN speed, acceleration;  // now, and as commanded
  Course measured;           // by the joints' encoders, two cycles ago
  VecN gear_torque;          // one cycle ago
} WristInput;

// Call it every cycle.
Vec6 wrist_external(Wrist* wrist, const WristInput* input);

#endif  // JCBSIM_CONTROLLERS_ARM_WRIST_H_
