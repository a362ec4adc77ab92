#include "jcb/protocol.h"

#include <string.h>

static uint8_t checksum(const uint8_t* bytes, uint8_t variant) {
  uint8_t sum = 0;
  for (int i = 0; i < JCB_FRAME_SIZE(variant) - 1; i++) sum = (uint8_t)(sum + bytes[i]);
  return sum;
}

// Low byte first.
static uint8_t* put(uint8_t* at, int32_t word, uint8_t size) {
  for (uint8_t i = 0; i < size; i++) *at++ = (uint8_t)((uint32_t)word >> (8 * i));
  return at;
}

static const uint8_t* get(int32_t* word, const uint8_t* at, uint8_t size) {
  uint32_t bits = 0;
  for (uint8_t i = 0; i < size; i++) bits |= (uint32_t)*at++ << (8 * i);
  *word = (int32_t)bits;
  return at;
}

void jcb_pack_frame(uint8_t* bytes, const JcbFrame* frame, uint8_t variant) {
  const bool wide = variant == JCB_SERVO;
  uint8_t* at = put(bytes, frame->mode, 1);
  for (int axis = 0; axis < JCB_AXIS_COUNT(variant); axis++) {
    for (int i = 0; i < (wide ? 3 : 1); i++) at = put(at, frame->slot[axis].word[i], wide ? 4 : 2);
    *at++ = frame->slot[axis].byte;
  }
  if (variant == JCB_DUAL) *at++ = 0;
  *at = checksum(bytes, variant);
}

bool jcb_unpack_frame(JcbFrame* frame, const uint8_t* bytes, uint8_t variant) {
  const bool wide = variant == JCB_SERVO;
  const uint8_t* at = bytes;
  memset(frame, 0, sizeof *frame);
  frame->mode = *at++;
  for (int axis = 0; axis < JCB_AXIS_COUNT(variant); axis++) {
    for (int i = 0; i < (wide ? 3 : 1); i++) at = get(&frame->slot[axis].word[i], at, wide ? 4 : 2);
    frame->slot[axis].byte = *at++;
  }
  return bytes[JCB_FRAME_SIZE(variant) - 1] == checksum(bytes, variant);
}

void jcb_pack_report(uint8_t* bytes, const JcbReport* report, uint8_t variant) {
  uint8_t* at = bytes;
  for (int axis = 0; axis < JCB_AXIS_COUNT(variant); axis++) {
    for (int i = 0; i < 2; i++) at = put(at, report->word[axis][i], 2);
  }
  *at = checksum(bytes, variant);
}

bool jcb_unpack_report(JcbReport* report, const uint8_t* bytes, uint8_t variant) {
  const uint8_t* at = bytes;
  memset(report, 0, sizeof *report);
  for (int axis = 0; axis < JCB_AXIS_COUNT(variant); axis++) {
    for (int i = 0; i < 2; i++) {
      int32_t word = 0;
      at = get(&word, at, 2);
      report->word[axis][i] = jcb_signed(word);
    }
  }
  return *at == checksum(bytes, variant);
}
