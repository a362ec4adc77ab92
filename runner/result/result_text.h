// Results in words, for the terminal.
#ifndef JCBSIM_RUNNER_RESULT_RESULT_TEXT_H_
#define JCBSIM_RUNNER_RESULT_RESULT_TEXT_H_

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "runner/report/report.h"

// In the user's unit, as in "0.002 deg", "below 0.01 deg" and "0.002 deg, must be below 0.01 deg".
// The caller frees these.
char* summary_of_value(const json_t* check, double value);
char* summary_of_limits(const json_t* check);
char* summary_of_check(const json_t* check);

// As in "3 of 4 checks, 2 s simulated", or "" if it never started.
char* summary_of_run(const json_t* result);

// What brings a failure back.
void summary_print_commands(FILE* out, const json_t* result);

// Everything about one run.
void summary_print_run(FILE* out, const json_t* result, double wall_seconds);

// One line for the run, and what went wrong in it.
void summary_print_outcome(FILE* out, const json_t* result, const char* name, double wall_seconds);

#endif  // JCBSIM_RUNNER_RESULT_RESULT_TEXT_H_
