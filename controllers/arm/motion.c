#include "controllers/arm/motion.h"

static const double PURSUIT_GAIN = 12;     // 1/s
static const double SHORTEST_HALT = 0.02;  // s
static const double HALT_JERK = 100;       // rad/s³
static const double AT_REST = 1e-3;        // rad/s
static const double SHORTEST_REJOIN = 0.3;
static const double OVERRIDE_TIME = 0.6;

void motion_init(Motion* motion, VecN position) {
  *motion = (Motion){.now = {.position = position},
                     .base = {.position = position},
                     .override = {.now = {1, 0, 0}, .goal = 1, .age = OVERRIDE_TIME}};
}

//---------------------------------- Sampling ------------------------------------------------------

static void add_leg(Course* sum, VecN* near, const Leg* leg, double clock, Sample rate) {
  const Path* path = &leg->trajectory.path;
  const Sample s = profile_at(&leg->trajectory.profile, clock - leg->begins_at);
  const double speed = s.speed * rate.position;
  const double acceleration = s.acceleration * rate.position * rate.position + s.speed * rate.speed;
  const Course at = path_at(path, s.position, *near);
  *near = at.position;
  sum->position = vecn_add(sum->position, vecn_sub(at.position, path->from));
  sum->speed = vecn_step(sum->speed, at.speed, speed);
  sum->acceleration = vecn_step(vecn_step(sum->acceleration, at.speed, acceleration),
                                at.acceleration, speed * speed);
}

static void add_bridge(Course* sum, const Bridge* bridge, double age) {
  const Course* start = &bridge->start;
  for (int i = 0; i < arm.count && age < bridge->duration; i++) {
    const Sample from = {start->position.at[i], start->speed.at[i], start->acceleration.at[i]};
    const Sample offset = quintic_at(from, 0, bridge->duration, age);
    sum->position.at[i] += offset.position;
    sum->speed.at[i] += offset.speed;
    sum->acceleration.at[i] += offset.acceleration;
  }
}

static Course course_ahead(VecN near[2], const Motion* motion, double ahead) {
  const Sample rate = motion->override.now;
  Course course = motion->base;
  course.position = vecn_step(course.position, course.speed, ahead);
  for (int i = 0; i < motion->count && i < 2; i++) {
    add_leg(&course, &near[i], &motion->legs[i], motion->clock + rate.position * ahead, rate);
  }
  add_bridge(&course, &motion->bridge, motion->bridge.age + ahead);
  return course;
}

void motion_sample(Motion* motion) {
  VecN near[2] = {motion->legs[0].near, motion->legs[1].near};
  motion->now = course_ahead(near, motion, 0);
  for (int i = 0; i < 2; i++) motion->legs[i].near = near[i];
}

void motion_preview(Course* courses, int count, double step, const Motion* motion) {
  VecN near[2] = {motion->legs[0].near, motion->legs[1].near};
  for (int i = 0; i < count; i++) courses[i] = course_ahead(near, motion, i * step);
}

//---------------------------------- Leaving and rejoining -----------------------------------------

static void drop_moves(Motion* motion, Course base) {
  motion->count = 0;
  motion->base = base;
  motion->free_at = motion->clock;
  motion->following = false;
  motion->bridge = (Bridge){0};
}

// A quintic that covers half of speed · time decelerates by at most 1.5 · speed / time, with a jerk
// of 6 · speed / time².
void motion_halt(Motion* motion, const Course* from) {
  const Course start = *from;
  const double fastest = joints_peak(start.speed);
  const double duration =
      fmax(fmax(SHORTEST_HALT, sqrt(6 * fastest / HALT_JERK)), 1.5 * fastest / ACCELERATION_LIMIT);
  const VecN way = vecn_scale(start.speed, duration / 2);
  drop_moves(motion, (Course){.position = vecn_add(start.position, way)});
  motion->now = start;
  if (fastest < AT_REST) return;
  motion->bridge =
      (Bridge){{vecn_scale(way, -1), start.speed, start.acceleration}, 0, duration, true};
}

void motion_rejoin(Motion* motion, const Course* from) {
  const Course start = *from;
  motion->bridge = (Bridge){0};
  motion_sample(motion);
  const Course offset = {vecn_sub(start.position, motion->now.position),
                         vecn_sub(start.speed, motion->now.speed),
                         vecn_sub(start.acceleration, motion->now.acceleration)};
  const double most = BRISK * ACCELERATION_LIMIT;
  const double duration = SHORTEST_REJOIN + 2 * joints_peak(offset.speed) / most +
                          sqrt(QUINTIC_PEAK_ACCELERATION * joints_peak(offset.position) / most);
  motion->bridge = (Bridge){offset, 0, duration, false};
  motion->now = start;
}

