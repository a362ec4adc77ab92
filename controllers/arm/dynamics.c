#include "controllers/arm/dynamics.h"

// How a link's frame moves, in base axes.
typedef struct {
  Vec3 spin, spin_rate;
  Vec3 acceleration;  // of its origin
} FrameMotion;

// About a link's origin, in base axes.
typedef struct {
  Vec3 force, moment;
} Wrench;

void arm_kinematics(Frames* frames, const Arm* chain, const VecN* q) {
  static const Pose base = {.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const Pose* parent = &base;
  for (int i = 0; i < chain->count; i++) {
    const ArmLink* link = &chain->links[i];
    const Mat3 mounted = mat_multiply(&parent->rotation, &link->turn);
    Pose* frame = &frames->links[i];
    *frame = (Pose){vec_add(parent->position, mat_apply(&parent->rotation, link->origin)), mounted};
    if (link->slides) {
      frame->position = vec_add(frame->position, vec_scale(mounted.z, q->at[i]));
    } else {
      const double c = cos(q->at[i]);
      const double s = sin(q->at[i]);
      frame->rotation.x = vec_add(vec_scale(mounted.x, c), vec_scale(mounted.y, s));
      frame->rotation.y = vec_sub(vec_scale(mounted.y, c), vec_scale(mounted.x, s));
    }
    parent = frame;
  }
  frames->flange = *parent;
  if (!chain->has_flange) return;
  frames->flange =
      (Pose){vec_add(parent->position, mat_apply(&parent->rotation, chain->flange.position)),
             mat_multiply(&parent->rotation, &chain->flange.rotation)};
}

void arm_jacobian(Jacobian* jacobian, const Arm* chain, const Frames* frames, Vec3 reach) {
  for (int i = 0; i < chain->count; i++) {
    const Vec3 axis = frames->links[i].rotation.z;
    const Vec3 sweep = vec_cross(axis, vec_sub(frames->flange.position, frames->links[i].position));
    jacobian->column[i] = chain->links[i].slides
                              ? vec6_of(axis, (Vec3){0})
                              : vec6_of(vec_add(sweep, vec_cross(axis, reach)), axis);
  }
}

static Vec3 acceleration_at(const FrameMotion* motion, Vec3 offset) {
  return vec_add(vec_add(motion->acceleration, vec_cross(motion->spin_rate, offset)),
                 vec_cross(motion->spin, vec_cross(motion->spin, offset)));
}

static Vec3 apply_inertia(const Body* body, const Mat3* rotation, Vec3 v) {
  return mat_apply(rotation, mat_apply(&body->inertia, mat_apply_transposed(rotation, v)));
}

// Adds what it takes to move a body with its frame.
static void add_body(Wrench* wrench, const Body* body, const Mat3* rotation,
                     const FrameMotion* motion) {
  const Vec3 centre = mat_apply(rotation, body->centre);
  const Vec3 force = vec_scale(acceleration_at(motion, centre), body->mass);
  const Vec3 turning =
      vec_add(apply_inertia(body, rotation, motion->spin_rate),
              vec_cross(motion->spin, apply_inertia(body, rotation, motion->spin)));
  wrench->force = vec_add(wrench->force, force);
  wrench->moment = vec_add(wrench->moment, vec_add(turning, vec_cross(centre, force)));
}

VecN arm_inverse_dynamics(const Arm* chain, const Body* payload, const Frames* frames,
                          const ArmMotion* motion) {
  // Outwards: motion. The base accelerates upwards in place of gravity.
  FrameMotion motions[ARM_MOST_JOINTS];
  FrameMotion last = {.acceleration = vec_scale(motion->gravity, -1)};
  Vec3 from = {0};
  for (int i = 0; i < chain->count; i++) {
    const Pose* frame = &frames->links[i];
    const Vec3 relative = vec_scale(frame->rotation.z, motion->speed->at[i]);
    const Vec3 change = vec_scale(frame->rotation.z, motion->acceleration->at[i]);
    const Vec3 swept = vec_cross(last.spin, relative);
    last.acceleration = acceleration_at(&last, vec_sub(frame->position, from));
    if (chain->links[i].slides) {
      last.acceleration = vec_add(last.acceleration, vec_add(vec_scale(swept, 2), change));
    } else {
      last.spin_rate = vec_add(vec_add(last.spin_rate, swept), change);
      last.spin = vec_add(last.spin, relative);
    }
    motions[i] = last;
    from = frame->position;
  }

  Wrench wrench = {0};
  const Mat3* inertia = &payload->inertia;
  if (payload->mass + inertia->x.x + inertia->y.y + inertia->z.z != 0) {
    if (chain->has_flange) {
      last.acceleration = acceleration_at(&last, vec_sub(frames->flange.position, from));
      from = frames->flange.position;
    }
    const double gravcomp = chain->links[chain->count - 1].gravcomp;
    last.acceleration = vec_add(last.acceleration, vec_scale(motion->gravity, gravcomp));
    add_body(&wrench, payload, &frames->flange.rotation, &last);
  }

  // Inwards: forces.
  VecN torque = {{0}};
  for (int i = chain->count - 1; i >= 0; i--) {
    const Pose* frame = &frames->links[i];
    wrench.moment = vec_add(wrench.moment, vec_cross(vec_sub(from, frame->position), wrench.force));
    const ArmLink* link = &chain->links[i];
    if (link->gravcomp != 0) {
      motions[i].acceleration =
          vec_add(motions[i].acceleration, vec_scale(motion->gravity, link->gravcomp));
    }
    add_body(&wrench, &link->body, &frame->rotation, &motions[i]);
    torque.at[i] = vec_dot(link->slides ? wrench.force : wrench.moment, frame->rotation.z) +
                   link->damping * motion->speed->at[i];
    from = frame->position;
  }
  return torque;
}

// Each column is the torque for one joint's unit acceleration, and the matrix is symmetric.
MatN arm_mass_matrix(const Arm* chain, const Body* payload, const Frames* frames) {
  const VecN rest = {{0}};
  MatN mass = {{{0}}};
  for (int i = 0; i < chain->count; i++) {
    VecN unit = rest;
    unit.at[i] = 1;
    const VecN torque =
        arm_inverse_dynamics(chain, payload, frames, &(ArmMotion){&rest, &unit, {0, 0, 0}});
    for (int j = 0; j < chain->count; j++) mass.at[i][j] = torque.at[j];
  }
  return mass;
}
