// A PID position loop in integers. It knows nothing of jcbsim: put your own firmware in its place.
#include "board.h"

// In 1/256 of a PWM count, for each encoder count and tick.
enum { KP = 1500, KI = 8, KD = 38000 };

static uint16_t last_count;
static int32_t position, integral;

void control_init(void) {
  last_count = board_encoder();
}

void control_tick(void) {
  const uint16_t count = board_encoder();
  const int32_t moved = (int16_t)(count - last_count);
  last_count = count;
  position += moved;

  const int32_t error = board_target() - position;
  int32_t duty = (KP * error + integral - KD * moved) / 256;
  if (duty > PWM_PERIOD) {
    duty = PWM_PERIOD;
  } else if (duty < -PWM_PERIOD) {
    duty = -PWM_PERIOD;
  } else {
    integral += KI * error;
  }
  board_pwm((int16_t)duty);
}
