// The dual variant: a spring-damper for each ankle joint, and a PD loop for each screw.
//
// Channel 0 has the pitch potentiometer and screw 0, channel 1 the roll potentiometer and screw 1.
// The ankle's geometry is that of the first axis's parameters.
#include <string.h>

#include "jcb/ankle.h"
#include "jcb/channel.h"
#include "jcb/compliance.h"
#include "jcb/loop.h"
#include "jcb/pid.h"

#define METRE_Q48 (INT64_C(1) << 48)

static Channel channel[2];
static Compliance compliance[2];
static Pid pid[2];

void loop_init(void) {
  memset(channel, 0, sizeof channel);
}

bool loop_configure(const JcbConfig* config) {
  bool scaled = config->screw_back && config->screw_side && config->screw_length;
  for (uint8_t i = 0; i < 2; i++) {
    channel_configure(&channel[i], &config[i], config[i].screw_counts, METRE_Q48);
    scaled = scaled && config[i].screw_counts && config[i].pot_span && config[i].load_span;
  }
  return scaled;
}

void loop_sense(Measured* measured, const JcbConfig* config) {
  Q16 torque[2];
  for (uint8_t i = 0; i < 2; i++) channel_sense(&channel[i], i, &config[i]);
  ankle_torque(torque, channel[0].load, channel[1].load, config);
  for (uint8_t i = 0; i < 2; i++) {
    measured[i].position = channel[i].potentiometer;
    measured[i].torque = torque[i];
  }
}

void loop_calibrate(Measured* measured, const JcbConfig* config) {
  (void)measured;
  Q24 travel[2];
  ankle_travel(travel, channel_mean_angle(&channel[0], &config[0]),
               channel_mean_angle(&channel[1], &config[1]), config);
  for (uint8_t i = 0; i < 2; i++) {
    encoder_calibrate(&channel[i].encoder, channel[i].mean_count, travel[i]);
  }
}

void loop_start(const Measured* measured) {
  for (uint8_t i = 0; i < 2; i++) {
    compliance[i].deflection = 0;
    channel[i].target = measured[i].position;
  }
}

// Both screws move both joints, so their gain follows the stiffer joint.
void loop_command(const Command* command, const JcbConfig* config) {
  const uint8_t ks = command[0].ks > command[1].ks ? command[0].ks : command[1].ks;
  for (uint8_t i = 0; i < 2; i++) {
    channel_aim(&channel[i], command[i].position, &config[i]);
    compliance_tune(&compliance[i], command[i].ks, command[i].damping, &config[i], JCB_RATE_HZ);
    pid[i].gains = pid_dual_gains(&config[i], ks);
  }
}

uint8_t loop_run(uint8_t mode, const Command* command, const Measured* measured,
                 const JcbConfig* config) {
  (void)mode;
  Q24 angle[2];
  Q24 travel[2];
  for (uint8_t i = 0; i < 2; i++) {
    angle[i] = compliance_request(&compliance[i], channel_next_target(&channel[i]),
                                  fixed_sub(measured[i].torque, command[i].torque), &config[i]);
  }
  ankle_travel(travel, angle[0], angle[1], config);
  for (uint8_t i = 0; i < 2; i++) {
    const PidFeedback feedback = {channel[i].encoder.position, travel[i], channel[i].encoder.speed};
    pid[i].request = travel[i];
    channel_drive(i, pid_update(&pid[i], &feedback, &config[i], JCB_RATE_HZ));
  }
  return JCB_FAULT_NONE;
}

void loop_stop(void) {
  for (uint8_t i = 0; i < 2; i++) {
    pid[i].duty = 0;
    channel_brake(i);
  }
}

// The first axis works out both screws' lengths from the potentiometers, which is costly.
Health loop_health(uint8_t axis, const Measured* measured, const JcbConfig* config) {
  static Q24 travel[2];
  if (axis == 0 && (config[0].sensor_limit || config[1].sensor_limit)) {
    ankle_travel(travel, measured[0].position, measured[1].position, config);
  }
  return (Health){channel[axis].encoder.position, travel[axis], config->screw_back,
                  fixed_abs(pid[axis].duty) >= config[axis].duty_limit * 2};
}
