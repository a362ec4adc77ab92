#include "controllers/arm/path.h"

#include <stddef.h>

#include "controllers/arm/inverse.h"

enum { SURVEY_STEPS = 400, NEWTON_STEPS = 12 };

static const double LEAST_DEXTERITY = 0.01;
static const double LONGEST_STRIDE = 0.2;  // rad between two steps of the survey

// What an arm with too few joints may miss of its goal, in m and rad.
static const double SHIFT_TOLERANCE = 1e-4, TURN_TOLERANCE = 2e-3;

// An arm with joints to spare closes this share of the way to its posture for each radian that the
// path takes its joints. Within so many rad of an end, a joint's share grows by the last factor.
static const double POSTURE_RATE = 2, END_MARGIN = 0.3, END_WEIGHT = 20;

static const char OUT_OF_REACH[] = "the path leaves the arm's reach or meets a singularity";
static const char AT_SINGULARITY[] = "the arm starts at a singularity";

//---------------------------------- In joint space ------------------------------------------------

// The tridiagonal system for the bends: eliminate forwards, substitute backwards.
static void spline_bend(Spline* spline) {
  const int last = spline->count - 1;
  double upper[PATH_KNOTS] = {0};
  for (int i = 1; i < last; i++) {
    const double before = spline->at[i] - spline->at[i - 1];
    const double after = spline->at[i + 1] - spline->at[i];
    const double diagonal = 2 * (before + after) - before * upper[i - 1];
    VecN kink = vecn_scale(vecn_sub(spline->knots[i + 1], spline->knots[i]), 6 / after);
    kink = vecn_step(kink, vecn_sub(spline->knots[i], spline->knots[i - 1]), -6 / before);
    spline->bends[i] = vecn_scale(vecn_step(kink, spline->bends[i - 1], -before), 1 / diagonal);
    upper[i] = after / diagonal;
  }
  for (int i = last - 1; i > 0; i--) {
    spline->bends[i] = vecn_step(spline->bends[i], spline->bends[i + 1], -upper[i]);
  }
}

static void spline_fit(Spline* spline, const VecN* knots, int count) {
  spline->knots[0] = knots[0];
  spline->count = 1;
  for (int i = 1; i < count; i++) {
    const int last = spline->count - 1;
    const double distance = joints_peak(vecn_sub(knots[i], spline->knots[last]));
    if (distance < 1e-9 && (last > 0 || i + 1 < count)) continue;
    spline->knots[last + 1] = knots[i];
    spline->at[last + 1] = spline->at[last] + fmax(distance, 1e-9);
    spline->count++;
  }
  const int last = spline->count - 1;
  for (int i = 1; i <= last; i++) spline->at[i] /= spline->at[last];
  spline_bend(spline);
}

static Course spline_at(const Spline* spline, double s) {
  int i = 0;
  while (i + 2 < spline->count && s > spline->at[i + 1]) i++;
  const double span = spline->at[i + 1] - spline->at[i];
  const double b = (s - spline->at[i]) / span;
  const double a = 1 - b;
  Course out = {0};
  for (int j = 0; j < arm.count; j++) {
    const double rise = spline->knots[i + 1].at[j] - spline->knots[i].at[j];
    const double left = spline->bends[i].at[j];
    const double right = spline->bends[i + 1].at[j];
    out.position.at[j] = spline->knots[i].at[j] + b * rise +
                         (a * (a * a - 1) * left + b * (b * b - 1) * right) * span * span / 6;
    out.speed.at[j] = rise / span + ((1 - 3 * a * a) * left + (3 * b * b - 1) * right) * span / 6;
    out.acceleration.at[j] = a * left + b * right;
  }
  return out;
}

//---------------------------------- At the tip ----------------------------------------------------

typedef struct {
  Vec3 position, slope, bend;
} Point;

static Point sweep_point(const Sweep* sweep, double s) {
  const Vec3 start = sweep->start.position;
  const double angle = sweep->angle;
  if (angle == 0)
    return (Point){vec_add(start, vec_scale(sweep->tangent, s)), sweep->tangent, {0, 0, 0}};

  const double sine = sin(angle * s);
  const double cosine = cos(angle * s);
  const Vec3 radius =
      vec_sub(vec_scale(sweep->tangent, sine / angle), vec_scale(sweep->inward, cosine));
  return (Point){vec_add(vec_add(start, sweep->inward), radius),
                 vec_add(vec_scale(sweep->tangent, cosine), vec_scale(sweep->inward, angle * sine)),
                 vec_scale(radius, -angle * angle)};
}

