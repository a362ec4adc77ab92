// Runs a harness as a test, without libFuzzer: on each file, or each line of a .txt file, and on
// seeded changes to it.
#include <stdio.h>

#include "tests/fuzz/harness.h"
#include "tests/support/test.h"

enum { MOST_BYTES = 1 << 22 };

// Each copy has just its size, so that ASan sees a read past its end.
static void try_input(const uint8_t* data, size_t size, int changes) {
  uint32_t seed = 1;
  for (int i = 0; i <= changes && size > 0; i++) {
    const size_t kept = i % 4 == 3 ? random_bits(&seed) % size + 1 : size;
    uint8_t* copy = memcpy(allocate(kept, 1), data, kept);
    const size_t reach = i % 2 && kept > 1024 ? 1024 : kept;  // headers come first
    const size_t at = random_bits(&seed) % reach;
    const size_t from = random_bits(&seed) % size;
    if (i > 0) memcpy(copy + at, data + from, 1);
    LLVMFuzzerTestOneInput(copy, kept);
    free(copy);
  }
}

int main(int argc, char** argv) {
  static uint8_t bytes[MOST_BYTES + 1];
  insist(argc > 2, "usage: fuzz_NAME CHANGES FILE...");
  const int changes = (int)strtol(argv[1], NULL, 10);
  for (int i = 2; i < argc; i++) {
    FILE* file = fopen(argv[i], "rb");
    insist(file, argv[i]);
    if (!file) return 1;
    const size_t size = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    const char* suffix = strrchr(argv[i], '.');
    const bool by_line = suffix && !strcmp(suffix, ".txt");
    for (size_t at = 0, length = 0; at < size; at += length + 1) {
      const uint8_t* end = by_line ? memchr(bytes + at, '\n', size - at) : NULL;
      length = end ? (size_t)(end - bytes) - at : size - at;
      try_input(bytes + at, length, changes);
    }
  }
  printf("%d inputs were accepted\n", accepted_inputs);
  return accepted_inputs == 0;
}
