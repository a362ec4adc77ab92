#include "controllers/biped/posture.h"

#include <string.h>

#include "controllers/common/maths.h"

static const double SEGMENT = 0.20;  // thigh and shank alike
static const double ANKLE_HEIGHT = 0.045;
static const double UPPER_MASS = 2.5;    // trunk and hip links, in line with the hips
static const double SEGMENT_MASS = 1.0;  // both thighs, and both shanks, at their middles

// Ahead of the ankle. The weight then keeps the screws on one side of their backlash.
static const double BALANCE_POINT = 0.020;

static const double BLEND_SPEED = 0.7;  // rad/s, on average
static const double SHORTEST_BLEND = 0.1;
static const double FOLLOW_SPEED = 3;  // rad/s

// Both legs alike, trunk upright and feet flat, with the mass above the ankles over the feet.
static void stance_angles(double angles[JOINTS], double height) {
  const double rise = height - ANKLE_HEIGHT;
  double ahead = 0;  // hips of ankles
  double thigh = 0;
  double shank = 0;  // each from the vertical, positive with its upper end ahead
  for (int i = 0; i < 6; i++) {
    const double bend = acos(fmin(hypot(ahead, rise) / (2 * SEGMENT), 1));
    thigh = atan2(ahead, rise) - bend;
    shank = atan2(ahead, rise) + bend;
    const double knee = SEGMENT * sin(shank);
    const double moment = UPPER_MASS * ahead + SEGMENT_MASS * (knee + ahead / 2);
    ahead += BALANCE_POINT - moment / (UPPER_MASS + 2 * SEGMENT_MASS);
  }
  memset(angles, 0, JOINTS * sizeof *angles);
  for (int leg = 0; leg < JOINTS; leg += LEG_JOINTS) {
    angles[leg + Y3] = thigh;
    angles[leg + Y4] = shank - thigh;
    angles[leg + Y5] = -shank;
  }
}

static double furthest(const double from[JOINTS], const double to[JOINTS]) {
  double most = 0;
  for (int i = 0; i < JOINTS; i++) most = fmax(most, fabs(to[i] - from[i]));
  return most;
}

static void move_towards(double angles[JOINTS], const double from[JOINTS], const double to[JOINTS],
                         double share) {
  for (int i = 0; i < JOINTS; i++) angles[i] = from[i] + share * (to[i] - from[i]);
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

void posture_follow(Posture* posture) {
  posture->following = true;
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

static void stand(Posture* posture, double period) {
  double goal[JOINTS];
  stance_angles(goal, posture->height - squat_depth(posture, period));
  if (posture->blend_time == 0) {
    memcpy(posture->from, posture->angles, sizeof posture->from);
    posture->blend_time = fmax(SHORTEST_BLEND, furthest(posture->from, goal) / BLEND_SPEED);
  }
  posture->blended = fmin(1, posture->blended + period / posture->blend_time);
  move_towards(posture->angles, posture->from, goal, smooth_step(posture->blended));
}

void posture_update(Posture* posture, const double ctrl[JOINTS], double period) {
  if (posture->following) {
    follow(posture, ctrl, period);
  } else {
    stand(posture, period);
  }
}
