#include "runner/base/builds.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin/base/memory.h"

bool build_has(const char* folder, const char* firmware) {
  char* path = format_text("%s/%s.so", folder, firmware);
  const bool found = access(path, F_OK) == 0;
  free(path);
  return found;
}

bool build_check(const char* folder, Error* error) {
  DIR* listing = opendir(folder);
  if (!listing) {
    return FAIL(error, "%s: %s; give the folder that holds a build's NAME.so images", folder,
                strerror(errno));
  }
  bool found = false;
  for (const struct dirent* entry = readdir(listing); entry; entry = readdir(listing)) {
    const char* suffix = strrchr(entry->d_name, '.');
    found |= suffix && !strcmp(suffix, ".so");
  }
  closedir(listing);
  if (found) return true;
  char* inner = format_text("%s/lib/jcbsim/firmware", folder);
  error_set(error, "%s: it holds no NAME.so image; ", folder);
  if (access(inner, F_OK) == 0) {
    error_append(error, "did you mean %s?", inner);
  } else {
    error_append(error, "give the folder that the images are built into");
  }
  free(inner);
  return false;
}
