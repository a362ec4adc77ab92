#include "plugin/executors/host/history.h"

#include <string.h>

#include "base/hash.h"
#include "base/noise.h"

enum { LEAST_RAM = 2 * PAGE, LEAST_IO_BLOCKS = 4, PAIR_BYTES = 16 };

__extension__ typedef unsigned __int128 Product;

// Pages have tags of their own, stacks have gaps that follow from no input, and large storage is
// not always up to date in the I/O block.
bool history_pays(const Image* image) {
  const Firmware* firmware = image->firmware;
  return !image->page_count && !firmware->stack_count && !image->storage.size &&
         !firmware->debugged && firmware->memory_size >= LEAST_RAM &&
         firmware->memory_size >= LEAST_IO_BLOCKS * firmware->io_size;
}

static uint64_t fold(const uint64_t words[2], uint64_t key) {
  const Product product = (Product)(words[0] ^ key) * (words[1] + (key << 32 | key >> 32));
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Each pair of words has a key of its own, so that no product waits for another. Never 0.
static uint64_t hash_on(uint64_t before, const uint8_t* bytes, size_t size) {
  uint64_t key = noise_mix(before);
  uint64_t sum = before;
  uint64_t words[2] = {0, 0};
  for (; size >= PAIR_BYTES; bytes += PAIR_BYTES, size -= PAIR_BYTES) {
    memcpy(words, bytes, PAIR_BYTES);
    sum += fold(words, key += UINT64_C(0x9E3779B97F4A7C15));
  }
  return noise_mix(hash_bytes(sum, bytes, size)) | 1;
}

uint64_t history_start(const Processor* processor) {
  const Notes* notes = processor->notes;
  return hash_on((uint64_t)notes->error_number, processor->memory,
                 processor->firmware->memory_size);
}

uint64_t history_add(uint64_t history, const Processor* processor, const Call* call) {
  const Firmware* firmware = processor->firmware;
  const uint64_t event = (uint64_t)call->event << 32 | call->channel;
  return hash_on(noise_mix(history + event) + (uint64_t)call->clock_ns,
                 processor->memory + firmware->io_offset, firmware->io_size - call->io_spare);
}
