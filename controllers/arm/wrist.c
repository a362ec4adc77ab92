#include "controllers/arm/wrist.h"

static const double LIGHT = 0.5;  // kg; between the two, both ways have a share
static const double HEAVY = 1;

static const double SATURATED = 0.99;  // of the sensor's range

// Of each of two filter stages, in s a kg: the encoders' steps shake a heavier payload harder.
static const double FILTER_TIME = 0.0006;

// The gears tell nothing of a force that passes closer than this to every joint's axis, in m.
static const double SHORTEST_LEVER = 0.02;

static bool is_saturated(Vec6 reading, int axis) {
  return fabs(reading.at[axis]) > SATURATED * (axis < 3 ? arm.force_range : arm.torque_range);
}

// Of the first `count` axes.
static bool any_saturated(Vec6 reading, int count) {
  bool any = false;
  for (int axis = 0; axis < count; axis++) any |= is_saturated(reading, axis);
  return any;
}

// What the payload's weight and inertia put on the sensor.
static Vec6 payload_wrench(const Posture* posture, const Tool* tool, VecN speed,
                           VecN acceleration) {
  const Mat3* flange = &posture->tip.rotation;
  const Body* payload = &tool->payload;
  if (payload->mass == 0) return (Vec6){{0}};
  const Vec6 tip = vec6_add(posture_twist(posture, acceleration), posture_drift(posture, speed));
  const Vec3 spin = vec6_angular(posture_twist(posture, speed));
  const Vec3 lever = mat_apply(flange, vec_sub(payload->centre, tool->tip));
  const Vec3 felt = vec_add(
      vec_sub(vec6_linear(tip), arm.gravity),
      vec_add(vec_cross(vec6_angular(tip), lever), vec_cross(spin, vec_cross(spin, lever))));
  const Vec3 force = mat_apply_transposed(flange, vec_scale(felt, -payload->mass));
  return vec6_of(force, vec_cross(payload->centre, force));
}

// The joints' torques for a unit load on each of the sensor's axes, one axis a row.
static void levers_of(VecN levers[6], const Posture* posture) {
  const Mat3* flange = &posture->tip.rotation;
  Jacobian jacobian;
  arm_jacobian(&jacobian, &arm, &posture->frames, (Vec3){0});
  for (int i = 0; i < arm.count; i++) {
    const Vec6 own = vec6_of(mat_apply_transposed(flange, vec6_linear(jacobian.column[i])),
                             mat_apply_transposed(flange, vec6_angular(jacobian.column[i])));
    for (int axis = 0; axis < 6; axis++) levers[axis].at[i] = own.at[axis];
  }
}

// The load on the saturated axes beyond their reading: the least-squares answer to the gear torques
// that the links' motion and the reading leave unexplained.
static Vec6 beyond_range(const Wrist* wrist, const WristInput* input, const Posture* posture) {
  const Course* course = &input->measured;
  const Vec6 reading = wrist->readings[1];
  VecN levers[6] = {0};
  levers_of(levers, posture);
  const VecN links =
      arm_inverse_dynamics(&arm, &(Body){0}, &posture->frames,
                           &(ArmMotion){&course->speed, &course->acceleration, arm.gravity});
  VecN read = {{0}};
  for (int axis = 0; axis < 6; axis++) {
    read = vecn_step(read, levers[axis], reading.at[axis] - input->bias.at[axis]);
    levers[axis] = is_saturated(reading, axis) ? gears_weigh(levers[axis]) : (VecN){{0}};
  }
  const VecN unexplained = vecn_sub(vecn_sub(links, wrist->gear_torque), read);
  const double shortest = SHORTEST_LEVER * arm.scale.length;
  const Mat6 normal = rows_gram(levers, shortest * shortest);
  Mat6 inverse;
  if (!mat6_invert(&inverse, &normal)) return (Vec6){{0}};
  return mat6_apply(&inverse, rows_apply(levers, gears_weigh(unexplained)));
}

// Reading, motion and torques are all of the same moment, two cycles ago.
static Vec6 measured_external(const Wrist* wrist, const WristInput* input) {
  const Course* course = &input->measured;
  Posture posture;
  posture_at(&posture, course->position, input->tool);
  Vec6 load = vec6_sub(wrist->readings[1], input->bias);
  if (any_saturated(wrist->readings[1], 6))
    load = vec6_add(load, beyond_range(wrist, input, &posture));
  return vec6_sub(load, payload_wrench(&posture, input->tool, course->speed, course->acceleration));
}

Vec6 wrist_external(Wrist* wrist, const WristInput* input) {
  const double mass = input->tool->payload.mass / arm.scale.mass;
  const double heavy = limit((mass - LIGHT) / (HEAVY - LIGHT), 0, 1);
  Vec6 external =
      vec6_sub(vec6_sub(input->reading, input->bias),
               payload_wrench(input->posture, input->tool, input->speed, input->acceleration));
  const double filter_time = FILTER_TIME * mass;
  if (heavy > 0) {
    const double share = ARM_PERIOD / (ARM_PERIOD + filter_time);
    wrist->filter[0] = vec6_towards(wrist->filter[0], measured_external(wrist, input), share);
    wrist->filter[1] = vec6_towards(wrist->filter[1], wrist->filter[0], share);
    external = vec6_towards(external, wrist->filter[1], heavy);
  }
  wrist->delay = heavy * 2 * (ARM_PERIOD + filter_time);
  wrist->blind = heavy < 1 && any_saturated(input->reading, 3);
  wrist->readings[1] = wrist->readings[0];
  wrist->readings[0] = input->reading;
  wrist->gear_torque = input->gear_torque;
  return external;
}
