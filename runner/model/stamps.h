// A model that `jcbsim new` wrote names the files that it follows from, each with a hash, so that
// no run passes on figures that the user has since changed.
#ifndef JCBSIM_RUNNER_MODEL_STAMPS_H_
#define JCBSIM_RUNNER_MODEL_STAMPS_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

// It ignores carriage returns, which a checkout may add.
uint64_t stamp_hash(const char* bytes, size_t size);

// One line for the head of an MJCF file. `path` leads from that file's folder to the source.
void stamp_write(FILE* out, const char* path, uint64_t hash);

// Fails if a source that the text's first lines name is there, and has changed.
bool stamps_check(const char* path, const char* text, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_STAMPS_H_
