// The position and torque-feedback variants: one motor on one joint.
#include <string.h>

#include "jcb/channel.h"
#include "jcb/compliance.h"
#include "jcb/loop.h"
#include "jcb/pid.h"

static Channel channel;
static Compliance compliance;
static Pid pid;

void loop_init(void) {
  memset(&channel, 0, sizeof channel);
}

bool loop_configure(const JcbConfig* config) {
  channel_configure(&channel, config, config->encoder_counts, TWO_PI_Q48);
  return config->encoder_counts && config->pot_span &&
         (JCB_VARIANT == JCB_POSITION || config->load_span);
}

void loop_sense(Measured* measured, const JcbConfig* config) {
  channel_sense(&channel, 0, config);
  measured->position = channel.potentiometer;
  measured->encoder = channel.encoder.position;
  measured->speed = channel.encoder.speed;
  measured->torque = channel.load;
}

void loop_calibrate(Measured* measured, const JcbConfig* config) {
  encoder_calibrate(&channel.encoder, channel.mean_count, channel_mean_angle(&channel, config));
  measured->encoder = channel.encoder.position;
}

void loop_start(const Measured* measured) {
  compliance.deflection = 0;
  pid.integral = 0;
  channel.target = measured->encoder;
}

// Without a load cell there is no spring-damper, and Ks only scales the gains.
void loop_command(const Command* command, const JcbConfig* config) {
  const uint8_t ks = JCB_VARIANT == JCB_POSITION ? (uint8_t)JCB_RIGID : command->ks;
  channel_aim(&channel, command->position, config);
  compliance_tune(&compliance, ks, command->damping, config, JCB_RATE_HZ);
}

uint8_t loop_run(uint8_t mode, const Command* command, const Measured* measured,
                 const JcbConfig* config) {
  (void)mode;
  const PidFeedback feedback = {measured->encoder, measured->position, measured->speed};
  pid.request = compliance_request(&compliance, channel_next_target(&channel),
                                   fixed_sub(measured->torque, command->torque), config);
  pid.gains = pid_single_gains(config, command->ks, measured->torque);
  channel_drive(0, pid_update(&pid, &feedback, config, JCB_RATE_HZ));
  return JCB_FAULT_NONE;
}

void loop_stop(void) {
  pid.duty = 0;
  channel_brake(0);
}

Health loop_health(uint8_t axis, const Measured* measured, const JcbConfig* config) {
  (void)axis;
  return (Health){measured->encoder, measured->position, Q16_ONE,
                  fixed_abs(pid.duty) >= config->duty_limit * 2};
}
