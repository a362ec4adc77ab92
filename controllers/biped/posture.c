#include "controllers/biped/posture.h"

#include <string.h>

static const double BLEND_SPEED = 0.7;  // rad/s, on average
static const double SHORTEST_BLEND = 0.1;
static const double FOLLOW_SPEED = 3;  // rad/s

static double furthest(const double from[JOINTS], const double to[JOINTS]) {
  double most = 0;
  for (int i = 0; i < JOINTS; i++) most = fmax(most, fabs(to[i] - from[i]));
  return most;
}

static void move_towards(double angles[JOINTS], const double from[JOINTS], const double to[JOINTS],
                         double share) {
  for (int i = 0; i < JOINTS; i++) angles[i] = from[i] + share * (to[i] - from[i]);
}

void posture_init(Posture* posture) {
  posture->walk_due = false;
  walker_init(&posture->walker);
  posture_stand(posture, STANCE_HEIGHT);
}

void posture_stand(Posture* posture, double height) {
  posture->following = false;
  posture->height = height;
  posture->squat.count = 0;
  posture->squat_time = posture->blend_time = posture->blended = 0;
}

void posture_squat(Posture* posture, Squat squat) {
  posture_stand(posture, posture->height);
  posture->squat = squat;
}

void posture_walk(Posture* posture, Order order) {
  Footsteps* steps = &posture->walker.steps;
  if (posture->following) posture_stand(posture, posture->gait.height);
  steps->order = order;

  // A walk that is ending cannot take the order up any more, so another follows.
  if (steps->phase == PHASE_REST || steps->last) posture->walk_due = true;
}

void posture_stop(Posture* posture) {
  posture->walk_due = false;
  footsteps_stop(&posture->walker.steps);
}

bool posture_walking(const Posture* posture) {
  return posture->walk_due || !walker_at_rest(&posture->walker);
}

void posture_follow(Posture* posture) {
  posture->following = true;
  walker_init(&posture->walker);
}

static void follow(Posture* posture, const double ctrl[JOINTS], double period) {
  double goal[JOINTS];
  for (int i = 0; i < JOINTS; i++) goal[i] = robot_limit(i % LEG_JOINTS, ctrl[i]);
  const double step = FOLLOW_SPEED * period;
  move_towards(posture->angles, posture->angles, goal,
               step / fmax(step, furthest(posture->angles, goal)));
}

static double squat_depth(Posture* posture, double period) {
  const Squat* squat = &posture->squat;
  if (posture->blended < 1 || posture->squat_time >= squat->count * squat->period) return 0;
  posture->squat_time += period;
  return squat->depth * (1 - cos(2 * PI * posture->squat_time / squat->period)) / 2;
}

static void prepare_walk(Posture* posture, const Senses* senses) {
  if (posture->squat.count || posture->height != posture->gait.height) {
    posture_stand(posture, posture->gait.height);
  } else if (posture->blended == 1) {
    walker_start(&posture->walker, &posture->gait, senses->attitude);
    posture->walk_due = false;
  }
}

static void stand(Posture* posture, const Senses* senses, double period) {
  const double* goal = posture->walker.angles;
  if (posture->walk_due && walker_at_rest(&posture->walker)) prepare_walk(posture, senses);
  walker_update(&posture->walker, senses, posture->height - squat_depth(posture, period), period);
  if (posture->blend_time == 0) {
    memcpy(posture->from, posture->angles, sizeof posture->from);
    posture->blend_time = fmax(SHORTEST_BLEND, furthest(posture->from, goal) / BLEND_SPEED);
  }
  posture->blended = fmin(1, posture->blended + period / posture->blend_time);
  move_towards(posture->angles, posture->from, goal, smooth_step(posture->blended));
}

void posture_update(Posture* posture, const double ctrl[JOINTS], const Senses* senses,
                    double period) {
  if (posture->following) {
    follow(posture, ctrl, period);
  } else {
    stand(posture, senses, period);
  }
}
