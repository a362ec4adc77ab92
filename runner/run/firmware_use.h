// Whether the folders that --firmware names are what runs. If one were not, the installed images
// would be tested in place of the user's.
#ifndef JCBSIM_RUNNER_RUN_FIRMWARE_USE_H_
#define JCBSIM_RUNNER_RUN_FIRMWARE_USE_H_

#include <jansson.h>

#include "runner/run/run.h"

// An object whose keys are the names of the model's images and device libraries.
json_t* firmware_in_use(const Model* model);

// The first folder that has the image, or the count of folders.
int firmware_dirs_find(const RunOptions* options, const char* name);

// Fails unless each folder gives at least one of the images whose names are the keys of `images`.
bool firmware_dirs_check(const RunOptions* options, json_t* images, Error* error);

#endif  // JCBSIM_RUNNER_RUN_FIRMWARE_USE_H_
