// Feeds a recording's inputs to a build, without physics, and finds where its outputs first differ.
#ifndef JCBSIM_RUNNER_REPLAY_REPLAY_H_
#define JCBSIM_RUNNER_REPLAY_REPLAY_H_

#include <jansson.h>

#include "plugin/base/error.h"
#include "plugin/jcbsim.h"

enum { REPLAY_FORMAT = 1 };

// `replayed` is where to look for the build under test. `recorded` is where to look for the one
// that made the recording; with no folders it is used only if the usual places have that very
// image. Returns the JSON that docs/replay.md describes, or NULL with an error.
json_t* replay_run(const char* path, const JcbsimOptions* replayed, const JcbsimOptions* recorded,
                   Error* error);

#endif  // JCBSIM_RUNNER_REPLAY_REPLAY_H_
