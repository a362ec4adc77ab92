// A firmware build: a folder of NAME.so images and NAME.elf binaries. Here a binary's name has its
// suffix, and an image's has none.
#ifndef JCBSIM_RUNNER_UTIL_BUILDS_H_
#define JCBSIM_RUNNER_UTIL_BUILDS_H_

#include <stdbool.h>

#include "base/error.h"
#include "base/memory.h"

// What follows the name in that of its file.
const char* image_suffix(const char* firmware);

bool build_has(const char* folder, const char* firmware);

// The first of the folders that has the image, or their count.
int builds_find(const char* const* folders, int count, const char* firmware);

// The folders in an environment variable such as PATH, less the empty ones.
Pile folders_in_variable(const char* name);

// Fails unless it is a folder with at least one image.
bool build_check(const char* folder, Error* error);

// The same for each folder of JCBSIM_FIRMWARE_PATH.
bool builds_check_environment(Error* error);

// Whether the two hold other bytes under that firmware's name, or only one has it.
bool builds_differ_in(const char* a, const char* b, const char* firmware);

// The name of one of b's images in which they differ, which the caller frees; or NULL.
char* builds_first_difference(const char* a, const char* b);

// By their bytes. A file that cannot be read differs from any.
bool files_differ(const char* a, const char* b);

// Whether two paths lead to one file or folder.
bool is_same_place(const char* a, const char* b);

// Whether a path leads to somewhere below a folder.
bool lies_within(const char* path, const char* folder);

#endif  // JCBSIM_RUNNER_UTIL_BUILDS_H_
