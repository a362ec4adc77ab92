// What the verbs that examine a model have in common.
#ifndef JCBSIM_CLI_ANALYSIS_H_
#define JCBSIM_CLI_ANALYSIS_H_

#include "cli/reports.h"

// The model that the first operand names, with what --set changes in it.
bool arguments_model(ModelRequest* request, const Arguments* arguments, Error* error);

// Prints the sheet or the result, writes the files that were asked for, and releases both. Returns
// `outcome`, unless a file cannot be written.
Outcome analysis_finish(const Arguments* arguments, const char* json_name, json_t* result,
                        json_t* sheet, Outcome outcome);

#endif  // JCBSIM_CLI_ANALYSIS_H_
