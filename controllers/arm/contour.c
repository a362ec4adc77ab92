#include "controllers/arm/contour.h"

#include "controllers/arm/description.h"

static const double FILTER = 0.008;  // s
static const double TOUCH = 1;       // N, under which the tip is not on the surface
static const double STEEPEST = 1;
static const double SLOWEST = 1e-5;  // m/s that have a direction

// In m/N. Softening starts from the first, which is a tenth of the arm's own.
static const double HARDEST = 1e-6, SOFTEST = 2e-4;

// What the former compliance weighs in the fit, in N² times cycles.
static const double PRIOR = 3;

// Standard deviations of height, slope and curvature: at first, and of their change over a metre.
static const double UNKNOWN[CONTOUR_STATES] = {1e-4, 0.1, 1};
static const double WANDER[CONTOUR_STATES] = {1e-4, 0.01, 6};

// Of the tip's height in m, and of the force in N. The second allows for the tool's inertia, which
// the sensor feels too, and which would make the slope ring on a soft surface.
static const double TIP_NOISE = 2e-5, FORCE_NOISE = 2;

static double square(double x) {
  return x * x;
}

// Of a height, a slope or a curvature.
static double scale_of(int state) {
  if (state == CONTOUR_SLOPE) return 1;
  return state == CONTOUR_HEIGHT ? arm.scale.length : 1 / arm.scale.length;
}

static Vec3 across(const Contour* contour) {
  return (Vec3){-contour->track.y, contour->track.x, 0};
}

static Vec3 gradient(const Contour* contour) {
  return vec_add(vec_scale(contour->track, contour->mean[CONTOUR_SLOPE]),
                 vec_scale(across(contour), contour->cross_slope));
}

static double pressure(const Contour* contour) {
  return contour->force.z - vec_dot(contour->force, gradient(contour));
}

static double height(const Contour* contour) {
  return contour->tip.z + contour->compliance * pressure(contour);
}

void contour_begin(Contour* contour, Vec3 tip, Vec3 force, double compliance) {
  *contour = (Contour){.tip = tip, .force = force, .compliance = compliance, .track = {1, 0, 0}};
  const double prior = PRIOR * square(arm.scale.force);
  contour->fit = (ComplianceFit){.force_squared = prior, .product = -prior * compliance};
  for (int i = 0; i < CONTOUR_STATES; i++)
    contour->covariance[i][i] = square(UNKNOWN[i] * scale_of(i));
}

// Returns how far the tip has moved.
static Vec3 filter(Contour* contour, Vec3 tip, Vec3 force) {
  const double share = ARM_PERIOD / (ARM_PERIOD + FILTER);
  const Vec3 moved = vec_scale(vec_sub(tip, contour->tip), share);
  contour->tip = vec_add(contour->tip, moved);
  contour->force = vec_add(contour->force, vec_scale(vec_sub(force, contour->force), share));
  return moved;
}

// A line through height against force, by least squares.
void contour_press(Contour* contour, Vec3 tip, Vec3 force) {
  filter(contour, tip, force);
  if (contour->force.z > TOUCH * arm.scale.force) {
    ComplianceFit* fit = &contour->fit;
    fit->count++;
    const double more = contour->force.z - fit->force;
    fit->force += more / fit->count;
    fit->height += (contour->tip.z - fit->height) / fit->count;
    fit->force_squared += more * (contour->force.z - fit->force);
    fit->product += more * (contour->tip.z - fit->height);
    contour->compliance =
        limit(-fit->product / fit->force_squared, 0, SOFTEST * arm.scale.compliance);
  }
  contour->mean[CONTOUR_HEIGHT] = height(contour);
}

