// Small vectors and curves for the supervisors, which link no library but libm.
#ifndef JCBSIM_CONTROLLERS_COMMON_MATHS_H_
#define JCBSIM_CONTROLLERS_COMMON_MATHS_H_

#include <math.h>

#define PI 3.14159265358979323846
#define GRAVITY 9.81

static inline double limit(double value, double low, double high) {
  return fmin(fmax(value, low), high);
}

// From 0 to 1 as `x` goes from 0 to 1, without speed or acceleration at either end.
static inline double smooth_step(double x) {
  x = limit(x, 0, 1);
  return x * x * x * (10 + x * (6 * x - 15));
}

typedef struct {
  double x, y, z;
} Vec3;

// By its columns: for a rotation, the axes of the turned frame.
typedef struct {
  Vec3 x, y, z;
} Mat3;

static inline Vec3 vec_add(Vec3 a, Vec3 b) {
  return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec_sub(Vec3 a, Vec3 b) {
  return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec_scale(Vec3 a, double scale) {
  return (Vec3){a.x * scale, a.y * scale, a.z * scale};
}

static inline double vec_dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b) {
  return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vec3 mat_apply(const Mat3* m, Vec3 v) {
  return vec_add(vec_add(vec_scale(m->x, v.x), vec_scale(m->y, v.y)), vec_scale(m->z, v.z));
}

static inline Vec3 mat_apply_transposed(const Mat3* m, Vec3 v) {
  return (Vec3){vec_dot(m->x, v), vec_dot(m->y, v), vec_dot(m->z, v)};
}

static inline Mat3 mat_multiply(const Mat3* a, const Mat3* b) {
  return (Mat3){mat_apply(a, b->x), mat_apply(a, b->y), mat_apply(a, b->z)};
}

#endif  // JCBSIM_CONTROLLERS_COMMON_MATHS_H_
