// The plan: where the joints should be now. It is the sum of up to two moves, which overlap where
// they blend, or else it pursues the operator's set-points. A bridge leads onto it from anywhere
// else.
#ifndef JCBSIM_CONTROLLERS_ARM_MOTION_H_
#define JCBSIM_CONTROLLERS_ARM_MOTION_H_

#include "controllers/arm/move.h"

// Times are on Motion.clock.
typedef struct {
  Trajectory trajectory;
  double begins_at;
  double zone;
  VecN near;  // where it was at the last sample
} Leg;

// An offset from the plan that fades along a quintic, in real time.
typedef struct {
  Course start;
  double age, duration;
  bool halts;  // no move may begin until it is over
} Bridge;

typedef struct {
  Sample now;  // the clock's rate, and its derivatives
  Sample start;
  double goal, age;
} Override;

typedef struct {
  Course now;
  double clock;    // runs slow under a speed override
  double free_at;  // when the last move or pause ends
  Course base;     // where the first leg starts; moves only while following
  bool following;
  int count;
  Leg legs[2];
  Bridge bridge;
  Override override;
} Motion;

// At rest here, with nothing to do, at full speed.
void motion_init(Motion* motion, VecN position);

// Drops its moves, takes up `from`, and comes to rest as soon as it may.
void motion_halt(Motion* motion, const Course* from);

// Keeps its moves, and leads smoothly from `from` back onto them.
void motion_rejoin(Motion* motion, const Course* from);

// Moves the whole plan aside. Its moves must be of the joints.
void motion_shift(Motion* motion, VecN shift);

// The first drops its moves and pursues ctrl, and the second comes to rest from that.
void motion_follow(Motion* motion);
void motion_unfollow(Motion* motion);

// Changes the speed of all moves smoothly, to a share from 0 to 1.
void motion_override(Motion* motion, double share);

// The second is also true while the running move waits to blend into another.
bool motion_is_idle(const Motion* motion);
bool motion_takes_move(const Motion* motion);

// Where it comes to rest.
VecN motion_destination(const Motion* motion);

// Each begins when the motion is free, but no earlier than `age` ago. The trajectory must start at
// the destination.
void motion_begin(Motion* motion, const Trajectory* trajectory, double zone, double age);
void motion_pause(Motion* motion, double duration, double age);

// A cycle is motion_advance, then any moves that begin, then motion_sample, which sets Motion.now.
void motion_advance(Motion* motion, VecN ctrl, double period);
void motion_sample(Motion* motion);

// The plan at `count` times, from now on and `step` apart, as far as its moves have begun.
void motion_preview(Course* courses, int count, double step, const Motion* motion);

#endif  // JCBSIM_CONTROLLERS_ARM_MOTION_H_