// A reversal keeps the track. A turn brings in the slope across it, of which less is known.
static void steer(Contour* contour, Vec3 direction) {
  const Vec3 slopes = gradient(contour);
  const double turn = square(vec_dot(across(contour), direction));
  contour->track = vec_scale(direction, vec_dot(direction, contour->track) < 0 ? -1 : 1);
  contour->mean[CONTOUR_SLOPE] = vec_dot(slopes, contour->track);
  contour->cross_slope = vec_dot(slopes, across(contour));
  for (int i = CONTOUR_SLOPE; i < CONTOUR_STATES; i++) {
    contour->covariance[i][i] += turn * square(UNKNOWN[i] * scale_of(i));
  }
}

static void carry(double* height, double* slope, double curvature, double distance) {
  *height += (*slope + curvature * distance / 2) * distance;
  *slope += curvature * distance;
}

static void predict(Contour* contour, Vec3 moved, double speed) {
  const double distance = vec_dot(moved, contour->track);
  double* x = contour->mean;
  double (*p)[CONTOUR_STATES] = contour->covariance;
  carry(&x[0], &x[1], x[2], distance);
  x[CONTOUR_HEIGHT] += contour->cross_slope * vec_dot(moved, across(contour));
  for (int i = 0; i < CONTOUR_STATES; i++) carry(&p[i][0], &p[i][1], p[i][2], distance);
  for (int i = 0; i < CONTOUR_STATES; i++) carry(&p[0][i], &p[1][i], p[2][i], distance);
  for (int i = 0; i < CONTOUR_STATES; i++)
    p[i][i] += square(WANDER[i] * scale_of(i)) * speed / arm.scale.length * ARM_PERIOD;
}

// The measured height depends on the slope too, since that says how much of the friction is along
// z.
static void correct(Contour* contour) {
  double (*p)[CONTOUR_STATES] = contour->covariance;
  const double lever = contour->compliance * vec_dot(contour->force, contour->track);
  const double surprise = height(contour) - contour->mean[CONTOUR_HEIGHT];
  double shared[CONTOUR_STATES];
  for (int i = 0; i < CONTOUR_STATES; i++) shared[i] = p[i][0] + lever * p[i][1];
  const double variance = shared[0] + lever * shared[1] + square(TIP_NOISE * arm.scale.length) +
                          square(FORCE_NOISE * arm.scale.force * contour->compliance);
  for (int i = 0; i < CONTOUR_STATES; i++) {
    contour->mean[i] += shared[i] * surprise / variance;
    for (int j = 0; j < CONTOUR_STATES; j++) p[i][j] -= shared[i] * shared[j] / variance;
  }
}

void contour_slide(Contour* contour, Vec3 tip, Vec3 force, Vec3 velocity) {
  const Vec3 moved = filter(contour, tip, force);
  velocity.z = 0;
  const double speed = vec_length(velocity);
  if (speed < SLOWEST) {
    contour->mean[CONTOUR_HEIGHT] = height(contour);
    return;
  }
  steer(contour, vec_scale(velocity, 1 / speed));
  predict(contour, moved, speed);
  if (fmin(force.z, contour->force.z) > TOUCH * arm.scale.force) {
    correct(contour);
  } else {
    contour->mean[CONTOUR_CURVATURE] = 0;
  }
  contour->mean[CONTOUR_SLOPE] = limit(contour->mean[CONTOUR_SLOPE], -STEEPEST, STEEPEST);
}

void contour_soften(Contour* contour, double factor) {
  const double before = height(contour);
  contour->compliance = limit(contour->compliance * factor, HARDEST * arm.scale.compliance,
                              SOFTEST * arm.scale.compliance);
  contour->mean[CONTOUR_HEIGHT] += height(contour) - before;
}

// The curvature makes up for the filter's delay.
double contour_rise(const Contour* contour, Vec3 velocity) {
  return vec_dot(gradient(contour), velocity) +
         FILTER * contour->mean[CONTOUR_CURVATURE] * square(vec_dot(velocity, contour->track));
}

Vec3 contour_normal(const Contour* contour) {
  const Vec3 up = vec_sub((Vec3){0, 0, 1}, gradient(contour));
  return vec_scale(up, 1 / vec_length(up));
}
