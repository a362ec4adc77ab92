#include "jcb/fixed.h"

#define HALF_PI_Q24 INT32_C(26353589)

int32_t fixed_mul_half(int32_t value, uint16_t half, uint8_t shift) {
  const int exponent = half >> 10;
  const int64_t product = (int64_t)value * (exponent ? (half & 0x3FF) + 0x400 : 2 * half);
  const int down = 25 + shift - exponent;
  if (down > 0) return fixed_round(product, (uint8_t)down);
  return fixed_scale(fixed_narrow(product), (uint8_t)fixed_min(-down, 31));
}

Q16 fixed_from_half(uint16_t half) {
  const Q16 size = fixed_mul_half(Q16_ONE, half & 0x7FFFU, 0);
  return half & 0x8000U ? -size : size;
}

Q16 fixed_lowpass_share(int32_t time_constant_us, int32_t period_us) {
  return period_us * Q16_ONE / (time_constant_us + period_us);
}

// Taylor series in Horner's form, to the 13th and 12th power.
void fixed_sin_cos(Q28* sine, Q28* cosine, Q24 angle) {
  static const Q28 reciprocals[6][2] = {
      {Q28_ONE / 156, Q28_ONE / 132}, {Q28_ONE / 110, Q28_ONE / 90}, {Q28_ONE / 72, Q28_ONE / 56},
      {Q28_ONE / 42, Q28_ONE / 30},   {Q28_ONE / 20, Q28_ONE / 12},  {Q28_ONE / 6, Q28_ONE / 2}};
  const Q28 x = fixed_clamp(angle, -HALF_PI_Q24, HALF_PI_Q24) * 16;
  const Q28 square = fixed_mul(x, x, 28);
  Q28 odd = Q28_ONE;
  Q28 even = Q28_ONE;
  for (uint8_t i = 0; i < 6; i++) {
    odd = Q28_ONE - fixed_mul(fixed_mul(square, reciprocals[i][0], 28), odd, 28);
    even = Q28_ONE - fixed_mul(fixed_mul(square, reciprocals[i][1], 28), even, 28);
  }
  *sine = fixed_mul(x, odd, 28);
  *cosine = even;
}

// One binary digit a round, without division.
uint32_t fixed_sqrt(uint64_t value) {
  uint64_t root = 0;
  uint64_t bit = UINT64_C(1) << 62;
  while (bit > value) bit >>= 2;
  for (; bit; bit >>= 2) {
    const uint64_t trial = root + bit;
    const uint64_t fits = value >= trial ? UINT64_MAX : 0;
    value -= trial & fits;
    root = (root >> 1) + (bit & fits);
  }
  return (uint32_t)root;
}
