#include "controllers/arm/mpc.h"

// The cost's gradient by correction k is  M⁻¹·(free[k] + Σ coupling[k][l]·M⁻¹·correction[l]) +
// R·correction[k].
typedef struct {
  double coupling[MPC_STEPS][MPC_STEPS];
  VecN free[MPC_STEPS];
  MatN squared;  // M⁻²
} Cost;

// What a unit of acceleration during step k adds to the error at the end of step n.
static double influence(int n, int k) {
  return MPC_STEP * MPC_STEP * (n - k + 0.5);
}

static void condense(Cost* cost, const MpcProblem* problem) {
  MatN mobility = {{{0}}};
  matn_invert(&mobility, &problem->inertia, arm.count);
  const double weight = pow(problem->bandwidth, 4);
  for (int k = 0; k < MPC_STEPS; k++) {
    VecN drift = {{0}};
    for (int n = k; n < MPC_STEPS; n++) {
      const VecN unforced = vecn_step(problem->error, problem->rate, (n + 1) * MPC_STEP);
      drift = vecn_step(drift, unforced, weight * influence(n, k));
    }
    cost->free[k] = matn_apply(&mobility, drift);
    for (int l = 0; l <= k; l++) {
      double sum = 0;
      for (int n = k; n < MPC_STEPS; n++) sum += influence(n, k) * influence(n, l);
      cost->coupling[k][l] = cost->coupling[l][k] = weight * sum;
    }
  }
  for (int i = 0; i < arm.count; i++) {
    for (int j = 0; j < arm.count; j++) {
      cost->squared.at[i][j] = 0;
      for (int k = 0; k < arm.count; k++)
        cost->squared.at[i][j] += mobility.at[i][k] * mobility.at[k][j];
    }
  }
}

void mpc_solve(VecN corrections[MPC_STEPS], const MpcProblem* problem) {
  Cost cost = {0};
  VecN effects[MPC_STEPS];  // M⁻²·correction
  condense(&cost, problem);
  for (int k = 0; k < MPC_STEPS; k++) effects[k] = matn_apply(&cost.squared, corrections[k]);

  for (int visit = 0; visit < MPC_SWEEPS * MPC_STEPS * arm.count; visit++) {
    const int k = visit / arm.count % MPC_STEPS;
    const int j = visit % arm.count;
    const double r = 1 / (problem->inertia.at[j][j] * problem->inertia.at[j][j]);
    const double before = corrections[k].at[j];
    double slope = cost.free[k].at[j] + r * before;
    for (int l = 0; l < MPC_STEPS; l++) slope += cost.coupling[k][l] * effects[l].at[j];

    const double best = before - slope / (cost.coupling[k][k] * cost.squared.at[j][j] + r);
    const double most = problem->torque_limit.at[j];
    const double planned = problem->feedforward[k].at[j];
    corrections[k].at[j] = limit(best, -most - planned, most - planned);
    for (int i = 0; i < arm.count; i++) {
      effects[k].at[i] += cost.squared.at[i][j] * (corrections[k].at[j] - before);
    }
  }
}
