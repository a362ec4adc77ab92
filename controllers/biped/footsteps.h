// Where the feet go and when, and where the ground should push on them: the zero-moment point.
//
// The plan is in a frame of its own, which starts between the ankles and drifts from the world's as
// the feet slip. A step shifts the weight to one foot and then swings the other. Nothing here reads
// a sensor, so a copy can be run ahead to see the future. recovery.h changes the plan after a push.
#ifndef JCBSIM_CONTROLLERS_BIPED_FOOTSTEPS_H_
#define JCBSIM_CONTROLLERS_BIPED_FOOTSTEPS_H_

#include "controllers/biped/gait.h"
#include "controllers/biped/leg.h"

#define LONGEST_STEP 0.18      // m
#define WIDEST_SIDE_STEP 0.05  // m; only every other step can go sideways
#define SHARPEST_TURN 0.3      // rad; likewise

enum { ENDLESS = -1 };

// What the operator asks for. It takes effect with the next step.
typedef struct {
  double speed, side;  // m/s, forward and to the left
  double turn;         // rad/s, to the left
  int steps;           // still to take, or ENDLESS. Turning and closing the feet come on top.
  double heading;      // to hold, in the plan's frame
} Order;

typedef enum { PHASE_REST, PHASE_TRANSFER, PHASE_SWING, PHASE_SETTLE } Phase;

typedef struct {
  const Gait* wanted;  // it may change at any time,
  Gait gait;           // and each step takes a copy
  Order order;
  Phase phase;
  double time, duration;  // of the phase
  double pace;            // of the plan's clock, against real time
  int stance;             // the leg that has the weight, or is getting it
  int count;              // swings since the last rest
  Pose feet[LEGS];        // on the ground; the swinging foot where it left it
  Pose goal;              // of the swinging foot
  Vec3 shift;             // of that from where the order has it: forward and to the left
  double spread;          // m by which the swinging leg is held out, as a counterweight
  double hang;            // rad by which its toe points down at the top of the swing
  bool last;              // the robot settles after this step
  double cut_at;          // how far the swing was when it was cut short, or 0
} Footsteps;

// What the plan asks for at one instant.
typedef struct {
  Pose feet[LEGS];
  double loads[LEGS];    // shares of the weight
  Vec3 pressures[LEGS];  // centres of pressure
  Vec3 swing_acceleration;
} Footing;

// At rest, with the feet side by side.
void footsteps_init(Footsteps* steps);

// Leaves the rest. Keeps the pointer.
void footsteps_start(Footsteps* steps, const Gait* gait);

// Ends the walk with the next step, wherever the robot is heading.
void footsteps_stop(Footsteps* steps);

// Moves the goal to `shift` from where the order has it, or as near as the leg can.
void footsteps_shift_goal(Footsteps* steps, Vec3 shift);

// Puts the swinging foot down at `place`, and ends the walk there.
void footsteps_cut_short(Footsteps* steps, Vec3 place);

// By that much of the plan's own time.
void footsteps_advance(Footsteps* steps, double time);

// From 0 to 1 through the phase.
double footsteps_progress(const Footsteps* steps);

Footing footsteps_footing(const Footsteps* steps);

#endif  // JCBSIM_CONTROLLERS_BIPED_FOOTSTEPS_H_
