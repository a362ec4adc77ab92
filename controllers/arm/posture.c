#include "controllers/arm/posture.h"

void posture_at(Posture* posture, VecN q, const Tool* tool) {
  const Pose* flange = &posture->frames.flange;
  arm_kinematics(&posture->frames, &arm, &q);
  const Vec3 reach = mat_apply(&flange->rotation, tool->tip);
  posture->tip = (Pose){vec_add(flange->position, reach), flange->rotation};
  arm_jacobian(&posture->jacobian, &arm, &posture->frames, reach);
}

Vec6 posture_twist(const Posture* posture, VecN speed) {
  Vec6 twist = {{0}};
  for (int i = 0; i < arm.count; i++) {
    twist = vec6_step(twist, posture->jacobian.column[i], speed.at[i]);
  }
  return twist;
}

VecN posture_load(const Posture* posture, Vec6 wrench) {
  VecN torque = {{0}};
  for (int i = 0; i < arm.count; i++) torque.at[i] = vec6_dot(posture->jacobian.column[i], wrench);
  return torque;
}

Vec6 posture_drift(const Posture* posture, VecN speed) {
  const Pose* frames = posture->frames.links;
  Vec3 spin = {0};
  Vec3 spin_rate = {0};
  Vec3 acceleration = {0};
  for (int i = 0; i < arm.count; i++) {
    const Pose* next = i + 1 < arm.count ? &frames[i + 1] : &posture->tip;
    const Vec3 link = vec_sub(next->position, frames[i].position);
    const Vec3 relative = vec_scale(frames[i].rotation.z, speed.at[i]);
    if (arm.links[i].slides) {
      acceleration = vec_add(acceleration, vec_scale(vec_cross(spin, relative), 2));
    } else {
      spin_rate = vec_add(spin_rate, vec_cross(spin, relative));
      spin = vec_add(spin, relative);
    }
    acceleration = vec_add(vec_add(acceleration, vec_cross(spin_rate, link)),
                           vec_cross(spin, vec_cross(spin, link)));
  }
  return vec6_of(acceleration, spin_rate);
}

VecN posture_torque(const Posture* posture, const Tool* tool, VecN speed, VecN acceleration) {
  VecN torque = arm_inverse_dynamics(&arm, &tool->payload, &posture->frames,
                                     &(ArmMotion){&speed, &acceleration, arm.gravity});
  for (int i = 0; i < arm.count; i++) {
    torque.at[i] += arm.drives[i].rotor_inertia * acceleration.at[i];
  }
  return torque;
}

VecN course_torque(const Course* course, const Tool* tool) {
  Posture posture;
  arm_kinematics(&posture.frames, &arm, &course->position);
  return posture_torque(&posture, tool, course->speed, course->acceleration);
}

MatN posture_inertia(const Posture* posture, const Tool* tool) {
  MatN inertia = arm_mass_matrix(&arm, &tool->payload, &posture->frames);
  for (int i = 0; i < arm.count; i++) inertia.at[i][i] += arm.drives[i].rotor_inertia;
  return inertia;
}

Vec3 posture_deflection(const Posture* posture, Vec3 force) {
  Vec3 sum = {0};
  for (int i = 0; i < arm.count; i++) {
    const Vec3 lever = posture_lever(posture, i);
    sum = vec_add(sum, vec_scale(lever, vec_dot(lever, force) / arm.drives[i].stiffness));
  }
  return sum;
}

// Each becomes the torque that would twist the stiffest gear as far.
VecN gears_weigh(VecN torque) {
  double stiffest = 0;
  for (int i = 0; i < arm.count; i++) {
    stiffest = fmax(stiffest, arm.drives[i].stiffness * arm.unit.at[i] * arm.unit.at[i]);
  }
  for (int i = 0; i < arm.count; i++) {
    torque.at[i] *= stiffest / (arm.drives[i].stiffness * arm.unit.at[i]);
  }
  return torque;
}

Vec6 pose_offset(const Pose* pose, const Pose* origin) {
  return vec6_of(vec_sub(pose->position, origin->position),
                 turn_between(&origin->rotation, &pose->rotation));
}
