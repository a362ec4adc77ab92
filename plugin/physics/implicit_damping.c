#include "plugin/physics/implicit_damping.h"

double implicit_damping_share(const mjModel* m, mjData* d, int row) {
  const int off = m->opt.disableflags;
  if (off & mjDSBL_DAMPER || (m->opt.integrator == mjINT_EULER && off & mjDSBL_EULERDAMP)) return 1;
  const int nv = (int)m->nv;
  mj_markStack(d);
  mjtNum* unit = mj_stackAllocNum(d, (size_t)d->nefc);
  mjtNum* residual = mj_stackAllocNum(d, (size_t)nv);
  mjtNum* way = mj_stackAllocNum(d, (size_t)nv);
  mjtNum* scratch = mj_stackAllocNum(d, (size_t)nv);
  mju_zero(unit, d->nefc);
  unit[row] = 1;
  mj_mulJacTVec(m, d, residual, unit);

  // Conjugate gradients on M + h·damping, preconditioned with M.
  mj_solveM(m, d, way, residual, 1);
  const double undamped = mju_dot(way, residual, nv);
  double left = undamped;
  double damped = 0;
  for (int round = 0; round < 20 && left > 1e-3 * damped; round++) {
    mj_mulM(m, d, scratch, way);
    for (int i = 0; i < nv; i++) scratch[i] += m->opt.timestep * m->dof_damping[i] * way[i];
    const double length = left / mju_dot(way, scratch, nv);
    damped += length * left;
    mju_addToScl(residual, scratch, -length, nv);
    mj_solveM(m, d, scratch, residual, 1);
    const double next = mju_dot(scratch, residual, nv);
    mju_addScl(way, scratch, way, next / left, nv);
    left = next;
  }
  mj_freeStack(d);
  return undamped > 0 ? damped / undamped : 1;
}
