// The transforms of a three-phase machine. They keep amplitudes, and take values below 2^29.
#ifndef JCBSIM_JCB_VECTOR_H_
#define JCBSIM_JCB_VECTOR_H_

#include "jcb/fixed.h"

#define Q15_ONE (INT32_C(1) << 15)
#define QUARTER_TURN UINT16_C(0x4000)
#define ROOT_THIRD_Q15 INT32_C(18919)

// An electrical angle: 65536 make a turn.
typedef uint16_t Turn;

// α and β in the stator's frame, or d and q in the rotor's. A direction has the length Q15_ONE.
typedef struct {
  int32_t x, y;
} Vector;

static inline int32_t vector_mul(int32_t value, int32_t factor_q15) {
  return (int32_t)(((int64_t)value * factor_q15 + Q15_ONE / 2) >> 15);
}

// A polynomial of the fifth order, within 2e-4.
static inline int32_t vector_sine(Turn angle) {
  const int32_t ahead = (Turn)(angle + QUARTER_TURN);
  const int32_t x = (ahead < Q15_ONE ? ahead : 2 * Q15_ONE - ahead) * 2 - Q15_ONE;
  const int32_t square = x * x >> 15;
  return x * (INT32_C(51456) - (square * (INT32_C(21041) - (square * 2355 >> 15)) >> 15)) >> 15;
}

static inline Vector vector_direction(Turn angle) {
  return (Vector){vector_sine((Turn)(angle + QUARTER_TURN)), vector_sine(angle)};
}

// Clarke's transform. What the three have in common drops out.
static inline Vector vector_from_phases(const int32_t phases[3]) {
  return (Vector){(2 * phases[0] - phases[1] - phases[2]) / 3,
                  vector_mul(phases[1] - phases[2], ROOT_THIRD_Q15)};
}

static inline void vector_to_phases(int32_t phases[3], Vector stator) {
  const int32_t across = vector_mul(stator.y, INT32_C(28378));  // √3/2
  phases[0] = stator.x;
  phases[1] = across - stator.x / 2;
  phases[2] = -across - stator.x / 2;
}

// The inverse of Park's transform, and Park's.
static inline Vector vector_to_stator(Vector rotor, Vector direction) {
  return (Vector){vector_mul(rotor.x, direction.x) - vector_mul(rotor.y, direction.y),
                  vector_mul(rotor.x, direction.y) + vector_mul(rotor.y, direction.x)};
}

static inline Vector vector_to_rotor(Vector stator, Vector direction) {
  return vector_to_stator(stator, (Vector){direction.x, -direction.y});
}

#endif  // JCBSIM_JCB_VECTOR_H_