void motion_shift(Motion* motion, VecN shift) {
  motion->base.position = vecn_add(motion->base.position, shift);
  for (int i = 0; i < motion->count; i++) {
    Path* path = &motion->legs[i].trajectory.path;
    path->to = vecn_add(path->to, shift);
  }
}

void motion_follow(Motion* motion) {
  if (motion->following) return;
  drop_moves(motion, motion->now);
  motion->following = true;
}

// At rest it has been free since the last cycle, so a move that came since then loses no time.
void motion_unfollow(Motion* motion) {
  if (!motion->following) return;
  motion_halt(motion, &motion->now);
  motion->free_at -= ARM_PERIOD;
}

void motion_override(Motion* motion, double share) {
  motion->override = (Override){motion->override.now, motion->override.now, share, 0};
}

//---------------------------------- Moves ---------------------------------------------------------

static double end_of(const Leg* leg) {
  return leg->begins_at + profile_duration(&leg->trajectory.profile);
}

bool motion_is_idle(const Motion* motion) {
  const bool halting = motion->bridge.halts && motion->bridge.age < motion->bridge.duration;
  return !motion->following && !halting && !motion->count && motion->clock >= motion->free_at;
}

bool motion_takes_move(const Motion* motion) {
  return motion_is_idle(motion) || (motion->count == 1 && motion->legs[0].zone > 0);
}

VecN motion_destination(const Motion* motion) {
  return motion->count ? motion->legs[motion->count - 1].trajectory.path.to : motion->base.position;
}

static double tip_travel(const Trajectory* trajectory, double time, double from) {
  const double s = profile_at(&trajectory->profile, time).position;
  return vec_length(vec_sub(path_tip(&trajectory->path, s), path_tip(&trajectory->path, from)));
}

// Only while one slows and the other speeds up, so that their speeds add up to no more than
// either's.
static double overlap_of(const Leg* first, const Trajectory* second) {
  const Trajectory* own = &first->trajectory;
  const double end = profile_duration(&own->profile);
  double overlap = fmin(own->profile.ramp, second->profile.ramp);
  while (overlap > 1e-3 &&
         fmax(tip_travel(own, end - overlap, 1), tip_travel(second, overlap, 0)) > first->zone) {
    overlap *= 0.95;
  }
  return overlap > 1e-3 ? overlap : 0;
}

static double earliest(const Motion* motion, double age) {
  return motion->clock - age * motion->override.now.position;
}

void motion_begin(Motion* motion, const Trajectory* trajectory, double zone, double age) {
  const double begins_at =
      motion->count
          ? fmax(motion->free_at - overlap_of(&motion->legs[0], trajectory), motion->clock)
          : fmax(motion->free_at, earliest(motion, age));
  Leg* leg = &motion->legs[motion->count++];
  *leg = (Leg){*trajectory, begins_at, zone, trajectory->path.from};
  motion->free_at = end_of(leg);
}

void motion_pause(Motion* motion, double duration, double age) {
  motion->free_at = fmax(motion->free_at, earliest(motion, age)) + duration;
}

// Critically damped near the goal; further off, no faster than it can stop from.
static void pursue(Course* now, VecN ctrl, double period) {
  for (int i = 0; i < arm.count; i++) {
    const double most = BRISK * ACCELERATION_LIMIT * arm.unit.at[i];
    const ArmDrive* drive = &arm.drives[i];
    double* speed = &now->speed.at[i];
    double* acceleration = &now->acceleration.at[i];
    const double error = limit(ctrl.at[i], drive->min, drive->max) - now->position.at[i];
    const double fastest = fmin(BRISK * drive->speed_limit, sqrt(most * fabs(error)));
    const double wanted = limit(PURSUIT_GAIN * error, -fastest, fastest);
    *acceleration = limit(4 * PURSUIT_GAIN * (wanted - *speed), -most, most);
    now->position.at[i] += period * (*speed + period * *acceleration / 2);
    *speed += period * *acceleration;
    if (fabs(error) + fabs(*speed) < 1e-7) *speed = *acceleration = 0;
  }
}

void motion_advance(Motion* motion, VecN ctrl, double period) {
  Override* override = &motion->override;
  const double rate = override->now.position;
  override->age += period;
  override->now = quintic_at(override->start, override->goal, OVERRIDE_TIME, override->age);
  override->now.position = limit(override->now.position, 0, 1);
  motion->clock += period * (rate + override->now.position) / 2;

  // A move that was waiting for a halt starts from here.
  if (motion->bridge.halts && motion->bridge.age < motion->bridge.duration) {
    motion->free_at = motion->clock;
  }
  motion->bridge.age += period;

  if (motion->following) pursue(&motion->base, ctrl, period);
  while (motion->count && motion->clock >= end_of(&motion->legs[0])) {
    motion->base.position = motion->legs[0].trajectory.path.to;
    if (--motion->count) motion->legs[0] = motion->legs[1];
  }
}
