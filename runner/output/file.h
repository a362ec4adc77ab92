// Output files that appear whole or not at all.
#ifndef JCBSIM_RUNNER_OUTPUT_FILE_H_
#define JCBSIM_RUNNER_OUTPUT_FILE_H_

#include <stdbool.h>
#include <stdio.h>

#include "plugin/base/error.h"

typedef struct {
  FILE* stream;  // NULL while closed
  char* path;
  char* partial;  // where it is written; NULL for a pipe or a device
} OutputFile;

// Makes the folders above `path` as needed.
bool output_open(OutputFile* file, const char* path, Error* error);

// Fails as output_open would, and leaves what is at `path` alone.
bool output_check(const char* path, Error* error);

// Gives the file its name, or removes it and fails if any write did.
bool output_commit(OutputFile* file, Error* error);

// Removes the file, if it is still open.
void output_abandon(OutputFile* file);

#endif  // JCBSIM_RUNNER_OUTPUT_FILE_H_
