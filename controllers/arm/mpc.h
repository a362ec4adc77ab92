// Model-predictive control of the tracking error, with the torque limits as constraints.
//
// Over the horizon the error obeys M·d²e/dt² = correction, with M as it is now, and the cost is the
// LQR's. The plan's own torque is known ahead, so the arm prepares for a limit before it binds.
#ifndef JCBSIM_CONTROLLERS_ARM_MPC_H_
#define JCBSIM_CONTROLLERS_ARM_MPC_H_

#include "controllers/arm/description.h"

enum { MPC_STEPS = 16, MPC_SWEEPS = 25 };
#define MPC_STEP 0.016  // s

typedef struct {
  MatN inertia;
  VecN error, rate;
  VecN feedforward[MPC_STEPS];
  VecN torque_limit;
  double bandwidth;
} MpcProblem;

// Improves `corrections`, the last cycle's answer, by a fixed number of projected Gauss-Seidel
// sweeps. So the work is the same in every cycle, and every iterate keeps the limits.
void mpc_solve(VecN corrections[MPC_STEPS], const MpcProblem* problem);

#endif  // JCBSIM_CONTROLLERS_ARM_MPC_H_
