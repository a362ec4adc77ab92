// What the controller knows of the arm in this cycle, from the joints' replies and the wrist
// sensor.
#ifndef JCBSIM_CONTROLLERS_ARM_SENSES_H_
#define JCBSIM_CONTROLLERS_ARM_SENSES_H_

#include "controllers/arm/wrist.h"
#include "controllers/common/link.h"
#include "hal/abi.h"

typedef struct {
  Tool tool;
  int cycles;  // since the loops closed; stops counting at 1000

  // Replies are a cycle old, so positions are carried forward at the motors' speeds.
  VecN position;      // by the joints' encoders
  VecN feedback;      // by the motors' encoders, less the slow part of the gears' twist
  VecN speed;         // of the motors, at the joints
  VecN acceleration;  // by the joints' encoders, and noisy
  VecN torque;        // through the gears
  double speed_age;   // s
  VecN slow_twist;
  VecN smooth_twist;     // clear of a coarse encoder's steps
  VecN reported, moved;  // the last position, and its last change
  Posture posture;       // at `feedback`

  Vec6 reading;   // of the wrist sensor, in its own frame
  Vec6 external;  // that, less the payload's share and the bias
  Vec6 bias;
  Vec6 wrench;  // `external` at the tip in base axes: what the world puts on the tool
  Wrist wrist;
} Senses;

// Forgets all but the tool and the bias.
void senses_restart(Senses* senses);

// `acceleration` is what the joints were last told, for the payload's inertia.
void senses_update(Senses* senses, const Link links[ARM_MOST_JOINTS], const HalWrench* wrist,
                   VecN acceleration);

// What the gears give beyond the motion of the links and the declared payload. It is noisy.
VecN senses_load(const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_SENSES_H_
