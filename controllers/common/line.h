// One console line: a verb, then key=value pairs. A number is SI unless a unit is joined to it.
//
// The first problem sticks, so a handler reads all its arguments and then asks line_ok() once.
#ifndef JCBSIM_CONTROLLERS_COMMON_LINE_H_
#define JCBSIM_CONTROLLERS_COMMON_LINE_H_

#include <stdbool.h>

#include "hal/hal.h"

enum { LINE_SIZE = 216, LINE_ARGUMENTS = 16 };

typedef HAL_PORT(LINE_SIZE) Terminal;

typedef struct {
  char text[LINE_SIZE + 1];
  int count;
  const char* keys[LINE_ARGUMENTS];
  const char* values[LINE_ARGUMENTS];
  bool used[LINE_ARGUMENTS];
  char known[LINE_SIZE];  // the keys that were asked for, to list after an unknown one
  char problem[LINE_SIZE];
} Line;

typedef struct {
  const char* verb;
  void (*handle)(Line* line);
} Verb;

// Handles HAL_EVENT_CONSOLE. `verbs` ends with a zero entry.
void line_dispatch(Terminal* console, const Verb* verbs);

// Writes a line of output.
void line_print(Terminal* console, const char* format, ...) __attribute__((format(printf, 2, 3)));

void line_refuse(Line* line, const char* format, ...) __attribute__((format(printf, 2, 3)));

// NULL if the key is not there.
const char* line_text(Line* line, const char* key);

// Reads `count` numbers separated by commas. False, with `values` as they were, if the key is not
// there or its value is refused.
bool line_numbers(Line* line, const char* key, double* values, int count, const char* unit);

// The number, or `fallback` if the key is not there. Refuses one outside the range.
double line_number(Line* line, const char* key, const char* unit, double fallback, double low,
                   double high);

// The same for a count, which must be whole.
int line_count(Line* line, const char* key, int fallback, int low, int high);

// As line_numbers, and refuses any outside the range.
bool line_vector(Line* line, const char* key, double* values, int count, const char* unit,
                 double low, double high);

// The same for three numbers, for which one may stand.
bool line_axes(Line* line, const char* key, double values[3], const char* unit, double low,
               double high);

// The place of the key's value among the words of `choices`, or `fallback` if the key is not there.
int line_choice(Line* line, const char* key, const char* choices, int fallback);

// Refuses a key that nobody asked for. True if the line has no problem.
bool line_ok(Line* line);

#endif  // JCBSIM_CONTROLLERS_COMMON_LINE_H_
