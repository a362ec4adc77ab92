#include "controllers/arm/inverse.h"

// Damping sets in below this dexterity, and rises to λ at a singularity.
static const double DAMPED_BELOW = 0.06;
static const double LAMBDA = 0.05;

// A motion that is smaller than this is no freedom, but the rounding of the description's figures.
static const double LEAST_FREEDOM = 1e-3;

static int freedoms(void) {
  return arm.shifts + arm.turns;
}

static Vec6 resized(Vec6 twist) {
  const double factor = 1 / arm.scale.length;
  for (int i = 0; i < 3; i++) twist.at[i] *= factor;
  return twist;
}

static void resize(Jacobian* out, const Jacobian* jacobian) {
  for (int i = 0; i < arm.count; i++) {
    out->column[i] = vec6_scale(resized(jacobian->column[i]), arm.unit.at[i]);
  }
}

//---------------------------------- Fewer than six freedoms ---------------------------------------

// Up to `most` orthonormal directions that span the vectors, by Gram-Schmidt on the longest that is
// left, which must be longer than `least`. Returns how many.
static int span(Vec3 basis[3], Vec3* vectors, int most, double least) {
  for (int found = 0; found < most; found++) {
    Vec3 longest = {0};
    for (int i = 0; i < arm.count; i++) {
      if (vec_length(vectors[i]) > vec_length(longest)) longest = vectors[i];
    }
    if (!(vec_length(longest) > least)) return found;
    basis[found] = vec_scale(longest, 1 / vec_length(longest));
    for (int i = 0; i < arm.count; i++) {
      vectors[i] = vec_sub(vectors[i], vec_scale(basis[found], vec_dot(basis[found], vectors[i])));
    }
  }
  return most;
}

// The tip's spin for each joint, when the others make up for the shift that it causes.
static void turns_in_place(Vec3* spins, const Jacobian* jacobian, const Vec3* shifts, int count) {
  VecN moving[3] = {0};  // orthonormal, and spanning the joint motions that shift the tip
  for (int i = 0; i < arm.count; i++) spins[i] = vec6_angular(jacobian->column[i]);
  for (int k = 0; k < count; k++) {
    VecN row = {{0}};
    for (int i = 0; i < arm.count; i++) {
      row.at[i] = vec_dot(shifts[k], vec6_linear(jacobian->column[i]));
    }
    for (int l = 0; l < k; l++) row = vecn_step(row, moving[l], -vecn_dot(row, moving[l]));
    moving[k] = vecn_scale(row, 1 / fmax(sqrt(vecn_dot(row, row)), 1e-12));
    Vec3 spin = {0};
    for (int i = 0; i < arm.count; i++) spin = vec_add(spin, vec_scale(spins[i], moving[k].at[i]));
    for (int i = 0; i < arm.count; i++) {
      spins[i] = vec_sub(spins[i], vec_scale(spin, moving[k].at[i]));
    }
  }
}

// `shifts` and `turns` come as the most that are wanted, and leave as the numbers found.
static Mat6 directions_of(int* shifts, int* turns, const Jacobian* jacobian, double least) {
  Vec3 vectors[ARM_MOST_JOINTS] = {0};
  Vec3 linear[3] = {0};
  Vec3 angular[3] = {0};
  for (int i = 0; i < arm.count; i++) vectors[i] = vec6_linear(jacobian->column[i]);
  *shifts = span(linear, vectors, *shifts, least);
  turns_in_place(vectors, jacobian, linear, *shifts);
  *turns = span(angular, vectors, *turns, least);

  Mat6 directions = {{{0}}};
  for (int row = 0; row < *shifts + *turns; row++) {
    const Vec6 twist = row < *shifts ? vec6_of(linear[row], (Vec3){0})
                                     : vec6_of((Vec3){0}, angular[row - *shifts]);
    for (int i = 0; i < 6; i++) directions.at[row][i] = twist.at[i];
  }
  return directions;
}

void posture_freedoms(int* shifts, int* turns, const Posture* posture) {
  Jacobian jacobian = {0};
  resize(&jacobian, &posture->jacobian);
  *shifts = *turns = 3;
  directions_of(shifts, turns, &jacobian, LEAST_FREEDOM);
}

