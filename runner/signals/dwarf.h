// Lists the numbers in an image's RAM, from its debug information.
#ifndef JCBSIM_RUNNER_SIGNALS_DWARF_H_
#define JCBSIM_RUNNER_SIGNALS_DWARF_H_

#include <stddef.h>
#include <stdint.h>

typedef enum { SCALAR_UNSIGNED, SCALAR_SIGNED, SCALAR_FLOAT } ScalarKind;

typedef struct {
  char* name;
  ScalarKind kind;
  size_t offset;        // in RAM
  int first_bit, bits;  // their sum is 64 at most
} Scalar;

typedef struct {
  Scalar* items;
  int count;
} Scalars;

// Names are as in C: `pid.integral`, `gains[2]`. An array of one element has no index. A function's
// static follows the function's name and a dot, and a name that several files use follows its
// file's. Pointers are left out, and so is an array's tail past 4096 elements.
// The list is empty if the image has no debug information.
Scalars dwarf_scalars(const void* file, size_t file_size, uint64_t ram_address, size_t ram_size);
void scalars_free(Scalars* scalars);

#endif  // JCBSIM_RUNNER_SIGNALS_DWARF_H_
