// Six-vectors, their matrices, and rotations. A twist or wrench has its linear part first.
#ifndef JCBSIM_CONTROLLERS_ARM_ALGEBRA_H_
#define JCBSIM_CONTROLLERS_ARM_ALGEBRA_H_

#include <stdbool.h>

#include "controllers/common/maths.h"

typedef struct {
  double at[6];
} Vec6;

typedef struct {
  double at[6][6];  // row, column
} Mat6;

static inline Vec6 vec6_of(Vec3 linear, Vec3 angular) {
  return (Vec6){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

static inline Vec3 vec6_linear(Vec6 v) {
  return (Vec3){v.at[0], v.at[1], v.at[2]};
}

static inline Vec3 vec6_angular(Vec6 v) {
  return (Vec3){v.at[3], v.at[4], v.at[5]};
}

// a + scale·b
static inline Vec6 vec6_step(Vec6 a, Vec6 b, double scale) {
  for (int i = 0; i < 6; i++) a.at[i] += scale * b.at[i];
  return a;
}

static inline Vec6 vec6_add(Vec6 a, Vec6 b) {
  return vec6_step(a, b, 1);
}

static inline Vec6 vec6_sub(Vec6 a, Vec6 b) {
  return vec6_step(a, b, -1);
}

static inline Vec6 vec6_scale(Vec6 a, double scale) {
  return vec6_step((Vec6){{0}}, a, scale);
}

// One step of a first-order filter.
static inline Vec6 vec6_towards(Vec6 from, Vec6 to, double share) {
  return vec6_step(from, vec6_sub(to, from), share);
}

// The greatest size of any element.
double vec6_peak(Vec6 v);

static inline double vec_length(Vec3 v) {
  return sqrt(vec_dot(v, v));
}

Vec6 mat6_apply(const Mat6* m, Vec6 v);
Vec6 mat6_apply_transposed(const Mat6* m, Vec6 v);

// m·mᵀ, with `ridge` added to its diagonal.
Mat6 mat6_gram(const Mat6* m, double ridge);

// False if the matrix is singular.
bool mat6_invert(Mat6* inverse, const Mat6* m);

// A turn is a rotation's axis times its angle, which turn_of gives from 0 to π.
Mat3 rotation_of(Vec3 turn);
Vec3 turn_of(const Mat3* rotation);

// The turn, in base axes, that takes `from` to `to`.
Vec3 turn_between(const Mat3* from, const Mat3* to);

// About the fixed axes: roll about x, then pitch about y, then yaw about z.
Mat3 rotation_from_angles(Vec3 roll_pitch_yaw);

#endif  // JCBSIM_CONTROLLERS_ARM_ALGEBRA_H_
