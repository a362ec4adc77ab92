// Finds a model's meshes and textures, and copies them into model/assets.
#ifndef JCBSIM_VERBS_NEW_ASSETS_H_
#define JCBSIM_VERBS_NEW_ASSETS_H_

#include "verbs/new/plan.h"

// A mesh or texture that is missing, or in a format that MuJoCo does not read, gets a stand-in and
// a note. That fails only if a body that moves would have no mass without it. `path` is the
// model's.
bool assets_collect(Plan* plan, const char* path, Error* error);

// Whether that error of MuJoCo's was about a flat mesh, which now counts as a shell.
bool assets_mend(Plan* plan, const Error* error);

#endif  // JCBSIM_VERBS_NEW_ASSETS_H_
