#include "controllers/arm/senses.h"

static const double TWIST_DRIFT = 0.2;  // s, in which an estimate finds the middle of its play

void senses_restart(Senses* senses) {
  *senses = (Senses){.tool = senses->tool, .bias = senses->bias, .speed_age = ARM_PERIOD};
}

// The steps of a coarse joint encoder would pass for torque and acceleration. They show as a
// sawtooth on the gear's twist, so an estimate that has that much play around the twist stays clear
// of them, and yet follows any larger change at once. Within a step, the motor tells the position.
static LinkMotion without_steps(Senses* senses, LinkMotion measured, int i) {
  const ArmDrive* drive = &arm.drives[i];
  const double play = arm.coarseness.at[i] / 2;
  if (play == 0) return measured;
  const double twist = measured.torque / drive->stiffness;
  double* estimate = &senses->smooth_twist.at[i];
  *estimate += (twist - *estimate) * (senses->cycles < 4 ? 1 : ARM_PERIOD / TWIST_DRIFT);
  *estimate = limit(*estimate, twist - play, twist + play);
  return (LinkMotion){measured.position + twist - *estimate, measured.speed,
                      *estimate * drive->stiffness};
}

// A joint whose reply was lost is taken to have kept its speed.
static void read_joint(Senses* senses, const Link* link, int i) {
  const LinkMotion measured = without_steps(senses, link->axis[0].measured, i);
  const bool fresh = link->misses == 0 && link->state == LINK_READY;
  const double last = senses->cycles ? senses->reported.at[i] : measured.position;
  const double position = fresh ? measured.position : last + senses->moved.at[i];
  const double twist = measured.torque / arm.drives[i].stiffness;

  // A servo reports its torque from its second reply on, and starts its own filter at that value.
  double* slow_twist = &senses->slow_twist.at[i];
  *slow_twist += (twist - *slow_twist) *
                 (senses->cycles < 4 ? 1 : ARM_PERIOD / arm.drives[i].loop.twist_filter);

  senses->acceleration.at[i] = (position - last - senses->moved.at[i]) / (ARM_PERIOD * ARM_PERIOD);
  senses->moved.at[i] = position - last;
  senses->reported.at[i] = position;
  senses->position.at[i] = position + measured.speed * ARM_PERIOD;
  senses->feedback.at[i] = senses->position.at[i] + twist - *slow_twist;
  senses->speed.at[i] = measured.speed;
  const double slack = joint_slack_torque(i);
  senses->torque.at[i] = measured.torque - limit(measured.torque, -slack, slack);
}

void senses_update(Senses* senses, const Link links[ARM_MOST_JOINTS], const HalWrench* wrist,
                   VecN acceleration) {
  for (int i = 0; i < arm.count; i++) read_joint(senses, &links[i], i);
  if (senses->cycles < 1000) senses->cycles++;
  posture_at(&senses->posture, senses->feedback, &senses->tool);

  for (int i = 0; i < 3; i++) {
    senses->reading.at[i] = wrist->force_mn[i] * 1e-3;
    senses->reading.at[i + 3] = wrist->torque_unm[i] * 1e-6;
  }
  const Course measured = {
      vecn_sub(senses->reported, senses->moved),
      vecn_step(vecn_scale(senses->moved, ARM_RATE_HZ), senses->acceleration, -ARM_PERIOD / 2),
      senses->acceleration};
  senses->external = wrist_external(
      &senses->wrist, &(WristInput){senses->reading, senses->bias, &senses->tool, &senses->posture,
                                    senses->speed, acceleration, measured, senses->torque});
  const Mat3* flange = &senses->posture.tip.rotation;
  const Vec3 force = vec6_linear(senses->external);
  const Vec3 moment = vec_sub(vec6_angular(senses->external), vec_cross(senses->tool.tip, force));
  senses->wrench = vec6_of(mat_apply(flange, force), mat_apply(flange, moment));
}

VecN senses_load(const Senses* senses) {
  const ArmMotion motion = {&senses->speed, &senses->acceleration, arm.gravity};
  return vecn_sub(senses->torque, arm_inverse_dynamics(&arm, &senses->tool.payload,
                                                       &senses->posture.frames, &motion));
}
