// Damps the chatter of a tool that slides on a hard surface.
//
// The gears that yield to the tool's friction also move the tip along the surface's normal, and so
// change the force that causes the friction. On a stroke that digs the tool in, this coupling makes
// the arm's modes grow at 25 to 80 Hz, even without a force loop. Each motor therefore answers the
// quick changes of its gear's torque and of the force on the tool.
#ifndef JCBSIM_CONTROLLERS_ARM_CHATTER_H_
#define JCBSIM_CONTROLLERS_ARM_CHATTER_H_

#include "controllers/arm/senses.h"

typedef struct {
  Vec6 quick_wrench, slow_wrench;  // low-passed
  VecN gear_torque;                // likewise

  // The results.
  VecN torque;        // for the motors
  double added_gain;  // of the force loop, as a share of its gain
} Chatter;

void chatter_begin(Chatter* chatter, const Senses* senses);

// The surface has this unit normal in base axes, and this compliance in m/N. `wedging` is that of
// breakaway.h.
void chatter_update(Chatter* chatter, Vec3 normal, double compliance, double wedging,
                    const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_CHATTER_H_
