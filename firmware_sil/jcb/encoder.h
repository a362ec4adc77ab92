// Follows a motor encoder's counter through its wraps, and scales it to the joint.
#ifndef JCBSIM_JCB_ENCODER_H_
#define JCBSIM_JCB_ENCODER_H_

#include <stdbool.h>

#include "jcb/fixed.h"

typedef struct {
  int64_t scale;  // Q48 radians or metres a count
  int32_t reach;  // the most counts from the start that a Q24 position can hold
  Q16 filter;     // of the speed
  uint16_t mask;  // of the counter's bits

  bool started;
  uint16_t counter;
  int32_t count;  // since the first reading
  Q24 offset;
  Q24 position;
  Q16 speed;
} Encoder;

// `counts` make `unit_q48`: a turn, or a metre. A negative number reverses the encoder.
void encoder_configure(Encoder* encoder, int32_t counts, int64_t unit_q48, uint8_t bits,
                       Q16 filter);

// The counter must move by less than half its range between two calls.
void encoder_update(Encoder* encoder, uint16_t counter, int32_t rate_hz);

// Sets the offset so that the count `count_q8` / 256 stands for `position`.
void encoder_calibrate(Encoder* encoder, int32_t count_q8, Q24 position);

#endif  // JCBSIM_JCB_ENCODER_H_
