// Clocks, and medians of what they measure.
#ifndef JCBSIM_BENCH_CLOCK_H_
#define JCBSIM_BENCH_CLOCK_H_

#include <stdlib.h>
#include <time.h>

static inline double seconds_by(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline int by_value(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

// Sorts the values.
static inline double quantile(double* values, int count, double share) {
  qsort(values, (size_t)count, sizeof *values, by_value);
  return values[(int)(share * (count - 1))];
}

#endif  // JCBSIM_BENCH_CLOCK_H_
