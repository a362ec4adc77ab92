// A measured response as JSON, CSV, words and plots.
#ifndef JCBSIM_RUNNER_RESULT_RESPONSE_OUTPUT_H_
#define JCBSIM_RUNNER_RESULT_RESPONSE_OUTPUT_H_

#include <jansson.h>
#include <stdio.h>

#include "runner/run/response/response.h"

// Its name, or else where the sine goes in.
const char* response_name(const Response* response);

// A reason to doubt its figures, which the caller frees; or NULL.
char* response_warning(const Response* response);

json_t* response_json(const Response* response);

// One table for all, with a row for each point.
void response_print_csv(FILE* out, const Response* responses, int count);

// Adds the plots of gain and phase to a list of figures.
void response_add_figures(json_t* figures, const Response* response);

// Adds a section with its readings and plots.
void response_add_section(json_t* report, const Response* response);

void response_print(FILE* out, const Response* response);

#endif  // JCBSIM_RUNNER_RESULT_RESPONSE_OUTPUT_H_
