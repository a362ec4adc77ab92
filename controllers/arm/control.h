// The law that turns the plan and the senses into the servos' set-points, and the passage from one
// law to another, which keeps position, speed and torque continuous.
#ifndef JCBSIM_CONTROLLERS_ARM_CONTROL_H_
#define JCBSIM_CONTROLLERS_ARM_CONTROL_H_

#include "controllers/arm/hybrid.h"
#include "controllers/arm/spring.h"
#include "controllers/arm/tracker.h"

#define RETURN_TIME 0.3  // s, slow enough not to lift off again

typedef enum {
  LAW_POSITION,  // the servos' own cascade
  LAW_TRACKER,
  LAW_IMPEDANCE,
  LAW_ADMITTANCE,
  LAW_GUIDE,
  LAW_HYBRID,
} Law;

typedef struct {
  Spring impedance, admittance, guide;
  bool mass_chosen;  // the impedance's mass or damping has been given, and no longer follows the
                     // payload
  double guide_force, guide_torque;  // the dead band
  TrackerConfig tracker;
} Gains;

typedef struct {
  Law law;
  bool entering;   // the law has not run yet
  Course command;  // under a law that commands torque, the position and speed are the measured ones
  VecN torque;     // the whole of it under such a law, and else the feedforward
  VecN given;      // what the joints gave in the last cycle, friction aside

  Spring spring;  // of the last cycle
  Vec6 surplus;
  VecN torque_surplus;
  Vec6 wrench;                  // filtered
  double allowed, relief_left;  // N and s, of control_relieve
  VecN posture;                 // where guiding began
  Hybrid hybrid;
  Tracker tracker;
} Control;

Gains default_gains(void);

static inline bool law_commands_torque(Law law) {
  return law == LAW_TRACKER || law == LAW_IMPEDANCE;
}

// Whether the arm moves off its plan under a force.
static inline bool law_yields(Law law) {
  return law != LAW_POSITION && law != LAW_TRACKER;
}

// The share of the joints' speed limits that a move may plan with; the rest is for the law's
// errors.
static inline double law_pace(Law law) {
  if (law_yields(law)) return 0.8;
  return law == LAW_TRACKER ? 0.95 : 1;
}

// A cycle is control_advance, then any switches, then control_update.
void control_advance(Control* control, const Motion* motion, const Senses* senses);

// Position, speed and torque carry over. A spring that gives way to a stiff law stays where it is,
// unless a move is running, which it then rejoins.
void control_switch(Control* control, Law law, Motion* motion);

// Back to position control, coming to rest as soon as it may.
void control_halt(Control* control, Motion* motion);

// Halts, and then returns to `position` if that is near. The plan runs on past a contact, and the
// servos would press all of that way into it.
void control_back_off(Control* control, Motion* motion, VecN position);

// Halts hybrid control, and lifts the tool off its surface meanwhile. It needs no wrist sensor.
void control_lift_off(Control* control, Motion* motion, const Senses* senses);

// A halt runs on in a straight line of the joints, which may lead into a surface that the tool was
// sliding on. Called after one, this lets the arm give way to a force that grows.
void control_relieve(Control* control, const Motion* motion);

void control_update(Control* control, const Gains* gains, Motion* motion, const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_CONTROL_H_
