#include "runner/signals/scalar.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

__extension__ typedef unsigned __int128 Bits;

typedef union {
  Bits bits;
  float narrow;
  double wide;
  long double widest;
} Word;

static Bits mask_of(const Scalar* scalar) {
  return ~(Bits)0 >> (128 - scalar->bits);
}

long double scalar_read(const Scalar* scalar, const uint8_t* ram) {
  Word word = {0};
  memcpy(&word, ram + scalar->offset, scalar_bytes(scalar));
  if (scalar->kind == SCALAR_FLOAT) {
    return scalar->bits == 32 ? word.narrow : scalar->bits == 64 ? word.wide : word.widest;
  }
  const Bits bits = word.bits >> scalar->first_bit & mask_of(scalar);
  if (scalar->kind == SCALAR_CHOICE) return scalar->choices[bits != 0];
  const bool negative = scalar->kind == SCALAR_SIGNED && bits >> (scalar->bits - 1);
  const Bits size = negative ? -bits & mask_of(scalar) : bits;
  const long double value = size >> 64 ? (long double)size : (long double)(uint64_t)size;
  return negative ? -value : value;
}

static int64_t nearest_whole(const Scalar* scalar, double value) {
  if (scalar->kind == SCALAR_CHOICE) {
    return fabs(value - scalar->choices[1]) < fabs(value - scalar->choices[0]);
  }
  const bool has_sign = scalar->kind == SCALAR_SIGNED;
  const double beyond = fmin(ldexp(1, scalar->bits - has_sign), 0x1p53);
  return llround(fmin(fmax(value, has_sign ? -beyond : 0), beyond - 1));
}

void scalar_write(const Scalar* scalar, uint8_t* ram, double value) {
  Word word = {0};
  memcpy(&word, ram + scalar->offset, scalar_bytes(scalar));
  if (scalar->kind != SCALAR_FLOAT) {
    const Bits mask = mask_of(scalar) << scalar->first_bit;
    word.bits =
        (word.bits & ~mask) | ((Bits)nearest_whole(scalar, value) << scalar->first_bit & mask);
  } else if (scalar->bits == 32) {
    word.narrow = (float)value;
  } else if (scalar->bits == 64) {
    word.wide = value;
  } else {
    word.widest = value;
  }
  memcpy(ram + scalar->offset, &word, scalar_bytes(scalar));
}
