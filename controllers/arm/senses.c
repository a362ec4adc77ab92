#include "controllers/arm/senses.h"

static const double TWIST_CORNER = 10;  // rad/s, as in the servos

void senses_restart(Senses* senses) {
  *senses = (Senses){.tool = senses->tool, .bias = senses->bias, .speed_age = ARM_PERIOD};
}

// A joint whose reply was lost is taken to have kept its speed.
static void read_joint(Senses* senses, const Link* link, int i) {
  const LinkMotion* measured = &link->axis[0].measured;
  const bool fresh = link->misses == 0 && link->state == LINK_READY;
  const double last = senses->cycles ? senses->reported.at[i] : measured->position;
  const double position = fresh ? measured->position : last + senses->moved.at[i];
  const double twist = measured->torque / ur5e_drives[i].stiffness;

  // A servo reports its torque from its second reply on, and starts its own filter at that value.
  double* slow_twist = &senses->slow_twist.at[i];
  *slow_twist += (twist - *slow_twist) * (senses->cycles < 4 ? 1 : TWIST_CORNER * ARM_PERIOD);

  senses->acceleration.at[i] = (position - last - senses->moved.at[i]) / (ARM_PERIOD * ARM_PERIOD);
  senses->moved.at[i] = position - last;
  senses->reported.at[i] = position;
  senses->position.at[i] = position + measured->speed * ARM_PERIOD;
  senses->feedback.at[i] = senses->position.at[i] + twist - *slow_twist;
  senses->speed.at[i] = measured->speed;
  senses->torque.at[i] = measured->torque;
}

// What the payload's weight and inertia put on the sensor, in the flange's frame.
static Vec6 payload_wrench(const Senses* senses, Vec6 acceleration) {
  const Posture* posture = &senses->posture;
  const Mat3* flange = &posture->tip.rotation;
  const Body* payload = &senses->tool.payload;
  const Vec6 tip =
      vec6_add(mat6_apply(&posture->jacobian, acceleration), posture_drift(posture, senses->speed));
  const Vec3 spin = vec6_angular(mat6_apply(&posture->jacobian, senses->speed));
  const Vec3 lever = mat_apply(flange, vec_sub(payload->centre, senses->tool.tip));
  const Vec3 felt = vec_add(
      vec_add(vec6_linear(tip), (Vec3){0, 0, GRAVITY}),
      vec_add(vec_cross(vec6_angular(tip), lever), vec_cross(spin, vec_cross(spin, lever))));
  const Vec3 force = mat_apply_transposed(flange, vec_scale(felt, -payload->mass));
  return vec6_of(force, vec_cross(payload->centre, force));
}

void senses_update(Senses* senses, const Link links[ARM_JOINTS], const HalWrench* wrist,
                   Vec6 acceleration) {
  for (int i = 0; i < ARM_JOINTS; i++) read_joint(senses, &links[i], i);
  if (senses->cycles < 1000) senses->cycles++;
  posture_at(&senses->posture, senses->feedback, &senses->tool);

  for (int i = 0; i < 3; i++) {
    senses->reading.at[i] = wrist->force_mn[i] * 1e-3;
    senses->reading.at[i + 3] = wrist->torque_unm[i] * 1e-6;
  }
  senses->external =
      vec6_sub(vec6_sub(senses->reading, senses->bias), payload_wrench(senses, acceleration));
  const Mat3* flange = &senses->posture.tip.rotation;
  const Vec3 force = vec6_linear(senses->external);
  const Vec3 moment = vec_sub(vec6_angular(senses->external), vec_cross(senses->tool.tip, force));
  senses->wrench = vec6_of(mat_apply(flange, force), mat_apply(flange, moment));
}
