// Runs a build's commands again in a copy, which writes nothing outside its folder.
//
// The copy has each file at its absolute path below that folder, so includes find each other
// wherever they are. Sources are links to the user's, except for the one that is mutated.
// Warnings and link-time optimisation are off: the first would refuse mutants for their style, and
// the second would take most of the time.
#ifndef JCBSIM_VERBS_MUTATE_BUILD_COPY_H_
#define JCBSIM_VERBS_MUTATE_BUILD_COPY_H_

#include "verbs/mutate/cmake_build.h"
#include "verbs/mutate/mutants.h"

typedef struct {
  const CmakeBuild* build;
  const char* folder;  // its images are at the top
  bool counts_lines;   // for gcov

  // Both or neither. What the mutant does not affect comes from the copy in `base`.
  const Mutant* mutant;
  const char* base;
} BuildCopy;

// Preprocesses a step's sources, and gives its `files`; or NULL with an error. By absolute path, as
// spelled, each has "real", the path with its links followed, and "lines", whose character N is
// '+' if line N is compiled. System headers are left out.
json_t* build_copy_scan(const BuildCopy* copy, const BuildStep* step, Error* error);

// Whether the step, or one that it is made from, compiles the mutant's line.
bool build_copy_affects(const CmakeBuild* build, const BuildStep* step, const Mutant* mutant);

// Runs a selected step, and those that it needs, unless the copy has their files already.
bool build_copy_make(const BuildCopy* copy, const BuildStep* step, Error* error);

// Where the copy has the step's file. The caller frees it.
char* build_copy_output(const BuildCopy* copy, const BuildStep* step);

// Of the code and data in an image that the copy has made.
uint64_t build_copy_code_hash(const BuildCopy* copy, const BuildStep* step);

#endif  // JCBSIM_VERBS_MUTATE_BUILD_COPY_H_
