// From the plan and the sensors to each joint's angle, torque and stiffness, standing or walking.
//
// A leg is soft from lift-off until it has taken some of the weight again, so that it gives way to
// an obstacle and its foot fits the ground. Where the foot then is becomes its target, and the leg
// turns rigid.
//
// Each cycle plans afresh. The order gives the footholds and the path of the zero-moment point, and
// the gyroscope corrects the heading for slip. A linear inverted pendulum, with a mass at each
// foot, follows the capture point of the next 1.4 s. Inverse kinematics gives the angles, and
// inverse dynamics the feedforward torques. Torque beyond what the swinging leg's motion needs is
// drag; if it lasts, the foot draws back and the walk ends. After a push, a capture point that runs
// ahead makes the step faster and wider, and one that falls behind makes it wait.
#ifndef JCBSIM_CONTROLLERS_BIPED_WALKER_H_
#define JCBSIM_CONTROLLERS_BIPED_WALKER_H_

#include "controllers/biped/recovery.h"

// The bytes of modes 65 and 66.
typedef struct {
  uint8_t ks, damping;
} Spring;

#define RIGID_SPRING ((Spring){JCB_RIGID, UINT8_MAX})

// How a foot stands, against the level floor of the plan.
typedef struct {
  double height, pitch, roll;
} Ground;

typedef struct {
  bool soft_leg, soft_ankle;
  Ground ground;
  Ground to_fit;       // what is still to be added to `ground` of the last landing's findings
  Vec3 to_shift;       // likewise, to the foot's place in the plan
  LegShape shapes[2];  // as planned one and two cycles ago
} WalkerLeg;

typedef struct {
  Footsteps steps;
  Pendulum pendulum;
  Observer observer;
  Recovery recovery;
  WalkerLeg legs[LEGS];
  double slip;        // the world's yaw less the plan's
  double feedback;    // from 0 at rest to 1 under way
  double drag;        // N against the swinging foot, by the torques
  double dragged;     // s for which that has been over the gait's hit_force
  int hits;           // obstacles met
  Vec3 acceleration;  // of the trunk as planned, in its own frame

  double angles[JOINTS];
  double torques[JOINTS];  // that the plan expects
  Spring springs[JOINTS];
} Walker;

// At rest, with the feet side by side on a level floor.
void walker_init(Walker* walker);

// Leaves the rest, to follow walker->steps.order.
void walker_start(Walker* walker, const Gait* gait, const Attitude* attitude);

// One cycle, with the hips at `height`.
void walker_update(Walker* walker, const Senses* senses, double height, double period);

// Whether the foot is well clear of the ground, by the plan.
bool walker_in_the_air(const Walker* walker, int leg);

// Whether the leg carries a robot that has just been pushed.
bool walker_strained(const Walker* walker, int leg);

static inline bool walker_at_rest(const Walker* walker) {
  return walker->steps.phase == PHASE_REST;
}

#endif  // JCBSIM_CONTROLLERS_BIPED_WALKER_H_
