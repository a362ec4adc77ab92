// cmocka, and the assertions that it lacks.
#ifndef JCBSIM_TESTS_SUPPORT_TEST_H_
#define JCBSIM_TESTS_SUPPORT_TEST_H_

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(void** unused __attribute__((unused)))
#define CASE cmocka_unit_test
#define RUN_TESTS(...)                                \
  int main(void) {                                    \
    const struct CMUnitTest tests[] = {__VA_ARGS__};  \
    return cmocka_run_group_tests(tests, NULL, NULL); \
  }

// Starts a case that takes many seconds. `make test` skips it, and `make test-all` runs it.
#define LONG_CASE() \
  if (!getenv("JCBSIM_LONG_TESTS")) skip()

// cmocka leaves by longjmp; the abort tells static analysis so.
#define STOP(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(file, line), abort())

static inline void check_between(double value, double low, double high, const char* text,
                                 const char* file, int line) {
  if (!(value >= low && value <= high))
    STOP("%s is %.10g, not in [%.10g, %.10g]", text, value, low, high);
}

static inline void check_near(double value, double expected, double margin, const char* text,
                              const char* file, int line) {
  check_between(value, expected - margin, expected + margin, text, file, line);
}

static inline void check_contains(const char* text, const char* part, const char* file, int line) {
  if (!text || !strstr(text, part)) STOP("\"%s\" is not in \"%s\"", part, text ? text : "(null)");
}

static inline void check_that(bool holds, const char* text, const char* file, int line) {
  if (!holds) STOP("%s", text);
}

// All fail on a NaN.
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, margin) \
  check_near(value, expected, margin, #value, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define require(condition, text) check_that(condition, text, __FILE__, __LINE__)

// A seeded generator, so that property tests repeat.
static inline uint32_t random_bits(uint32_t* seed) {
  *seed ^= *seed << 13;
  *seed ^= *seed >> 17;
  return *seed ^= *seed << 5;
}

static inline double random_between(uint32_t* seed, double low, double high) {
  return low + (high - low) * random_bits(seed) / UINT32_MAX;
}

#endif  // JCBSIM_TESTS_SUPPORT_TEST_H_
