// The servo variant: position, speed and torque in cascade, or an impedance, on a current
// amplifier.
#include <string.h>

#include "jcb/amplifier.h"
#include "jcb/compliance.h"
#include "jcb/encoder.h"
#include "jcb/loop.h"
#include "jcb/notch.h"
#include "jcb/port.h"

// A set-point moves on at its speed for this long at most, should the next frame not come.
#define LONGEST_EXTRAPOLATION_US UINT32_C(10000)
#define Q32_A_MICROSECOND INT32_C(4295)

// An endless joint counts whole laps of this many turns apart, so that its counts stay small.
#define LAP_TURNS INT32_C(16)
#define LAP_Q24 INT32_C(1686629713)

typedef struct {
  Encoder motor;
  int64_t joint_scale;  // Q48 radians a count
  Q16 torque_filter, twist_filter;
  Q28 twist;  // motor less joint, filtered slowly
  int32_t laps;
  bool calibrated;
} Sensors;

// The terms are kept so that they can be logged.
typedef struct {
  uint32_t command_us;  // when the set-point came
  Q24 request, feedback;
  Q16 speed_request;
  Q16 proportional, integral;
  Q16 torque;
  Q16 excitation;  // added to the torque on its way out; only a test writes it
  Q16 output;
  uint8_t mode;  // of the last tick
} Cascade;

// What the motor gives and neither the gear nor the rotor's inertia takes is friction.
typedef struct {
  Q16 filter;
  Q16 speed;  // at the last tick
  Q16 torque;
} Friction;

static Sensors sensors;
static Compliance compliance;
static Cascade cascade;
static Friction friction;
static Notch notch;

void loop_init(void) {
  memset(&sensors, 0, sizeof sensors);
  amplifier_init();
}

bool loop_configure(const JcbConfig* config) {
  encoder_configure(&sensors.motor, config->encoder_counts, TWO_PI_Q48, (uint8_t)config->motor_bits,
                    fixed_lowpass_share(config->speed_filter, JCB_PERIOD_US));
  sensors.joint_scale = config->joint_counts ? TWO_PI_Q48 / config->joint_counts : 0;
  sensors.torque_filter = fixed_lowpass_share(config->torque_filter, JCB_PERIOD_US);
  sensors.twist_filter = fixed_lowpass_share(config->twist_filter, JCB_PERIOD_US);
  friction.filter = fixed_lowpass_share(config->friction_filter, JCB_PERIOD_US);
  notch_configure(&notch, config, JCB_RATE_HZ);
  return amplifier_configure(config) && config->encoder_counts && config->joint_counts &&
         config->torque_constant;
}

static Q24 twist_of(const Measured* measured) {
  return fixed_wrap_sub(measured->encoder, measured->position);
}

// A flexible gear is the torque sensor: its twist lies between the two encoders. A rigid one leaves
// only the motor's current to go by.
static Q16 gear_torque(const Measured* measured, const JcbConfig* config) {
  if (!config->gear_stiffness) return amplifier_torque(cascade.output, config);
  return fixed_mul(twist_of(measured), config->gear_stiffness, 8);
}

// It wraps, as counters and positions do.
static int32_t in_laps(int32_t laps, int32_t each) {
  return (int32_t)((uint32_t)laps * (uint32_t)each);
}

// The joint encoder's count within its lap. Both encoders start a new lap together.
static int32_t joint_count(const JcbConfig* config) {
  const int32_t lap = LAP_TURNS * config->joint_counts;
  const int32_t count = fixed_wrap_sub(
      port_joint_encoder(), fixed_wrap_add(config->joint_zero, in_laps(sensors.laps, lap)));
  if (fixed_abs(count) <= fixed_abs(lap) || !lap || !jcb_is_endless(config)) return count;
  const int32_t laps = count / lap;
  sensors.laps = fixed_wrap_add(sensors.laps, laps);
  sensors.motor.count =
      fixed_wrap_sub(sensors.motor.count, in_laps(laps, LAP_TURNS * config->encoder_counts));
  return count % lap;
}

