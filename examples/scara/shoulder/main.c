// The shoulder's firmware: a superloop that writes registers by name, and is paced by a delay.
// Its target comes as a hobby servo's pulse: 1500 µs, and 500 µs more for each radian.
#include <stdio.h>

#include "encoder.h"
#include "mcu.h"

enum { TOP = 1000, MOST_MISSES = 10 };

// In 1/64 of a PWM count, for each encoder count and pass of the loop.
enum { KP = 260, KI = 2, KD = 7000 };

static int16_t angle;
static int32_t speed, integral;  // the speed is in 1/16 count a pass
static uint8_t misses;

static void drive(int32_t duty) {
  PIN_FORWARD = duty >= 0;
  PIN_BACKWARD = duty < 0;
  if (duty < 0) duty = -duty;
  PWM_DUTY = (uint16_t)(duty < TOP ? duty : TOP);
}

static void control(int16_t moved) {
  const int32_t target = ((int32_t)PULSE_WIDTH - 1500) * ENCODER_COUNTS / 3142;
  const int32_t error = target - angle;
  speed += (16 * (int32_t)moved - speed) / 4;
  const int32_t duty = (KP * error + integral - KD * speed / 16) / 64;
  if (duty > -TOP && duty < TOP) integral += KI * error;
  drive(duty);
}

int main(void) {
  PWM_TOP = TOP;
  PIN_SELECT = 1;
  delay_us(10000);
  while (!encoder_ready() || !encoder_read(&angle)) delay_us(1000);
  printf("ready at count %d\n", angle);
  PIN_ENABLE = 1;

  for (;;) {
    const int16_t before = angle;
    if (encoder_read(&angle)) {
      misses = 0;
      control((int16_t)(angle - before));
    } else if (++misses == MOST_MISSES) {
      puts("the encoder is lost");
      PIN_FORWARD = PIN_BACKWARD = 1;  // shorts the motor
      WATCHDOG = 300000;
      for (;;) delay_us(1000);  // until the watchdog starts it afresh
    }
    WATCHDOG = 50000;
    delay_us(930);
  }
}
