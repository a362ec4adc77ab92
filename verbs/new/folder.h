// Puts a plan's files on the disk, and never replaces what the user wrote.
#ifndef JCBSIM_VERBS_NEW_FOLDER_H_
#define JCBSIM_VERBS_NEW_FOLDER_H_

#include "verbs/new/plan.h"

// Adds every file under `path` to the plan, as `target`/....
bool folder_copy(Plan* plan, const char* path, const char* target, Error* error);

// Writes all files or, if one is in the way, none. model/checksums remembers the models and
// scenarios as they were written. With `updates`, those that are unchanged since are replaced, or
// removed if the plan has them no more; a scenario that the user edited or deleted stays so.
bool folder_save(Plan* plan, const char* folder, bool updates, Error* error);

#endif  // JCBSIM_VERBS_NEW_FOLDER_H_
