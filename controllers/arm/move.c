#include "controllers/arm/move.h"

#include <stddef.h>

#include "controllers/arm/timing.h"

static const double JOINT_JERK = 400;  // rad/s³
static const Limits TIP_LIMITS = {0.25, 1, 20};
static const double SHORTEST_MOVE = 0.02;

// The shares of the ratings that a move plans with; the rest is for feedback, and for
// what remains of the gears' ringing.
static const double EFFORT = 0.96;
static const double GEAR_EFFORT = 0.87;
static const double PACE = 0.98;

static double or_else(double given, double fallback) {
  return given > 0 ? given : fallback;
}

static const char* plan_path(Path* path, const Move* move, VecN* knots, int count, const Tool* tool,
                             VecN rest) {
  if (move->kind == MOVE_JOINTS) {
    knots[count] = move->goal;
    return path_through(path, tool, knots, count + 1);
  }
  if (count > 1) return "only a joint move has waypoints";

  Posture start;
  posture_at(&start, knots[0], tool);
  const Vec3 origin = move->relative ? start.tip.position : (Vec3){0};
  const double* given = move->goal.at;
  const Vec3 angles = {given[3], given[4], given[5]};
  const Mat3 turn = rotation_from_angles(angles);
  const PathGoal goal = {.pose = {vec_add(origin, (Vec3){given[0], given[1], given[2]}),
                                  move->oriented ? turn : mat_multiply(&turn, &start.tip.rotation)},
                         .must_turn = move->oriented || vec_length(angles) > 0,
                         .rest = rest};
  return move->kind == MOVE_LINE
             ? path_line(path, tool, knots[0], &goal)
             : path_arc(path, tool, knots[0], vec_add(origin, move->via), &goal);
}

static double tip_distance(const Path* path) {
  return path->cartesian ? vec_length(path->sweep.tangent) : 0;
}

// A joint's acceleration is slope·acceleration + bend·speed², and each term may take half its
// limit.
static Limits joint_limits(const Path* path, const Move* move) {
  const bool paced = move->duration > 0 || move->limits.speed > 0;
  const double share = paced ? 1 : BRISK;
  const Limits asked = path->cartesian ? (Limits){0} : move->limits;
  VecN most = {{0}};
  const bool unasked = path->cartesian && move->duration == 0;
  const double pace = fmin(or_else(move->pace, 1), unasked ? PACE : 1);
  Limits limits = {1e6, 1e12, 1e18};
  for (int i = 0; i < arm.count; i++) {
    const double rating = arm.drives[i].speed_limit;
    const double fastest = fmin(or_else(asked.speed, share * rating), pace * rating);
    limits.speed = fmin(limits.speed, fastest / path->steepest.at[i]);
    const double jerk = or_else(asked.jerk, share * JOINT_JERK * arm.unit.at[i]);
    most.at[i] = or_else(asked.acceleration, share * ACCELERATION_LIMIT * arm.unit.at[i]);
    limits.speed = fmin(limits.speed, sqrt(most.at[i] / 2 / path->sharpest.at[i]));
    limits.jerk = fmin(limits.jerk, jerk / path->steepest.at[i]);
  }
  for (int i = 0; i < arm.count; i++) {
    const double left = most.at[i] - path->sharpest.at[i] * limits.speed * limits.speed;
    limits.acceleration = fmin(limits.acceleration, left / path->steepest.at[i]);
  }
  return limits;
}

// A move that is given its time keeps only to the joints' limits, and to those that it names.
static Limits tip_limits(const Path* path, const Move* move) {
  const double size = arm.scale.length;
  const Limits usual = move->duration > 0 || move->profile == PROFILE_OPTIMAL
                           ? (Limits){INFINITY, INFINITY, INFINITY}
                           : (Limits){size * TIP_LIMITS.speed, size * TIP_LIMITS.acceleration,
                                      size * TIP_LIMITS.jerk};
  const double distance = tip_distance(path);
  return (Limits){or_else(move->limits.speed, usual.speed) / distance,
                  or_else(move->limits.acceleration, usual.acceleration) / distance,
                  or_else(move->limits.jerk, usual.jerk) / distance};
}

static const char* plan_optimal(Profile* profile, const Path* path, const Move* move) {
  Capacity capacity = {.path_speed = tip_limits(path, move).speed};
  for (int i = 0; i < arm.count; i++) {
    capacity.torque.at[i] = or_else(move->effort, EFFORT) * arm.drives[i].torque_limit;
    capacity.gear.at[i] = GEAR_EFFORT * arm.drives[i].torque_limit;
    capacity.speed.at[i] = fmin(or_else(path->cartesian ? 0 : move->limits.speed, INFINITY),
                                fmin(or_else(move->pace, 1), PACE) * arm.drives[i].speed_limit);
  }
  return timing_optimal(profile, path, &capacity, move->shaper)
             ? NULL
             : "that effort cannot carry the arm all the way";
}

// A heavy arm at full stretch lacks the torque for the joints' limits of acceleration. A move that
// is given its time may use more of it.
static void plan_within_torque(Profile* profile, const Path* path, ProfileKind kind, Limits limits,
                               double duration) {
  const bool timed = duration > SHORTEST_MOVE;
  Capacity capacity = {.path_speed = INFINITY};
  for (int i = 0; i < arm.count; i++) {
    capacity.torque.at[i] = (timed ? 1 : EFFORT) * arm.drives[i].torque_limit;
    capacity.gear.at[i] = (timed ? EFFORT : GEAR_EFFORT) * arm.drives[i].torque_limit;
    capacity.speed.at[i] = INFINITY;
  }
  profile_plan(profile, kind, limits, duration);
  const double stretch = timing_stretch(profile, path, &capacity);
  if (stretch > 1) profile_plan(profile, kind, limits, stretch * profile->duration);
}

const char* move_plan(Trajectory* trajectory, const Move* move, VecN* knots, int count,
                      const Tool* tool, VecN rest) {
  const Path* path = &trajectory->path;
  Profile* profile = &trajectory->profile;
  const char* problem = plan_path(&trajectory->path, move, knots, count, tool, rest);
  if (problem) return problem;

  const bool optimal = move->profile == PROFILE_OPTIMAL;
  if (optimal && joints_peak(path->steepest) > 1e-3) {
    problem = plan_optimal(profile, path, move);
  } else {
    const Limits joints = joint_limits(path, move);
    const Limits tip = tip_limits(path, move);
    const Limits limits = {fmin(joints.speed, tip.speed),
                           fmin(joints.acceleration, tip.acceleration),
                           fmin(joints.jerk, tip.jerk)};
    plan_within_torque(profile, path, optimal ? PROFILE_QUINTIC : move->profile, limits,
                       fmax(move->duration, SHORTEST_MOVE));
  }
  profile->shaper = move->shaper;
  return problem;
}