static Pose sweep_pose(const Sweep* sweep, Vec3 position, double s) {
  const Mat3 turned = rotation_of(vec_scale(sweep->turn, s));
  return (Pose){position, mat_multiply(&turned, &sweep->start.rotation)};
}

// What Newton's method has found at its last step.
typedef struct {
  Posture posture;
  Inverse inverse;
} Solution;

// Newton's method from `*q`. An arm that cannot turn every way gives only the first `turning` steps
// to the attitude. False at a singularity, or out of reach.
static bool reach(Solution* at, VecN* q, const Pose* goal, const Tool* tool, int turning) {
  for (int i = 0; i < NEWTON_STEPS; i++) {
    posture_at(&at->posture, *q, tool);
    inverse_at(&at->inverse, &at->posture);
    if (at->inverse.dexterity < LEAST_DEXTERITY) return false;
    Vec6 miss = pose_offset(goal, &at->posture.tip);
    if (arm.turns < 3 && i >= turning) miss = vec6_of(vec6_linear(miss), (Vec3){0});
    const VecN step = inverse_exact(&at->inverse, miss, (VecN){{0}});
    *q = vecn_add(*q, step);
    if (vec6_peak(miss) <= 1e-6) return true;
    if (arm.shifts < 3 && joints_peak(step) <= 1e-6) {
      return vec_length(vec6_linear(miss)) <= SHIFT_TOLERANCE;
    }
  }
  return false;
}

// A square arm goes on from out->position. Any other starts from the spline, and takes from it what
// the tip leaves open, so that each `s` has one answer however it is come to.
static bool sweep_at(Course* out, const Path* path, double s) {
  const Point point = sweep_point(&path->sweep, s);
  const Pose goal = sweep_pose(&path->sweep, point.position, s);
  const Course guide =
      arm_is_square() ? (Course){out->position, {{0}}, {{0}}} : spline_at(&path->spline, s);
  Solution at;
  out->position = guide.position;
  if (!reach(&at, &out->position, &goal, &path->tool, 0)) return false;

  const bool turns = arm.turns == 3;
  const Vec3 spin =
      turns ? path->sweep.turn : vec6_angular(posture_twist(&at.posture, guide.speed));
  out->speed = inverse_exact(&at.inverse, vec6_of(point.slope, spin), guide.speed);
  Vec6 bend = vec6_sub(vec6_of(point.bend, (Vec3){0}), posture_drift(&at.posture, out->speed));
  if (!turns) {
    bend = vec6_of(vec6_linear(bend), vec6_angular(posture_twist(&at.posture, guide.acceleration)));
  }
  out->acceleration = inverse_exact(&at.inverse, bend, guide.acceleration);
  return true;
}

// The way to the posture, and off the joints' ends.
static VecN posture_pull(VecN q, VecN rest) {
  VecN pull = vecn_sub(rest, q);
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double margin = fmin(END_MARGIN * arm.unit.at[i], (drive->max - drive->min) / 4);
    pull.at[i] += END_WEIGHT * (limit(q.at[i], drive->min + margin, drive->max - margin) - q.at[i]);
  }
  return pull;
}

// For an arm that is not square: goes the way in small steps, and keeps some as the spline's knots.
static const char* lay_spline(Path* path, const PathGoal* goal) {
  enum { STRIDES = SURVEY_STEPS / PATH_KNOTS, STEPS = STRIDES * (PATH_KNOTS - 1) };
  Spline* spline = &path->spline;
  Solution at;
  VecN q = path->from;
  for (int step = 0; step <= STEPS; step++) {
    const double s = (double)step / (double)STEPS;
    const Pose pose = sweep_pose(&path->sweep, sweep_point(&path->sweep, s).position, s);
    const VecN before = q;
    if (!reach(&at, &q, &pose, &path->tool, 2)) return step ? OUT_OF_REACH : AT_SINGULARITY;
    const double stride = joints_peak(vecn_sub(q, before));
    if (stride > LONGEST_STRIDE) return OUT_OF_REACH;
    if (arm_is_redundant()) {
      const VecN pull = inverse_exact(&at.inverse, (Vec6){{0}}, posture_pull(q, goal->rest));
      q = vecn_step(q, pull, fmin(POSTURE_RATE, 1 / joints_peak(pull)) * stride);
    }
    if (step % STRIDES) continue;
    spline->at[spline->count] = s;
    spline->knots[spline->count++] = q;
  }
  spline_bend(spline);
  const double missed = vec_length(turn_between(&at.posture.tip.rotation, &goal->pose.rotation));
  return goal->must_turn && missed > TURN_TOLERANCE ? "the arm has too few joints to turn that way"
                                                    : NULL;
}

