// What the servo needs of its chip, and the interrupts that the chip calls.
#ifndef BOARD_H_
#define BOARD_H_

#include <stdint.h>

namespace board {

constexpr int32_t kPwmHz = 20000;
constexpr int16_t kPwmPeriod = 4000;

uint16_t Encoder();
uint16_t CurrentAdc();
void SetPwm(int16_t duty);
void CanSend(uint16_t id, const void* data, uint8_t length);

}  // namespace board

void PwmInterrupt();
void CanInterrupt(uint16_t id, const uint8_t* data, uint8_t length);

#endif  // BOARD_H_
