// The viewer's module, which has all that needs OpenGL or cairo.
#ifndef JCBSIM_RUNNER_UTIL_VIEWER_MODULE_H_
#define JCBSIM_RUNNER_UTIL_VIEWER_MODULE_H_

#include <stdbool.h>

#include "base/error.h"

// Loads the module for good, and sets the pointer at `function` to one of its functions.
bool viewer_module_find(void* function, const char* name, Error* error);

#endif  // JCBSIM_RUNNER_UTIL_VIEWER_MODULE_H_
