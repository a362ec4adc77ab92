// Six-vectors, vectors of the joints, their matrices, and rotations. A twist or wrench has its
// linear part first.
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

enum { ARM_MOST_JOINTS = 8 };

// An element for each joint, and zeros after those.
typedef struct {
  double at[ARM_MOST_JOINTS];
} VecN;

typedef struct {
  double at[ARM_MOST_JOINTS][ARM_MOST_JOINTS];
} MatN;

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

static inline double vec6_dot(Vec6 a, Vec6 b) {
  double sum = 0;
  for (int i = 0; i < 6; i++) sum += a.at[i] * b.at[i];
  return sum;
}

static inline VecN vecn_step(VecN a, VecN b, double scale) {
  for (int i = 0; i < ARM_MOST_JOINTS; i++) a.at[i] += scale * b.at[i];
  return a;
}

static inline VecN vecn_add(VecN a, VecN b) {
  return vecn_step(a, b, 1);
}

static inline VecN vecn_sub(VecN a, VecN b) {
  return vecn_step(a, b, -1);
}

static inline VecN vecn_scale(VecN a, double scale) {
  return vecn_step((VecN){{0}}, a, scale);
}

static inline VecN vecn_towards(VecN from, VecN to, double share) {
  return vecn_step(from, vecn_sub(to, from), share);
}

static inline double vecn_dot(VecN a, VecN b) {
  double sum = 0;
  for (int i = 0; i < ARM_MOST_JOINTS; i++) sum += a.at[i] * b.at[i];
  return sum;
}

// The greatest size of any element.
double vec6_peak(Vec6 v);

static inline double vec_length(Vec3 v) {
  return sqrt(vec_dot(v, v));
}

Vec6 mat6_apply(const Mat6* m, Vec6 v);
VecN matn_apply(const MatN* m, VecN v);

// For a least-squares fit of six numbers, each with a row of its effects on the joints: rows·v, and
// rows·rowsᵀ with `ridge` added to its diagonal.
Vec6 rows_apply(const VecN rows[6], VecN v);
Mat6 rows_gram(const VecN rows[6], double ridge);

// False if the matrix is singular. The second takes its first `size` rows and columns.
bool mat6_invert(Mat6* inverse, const Mat6* m);
bool matn_invert(MatN* inverse, const MatN* m, int size);

// A turn is a rotation's axis times its angle, which turn_of gives from 0 to π.
Mat3 rotation_of(Vec3 turn);
Vec3 turn_of(const Mat3* rotation);

// The turn, in base axes, that takes `from` to `to`.
Vec3 turn_between(const Mat3* from, const Mat3* to);

// About the fixed axes: roll about x, then pitch about y, then yaw about z.
Mat3 rotation_from_angles(Vec3 roll_pitch_yaw);

#endif  // JCBSIM_CONTROLLERS_ARM_ALGEBRA_H_
