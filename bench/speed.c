// The speed benchmark. It prints a Markdown table, which docs/performance.md explains.
#include "bench/speed.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
  const char* name;
  void (*run)(void);
} parts[] = {{"steps", bench_steps},         {"scaling", bench_scaling},
             {"recording", bench_recording}, {"replay", bench_replay},
             {"start", bench_start},         {"jobs", bench_jobs},
             {"memory", bench_memory},       {"foc", bench_foc},
             {"binaries", bench_binaries},   {"ram", bench_ram},
             {"python", bench_python},       {"host", bench_host},
             {"quadruped", bench_quadruped}};

void print_row(const char* what, const char* target, const char* format, ...) {
  va_list args;
  va_start(args, format);
  printf("| %s | ", what);
  vprintf(format, args);
  printf(" | %s |\n", target);
  fflush(stdout);
  va_end(args);
}

int main(int argc, char** argv) {
  if (argc > 1) mkdir(argv[1], 0777);
  if (argc < 2 || argc > 3 || chdir(argv[1])) {
    fprintf(stderr, "Usage: bench_speed SCRATCH_FOLDER [PART]\n");
    return 2;
  }
  const size_t count = sizeof parts / sizeof parts[0];
  size_t first = 0;
  while (argc == 3 && first < count && strcmp(argv[2], parts[first].name) != 0) first++;
  if (first == count) {
    fprintf(stderr, "No part '%s'; give one of:", argv[2]);
    for (size_t i = 0; i < count; i++) fprintf(stderr, " %s", parts[i].name);
    fputc('\n', stderr);
    return 2;
  }
  puts("| | Measured | Target |\n|---|---|---|");
  for (size_t i = first; i < (argc == 3 ? first + 1 : count); i++) parts[i].run();
  return 0;
}
