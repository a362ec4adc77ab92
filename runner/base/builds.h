// A firmware build: a folder of NAME.so images.
#ifndef JCBSIM_RUNNER_BASE_BUILDS_H_
#define JCBSIM_RUNNER_BASE_BUILDS_H_

#include <stdbool.h>

#include "plugin/base/error.h"

bool build_has(const char* folder, const char* firmware);

// Fails unless it is a folder with at least one image.
bool build_check(const char* folder, Error* error);

#endif  // JCBSIM_RUNNER_BASE_BUILDS_H_
