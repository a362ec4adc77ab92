// What the control code needs of its chip, and what the chip calls.
#ifndef BOARD_H_
#define BOARD_H_

#include <stdint.h>

enum { CONTROL_HZ = 1000, PWM_PERIOD = 1000, COUNTS_A_TURN = 12800 };

int32_t board_target(void);  // in encoder counts
uint16_t board_encoder(void);
void board_pwm(int16_t duty);

void control_init(void);
void control_tick(void);

#endif  // BOARD_H_