//---------------------------------- Both ----------------------------------------------------------

static bool follow(Course* course, const Path* path, double s) {
  if (path->cartesian) return sweep_at(course, path, s);
  *course = spline_at(&path->spline, s);
  return true;
}

// Goes the whole way once, to find where it ends and how hard it is on each joint.
static const char* survey(Path* path) {
  const bool straight = !path->cartesian && path->spline.count == 2;
  const int steps = straight ? 1 : SURVEY_STEPS;
  Course course = {.position = path->from};
  for (int step = 0; step <= steps; step++) {
    const VecN before = course.position;
    if (!follow(&course, path, (double)step / steps) ||
        (path->cartesian && joints_peak(vecn_sub(course.position, before)) > LONGEST_STRIDE)) {
      return step ? OUT_OF_REACH : AT_SINGULARITY;
    }
    for (int i = 0; i < arm.count; i++) {
      if (course.position.at[i] < fmin(arm.drives[i].min, path->from.at[i]) - 1e-9 ||
          course.position.at[i] > fmax(arm.drives[i].max, path->from.at[i]) + 1e-9) {
        return "the path takes a joint past its range";
      }
      path->steepest.at[i] = fmax(path->steepest.at[i], fabs(course.speed.at[i]));
      path->sharpest.at[i] = fmax(path->sharpest.at[i], fabs(course.acceleration.at[i]));
    }
  }
  path->to = course.position;
  return NULL;
}

const char* path_through(Path* path, const Tool* tool, const VecN* knots, int count) {
  *path = (Path){.tool = *tool, .from = knots[0]};
  spline_fit(&path->spline, knots, count);
  return survey(path);
}

static Sweep* begin_sweep(Path* path, const Tool* tool, VecN from, const Pose* goal) {
  Posture posture;
  posture_at(&posture, from, tool);
  *path = (Path){.cartesian = true, .tool = *tool, .from = from};
  path->sweep = (Sweep){.start = posture.tip,
                        .tangent = vec_sub(goal->position, posture.tip.position),
                        .turn = turn_between(&posture.tip.rotation, &goal->rotation)};
  return &path->sweep;
}

static const char* finish_sweep(Path* path, const PathGoal* goal) {
  const char* problem = arm_is_square() ? NULL : lay_spline(path, goal);
  return problem ? problem : survey(path);
}

const char* path_line(Path* path, const Tool* tool, VecN from, const PathGoal* goal) {
  begin_sweep(path, tool, from, &goal->pose);
  return finish_sweep(path, goal);
}

const char* path_arc(Path* path, const Tool* tool, VecN from, Vec3 via, const PathGoal* goal) {
  Sweep* sweep = begin_sweep(path, tool, from, &goal->pose);
  const Vec3 a = vec_sub(via, sweep->start.position);
  const Vec3 b = sweep->tangent;
  const Vec3 normal = vec_cross(a, b);
  const double area = vec_length(normal);
  if (!(area > 1e-4 * vec_length(a) * vec_length(b) + 1e-12)) {
    return "the arc's three points lie on a line";
  }

  // The circumcentre, and the angle that leads to the goal by way of `via`.
  const Vec3 lever = vec_sub(vec_scale(b, vec_dot(a, a)), vec_scale(a, vec_dot(b, b)));
  sweep->inward = vec_scale(vec_cross(lever, normal), 1 / (2 * area * area));
  const Vec3 forward = vec_scale(vec_cross(sweep->inward, normal), 1 / area);
  const Vec3 end = vec_sub(b, sweep->inward);
  sweep->angle = atan2(vec_dot(end, forward), -vec_dot(end, sweep->inward));
  if (sweep->angle <= 0) sweep->angle += 2 * PI;
  sweep->tangent = vec_scale(forward, sweep->angle);
  return finish_sweep(path, goal);
}

// The survey has been this way, so Newton's method does not fail.
Course path_at(const Path* path, double s, VecN near) {
  Course course = {.position = near};
  return follow(&course, path, s) ? course : (Course){.position = near};
}

Vec3 path_tip(const Path* path, double s) {
  if (path->cartesian) return sweep_point(&path->sweep, s).position;
  Posture posture;
  posture_at(&posture, spline_at(&path->spline, s).position, &path->tool);
  return posture.tip.position;
}