//---------------------------------- Solving -------------------------------------------------------

// (reduced·reducedᵀ + damping)⁻¹, with ones for the freedoms that the arm lacks.
static bool invert_normal(Mat6* inverse, const Jacobian* reduced, double damping) {
  Mat6 normal = {{{0}}};
  for (int i = 0; i < 6; i++) normal.at[i][i] = i < freedoms() ? damping : 1;
  for (int k = 0; k < arm.count; k++) {
    const Vec6* column = &reduced->column[k];
    for (int i = 0; i < 6; i++) {
      for (int j = 0; j < 6; j++) normal.at[i][j] += column->at[i] * column->at[j];
    }
  }
  return mat6_invert(inverse, &normal);
}

// Σ(1/σ²) over the singular values σ, or 0 if one of them is.
static double invert(Inverse* inverse) {
  double sum = 0;
  if (!arm_is_square()) {
    inverse->inverse = (Mat6){{{0}}};
    if (!invert_normal(&inverse->inverse, &inverse->reduced, 0)) return 0;
    for (int i = 0; i < 6; i++) sum += i < freedoms() ? inverse->inverse.at[i][i] : 0;
    return sum;
  }
  Mat6 square;
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < 6; j++) square.at[i][j] = inverse->reduced.column[j].at[i];
  }
  if (!mat6_invert(&inverse->inverse, &square)) return 0;
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < 6; j++) sum += inverse->inverse.at[i][j] * inverse->inverse.at[i][j];
  }
  return sum;
}

void inverse_at(Inverse* inverse, const Posture* posture) {
  Jacobian* reduced = &inverse->reduced;
  resize(reduced, &posture->jacobian);
  if (freedoms() < 6) {
    inverse->directions = directions_of(&(int){arm.shifts}, &(int){arm.turns}, reduced, 1e-12);
    for (int i = 0; i < arm.count; i++) {
      reduced->column[i] = mat6_apply(&inverse->directions, reduced->column[i]);
    }
  }
  const double sum = invert(inverse);
  inverse->dexterity = sum > 0 ? 1 / sqrt(sum) : 0;
}

bool inverse_is_damped(const Inverse* inverse) {
  return inverse->dexterity / DAMPED_BELOW < 1;
}

// fallback + reducedᵀ·normal·(task − reduced·fallback)
static VecN nearest(const Inverse* inverse, const Mat6* normal, Vec6 task, VecN fallback) {
  const Vec6* columns = inverse->reduced.column;
  Vec6 met = {{0}};
  for (int i = 0; i < arm.count; i++) {
    met = vec6_step(met, columns[i], fallback.at[i] / arm.unit.at[i]);
  }
  task = resized(task);
  if (freedoms() < 6) task = mat6_apply(&inverse->directions, task);
  const Vec6 pull = mat6_apply(normal, vec6_sub(task, met));
  for (int i = 0; i < arm.count; i++) fallback.at[i] += vec6_dot(columns[i], pull) * arm.unit.at[i];
  return fallback;
}

VecN inverse_exact(const Inverse* inverse, Vec6 task, VecN fallback) {
  if (!arm_is_square()) return nearest(inverse, &inverse->inverse, task, fallback);
  const Vec6 answer = mat6_apply(&inverse->inverse, resized(task));
  VecN out = {{0}};
  for (int i = 0; i < 6; i++) out.at[i] = answer.at[i] * arm.unit.at[i];
  return out;
}

// Minimises |jacobian·x − task|² + damping·|x − fallback|².
VecN inverse_damped(const Inverse* inverse, Vec6 task, VecN fallback) {
  if (!inverse_is_damped(inverse)) return inverse_exact(inverse, task, fallback);
  const double share = inverse->dexterity / DAMPED_BELOW;
  Mat6 normal;
  if (!invert_normal(&normal, &inverse->reduced, LAMBDA * LAMBDA * (1 - share * share))) {
    return fallback;
  }
  return nearest(inverse, &normal, task, fallback);
}

VecN posture_solve(const Posture* posture, Vec6 task) {
  Inverse inverse;
  inverse_at(&inverse, posture);
  return inverse_damped(&inverse, task, (VecN){{0}});
}
