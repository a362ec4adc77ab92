// The commands with which a CMake build makes its files. They come from a dry run of its make or
// Ninja, so they have all of the user's options, and nothing is configured or written.
#ifndef JCBSIM_VERBS_MUTATE_CMAKE_BUILD_H_
#define JCBSIM_VERBS_MUTATE_CMAKE_BUILD_H_

#include <jansson.h>
#include <stdbool.h>

#include "base/error.h"
#include "base/memory.h"

typedef enum {
  STEP_COMPILE,  // one source
  STEP_ARCHIVE,
  STEP_LINK,  // which may compile sources too
  STEP_JOIN,  // a sketch's tabs into one source
} StepKind;

typedef struct {
  StepKind kind;
  const char* folder;  // in which it runs
  const char** words;
  int word_count;
  int output_at;       // among the words
  const char* output;  // absolute
  bool has_sources;    // of C or C++

  // For each word: 1 + the step that makes that file, or 0. See cmake_build_select.
  int* makers;

  // What its sources include. See build_copy_scan.
  json_t* files;
} BuildStep;

typedef struct {
  const char *folder, *source_folder;  // with their links followed
  BuildStep* steps;
  int step_count;
  json_t* by_output;  // the steps' numbers
  Pile kept;
} CmakeBuild;

// Call cmake_build_close even on failure.
bool cmake_build_open(CmakeBuild* build, const char* folder, Error* error);
void cmake_build_close(CmakeBuild* build);

// Gives `makers` to a step and to all that it is made from, less jcbsim's own libraries.
void cmake_build_select(CmakeBuild* build, BuildStep* step);

// Whether it makes a firmware image or a target binary.
bool step_makes_image(const BuildStep* step);

// With a pattern of the shell's, in which @(a|b) is either.
bool word_matches(const char* pattern, const char* text);

// By the end of its name: a file that a compiler takes as C or C++.
bool word_is_source(const char* word);

// The caller frees it.
char* path_from(const char* folder, const char* path);

#endif  // JCBSIM_VERBS_MUTATE_CMAKE_BUILD_H_
