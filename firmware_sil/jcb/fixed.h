// Fixed-point arithmetic that saturates, and is right where `int` has 16 bits.
// It relies on >> keeping the sign, as it does with gcc, clang and Microchip's compilers.
#ifndef JCBSIM_JCB_FIXED_H_
#define JCBSIM_JCB_FIXED_H_

#include <stdint.h>

// Qn is a value times 2^n. Positions are Q24; speeds, torques, gains and duty are Q16; all are SI.
typedef int32_t Q16;
typedef int32_t Q24;
typedef int32_t Q28;

#define Q16_ONE (INT32_C(1) << 16)
#define Q28_ONE (INT32_C(1) << 28)
#define TWO_PI_Q48 INT64_C(1768559438007110)

#ifdef __GNUC__
#define FIXED_USUALLY(condition) __builtin_expect(condition, 1)
#else
#define FIXED_USUALLY(condition) (condition)
#endif

// The range is symmetric, so that a result can always be negated.
static inline int32_t fixed_narrow(int64_t value) {
  if (FIXED_USUALLY((uint64_t)value + INT32_MAX < UINT32_MAX)) return (int32_t)value;
  return value > 0 ? INT32_MAX : -INT32_MAX;
}

static inline int32_t fixed_add(int32_t a, int32_t b) {
  return fixed_narrow((int64_t)a + b);
}

static inline int32_t fixed_sub(int32_t a, int32_t b) {
  return fixed_narrow((int64_t)a - b);
}

// These two wrap, for positions that go on for ever.
static inline int32_t fixed_wrap_add(int32_t a, int32_t b) {
  return (int32_t)((uint32_t)a + (uint32_t)b);
}

static inline int32_t fixed_wrap_sub(int32_t a, int32_t b) {
  return (int32_t)((uint32_t)a - (uint32_t)b);
}

// value / 2^shift, rounded to nearest. The shift is at least 1.
static inline int32_t fixed_round(int64_t value, uint8_t shift) {
  return fixed_narrow((value + (INT64_C(1) << (shift - 1))) >> shift);
}

// a · b / 2^shift.
static inline int32_t fixed_mul(int32_t a, int32_t b, uint8_t shift) {
  return fixed_round((int64_t)a * b, shift);
}

// value · 2^shift.
static inline int32_t fixed_scale(int32_t value, uint8_t shift) {
  return fixed_narrow(value * (INT64_C(1) << shift));
}

static inline int32_t fixed_clamp(int32_t value, int32_t low, int32_t high) {
  if (value < low) return low;
  return value > high ? high : value;
}

static inline int32_t fixed_min(int32_t a, int32_t b) {
  return a < b ? a : b;
}

static inline int32_t fixed_abs(int32_t value) {
  return value < 0 ? fixed_sub(0, value) : value;
}

// One step of a first-order low-pass filter.
static inline int32_t fixed_lowpass(int32_t filtered, int32_t input, Q16 share) {
  return fixed_add(filtered, fixed_mul(fixed_sub(input, filtered), share, 16));
}

// value · half / 2^shift, where `half` is an unsigned half-precision number: see protocol.h.
int32_t fixed_mul_half(int32_t value, uint16_t half, uint8_t shift);

// A signed half-precision number.
Q16 fixed_from_half(uint16_t half);

// The share for a time constant, by backward Euler. A time constant of 0 passes all.
Q16 fixed_lowpass_share(int32_t time_constant_us, int32_t period_us);

// Within 1e-7 for angles up to ±π/2, at which it clamps them.
void fixed_sin_cos(Q28* sine, Q28* cosine, Q24 angle);

// Rounded down.
uint32_t fixed_sqrt(uint64_t value);

#endif  // JCBSIM_JCB_FIXED_H_
