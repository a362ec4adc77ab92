#include "jcb/notch.h"

// Radians a tick, for a frequency in sixteenths of a hertz.
static Q24 phase_step(int32_t frequency_q4, int32_t rate_hz) {
  return fixed_round(TWO_PI_Q48 / rate_hz * frequency_q4, 28);
}

void notch_configure(Notch* notch, const JcbConfig* config, int32_t rate_hz) {
  Q28 sine = 0;
  Q28 cosine = 0;

  // The poles' radius squared is (1 − tan b) / (1 + tan b), where b is half the width.
  fixed_sin_cos(&sine, &cosine, phase_step(config->notch_width, rate_hz) / 2);
  notch->second = (Q28)((int64_t)(cosine - sine) * Q28_ONE / (cosine + sine));
  notch->gain = (Q28_ONE - notch->second) / 2;
  fixed_sin_cos(&sine, &cosine, phase_step(config->notch_frequency, rate_hz));
  notch->first = fixed_mul(Q28_ONE + notch->second, cosine, 28);
  notch->depth = config->notch_frequency ? config->notch_depth : 0;
}

void notch_settle(Notch* notch, Q16 input) {
  notch->input[0] = notch->input[1] = input;
  notch->band[0] = notch->band[1] = 0;
}

Q16 notch_update(Notch* notch, Q16 input) {
  if (notch->depth == 0) return input;
  const Q16 band = fixed_round((int64_t)notch->gain * fixed_sub(input, notch->input[1]) +
                                   (int64_t)notch->first * notch->band[0] -
                                   (int64_t)notch->second * notch->band[1],
                               28);
  notch->input[1] = notch->input[0];
  notch->input[0] = input;
  notch->band[1] = notch->band[0];
  notch->band[0] = band;
  return fixed_sub(input, fixed_mul(band, notch->depth, 16));
}
