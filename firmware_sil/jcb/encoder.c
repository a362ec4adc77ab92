#include "jcb/encoder.h"

enum { REACH_UNITS = 20 };

void encoder_configure(Encoder* encoder, int32_t counts, int64_t unit_q48, uint8_t bits,
                       Q16 filter) {
  encoder->scale = counts ? unit_q48 / counts : 0;
  encoder->reach = counts ? REACH_UNITS * fixed_abs(counts) : INT32_MAX;
  encoder->mask = (uint16_t)((UINT32_C(1) << bits) - 1U);
  encoder->filter = filter;
}

static Q24 travel(const Encoder* encoder, int32_t count) {
  return fixed_round(fixed_clamp(count, -encoder->reach, encoder->reach) * encoder->scale, 24);
}

void encoder_update(Encoder* encoder, uint16_t counter, int32_t rate_hz) {
  int32_t moved = encoder->started ? (uint16_t)(counter - encoder->counter) & encoder->mask : 0;
  if (moved > encoder->mask / 2) moved -= (int32_t)encoder->mask + 1;
  encoder->started = true;
  encoder->counter = counter;
  encoder->count = fixed_add(encoder->count, moved);
  encoder->position = fixed_add(encoder->offset, travel(encoder, encoder->count));
  const Q16 speed = fixed_mul(travel(encoder, moved), rate_hz, 8);
  encoder->speed = fixed_lowpass(encoder->speed, speed, encoder->filter);
}

void encoder_calibrate(Encoder* encoder, int32_t count_q8, Q24 position) {
  const Q24 fraction = fixed_round((count_q8 & 0xFF) * encoder->scale, 32);
  encoder->offset = fixed_sub(position, fixed_add(travel(encoder, count_q8 >> 8), fraction));
  encoder->position = fixed_add(encoder->offset, travel(encoder, encoder->count));
}
