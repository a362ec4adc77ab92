#include "controllers/arm/motion.h"

#include <string.h>

static const double ACCELERATION_LIMIT = 10;  // rad/s²
static const double BRISK = 1.0 / 3;          // of the limits
static const double PURSUIT_GAIN = 12;        // 1/s
static const double SHORTEST_MOVE = 0.02;     // s
static const double RETURN_TIME = 0.3;        // s, slow enough not to lift off again

void motion_place(Motion* motion, const double position[ARM_JOINTS], double time) {
  for (int i = 0; i < ARM_JOINTS; i++) motion->now[i] = (Sample){position[i], 0, 0};
  motion->begun = false;
  motion->begun_at = time;
}

static void drop(Motion* motion, int count) {
  motion->count -= count;
  memmove(motion->queue, motion->queue + count, (size_t)motion->count * sizeof(Move));
  motion->begun = false;
}

bool motion_queue(Motion* motion, const Move* move) {
  if (motion->following) motion_stop(motion, move->queued_at);
  if (motion->count >= MOTION_QUEUE) return false;
  motion->queue[motion->count++] = *move;
  return true;
}

void motion_follow(Motion* motion) {
  drop(motion, motion->count);
  motion->following = true;
}

// A quintic that covers half of speed · time decelerates by at most 1.5 · speed / time.
static void halt_first(Motion* motion, double time) {
  Move halt = {.duration = SHORTEST_MOVE, .queued_at = time};
  bool moving = false;
  for (int i = 0; i < ARM_JOINTS; i++) {
    halt.duration = fmax(halt.duration, 1.5 * fabs(motion->now[i].speed) / ACCELERATION_LIMIT);
    moving = moving || motion->now[i].speed != 0;
  }
  for (int i = 0; i < ARM_JOINTS; i++) {
    halt.goal[i] = motion->now[i].position + motion->now[i].speed * halt.duration / 2;
  }
  motion->following = motion->begun = false;
  motion->begun_at = time;
  if (!moving) return;
  memmove(motion->queue + 1, motion->queue, (size_t)motion->count++ * sizeof(Move));
  motion->queue[0] = halt;
}

void motion_stop(Motion* motion, double time) {
  drop(motion, motion->count);
  halt_first(motion, time);
}

void motion_end_at(Motion* motion, const double position[ARM_JOINTS], double time) {
  motion->queue[0] = (Move){.duration = RETURN_TIME, .queued_at = time};
  memcpy(motion->queue[0].goal, position, sizeof motion->queue[0].goal);
  halt_first(motion, time);
}

void motion_destination(double position[ARM_JOINTS], const Motion* motion) {
  for (int i = 0; i < ARM_JOINTS; i++) position[i] = motion->now[i].position;
  for (int i = 0; i < motion->count; i++) {
    if (!motion->queue[i].stays)
      memcpy(position, motion->queue[i].goal, sizeof motion->queue[i].goal);
  }
}

double motion_shortest(const double from[ARM_JOINTS], const double to[ARM_JOINTS], double share) {
  double time = SHORTEST_MOVE;
  for (int i = 0; i < ARM_JOINTS; i++) {
    const double distance = fabs(to[i] - from[i]) / share;
    time = fmax(time, QUINTIC_PEAK_SPEED * distance / ur5e_drives[i].speed_limit);
    time = fmax(time, sqrt(QUINTIC_PEAK_ACCELERATION * distance / ACCELERATION_LIMIT));
  }
  return time;
}

// The arm may be elsewhere than when the move was accepted, so the limits are applied again.
static void begin(Motion* motion) {
  Move* move = &motion->queue[0];
  double from[ARM_JOINTS];
  bool at_rest = true;
  for (int i = 0; i < ARM_JOINTS; i++) {
    from[i] = motion->now[i].position;
    at_rest = at_rest && motion->now[i].speed == 0;
  }
  if (move->stays) memcpy(move->goal, from, sizeof from);
  if (at_rest) {
    const double share = move->duration > 0 ? 1 : BRISK;
    move->duration = fmax(move->duration, motion_shortest(from, move->goal, share));
  }
  memcpy(motion->start, motion->now, sizeof motion->start);
  motion->begun_at = fmax(motion->begun_at, move->queued_at);
  motion->begun = true;
}

static void run_queue(Motion* motion, double time) {
  while (motion->count) {
    const Move* move = &motion->queue[0];
    if (!motion->begun) begin(motion);
    const double elapsed = fmax(0, time - motion->begun_at);
    for (int i = 0; i < ARM_JOINTS; i++) {
      motion->now[i] = quintic_at(motion->start[i], move->goal[i], move->duration, elapsed);
    }
    if (elapsed < move->duration) return;
    motion->begun_at += move->duration;
    drop(motion, 1);
  }
}

// Critically damped near the goal; further off, no faster than it can stop from.
static void pursue(Sample* now, double goal, const ArmDrive* drive, double period) {
  const double most = BRISK * ACCELERATION_LIMIT;
  const double error = limit(goal, -drive->range, drive->range) - now->position;
  const double fastest = fmin(BRISK * drive->speed_limit, sqrt(most * fabs(error)));
  const double speed = limit(PURSUIT_GAIN * error, -fastest, fastest);
  now->acceleration = limit(4 * PURSUIT_GAIN * (speed - now->speed), -most, most);
  now->position += period * (now->speed + period * now->acceleration / 2);
  now->speed += period * now->acceleration;
  if (fabs(error) + fabs(now->speed) < 1e-7) *now = (Sample){now->position, 0, 0};
}

void motion_update(Motion* motion, const double ctrl[ARM_JOINTS], double time, double period) {
  if (!motion->following) {
    run_queue(motion, time);
    return;
  }
  for (int i = 0; i < ARM_JOINTS; i++) pursue(&motion->now[i], ctrl[i], &ur5e_drives[i], period);
}
