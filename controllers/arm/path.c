#include "controllers/arm/path.h"

#include <stddef.h>

enum { SURVEY_STEPS = 400, NEWTON_STEPS = 12 };

static const double LEAST_DEXTERITY = 0.01;
static const double LONGEST_STRIDE = 0.2;  // rad between two steps of the survey

//---------------------------------- In joint space ------------------------------------------------

static void spline_fit(Spline* spline, const Vec6* knots, int count) {
  spline->knots[0] = knots[0];
  spline->count = 1;
  for (int i = 1; i < count; i++) {
    const int last = spline->count - 1;
    const double distance = vec6_peak(vec6_sub(knots[i], spline->knots[last]));
    if (distance < 1e-9 && (last > 0 || i + 1 < count)) continue;
    spline->knots[last + 1] = knots[i];
    spline->at[last + 1] = spline->at[last] + fmax(distance, 1e-9);
    spline->count++;
  }
  const int last = spline->count - 1;
  for (int i = 1; i <= last; i++) spline->at[i] /= spline->at[last];

  // The tridiagonal system for the bends: eliminate forwards, substitute backwards.
  double upper[PATH_KNOTS] = {0};
  for (int i = 1; i < last; i++) {
    const double before = spline->at[i] - spline->at[i - 1];
    const double after = spline->at[i + 1] - spline->at[i];
    const double diagonal = 2 * (before + after) - before * upper[i - 1];
    Vec6 kink = vec6_scale(vec6_sub(spline->knots[i + 1], spline->knots[i]), 6 / after);
    kink = vec6_step(kink, vec6_sub(spline->knots[i], spline->knots[i - 1]), -6 / before);
    spline->bends[i] = vec6_scale(vec6_step(kink, spline->bends[i - 1], -before), 1 / diagonal);
    upper[i] = after / diagonal;
  }
  for (int i = last - 1; i > 0; i--) {
    spline->bends[i] = vec6_step(spline->bends[i], spline->bends[i + 1], -upper[i]);
  }
}

static Course spline_at(const Spline* spline, double s) {
  int i = 0;
  while (i + 2 < spline->count && s > spline->at[i + 1]) i++;
  const double span = spline->at[i + 1] - spline->at[i];
  const double b = (s - spline->at[i]) / span;
  const double a = 1 - b;
  Course out;
  for (int j = 0; j < ARM_JOINTS; j++) {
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

// Newton's method from out->position. False at a singularity, or out of reach.
static bool sweep_at(Course* out, const Path* path, double s) {
  const Sweep* sweep = &path->sweep;
  const Point point = sweep_point(sweep, s);
  const Mat3 turned = rotation_of(vec_scale(sweep->turn, s));
  const Pose goal = {point.position, mat_multiply(&turned, &sweep->start.rotation)};
  for (int i = 0; i < NEWTON_STEPS; i++) {
    Posture posture;
    Mat6 inverse;
    posture_at(&posture, out->position, &path->tool);
    if (posture_dexterity(&inverse, &posture) < LEAST_DEXTERITY) return false;
    const Vec6 miss = pose_offset(&goal, &posture.tip);
    out->position = vec6_add(out->position, mat6_apply(&inverse, miss));
    if (vec6_peak(miss) > 1e-6) continue;

    out->speed = mat6_apply(&inverse, vec6_of(point.slope, sweep->turn));
    out->acceleration = mat6_apply(
        &inverse, vec6_sub(vec6_of(point.bend, (Vec3){0}), posture_drift(&posture, out->speed)));
    return true;
  }
  return false;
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
    const Vec6 before = course.position;
    if (!follow(&course, path, (double)step / steps) ||
        (path->cartesian && vec6_peak(vec6_sub(course.position, before)) > LONGEST_STRIDE)) {
      return step ? "the path leaves the arm's reach or meets a singularity"
                  : "the arm starts at a singularity";
    }
    for (int i = 0; i < ARM_JOINTS; i++) {
      const double range = fmax(ur5e_drives[i].range, fabs(path->from.at[i])) + 1e-9;
      if (fabs(course.position.at[i]) > range) return "the path takes a joint past its range";
      path->steepest.at[i] = fmax(path->steepest.at[i], fabs(course.speed.at[i]));
      path->sharpest.at[i] = fmax(path->sharpest.at[i], fabs(course.acceleration.at[i]));
    }
  }
  path->to = course.position;
  return NULL;
}

const char* path_through(Path* path, const Tool* tool, const Vec6* knots, int count) {
  *path = (Path){.tool = *tool, .from = knots[0]};
  spline_fit(&path->spline, knots, count);
  return survey(path);
}

static Sweep* begin_sweep(Path* path, const Tool* tool, Vec6 from, const Pose* goal) {
  Posture posture;
  posture_at(&posture, from, tool);
  *path = (Path){.cartesian = true, .tool = *tool, .from = from};
  path->sweep = (Sweep){.start = posture.tip,
                        .tangent = vec_sub(goal->position, posture.tip.position),
                        .turn = turn_between(&posture.tip.rotation, &goal->rotation)};
  return &path->sweep;
}

const char* path_line(Path* path, const Tool* tool, Vec6 from, const Pose* goal) {
  begin_sweep(path, tool, from, goal);
  return survey(path);
}

const char* path_arc(Path* path, const Tool* tool, Vec6 from, Vec3 via, const Pose* goal) {
  Sweep* sweep = begin_sweep(path, tool, from, goal);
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
  return survey(path);
}

// The survey has been this way, so Newton's method does not fail.
Course path_at(const Path* path, double s, Vec6 near) {
  Course course = {.position = near};
  return follow(&course, path, s) ? course : (Course){.position = near};
}

Vec3 path_tip(const Path* path, double s) {
  if (path->cartesian) return sweep_point(&path->sweep, s).position;
  Posture posture;
  posture_at(&posture, spline_at(&path->spline, s).position, &path->tool);
  return posture.tip.position;
}
