#include "verbs/new/hips.h"

#include <math.h>

// The joints in the longest chain from a body outwards.
static int depth_below(const mjModel* m, int body) {
  int depth = 0;
  for (int child = body + 1; child < m->nbody; child++) {
    if (m->body_parentid[child] == body) depth = (int)fmax(depth, depth_below(m, child));
  }
  return depth + m->body_jntnum[body];
}

int hips_find(int hips[MOST_FEET], const Plan* plan, int root) {
  static const double LEAST_SPREAD = 0.02;  // m from the middle, each way
  const mjModel* m = plan->m;
  plan_pose(plan, m->qpos0);
  int count = 0;
  double middle[3] = {0};
  for (ptrdiff_t body = root + 1; body < m->nbody && count < MOST_FEET; body++) {
    if (!m->body_jntnum[body] || m->body_rootid[body] != root ||
        m->body_weldid[m->body_parentid[body]] != m->body_weldid[root] ||
        depth_below(m, (int)body) < 2) {
      continue;
    }
    hips[count++] = (int)body;
    mju_addTo3(middle, plan->d->xpos + 3 * body);
  }
  unsigned corners = 0;
  for (int i = 0; i < count; i++) {
    double offset[3];
    mju_addScl3(offset, plan->d->xpos + 3 * (ptrdiff_t)hips[i], middle, -1.0 / count);
    if (fmin(fabs(offset[0]), fabs(offset[1])) < LEAST_SPREAD) continue;
    corners |= 1U << (2 * (offset[0] > 0) + (offset[1] > 0));
  }
  return corners == 15 ? count : 0;
}
