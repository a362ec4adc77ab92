#include "controllers/arm/lqr.h"

enum { N = 2 * ARM_JOINTS, MOST_ITERATIONS = 20000 };

// A matrix with fewer rows or columns has zeros in the others.
typedef struct {
  double at[N][N];
} Matrix;

static Matrix product(const Matrix* a, bool transposed, const Matrix* b) {
  Matrix out = {{{0}}};
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < N; k++) {
      const double factor = transposed ? a->at[k][i] : a->at[i][k];
      for (int j = 0; j < N; j++) out.at[i][j] += factor * b->at[k][j];
    }
  }
  return out;
}

// With F = −M⁻¹·∂g/∂q, one cycle of d²e/dt² = F·e + M⁻¹·torque, to second order.
static void linearise(Matrix* a, Matrix* b, Vec6 pose, const Tool* tool, const Mat6* mobility) {
  const double h = ARM_PERIOD;
  const double nudge = 1e-6;
  for (int j = 0; j < ARM_JOINTS; j++) {
    Course up = {.position = pose};
    Course down = up;
    up.position.at[j] += nudge;
    down.position.at[j] -= nudge;
    const Vec6 fall = vec6_sub(course_torque(&down, tool), course_torque(&up, tool));
    const Vec6 f = mat6_apply(mobility, vec6_scale(fall, 1 / (2 * nudge)));
    for (int i = 0; i < ARM_JOINTS; i++) {
      a->at[i][j] = a->at[i + 6][j + 6] = (i == j) + f.at[i] * h * h / 2;
      a->at[i + 6][j] = f.at[i] * h;
      b->at[i][j] = mobility->at[i][j] * h * h / 2;
      b->at[i + 6][j] = mobility->at[i][j] * h;
    }
    a->at[j][j + 6] = h;
  }
}

// K = (R + BᵀPB)⁻¹·BᵀPA
static Matrix best_gain(const Matrix* p, const Matrix* a, const Matrix* b, Vec6 r) {
  const Matrix bp = product(b, true, p);
  const Matrix bpb = product(&bp, false, b);
  const Matrix bpa = product(&bp, false, a);
  Mat6 sum;
  Mat6 inverse = {{{0}}};
  Matrix wide = {{{0}}};
  for (int i = 0; i < 36; i++) sum.at[i / 6][i % 6] = bpb.at[i / 6][i % 6];
  for (int i = 0; i < 6; i++) sum.at[i][i] += r.at[i];
  mat6_invert(&inverse, &sum);
  for (int i = 0; i < 36; i++) wide.at[i / 6][i % 6] = inverse.at[i / 6][i % 6];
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
  for (int i = 0; i < N; i++) {
    const double before = p->at[i][i];
    for (int j = 0; j < N; j++) p->at[i][j] = (next.at[i][j] + next.at[j][i]) / 2;
    if (i < ARM_JOINTS) p->at[i][i] += q;
    change = fmax(change, fabs(p->at[i][i] - before) / p->at[i][i]);
  }
  return change;
}

void lqr_design(LqrGains* gains, Vec6 pose, const Tool* tool, double bandwidth) {
  Posture posture;
  posture_at(&posture, pose, tool);
  const Mat6 inertia = posture_inertia(&posture, tool);
  Mat6 mobility = {{{0}}};
  mat6_invert(&mobility, &inertia);
  Vec6 r;
  for (int i = 0; i < ARM_JOINTS; i++) r.at[i] = 1 / (inertia.at[i][i] * inertia.at[i][i]);

  Matrix a = {{{0}}};
  Matrix b = {{{0}}};
  Matrix p = {{{0}}};
  Matrix k = {{{0}}};
  linearise(&a, &b, pose, tool, &mobility);
  for (int i = 0; i < MOST_ITERATIONS; i++) {
    k = best_gain(&p, &a, &b, r);
    if (riccati_step(&p, &a, &b, &k, pow(bandwidth, 4)) < 1e-9) break;
  }
  for (int i = 0; i < 36; i++) {
    gains->position.at[i / 6][i % 6] = k.at[i / 6][i % 6];
    gains->speed.at[i / 6][i % 6] = k.at[i / 6][i % 6 + 6];
  }
}