// Twist and torque are known only once the motor's encoder is calibrated.
void loop_sense(Measured* measured, const JcbConfig* config) {
  const int32_t reach = 20 * fixed_abs(config->joint_counts);
  const int32_t count = fixed_clamp(joint_count(config), -reach, reach);
  const Q24 origin = in_laps(sensors.laps, LAP_Q24);
  encoder_update(&sensors.motor, port_motor_encoder(0), JCB_RATE_HZ);
  measured->position = fixed_wrap_add(origin, fixed_round(count * sensors.joint_scale, 24));
  measured->encoder = fixed_wrap_add(origin, sensors.motor.position);
  measured->speed = sensors.motor.speed;
  amplifier_sense(measured, config);
  if (!sensors.calibrated) return;
  sensors.twist =
      fixed_lowpass(sensors.twist, fixed_scale(twist_of(measured), 4), sensors.twist_filter);
  measured->torque =
      fixed_lowpass(measured->torque, gear_torque(measured, config), sensors.torque_filter);
}

// The motor's encoder is absolute within a turn, so the joint's only has to say which turn it is.
// The twist under the load at power-up is then measured, and not taken for an offset.
void loop_calibrate(Measured* measured, const JcbConfig* config) {
  Encoder* motor = &sensors.motor;
  const int32_t turn = (int32_t)motor->mask + 1;
  const Q24 origin = in_laps(sensors.laps, LAP_Q24);
  const int32_t expected =
      fixed_narrow(fixed_wrap_sub(measured->position, origin) * (INT64_C(1) << 24) / motor->scale);
  const int32_t lapped = in_laps(sensors.laps, LAP_TURNS * config->encoder_counts);
  int32_t ahead = (int32_t)((motor->counter - (uint32_t)lapped - (uint32_t)expected) & motor->mask);
  if (ahead >= turn / 2) ahead -= turn;
  motor->count = fixed_add(expected, ahead);
  encoder_calibrate(motor, 0, 0);
  measured->encoder = fixed_wrap_add(origin, motor->position);
  measured->torque = gear_torque(measured, config);
  sensors.twist = fixed_scale(twist_of(measured), 4);
  sensors.calibrated = true;
}

void loop_start(const Measured* measured) {
  compliance.deflection = 0;
  cascade.integral = 0;
  cascade.mode = JCB_MODE_IDLE;
  friction.speed = measured->speed;
  friction.torque = 0;
  notch_settle(&notch, measured->torque);
}

void loop_command(const Command* command, const JcbConfig* config) {
  cascade.command_us = port_micros();
  compliance_tune(&compliance, command->ks, command->damping, config, JCB_RATE_HZ);
}

static Q24 error_to(Q24 position, const JcbConfig* config) {
  return jcb_is_endless(config) ? fixed_wrap_sub(position, cascade.feedback)
                                : fixed_sub(position, cascade.feedback);
}

static Q16 speed_towards(Q24 position, const JcbConfig* config) {
  return fixed_mul(error_to(position, config), config->position_gain, 24);
}

static Q16 position_loop(const Command* command, const Measured* measured,
                         const JcbConfig* config) {
  uint32_t age_us = port_micros() - cascade.command_us;
  if (age_us > LONGEST_EXTRAPOLATION_US) age_us = LONGEST_EXTRAPOLATION_US;
  const Q24 moved = fixed_mul(command->speed, (int32_t)age_us * Q32_A_MICROSECOND, 24);

  // Without limits only the deflection is bounded, so it is taken about a target of 0.
  const Q24 origin = jcb_is_endless(config) ? command->position : 0;
  const Q24 request = compliance_request(&compliance, fixed_add(command->position - origin, moved),
                                         fixed_sub(measured->torque, command->torque), config);
  cascade.request = fixed_wrap_add(origin, request);
  return fixed_add(command->speed, speed_towards(cascade.request, config));
}

