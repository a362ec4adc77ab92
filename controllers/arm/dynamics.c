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

void arm_kinematics(Pose frames[ARM_JOINTS], const ArmLink* links, const double q[ARM_JOINTS]) {
  Pose parent = {.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int i = 0; i < ARM_JOINTS; i++) {
    const double c = cos(q[i]);
    const double s = sin(q[i]);
    const Mat3 joint = {{c, s, 0}, {-s, c, 0}, {0, 0, 1}};
    const Mat3 mounted = mat_multiply(&parent.rotation, &links[i].turn);
    frames[i].position = vec_add(parent.position, mat_apply(&parent.rotation, links[i].origin));
    frames[i].rotation = mat_multiply(&mounted, &joint);
    parent = frames[i];
  }
}

void arm_jacobian(double jacobian[6][ARM_JOINTS], const Pose frames[ARM_JOINTS]) {
  for (int i = 0; i < ARM_JOINTS; i++) {
    const Vec3 axis = frames[i].rotation.z;
    const Vec3 sweep =
        vec_cross(axis, vec_sub(frames[ARM_JOINTS - 1].position, frames[i].position));
    const double column[6] = {sweep.x, sweep.y, sweep.z, axis.x, axis.y, axis.z};
    for (int row = 0; row < 6; row++) jacobian[row][i] = column[row];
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

void arm_inverse_dynamics(double torque[ARM_JOINTS], const ArmLink* links, const Body* payload,
                          const Pose frames[ARM_JOINTS], const ArmMotion* motion) {
  // Outwards: motion. The base accelerates upwards in place of gravity.
  FrameMotion motions[ARM_JOINTS];
  FrameMotion parent = {.acceleration = {0, 0, motion->gravity}};
  Vec3 from = {0};
  for (int i = 0; i < ARM_JOINTS; i++) {
    const Vec3 axis = frames[i].rotation.z;
    const Vec3 relative = vec_scale(axis, motion->speed[i]);
    motions[i].acceleration = acceleration_at(&parent, vec_sub(frames[i].position, from));
    motions[i].spin = vec_add(parent.spin, relative);
    motions[i].spin_rate = vec_add(vec_add(parent.spin_rate, vec_cross(parent.spin, relative)),
                                   vec_scale(axis, motion->acceleration[i]));
    parent = motions[i];
    from = frames[i].position;
  }

  // Inwards: forces.
  Wrench wrench = {0};
  add_body(&wrench, payload, &frames[ARM_JOINTS - 1].rotation, &parent);
  for (int i = ARM_JOINTS - 1; i >= 0; i--) {
    wrench.moment =
        vec_add(wrench.moment, vec_cross(vec_sub(from, frames[i].position), wrench.force));
    add_body(&wrench, &links[i].body, &frames[i].rotation, &motions[i]);
    torque[i] = vec_dot(wrench.moment, frames[i].rotation.z);
    from = frames[i].position;
  }
}

// Each column is the torque for one joint's unit acceleration, and the matrix is symmetric.
void arm_mass_matrix(double mass[ARM_JOINTS][ARM_JOINTS], const ArmLink* links, const Body* payload,
                     const Pose frames[ARM_JOINTS]) {
  static const double rest[ARM_JOINTS];
  for (int i = 0; i < ARM_JOINTS; i++) {
    double unit[ARM_JOINTS] = {0};
    unit[i] = 1;
    arm_inverse_dynamics(mass[i], links, payload, frames, &(ArmMotion){rest, unit, 0});
  }
}
