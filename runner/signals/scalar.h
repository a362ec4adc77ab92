// One number in a board's RAM: where it lies, and how to read and write it.
#ifndef JCBSIM_RUNNER_SIGNALS_SCALAR_H_
#define JCBSIM_RUNNER_SIGNALS_SCALAR_H_

#include <stddef.h>
#include <stdint.h>

#include "runner/signals/enumeration.h"

// clang keeps a static that only ever has two values as one bit, which chooses between them.
typedef enum { SCALAR_UNSIGNED, SCALAR_SIGNED, SCALAR_FLOAT, SCALAR_CHOICE } ScalarKind;

typedef struct {
  ScalarKind kind;
  size_t offset;        // in RAM
  int first_bit, bits;  // their sum is 128 at most
  double choices[2];
  Enumeration names;  // if its type is an enum
} Scalar;

static inline size_t scalar_bytes(const Scalar* scalar) {
  return (size_t)(scalar->first_bit + scalar->bits + 7) / 8;
}

// Wide enough for every 64-bit integer.
long double scalar_read(const Scalar* scalar, const uint8_t* ram);

// An integer takes the nearest value that it can hold.
void scalar_write(const Scalar* scalar, uint8_t* ram, double value);

#endif  // JCBSIM_RUNNER_SIGNALS_SCALAR_H_
