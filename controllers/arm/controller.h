// The arm controller's state, which its cycle and its console share.
#ifndef JCBSIM_CONTROLLERS_ARM_CONTROLLER_H_
#define JCBSIM_CONTROLLERS_ARM_CONTROLLER_H_

#include "controllers/arm/program.h"
#include "controllers/arm/protection.h"

// Shown as the board's mode, so the numbers stay.
typedef enum {
  MODE_STARTING = 0,
  MODE_HOLDING = 1,
  MODE_FOLLOWING = 2,
  MODE_OFF = 3,
  MODE_MOVING = 4,
  MODE_IMPEDANCE = 5,
  MODE_ADMITTANCE = 6,
  MODE_GUIDING = 7,
  MODE_HYBRID = 8,
  MODE_STOPPED = 9,
} Mode;

// What the console has asked for and the next cycle carries out.
typedef struct {
  bool stop, follow, switches;
  Law law;
  double override;  // negative for no change
} Orders;

typedef struct {
  Mode mode;
  Fault fault;
  double time;        // of this event
  bool commissioned;  // it knows its arm
  bool sent;          // a frame is under way
  VecN ctrl;
  Orders orders;
  Shaper shaper;  // for the moves that come
} State;

extern State state;
extern Link servos[ARM_MOST_JOINTS];
extern Senses senses;
extern Motion motion;
extern Program program;
extern Gains gains;
extern Control control;
extern Protection protection;

// The boards go idle, which cuts the current and closes the brakes.
void controller_shut_down(Fault fault);

// Drops the queue, and pursues ctrl.
void controller_follow(void);

#endif  // JCBSIM_CONTROLLERS_ARM_CONTROLLER_H_
