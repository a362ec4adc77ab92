// What a model holds: drives, boards with their wiring, other devices and signals.
#ifndef JCBSIM_RUNNER_RESULT_INVENTORY_H_
#define JCBSIM_RUNNER_RESULT_INVENTORY_H_

#include <jansson.h>
#include <stdio.h>

#include "runner/signals/signals.h"

enum { INVENTORY_FORMAT = 1 };

// Lists the signals that match `pattern`.
json_t* inventory_of(Signals* signals, const char* path, const char* pattern);

void inventory_print(FILE* out, const json_t* inventory);

// Only the signals, one a line.
void inventory_print_signals(FILE* out, const json_t* inventory);

#endif  // JCBSIM_RUNNER_RESULT_INVENTORY_H_
