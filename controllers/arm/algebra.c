#include "controllers/arm/algebra.h"

double vec6_peak(Vec6 v) {
  double peak = 0;
  for (int i = 0; i < 6; i++) {
    if (fabs(v.at[i]) > peak) peak = fabs(v.at[i]);
  }
  return peak;
}

Vec6 mat6_apply(const Mat6* m, Vec6 v) {
  Vec6 out = {{0}};
  for (int row = 0; row < 6; row++) {
    for (int column = 0; column < 6; column++) out.at[row] += m->at[row][column] * v.at[column];
  }
  return out;
}

VecN matn_apply(const MatN* m, VecN v) {
  VecN out = {{0}};
  for (int row = 0; row < ARM_MOST_JOINTS; row++) {
    for (int i = 0; i < ARM_MOST_JOINTS; i++) out.at[row] += m->at[row][i] * v.at[i];
  }
  return out;
}

Vec6 rows_apply(const VecN rows[6], VecN v) {
  Vec6 out;
  for (int row = 0; row < 6; row++) out.at[row] = vecn_dot(rows[row], v);
  return out;
}

Mat6 rows_gram(const VecN rows[6], double ridge) {
  Mat6 gram = {{{0}}};
  for (int i = 0; i < 6; i++) {
    gram.at[i][i] = ridge;
    for (int j = 0; j < 6; j++) {
      for (int k = 0; k < ARM_MOST_JOINTS; k++) gram.at[i][j] += rows[i].at[k] * rows[j].at[k];
    }
  }
  return gram;
}

// Gauss-Jordan on the rows of [m | 1], with the largest pivot of each column. It is inlined so that
// the size of six, which every cycle needs, gets its loops unrolled.
__attribute__((always_inline)) static inline bool eliminate(double** rows, int size) {
  for (int k = 0; k < size; k++) {
    for (int i = k + 1; i < size; i++) {
      if (fabs(rows[i][k]) <= fabs(rows[k][k])) continue;
      double* larger = rows[i];
      rows[i] = rows[k];
      rows[k] = larger;
    }
    if (!(fabs(rows[k][k]) > 1e-12)) return false;
    const double scale = 1 / rows[k][k];
    for (int j = k; j < 2 * size; j++) rows[k][j] *= scale;
    for (int i = 0; i < size; i++) {
      if (i == k) continue;
      const double share = rows[i][k];
      for (int j = k; j < 2 * size; j++) rows[i][j] -= share * rows[k][j];
    }
  }
  return true;
}

bool mat6_invert(Mat6* inverse, const Mat6* m) {
  double work[6][12] = {{0}};
  double* rows[6];
  for (int i = 0; i < 6; i++) {
    rows[i] = work[i];
    for (int j = 0; j < 6; j++) work[i][j] = m->at[i][j];
    work[i][6 + i] = 1;
  }
  if (!eliminate(rows, 6)) return false;
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < 6; j++) inverse->at[i][j] = rows[i][6 + j];
  }
  return true;
}

bool matn_invert(MatN* inverse, const MatN* m, int size) {
  double work[ARM_MOST_JOINTS][2 * ARM_MOST_JOINTS] = {{0}};
  double* rows[ARM_MOST_JOINTS] = {0};
  for (int i = 0; i < size; i++) {
    rows[i] = work[i];
    for (int j = 0; j < size; j++) work[i][j] = m->at[i][j];
    work[i][size + i] = 1;
  }
  if (!eliminate(rows, size)) return false;
  *inverse = (MatN){{{0}}};
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) inverse->at[i][j] = rows[i][size + j];
  }
  return true;
}

// Rodrigues' formula.
static Vec3 turned(Vec3 v, Vec3 axis, double sine, double cosine) {
  const Vec3 across = vec_cross(axis, v);
  return vec_add(v,
                 vec_add(vec_scale(across, sine), vec_scale(vec_cross(axis, across), 1 - cosine)));
}

Mat3 rotation_of(Vec3 turn) {
  const double angle = vec_length(turn);
  const Vec3 axis = vec_scale(turn, angle > 0 ? 1 / angle : 0);
  const double s = sin(angle);
  const double c = cos(angle);
  return (Mat3){turned((Vec3){1, 0, 0}, axis, s, c), turned((Vec3){0, 1, 0}, axis, s, c),
                turned((Vec3){0, 0, 1}, axis, s, c)};
}

Vec3 turn_of(const Mat3* rotation) {
  const Mat3* r = rotation;
  const Vec3 skew = {(r->y.z - r->z.y) / 2, (r->z.x - r->x.z) / 2, (r->x.y - r->y.x) / 2};
  const double sine = vec_length(skew);
  const double cosine = (r->x.x + r->y.y + r->z.z - 1) / 2;
  const double angle = atan2(sine, cosine);
  if (cosine > -0.9) return vec_scale(skew, sine > 0 ? angle / sine : 0);

  // Near half a turn the skew part fades. Each column of the symmetric part, less the cosine, lies
  // along the axis.
  const Vec3 columns[3] = {{r->x.x - cosine, (r->x.y + r->y.x) / 2, (r->x.z + r->z.x) / 2},
                           {(r->x.y + r->y.x) / 2, r->y.y - cosine, (r->y.z + r->z.y) / 2},
                           {(r->x.z + r->z.x) / 2, (r->y.z + r->z.y) / 2, r->z.z - cosine}};
  Vec3 axis = columns[0];
  for (int i = 1; i < 3; i++) {
    if (vec_length(columns[i]) > vec_length(axis)) axis = columns[i];
  }
  return vec_scale(axis, copysign(angle / vec_length(axis), vec_dot(axis, skew)));
}

Vec3 turn_between(const Mat3* from, const Mat3* to) {
  const Mat3 within = {mat_apply_transposed(from, to->x), mat_apply_transposed(from, to->y),
                       mat_apply_transposed(from, to->z)};
  return mat_apply(from, turn_of(&within));
}

Mat3 rotation_from_angles(Vec3 roll_pitch_yaw) {
  const Mat3 roll = rotation_of((Vec3){roll_pitch_yaw.x, 0, 0});
  const Mat3 pitch = rotation_of((Vec3){0, roll_pitch_yaw.y, 0});
  const Mat3 yaw = rotation_of((Vec3){0, 0, roll_pitch_yaw.z});
  const Mat3 tilted = mat_multiply(&pitch, &roll);
  return mat_multiply(&yaw, &tilted);
}
