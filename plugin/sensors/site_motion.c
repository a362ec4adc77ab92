// Spatial vectors are MuJoCo's: rotation first, about the centre of mass of the body's tree.
#include "plugin/sensors/site_motion.h"

#include <stddef.h>

static void add_cross(mjtNum sum[3], const mjtNum a[3], const mjtNum b[3]) {
  sum[0] += a[1] * b[2] - a[2] * b[1];
  sum[1] += a[2] * b[0] - a[0] * b[2];
  sum[2] += a[0] * b[1] - a[1] * b[0];
}

static void add_scaled(mjtNum sum[6], const mjtNum vector[6], mjtNum factor) {
  for (int i = 0; i < 6; i++) sum[i] += factor * vector[i];
}

// Taking qacc back is not exact where the integrator treats damping implicitly. The rest is fitted
// to the body's velocity against its parent, which MuJoCo has not updated yet.
void joint_speeds_before(mjtNum* speeds, const mjModel* m, const mjData* d, int body) {
  const int count = m->body_dofnum[body];
  if (count == 0) return;
  const ptrdiff_t first = m->body_dofadr[body];
  const mjtNum* axes = d->cdof + 6 * first;
  mjtNum missing[6];
  mju_addScl(speeds, d->qvel + first, d->qacc + first, -m->opt.timestep, count);
  mju_sub(missing, d->cvel + 6 * (ptrdiff_t)body, d->cvel + 6 * (ptrdiff_t)m->body_parentid[body],
          6);
  for (ptrdiff_t i = 0; i < count; i++) add_scaled(missing, axes + 6 * i, -speeds[i]);

  mjtNum gram[36];
  mjtNum along[6];
  mjtNum change[6];
  mju_mulMatMatT(gram, axes, axes, count, 6, count);
  mju_mulMatVec(along, axes, missing, count, 6);
  for (int i = 0; i < count; i++) gram[i * count + i] *= 1 + 1e-12;  // for two axes in line
  mju_cholFactor(gram, count, mjMINVAL);
  mju_cholSolve(change, gram, along, count);
  mju_addTo(speeds, change, count);
}

// What the body's joints add by moving along with it: cdof_dot times their speeds. For one joint
// the bodies' velocities give that directly.
static void add_velocity_terms(mjtNum sum[6], const mjModel* m, const mjData* d, ptrdiff_t body) {
  const mjtNum* own = d->cvel + 6 * body;
  const mjtNum* parent = d->cvel + 6 * (ptrdiff_t)m->body_parentid[body];
  const ptrdiff_t first = m->body_dofadr[body];
  if (m->body_jntnum[body] != 1) {
    mjtNum speeds[6] = {0};
    joint_speeds_before(speeds, m, d, (int)body);
    for (ptrdiff_t i = 0; i < m->body_dofnum[body]; i++) {
      add_scaled(sum, d->cdof_dot + 6 * (first + i), speeds[i]);
    }
  } else if (m->jnt_type[m->body_jntadr[body]] == mjJNT_FREE) {
    mjtNum lever[3];
    mjtNum origin[3] = {own[3], own[4], own[5]};
    mju_sub3(lever, d->xpos + 3 * body, d->subtree_com + 3 * body);
    add_cross(origin, own, lever);
    add_cross(sum + 3, origin, own);
  } else {
    add_cross(sum, parent, own);
    add_cross(sum + 3, parent, own + 3);
    add_cross(sum + 3, parent + 3, own);
  }
}

static void add_joints(mjtNum spatial[6], const mjModel* m, const mjData* d, ptrdiff_t body) {
  const ptrdiff_t first = m->body_dofadr[body];
  if (first < 0) return;
  for (ptrdiff_t dof = first; dof < first + m->body_dofnum[body]; dof++) {
    add_scaled(spatial, d->cdof + 6 * dof, d->qacc[dof]);
  }
  add_velocity_terms(spatial, m, d, body);
}

// With gravity as an acceleration upwards.
static void body_acceleration(mjtNum spatial[6], const mjModel* m, const mjData* d,
                              ptrdiff_t body) {
  for (int i = 0; i < 6; i++) {
    spatial[i] = i < 3 || m->opt.disableflags & mjDSBL_GRAVITY ? 0 : -m->opt.gravity[i - 3];
  }
  for (; body > 0; body = m->body_parentid[body]) add_joints(spatial, m, d, body);
}

