// Everything is measured with the arm's joints at 0, where a link's frame is simply its joint's
// anchor with z along the joint's axis.
#include "verbs/new/arm_describe.h"

#include <math.h>

static const char NEW_LINE[] = ";\n          ";

typedef struct {
  double pos[3], quat[4];
} Frame;

// Bodies taken as one, about a frame's origin and in its axes.
typedef struct {
  double mass, lifted;  // the second is what gravcomp carries
  double moment[3];
  double inertia[9];
} Lump;

static Frame frame_of(const Plan* plan, ptrdiff_t joint) {
  Frame frame;
  double turn[4];
  mju_copy3(frame.pos, plan->d->xanchor + 3 * joint);

  // With several joints in one body, the later ones have turned it by their `ref`.
  const double* body = plan->d->xquat + 4 * (ptrdiff_t)plan->m->jnt_bodyid[joint];
  double back[4];
  double axis[3];
  mju_negQuat(back, body);
  mju_rotVecQuat(axis, plan->d->xaxis + 3 * joint, back);
  mju_quatZ2Vec(turn, axis);
  mju_mulQuat(frame.quat, body, turn);
  return frame;
}

static Frame within(const Frame* parent, const double* pos, const double* quat) {
  Frame back;
  Frame out;
  mju_negPose(back.pos, back.quat, parent->pos, parent->quat);
  mju_mulPose(out.pos, out.quat, back.pos, back.quat, pos, quat);
  return out;
}

// Rounding's remains are written as 0.
static void write_numbers(FILE* out, const char* key, const double* values, int count) {
  fprintf(out, " %s=", key);
  for (int i = 0; i < count; i++) {
    fprintf(out, "%s%.9g", i ? "," : "", fabs(values[i]) < 1e-12 ? 0 : values[i]);
  }
}

static void write_frame(FILE* out, const char* verb, const Frame* parent, const Frame* frame) {
  const Frame own = within(parent, frame->pos, frame->quat);
  double turn[3];
  mju_quat2Vel(turn, own.quat, 1);
  fprintf(out, "%s", verb);
  write_numbers(out, "origin", own.pos, 3);
  write_numbers(out, "turn", turn, 3);
}

// Adds mass·(|r|² − r·rᵀ).
static void add_point(double* inertia, double mass, const double* r) {
  for (int i = 0; i < 9; i++)
    inertia[i] += mass * ((i % 4 ? 0 : mju_dot3(r, r)) - r[i / 3] * r[i % 3]);
}

static void add_body(Lump* lump, const Frame* frame, const Plan* plan, ptrdiff_t body) {
  const mjModel* m = plan->m;
  double quat[4];
  double axes[9];
  mju_mat2Quat(quat, plan->d->ximat + 9 * body);
  const Frame own = within(frame, plan->d->xipos + 3 * body, quat);
  mju_quat2Mat(axes, own.quat);
  for (int i = 0; i < 9; i++) {
    for (int k = 0; k < 3; k++) {
      lump->inertia[i] += m->body_inertia[3 * body + k] * axes[i / 3 * 3 + k] * axes[i % 3 * 3 + k];
    }
  }
  lump->mass += m->body_mass[body];
  lump->lifted += m->body_mass[body] * m->body_gravcomp[body];
  mju_addToScl3(lump->moment, own.pos, m->body_mass[body]);
  add_point(lump->inertia, m->body_mass[body], own.pos);
}

// Afterwards its inertia is about its centre.
static void find_centre(double* centre, Lump* lump) {
  mju_scl3(centre, lump->moment, lump->mass > 0 ? 1 / lump->mass : 0);
  add_point(lump->inertia, -lump->mass, centre);
}

// The controller takes a payload for a point, so the last link keeps the rest of the hand's
// inertia.
static void write_body(FILE* out, const ArmChain* arm, const Plan* plan, int link, int hand) {
  const Frame frame = frame_of(plan, arm_joint(arm, plan, link));
  Lump lumps[2] = {0};
  double centres[2][3];
  for (int body = 1; body < plan->m->nbody; body++) {
    if (arm_link_of(arm, plan, body) != link) continue;
    add_body(&lumps[body_is_below(plan->m, body, hand)], &frame, plan, body);
  }
  for (int i = 0; i < 2; i++) find_centre(centres[i], &lumps[i]);
  double* sum = lumps[0].inertia;
  mju_addTo(sum, lumps[1].inertia, 9);
  fprintf(out, "%sbody mass=%.9g", NEW_LINE, lumps[0].mass);
  write_numbers(out, "centre", centres[0], 3);
  write_numbers(out, "inertia", (double[]){sum[0], sum[4], sum[8], sum[1], sum[2], sum[5]}, 6);
  if (lumps[0].lifted != 0) fprintf(out, " gravcomp=%.4g", lumps[0].lifted / lumps[0].mass);
}

static void write_tool(FILE* out, const ArmChain* arm, const Plan* plan, const Frame* flange,
                       int hand) {
  const ptrdiff_t probe = mj_name2id(plan->m, mjOBJ_BODY, arm->probe);
  const Frame tip = within(flange, plan->d->xpos + 3 * probe, plan->d->xquat + 4 * probe);
  fprintf(out, "%stool", NEW_LINE);
  write_numbers(out, "tip", tip.pos, 3);

  Lump payload = {0};
  double centre[3];
  for (int body = hand; body < plan->m->nbody; body++) {
    if (body_is_below(plan->m, body, hand)) add_body(&payload, flange, plan, body);
  }
  if (payload.mass == 0) return;
  find_centre(centre, &payload);
  fprintf(out, "%spayload mass=%.9g", NEW_LINE, payload.mass);
  write_numbers(out, "centre", centre, 3);
}

const char* arm_describe(const ArmChain* arm, Plan* plan, double force_range, double torque_range) {
  const mjModel* m = plan->m;
  const ptrdiff_t site = mj_name2id(m, mjOBJ_SITE, arm->sensor);
  mju_copy(plan->d->qpos, plan->start, (int)m->nq);
  for (int i = 0; i < arm->count; i++) plan->d->qpos[m->jnt_qposadr[arm_joint(arm, plan, i)]] = 0;
  plan_pose(plan, plan->d->qpos);

  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  if (!out) abort();
  Frame parent = {.quat = {1}};
  for (int i = 0; i < arm->count; i++) {
    const Axis* axis = &plan->axes[arm->axes[i]];
    const Frame frame = frame_of(plan, axis->joint);
    fputs(i ? NEW_LINE : NEW_LINE + 1, out);
    write_frame(out, axis->linear ? "slide" : "hinge", &parent, &frame);
    if (axis->damping > 0) fprintf(out, " damping=%.9g", axis->damping);
    write_body(out, arm, plan, i, m->site_bodyid[site]);
    parent = frame;
  }

  Frame flange;
  mju_copy3(flange.pos, plan->d->site_xpos + 3 * site);
  mju_mat2Quat(flange.quat, plan->d->site_xmat + 9 * site);
  const bool weightless = m->opt.disableflags & mjDSBL_GRAVITY;
  fputs(NEW_LINE, out);
  write_frame(out, "flange", &parent, &flange);
  fprintf(out, " force=%g torque=%g", force_range, torque_range);
  write_numbers(out, "gravity", weightless ? (double[3]){0} : m->opt.gravity, 3);
  write_tool(out, arm, plan, &flange, m->site_bodyid[site]);
  fclose(out);
  return pile_keep(&plan->kept, text);
}
