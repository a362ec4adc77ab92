#include "runner/replay/variables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "runner/base/json.h"

static int by_name(const void* a, const void* b) {
  return strcmp(((const Scalar*)a)->name, ((const Scalar*)b)->name);
}

static Scalars scalars_of(const JcbsimFirmware* firmware) {
  return dwarf_scalars(firmware->file, firmware->file_size, firmware->ram_address,
                       firmware->ram_size);
}

void variables_open(Variables* variables, const JcbsimFirmware* recorded,
                    const JcbsimFirmware* replayed) {
  *variables = (Variables){.recorded = scalars_of(recorded), .replayed = scalars_of(replayed)};
  const Scalars* own = &variables->replayed;
  variables->pairs = allocate((size_t)own->count, sizeof(VariablePair));
  const size_t count = (size_t)variables->recorded.count;
  if (!count) return;
  qsort(variables->recorded.items, count, sizeof(Scalar), by_name);
  for (const Scalar* scalar = own->items; scalar && scalar < own->items + own->count; scalar++) {
    const Scalar* other =
        bsearch(scalar, variables->recorded.items, count, sizeof(Scalar), by_name);
    if (!other || scalar->offset - replayed->io_offset < replayed->io_size) continue;
    variables->pairs[variables->count++] = (VariablePair){.recorded = other, .replayed = scalar};
  }
}

void variables_close(Variables* variables) {
  scalars_free(&variables->recorded);
  scalars_free(&variables->replayed);
  free(variables->pairs);
  *variables = (Variables){0};
}

// Values and not bits, since a variable may have changed its type.
static double value_of(const Scalar* scalar, const uint8_t* ram) {
  union {
    uint64_t bits;
    float narrow;
    double wide;
  } word = {0};
  memcpy(&word, ram + scalar->offset, (size_t)(scalar->first_bit + scalar->bits + 7) / 8);
  if (scalar->kind == SCALAR_FLOAT) return scalar->bits == 32 ? word.narrow : word.wide;
  const uint64_t bits = word.bits >> scalar->first_bit & UINT64_MAX >> (64 - scalar->bits);
  const uint64_t sign = UINT64_C(1) << (scalar->bits - 1);
  return scalar->kind == SCALAR_SIGNED ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
}

void variables_update(Variables* variables, const uint8_t* recorded, const uint8_t* replayed,
                      int64_t call, int64_t tick) {
  for (int i = 0; i < variables->count; i++) {
    VariablePair* pair = &variables->pairs[i];
    const double a = value_of(pair->recorded, recorded);
    const double b = value_of(pair->replayed, replayed);
    if (a == b || (isnan(a) && isnan(b))) {
      pair->since_call = 0;
    } else if (!pair->since_call) {
      pair->since_call = call;
      pair->since_tick = tick;
    }
  }
}

// Then as they stand in the source.
static int by_age(const void* left, const void* right) {
  const VariablePair* a = left;
  const VariablePair* b = right;
  if (a->since_call != b->since_call) return a->since_call < b->since_call ? -1 : 1;
  return (a->replayed > b->replayed) - (a->replayed < b->replayed);
}

json_t* variables_differing(Variables* variables, const uint8_t* recorded,
                            const uint8_t* replayed) {
  json_t* list = json_array();
  qsort(variables->pairs, (size_t)variables->count, sizeof(VariablePair), by_age);
  for (int i = 0; i < variables->count; i++) {
    const VariablePair* pair = &variables->pairs[i];
    if (!pair->since_call) continue;
    json_array_append_new(
        list, json_pack("{so so so sI}", "name", json_text(pair->replayed->name), "recorded",
                        json_finite(value_of(pair->recorded, recorded)), "replayed",
                        json_finite(value_of(pair->replayed, replayed)), "since_tick",
                        (json_int_t)pair->since_tick));
  }
  return list;
}
