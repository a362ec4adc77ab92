// An AS5048A on SPI, a byte at a time.
#ifndef ENCODER_H_
#define ENCODER_H_

#include <stdbool.h>
#include <stdint.h>

enum { ENCODER_COUNTS = 16384 };

// Whether the chip answers, and has finished its start-up.
bool encoder_ready(void);

// From −8192 to 8191. False, and `angle` stays, if the reply is damaged.
bool encoder_read(int16_t* angle);

#endif  // ENCODER_H_
