// Runs the jcbsim command as a user would, in a scratch folder.
#ifndef JCBSIM_TESTS_SUPPORT_COMMAND_H_
#define JCBSIM_TESTS_SUPPORT_COMMAND_H_

#include <jansson.h>

#include "tests/support/sim.h"

// Valid until the next command.
typedef struct {
  int status;
  char* out;
  char* err;
} Output;

// The scratch folder has links to the source tree's models and scenes. These work within it.
const Output* shell(const char* format, ...) __attribute__((format(printf, 1, 2))) RETURNS_OR_FAILS;
void write_file(const char* path, const char* format, ...) __attribute__((format(printf, 2, 3)));

// The caller frees or releases these.
char* read_file(const char* path) RETURNS_OR_FAILS;
json_t* parse_json(const char* text) RETURNS_OR_FAILS;

// A command line on which "jcbsim" is the one just built.
#define jcbsim(...) shell("jcbsim " __VA_ARGS__)

static inline void expect_refusal(const Output* output, const char* message) {
  assert_contains(output->err, message);
  assert_int_equal(output->status, 2);
}

#endif  // JCBSIM_TESTS_SUPPORT_COMMAND_H_