void site_motion(mjtNum rate[3], mjtNum acceleration[3], const mjModel* m, const mjData* d,
                 int site) {
  const ptrdiff_t carrier = m->site_bodyid[site];
  mjtNum spatial[6];
  body_acceleration(spatial, m, d, carrier);

  const mjtNum* place = d->site_xpos + 3 * (ptrdiff_t)site;
  const mjtNum* frame = d->site_xmat + 9 * (ptrdiff_t)site;
  const mjtNum* centre = d->subtree_com + 3 * (ptrdiff_t)m->body_rootid[carrier];
  mjtNum velocity[6];
  mjtNum local[6];
  mju_transformSpatial(velocity, d->cvel + 6 * carrier, 0, place, centre, frame);
  mju_transformSpatial(local, spatial, 0, place, centre, frame);
  add_cross(local + 3, velocity, velocity + 3);
  mju_copy3(rate, velocity);
  mju_copy3(acceleration, local + 3);
}

//---------------------------------- Forces --------------------------------------------------------

// A body's cinert is its inertia about the tree's centre, its first moment, and its mass.
static void momentum(mjtNum out[6], const mjtNum inertia[10], const mjtNum motion[6]) {
  const mjtNum* i = inertia;
  out[0] = i[0] * motion[0] + i[3] * motion[1] + i[4] * motion[2];
  out[1] = i[3] * motion[0] + i[1] * motion[1] + i[5] * motion[2];
  out[2] = i[4] * motion[0] + i[5] * motion[1] + i[2] * motion[2];
  for (int k = 3; k < 6; k++) out[k] = i[9] * motion[k];
  add_cross(out, i + 6, motion + 3);
  add_cross(out + 3, motion, i + 6);
}

static void take_load(mjtNum sum[6], const mjtNum force[3], const mjtNum torque[3],
                      const mjtNum place[3], const mjtNum centre[3], mjtNum sign) {
  const mjtNum lever[3] = {place[0] - centre[0], place[1] - centre[1], place[2] - centre[2]};
  mjtNum load[6] = {torque[0], torque[1], torque[2], force[0], force[1], force[2]};
  add_cross(load, lever, force);
  add_scaled(sum, load, -sign);
}

static void take_contacts(mjtNum sum[6], const mjModel* m, const mjData* d, int first, int end,
                          const mjtNum centre[3]) {
  for (int i = 0; i < d->ncon; i++) {
    const mjContact* contact = &d->contact[i];
    if (contact->efc_address < 0 || contact->geom[0] < 0 || contact->geom[1] < 0) continue;
    const int pushing = m->geom_bodyid[contact->geom[0]];
    const int pushed = m->geom_bodyid[contact->geom[1]];
    const int sign = (pushed >= first && pushed < end) - (pushing >= first && pushing < end);
    if (!sign) continue;
    mjtNum local[6];
    mjtNum world[6];
    mj_contactForce(m, d, i, local);
    mju_mulMatTVec3(world, contact->frame, local);
    mju_mulMatTVec3(world + 3, contact->frame, local + 3);
    take_load(sum, world, world + 3, contact->pos, centre, sign);
  }
}

bool carrying_force(mjtNum sum[6], const mjModel* m, const mjData* d, int first) {
  enum { MOST_BODIES = 8 };
  for (int i = 0; i < d->ne; i++) {
    const int type = m->eq_type[d->efc_id[i]];
    if (type == mjEQ_CONNECT || type == mjEQ_WELD) return false;
  }
  int end = first + 1;
  while (end < m->nbody && m->body_parentid[end] >= first) {
    if (++end - first > MOST_BODIES) return false;
  }

  const mjtNum* centre = d->subtree_com + 3 * (ptrdiff_t)m->body_rootid[first];
  mjtNum accelerations[MOST_BODIES][6];
  body_acceleration(accelerations[0], m, d, first);
  mju_zero(sum, 6);
  for (ptrdiff_t body = first; body < end; body++) {
    mjtNum* acceleration = accelerations[body - first];
    if (body > first) {
      mju_copy(acceleration, accelerations[m->body_parentid[body] - first], 6);
      add_joints(acceleration, m, d, body);
    }
    const mjtNum* velocity = d->cvel + 6 * body;
    const mjtNum* applied = d->xfrc_applied + 6 * body;
    mjtNum part[6];
    momentum(part, d->cinert + 10 * body, acceleration);
    add_scaled(sum, part, 1);
    momentum(part, d->cinert + 10 * body, velocity);
    add_cross(sum, velocity, part);
    add_cross(sum, velocity + 3, part + 3);
    add_cross(sum + 3, velocity, part + 3);
    take_load(sum, applied, applied + 3, d->xipos + 3 * body, centre, 1);
  }
  take_contacts(sum, m, d, first, end, centre);
  return true;
}