// Near a joint limit the speed is no more than the position loop would use to get there.
static Q16 speed_loop(Q16 request, Q16 feedforward, const Measured* measured,
                      const JcbConfig* config) {
  if (!jcb_is_endless(config)) {
    request = fixed_clamp(request, speed_towards(compliance_limit(-INT32_MAX, config), config),
                          speed_towards(compliance_limit(INT32_MAX, config), config));
  }
  cascade.speed_request = fixed_clamp(request, -config->speed_limit, config->speed_limit);
  cascade.proportional =
      fixed_mul(fixed_sub(cascade.speed_request, measured->speed), config->speed_gain, 16);
  const Q16 torque = fixed_add(fixed_add(cascade.proportional, cascade.integral), feedforward);

  // The integral rests while it would push a saturated output further.
  if (fixed_abs(torque) < config->torque_limit || (torque > 0) != (cascade.proportional > 0)) {
    const Q16 growth = fixed_mul(cascade.proportional, config->speed_integral, 16) / JCB_RATE_HZ;
    cascade.integral = fixed_clamp(fixed_add(cascade.integral, growth), -config->torque_limit,
                                   config->torque_limit);
  }
  return torque;
}

// A spring and a damper, with no memory, so the gains may change in every frame. Only the torque is
// limited: a leg is often sent a target beyond its travel, to make it push.
static Q16 impedance(const Command* command, const Measured* measured, const JcbConfig* config) {
  cascade.request = command->position;
  cascade.speed_request = command->speed;
  cascade.integral = 0;
  cascade.proportional =
      fixed_add(fixed_mul_half(error_to(command->position, config), command->kp, 8),
                fixed_mul_half(fixed_sub(command->speed, measured->speed), command->kd, 0));
  return fixed_add(command->torque, cascade.proportional);
}

static bool past_a_limit(const Measured* measured, const JcbConfig* config) {
  if (fixed_abs(measured->speed) > config->speed_limit) return true;
  return !jcb_is_endless(config) &&
         compliance_limit(measured->position, config) != measured->position;
}

// It runs in every mode, so that the estimate is ready when torque mode begins. On a rigid gear
// nothing tells friction from the load.
static void observe_friction(const Measured* measured, const JcbConfig* config) {
  if (!config->rotor_inertia || !config->gear_stiffness) return;
  const Q16 acceleration =
      fixed_narrow((int64_t)fixed_sub(measured->speed, friction.speed) * JCB_RATE_HZ);
  const Q16 taken =
      fixed_add(gear_torque(measured, config), fixed_mul(acceleration, config->rotor_inertia, 16));
  friction.torque =
      fixed_lowpass(friction.torque, fixed_sub(cascade.torque, taken), friction.filter);
  friction.speed = measured->speed;
}

uint8_t loop_run(uint8_t mode, const Command* command, const Measured* measured,
                 const JcbConfig* config) {
  if (!amplifier_ready(config)) return amplifier_run(0, config);

  // The motor's encoder keeps the loop stable, and the joint's makes it accurate.
  cascade.feedback = fixed_wrap_sub(measured->encoder, fixed_round(sensors.twist, 4));

  observe_friction(measured, config);

  Q16 torque = command->torque;
  if (mode == JCB_MODE_IMPEDANCE) {
    torque = impedance(command, measured, config);
  } else if (mode == JCB_MODE_TORQUE) {
    if (past_a_limit(measured, config)) return JCB_FAULT_LIMIT;
    cascade.proportional = cascade.integral = 0;
    torque = fixed_add(torque, friction.torque);
  } else {
    // The integral takes over the torque that there was, so nothing jumps.
    if (cascade.mode >= JCB_MODE_TORQUE) cascade.integral = fixed_sub(cascade.torque, torque);
    const Q16 speed =
        mode == JCB_MODE_SPEED ? command->speed : position_loop(command, measured, config);
    torque = speed_loop(speed, torque, measured, config);
  }
  cascade.mode = mode;
  cascade.torque =
      fixed_clamp(notch_update(&notch, torque), -config->torque_limit, config->torque_limit);
  cascade.output = fixed_add(cascade.torque, cascade.excitation);
  return amplifier_run(cascade.output, config);
}

void loop_stop(void) {
  cascade.torque = cascade.output = 0;
  amplifier_stop();
}

Health loop_health(uint8_t axis, const Measured* measured, const JcbConfig* config) {
  (void)axis;
  return (Health){measured->encoder, measured->position, Q16_ONE,
                  fixed_abs(cascade.torque) >= config->torque_limit};
}
