#include "controllers/arm/lqr.h"

enum { N = 2 * ARM_MOST_JOINTS, MOST_ITERATIONS = 20000 };

// A matrix with fewer rows or columns has zeros in the others.
typedef struct {
  double at[N][N];
} Matrix;

static Matrix product(const Matrix* a, bool transposed, const Matrix* b) {
  Matrix out = {{{0}}};
  for (int i = 0; i < 2 * arm.count; i++) {
    for (int k = 0; k < 2 * arm.count; k++) {
      const double factor = transposed ? a->at[k][i] : a->at[i][k];
      for (int j = 0; j < N; j++) out.at[i][j] += factor * b->at[k][j];
    }
  }
  return out;
}

// With F = −M⁻¹·∂g/∂q, one cycle of d²e/dt² = F·e + M⁻¹·torque, to second order.
static void linearise(Matrix* a, Matrix* b, VecN pose, const Tool* tool, const MatN* mobility) {
  const double h = ARM_PERIOD;
  const double nudge = 1e-6;
  const int n = arm.count;
  for (int j = 0; j < arm.count; j++) {
    Course up = {.position = pose};
    Course down = up;
    up.position.at[j] += nudge;
    down.position.at[j] -= nudge;
    const VecN fall = vecn_sub(course_torque(&down, tool), course_torque(&up, tool));
    const VecN f = matn_apply(mobility, vecn_scale(fall, 1 / (2 * nudge)));
    for (int i = 0; i < arm.count; i++) {
      a->at[i][j] = a->at[i + n][j + n] = (i == j) + f.at[i] * h * h / 2;
      a->at[i + n][j] = f.at[i] * h;
      b->at[i][j] = mobility->at[i][j] * h * h / 2;
      b->at[i + n][j] = mobility->at[i][j] * h;
    }
    a->at[j][j + n] = h;
  }
}

// K = (R + BᵀPB)⁻¹·BᵀPA
static Matrix best_gain(const Matrix* p, const Matrix* a, const Matrix* b, VecN r) {
  const Matrix bp = product(b, true, p);
  const Matrix bpb = product(&bp, false, b);
  const Matrix bpa = product(&bp, false, a);
  MatN sum = {{{0}}};
  MatN inverse = {{{0}}};
  Matrix wide = {{{0}}};
  const int n = arm.count;
  for (int i = 0; i < n * n; i++) sum.at[i / n][i % n] = bpb.at[i / n][i % n];
  for (int i = 0; i < n; i++) sum.at[i][i] += r.at[i];
  matn_invert(&inverse, &sum, n);
  for (int i = 0; i < n * n; i++) wide.at[i / n][i % n] = inverse.at[i / n][i % n];
  return product(&wide, false, &bpa);
}

// P ← Q + AᵀP·(A − BK), kept symmetric. Returns its greatest relative change.
static double riccati_step(Matrix* p, const Matrix* a, const Matrix* b, const Matrix* k, double q) {
  Matrix closed = product(b, false, k);
  for (int i = 0; i < N * N; i++)
    closed.at[i / N][i % N] = a->at[i / N][i % N] - closed.at[i / N][i % N];
  const Matrix ap = product(a, true, p);
  const Matrix next = product(&ap, false, &closed);
  double change = 0;
  for (int i = 0; i < 2 * arm.count; i++) {
    const double before = p->at[i][i];
    for (int j = 0; j < N; j++) p->at[i][j] = (next.at[i][j] + next.at[j][i]) / 2;
    if (i < arm.count) p->at[i][i] += q;
    change = fmax(change, fabs(p->at[i][i] - before) / p->at[i][i]);
  }
  return change;
}

void lqr_design(LqrGains* gains, VecN pose, const Tool* tool, double bandwidth) {
  Posture posture;
  posture_at(&posture, pose, tool);
  const MatN inertia = posture_inertia(&posture, tool);
  MatN mobility = {{{0}}};
  matn_invert(&mobility, &inertia, arm.count);
  VecN r = {{0}};
  for (int i = 0; i < arm.count; i++) r.at[i] = 1 / (inertia.at[i][i] * inertia.at[i][i]);

  Matrix a = {{{0}}};
  Matrix b = {{{0}}};
  Matrix p = {{{0}}};
  Matrix k = {{{0}}};
  linearise(&a, &b, pose, tool, &mobility);
  for (int i = 0; i < MOST_ITERATIONS; i++) {
    k = best_gain(&p, &a, &b, r);
    if (riccati_step(&p, &a, &b, &k, pow(bandwidth, 4)) < 1e-9) break;
  }
  *gains = (LqrGains){0};
  for (int i = 0; i < arm.count; i++) {
    for (int j = 0; j < arm.count; j++) {
      gains->position.at[i][j] = k.at[i][j];
      gains->speed.at[i][j] = k.at[i][j + arm.count];
    }
  }
}
