// A PD position loop. It knows nothing of jcbsim: put your own firmware in its place.
#include "board.h"

static uint16_t last_count;
static float position, speed, amps;

void control_init(void) {
  last_count = board_motor_encoder();
}

void control_tick(void) {
  const JointConfig* config = board_config();

  // The motor's encoder is the finer, so it gives the speed.
  const uint16_t count = board_motor_encoder();
  float moved = (float)count - (float)last_count;
  last_count = count;
  if (moved > config->motor_turn / 2) moved -= config->motor_turn;
  if (moved < -config->motor_turn / 2) moved += config->motor_turn;
  speed = moved * config->motor_scale * (float)CONTROL_HZ;
  position = config->joint_zero + (float)board_joint_encoder() * config->joint_scale;

  amps = (config->kp * (board_target() - position) - config->kd * speed) * config->amps_per_nm;
  if (amps > config->peak_amps) amps = config->peak_amps;
  if (amps < -config->peak_amps) amps = -config->peak_amps;
  board_current(amps);
}
