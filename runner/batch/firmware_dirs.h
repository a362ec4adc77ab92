// The check of the --firmware folders for a whole command, before any of its runs.
#ifndef JCBSIM_RUNNER_BATCH_FIRMWARE_DIRS_H_
#define JCBSIM_RUNNER_BATCH_FIRMWARE_DIRS_H_

#include "runner/run/firmware_use.h"

// firmware_dirs_check for the images of these scenarios or models together, of which it loads as
// few as it can. If one does not load it cannot tell, and leaves the error to that one's run.
bool firmware_dirs_check_for(const RunOptions* options, char** paths, int count, Error* error);

#endif  // JCBSIM_RUNNER_BATCH_FIRMWARE_DIRS_H_
