#include "plugin/loader/swap.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "plugin/loader/symbols.h"

static const uint64_t SAVED_BASE = UINT64_C(0x5A17C0DE00000000);

enum { VECTOR_WORDS = 4, BLOCK_WORDS = 64 };

typedef uint64_t Word __attribute__((may_alias));
typedef uint32_t Vector __attribute__((vector_size(8 * VECTOR_WORDS), aligned(8), may_alias));
typedef uint64_t WordVector __attribute__((vector_size(8 * VECTOR_WORDS)));

static void add_part(Image* image, PartKind kind, size_t offset, size_t size) {
  const size_t ram_size = image->layout.ram_size;
  if (!size || offset >= ram_size || size > ram_size - offset || (offset | size) % 8) return;
  image->parts = grow(image->parts, image->part_count, sizeof(Part));
  image->parts[image->part_count++] = (Part){kind, offset, size};
}

static int compare_parts(const void* left, const void* right) {
  const size_t a = ((const Part*)left)->offset;
  const size_t b = ((const Part*)right)->offset;
  return (a > b) - (a < b);
}

void swap_plan(Image* image) {
  add_part(image, PART_APART, image->io_offset, image->io_size);
  add_part(image, PART_STACK, image->stack_offset, image->stack_size);
  if (image->has_log) add_part(image, PART_APART, image->log_offset, sizeof(HalLog));

  // Left in the copy, gcov's counters add up over all its boards, and are written at exit. The C
  // runtime's handle is a constant, and in most images the only pointer.
  const Symbols symbols = symbols_open(image->file, image->file_size, SHT_SYMTAB);
  for (size_t i = 0; i < symbols.count; i++) {
    const Symbol symbol = symbols_at(&symbols, i);
    if (!strncmp(symbol.name, "__gcov0.", 8) || !strncmp(symbol.name, "__llvm_gcov_ctr", 15)) {
      add_part(image, PART_APART, symbol.address - image->layout.ram_address, symbol.size);
    } else if (!strcmp(symbol.name, "__dso_handle")) {
      add_part(image, PART_APART, symbol.address - image->layout.ram_address, sizeof(Word));
    }
  }

  const int special = image->part_count;
  size_t end = 0;
  qsort(image->parts, (size_t)special, sizeof(Part), compare_parts);
  for (int i = 0; i < special; i++) {
    add_part(image, PART_POINTERS, end, image->parts[i].offset - end);
    end = image->parts[i].offset + image->parts[i].size;
  }
  add_part(image, PART_POINTERS, end, image->layout.ram_size - end);

  int kept = 0;
  for (const Part* part = image->parts; part < image->parts + image->part_count; part++) {
    if (part->kind != PART_APART) image->parts[kept++] = *part;
  }
  image->part_count = kept;
}

// The loops that move RAM read the red zones of an AddressSanitizer image too.
#define UNCHECKED __attribute__((no_sanitize("address")))

// Copies words, exchanging addresses in the live image with those in the saved one. Being its own
// inverse, the exchange also returns data that merely looks like a pointer unchanged.
UNCHECKED static inline void exchange_words(Word* restrict to, const Word* restrict from,
                                            size_t count, uint64_t live_base, uint64_t span) {
  const uint64_t shift = SAVED_BASE - live_base;
  for (size_t i = 0; i < count; i++) {
    const uint64_t word = from[i];
    to[i] = word + (word - live_base <= span ? shift : 0) - (word - SAVED_BASE <= span ? shift : 0);
  }
}

// Copies at least one vector's worth, and tells whether any 32 bits of it equal either mark.
UNCHECKED static inline bool copy_and_look(Word* restrict to, const Word* restrict from,
                                           size_t count, uint32_t mark, uint32_t other_mark) {
  const size_t last = count - VECTOR_WORDS;
  Vector half = *(const Vector*)(from + last);
  *(Vector*)(to + last) = half;
  Vector found = (Vector)((half == mark) | (half == other_mark));
  for (size_t i = 0; i < last; i += VECTOR_WORDS) {
    half = *(const Vector*)(from + i);
    *(Vector*)(to + i) = half;
    found |= (Vector)((half == mark) | (half == other_mark));
  }
  const WordVector words = (WordVector)found;
  return words[0] | words[1] | words[2] | words[3];
}

// Most of RAM holds no pointer, and the upper half of a word is enough to tell.
#if defined(__x86_64__) && !defined(__clang__)  // clang refuses the two attributes together
__attribute__((target_clones("avx2", "default")))
#endif
UNCHECKED static void exchange(Word* restrict to, const Word* restrict from, size_t count,
                               uint64_t live_base, uint64_t span) {
  const uint32_t live_mark = (uint32_t)(live_base >> 32);
  const bool one_mark = (live_base + span) >> 32 == live_mark;
  while (count) {
    const size_t block = count < 2 * (size_t)BLOCK_WORDS ? count : BLOCK_WORDS;
    if (block < VECTOR_WORDS || !one_mark ||
        copy_and_look(to, from, block, live_mark, (uint32_t)(SAVED_BASE >> 32))) {
      exchange_words(to, from, block, live_base, span);
    }
    to += block;
    from += block;
    count -= block;
  }
}

// Where in RAM the used end of a stack starts. Its top word is the stack pointer, in an image whose
// RAM is at `ram_base`.
static size_t used_from(const Part* stack, const uint8_t* ram, uint64_t ram_base) {
  const size_t top = stack->offset + stack->size - 8;
  const uint64_t pointer = *(const Word*)(ram + top) - ram_base;
  return pointer >= stack->offset + HAL_STACK_GUARD && pointer < top ? pointer & ~(size_t)7 : top;
}

static void move(uint8_t* to, const uint8_t* from, const Image* image, uint64_t live_base,
                 bool saving) {
  const uint64_t saved_ram = SAVED_BASE + image->layout.ram_address;
  for (const Part* part = image->parts; part < image->parts + image->part_count; part++) {
    size_t start = part->offset;
    if (part->kind == PART_STACK) {
      start = used_from(part, from, saving ? live_base + image->layout.ram_address : saved_ram);
      const size_t before = saving ? used_from(part, to, saved_ram) : start;
      if (before < start) memset(to + before, 0, start - before);
    }
    exchange((Word*)(to + start), (const Word*)(from + start),
             (part->offset + part->size - start) / 8, live_base, image->layout.span);
  }
}

void swap_in(uint8_t* base, const uint8_t* ram, const Image* image) {
  move(base + image->layout.ram_address, ram, image, (uintptr_t)base, false);
}

void swap_out(uint8_t* ram, const uint8_t* base, const Image* image) {
  move(ram, base + image->layout.ram_address, image, (uintptr_t)base, true);
}

void swap_io_in(uint8_t* base, const uint8_t* ram, const Image* image) {
  memcpy(base + image->layout.ram_address + image->io_offset, ram + image->io_offset,
         image->io_size);
}

void swap_io_out(uint8_t* ram, const uint8_t* base, const Image* image) {
  memcpy(ram + image->io_offset, base + image->layout.ram_address + image->io_offset,
         image->io_size);
}
