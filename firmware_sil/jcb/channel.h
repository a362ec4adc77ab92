// One channel of an I2C board: its motor, encoder, potentiometer and load cell, and the ramp that
// smooths its targets.
#ifndef JCBSIM_JCB_CHANNEL_H_
#define JCBSIM_JCB_CHANNEL_H_

#include "jcb/encoder.h"
#include "jcb/parameters.h"

typedef struct {
  Encoder encoder;
  Q24 potentiometer;
  Q16 load;  // N·m or N, filtered
  Q16 load_filter;

  // Code and count, Q8, through the same filter: they belong together even if the joint is moving.
  int32_t mean_code, mean_count;
  uint8_t samples;

  Q24 target, goal;
  uint16_t ramp_ticks;  // left until the target is at the goal
} Channel;

// `counts` of the encoder make `unit_q48`.
void channel_configure(Channel* channel, const JcbConfig* config, int32_t counts, int64_t unit_q48);

void channel_sense(Channel* channel, uint8_t axis, const JcbConfig* config);

// The angle that goes with Channel.mean_count.
Q24 channel_mean_angle(const Channel* channel, const JcbConfig* config);

// Starts a ramp to `goal`, which takes ramp_time.
void channel_aim(Channel* channel, Q24 goal, const JcbConfig* config);

// One tick along the ramp.
Q24 channel_next_target(Channel* channel);

// The duty's sign sets the complementary pins, and its size the PWM.
void channel_drive(uint8_t axis, Q16 duty);

// PWM 0, with both high sides on, so that the motor brakes in either direction.
void channel_brake(uint8_t axis);

#endif  // JCBSIM_JCB_CHANNEL_H_
