// The joint trajectory: a queue of quintic moves, or the pursuit of the operator's set-points.
#ifndef JCBSIM_CONTROLLERS_ARM_MOTION_H_
#define JCBSIM_CONTROLLERS_ARM_MOTION_H_

#include <stdbool.h>

#include "controllers/arm/quintic.h"
#include "controllers/arm/ur5e.h"

enum { MOTION_QUEUE = 8 };

typedef struct {
  double goal[ARM_JOINTS];
  bool stays;       // it has no goal of its own: a pause
  double duration;  // 0 to take as long as a brisk move needs
  double guard;     // N: a change in the wrist's force that ends the move; 0 for none
  double queued_at;
} Move;

typedef struct {
  Sample now[ARM_JOINTS];
  bool following;
  int count;
  Move queue[MOTION_QUEUE + 1];  // and a halt in front

  // Of the first move, once it has begun.
  bool begun;
  double begun_at;  // between moves, when the last one ended
  Sample start[ARM_JOINTS];
} Motion;

// At rest here, with the queue as it was.
void motion_place(Motion* motion, const double position[ARM_JOINTS], double time);

// False if the queue is full. Stops following.
bool motion_queue(Motion* motion, const Move* move);

// Drops the queue and pursues ctrl.
void motion_follow(Motion* motion);

// Drops the queue, and comes to rest as soon as it may.
void motion_stop(Motion* motion, double time);

// Cuts the running move short: comes to rest, returns to `position`, and goes on with the queue.
void motion_end_at(Motion* motion, const double position[ARM_JOINTS], double time);

// Where the queue ends.
void motion_destination(double position[ARM_JOINTS], const Motion* motion);

// The least time in which a move keeps to this share of the speed and acceleration limits.
double motion_shortest(const double from[ARM_JOINTS], const double to[ARM_JOINTS], double share);

// Brings Motion.now to `time`, one `period` on.
void motion_update(Motion* motion, const double ctrl[ARM_JOINTS], double time, double period);

#endif  // JCBSIM_CONTROLLERS_ARM_MOTION_H_
