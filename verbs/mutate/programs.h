// Runs the programs that mutation needs (make, compilers, gcov, git), and keeps a scratch folder.
#ifndef JCBSIM_VERBS_MUTATE_PROGRAMS_H_
#define JCBSIM_VERBS_MUTATE_PROGRAMS_H_

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

// Runs words that end in NULL, in a folder. Gives what the program printed, which the caller frees;
// or, if it fails, NULL with its complaint in `error`.
char* program_output(const char* folder, const char* const* words, Error* error);

#define PROGRAM_OUTPUT(error, folder, ...) \
  program_output(folder, (const char* const[]){__VA_ARGS__, NULL}, error)

// A folder under TMPDIR that goes however the command ends.
typedef struct {
  char* path;
  pid_t cleaner;
  int lifeline;
} Scratch;

// Call scratch_close even on failure.
bool scratch_open(Scratch* scratch, Error* error);
void scratch_close(Scratch* scratch);

// Those on the way to a file, as `mkdir -p` would.
void folders_make_for(const char* path);

// With all that it holds. Links are not followed.
void folder_remove(const char* path);

#endif  // JCBSIM_VERBS_MUTATE_PROGRAMS_H_
