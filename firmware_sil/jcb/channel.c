#include "jcb/channel.h"

#include "jcb/jcb.h"
#include "jcb/port.h"

enum { MEAN_SAMPLES = 32 };

void channel_configure(Channel* channel, const JcbConfig* config, int32_t counts,
                       int64_t unit_q48) {
  encoder_configure(&channel->encoder, counts, unit_q48, 16,
                    fixed_lowpass_share(config->speed_filter, JCB_PERIOD_US));
  channel->load_filter = fixed_lowpass_share(config->torque_filter, JCB_PERIOD_US);
}

// The span is the angle across all 4096 codes.
static Q24 pot_angle(int32_t code_q8, const JcbConfig* config) {
  return fixed_mul(code_q8 - config->pot_zero * 16, config->pot_span, 8);
}

void channel_sense(Channel* channel, uint8_t axis, const JcbConfig* config) {
  const int32_t code_q8 = (int32_t)port_potentiometer(axis) * 256;
  encoder_update(&channel->encoder, port_motor_encoder(axis), JCB_RATE_HZ);
  channel->potentiometer = pot_angle(code_q8, config);

  // A plain mean of the first samples, then a low-pass filter.
  if (channel->samples < MEAN_SAMPLES) channel->samples++;
  const Q16 share = Q16_ONE / channel->samples;
  channel->mean_code = fixed_lowpass(channel->mean_code, code_q8, share);
  channel->mean_count =
      fixed_lowpass(channel->mean_count, fixed_scale(channel->encoder.count, 8), share);

#if JCB_VARIANT != JCB_POSITION
  const int32_t load_q4 = (int32_t)port_load_cell(axis) * 16 - config->load_zero;
  channel->load =
      fixed_lowpass(channel->load, fixed_mul(load_q4, config->load_span, 4), channel->load_filter);
#endif
}

Q24 channel_mean_angle(const Channel* channel, const JcbConfig* config) {
  return pot_angle(channel->mean_code, config);
}

void channel_aim(Channel* channel, Q24 goal, const JcbConfig* config) {
  channel->goal = goal;
  channel->ramp_ticks = (uint16_t)((config->ramp_time + JCB_PERIOD_US - 1) / JCB_PERIOD_US);
}

Q24 channel_next_target(Channel* channel) {
  if (channel->ramp_ticks > 1) {
    channel->target += fixed_sub(channel->goal, channel->target) / channel->ramp_ticks--;
  } else {
    channel->target = channel->goal;
  }
  return channel->target;
}

void channel_drive(uint8_t axis, Q16 duty) {
  port_bridge(axis, duty >= 0, duty < 0, (uint16_t)fixed_mul(fixed_abs(duty), PORT_PWM_PERIOD, 16));
}

void channel_brake(uint8_t axis) {
  port_bridge(axis, true, true, 0);
}
