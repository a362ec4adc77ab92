// Six ways to follow the plan by torque, in joint space. The servos take the friction out.
#ifndef JCBSIM_CONTROLLERS_ARM_TRACKER_H_
#define JCBSIM_CONTROLLERS_ARM_TRACKER_H_

#include "controllers/arm/adaptive.h"
#include "controllers/arm/lqr.h"
#include "controllers/arm/motion.h"
#include "controllers/arm/mpc.h"
#include "controllers/arm/senses.h"

typedef enum {
  TRACKER_PID,
  TRACKER_PD,
  TRACKER_COMPUTED,
  TRACKER_LQR,
  TRACKER_MPC,
  TRACKER_ADAPTIVE,
  TRACKER_COUNT,
} TrackerKind;

typedef struct {
  TrackerKind kind;
  double bandwidth;   // rad/s, from which all gains follow; 0 for the kind's own
  VecN torque_limit;  // friction aside
} TrackerConfig;

typedef struct {
  TrackerConfig config;
  VecN inertia;  // of each joint on its own, where the law began
  VecN integral;
  Adaptive adaptive;
  union {
    LqrGains lqr;
    VecN corrections[MPC_STEPS];
  };
} Tracker;

// Works out the gains for the present pose. `torque` is what the joints give now.
void tracker_begin(Tracker* tracker, const TrackerConfig* config, const Senses* senses,
                   VecN torque);

VecN tracker_torque(Tracker* tracker, const Motion* motion, const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_TRACKER_H_
