// A snapshot on disk, with what it takes to tell whether it fits a run.
#ifndef JCBSIM_RUNNER_RUN_SNAPSHOT_FILE_H_
#define JCBSIM_RUNNER_RUN_SNAPSHOT_FILE_H_

#include "runner/run/run.h"

bool snapshot_write(Run* run, const char* path, Error* error);

// Moves a run that has just been opened to the file's moment. Fails if the file was made with other
// firmware, another seed or other inputs, or lies past the end of the run. Call it within
// model_guard.
bool snapshot_read(Run* run, const char* path, Error* error);

#endif  // JCBSIM_RUNNER_RUN_SNAPSHOT_FILE_H_
