// The lines of a file that differ from a git revision.
#ifndef JCBSIM_VERBS_MUTATE_CHANGED_LINES_H_
#define JCBSIM_VERBS_MUTATE_CHANGED_LINES_H_

#include <stdbool.h>

#include "base/error.h"

// Sets changed[N] for each line N below `count` that is new or other in the working tree. In a
// submodule the revision is that of the project around it. Fails if git does not know the revision
// where the file is.
bool changed_lines(bool* changed, int count, const char* path, const char* revision, Error* error);

// Whether any tracked file of the repository that holds the folder differs from the revision.
bool anything_changed(const char* folder, const char* revision);

#endif  // JCBSIM_VERBS_MUTATE_CHANGED_LINES_H_
