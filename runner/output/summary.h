// Results in words, for the terminal.
#ifndef JCBSIM_RUNNER_OUTPUT_SUMMARY_H_
#define JCBSIM_RUNNER_OUTPUT_SUMMARY_H_

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "runner/batch.h"

// A check's value and limits in the user's unit, as in "0.002 deg, must be below 0.01 deg".
// The caller frees it.
char* summary_of_check(const json_t* check);

// Everything about one run.
void summary_print_run(FILE* out, const json_t* result, double wall_seconds);

// One line for the run, and what went wrong in it.
void summary_print_brief(FILE* out, const Job* job);

#endif  // JCBSIM_RUNNER_OUTPUT_SUMMARY_H_
