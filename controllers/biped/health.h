// Whether a joint and its sensors are sound, judged only by what its board reports.
#ifndef JCBSIM_CONTROLLERS_BIPED_HEALTH_H_
#define JCBSIM_CONTROLLERS_BIPED_HEALTH_H_

#include "controllers/biped/robot.h"

#define USUAL_TOLERANCE 0.05  // rad; every loop is at full duty well before

typedef struct {
  bool bad_angle, bad_torque;  // the potentiometer or the load cell is no longer believed
  bool astray;                 // jammed, or with a sensor that has frozen
  bool whipped;                // the last swing was rigid, so its residual is less exact
  int overloads;               // cycles in a row with a torque that no load can explain
  int biased_swings;           // in a row
  int samples;                 // of the residual in this swing,
  double sum;                  // and their sum
  double bias;                 // N·m: their mean in the last swing
  double give;                 // rad by which the joint's spring may be deflected
  double stray;                // rad·s beyond the tolerance, while it came no closer
  int still_cycles;            // in which the potentiometer has not changed by a bit,
  double lowest, highest;      // and the commands meanwhile
  double position;             // in the cycle before
} Health;

// One cycle's exchange with a joint whose loop is running.
typedef struct {
  int leg_joint;
  const LinkAxis* axis;
  double residual;   // N·m beyond what the leg's weight and motion need
  bool in_the_air;   // so there should be none
  bool strained;     // by a push, so the load may really be beyond the cell's range
  bool obstructed;   // this swing has hit something
  double tolerance;  // rad by which a rigid joint may miss its command
} Exchange;

// False for an angle that is beyond the joint's mechanical stops.
bool health_angle_possible(int leg_joint, double angle);

// The findings stay until the struct is zeroed.
void health_update(Health* health, const Exchange* exchange, double period);

#endif  // JCBSIM_CONTROLLERS_BIPED_HEALTH_H_
