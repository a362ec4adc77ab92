#include "runner/output/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "plugin/base/memory.h"

// A folder that cannot be made shows when the file is opened.
static void make_parents(char* path) {
  for (char* slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0777);
    *slash = '/';
  }
}

static bool cannot_write(OutputFile* file, Error* error) {
  error_set(error, "%s: cannot write it: %s; free some space or choose another place", file->path,
            strerror(errno));
  output_abandon(file);
  return false;
}

bool output_open(OutputFile* file, const char* path, Error* error) {
  struct stat status;
  const bool special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
  file->path = format_text("%s", path);
  file->partial = special ? NULL : format_text("%s.partial", path);
  make_parents(file->path);
  file->stream = fopen(special ? file->path : file->partial, "w");
  return file->stream || cannot_write(file, error);
}

// A pipe is not tried, since its reader would take that for the end.
bool output_check(const char* path, Error* error) {
  struct stat status;
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
    return true;
  OutputFile file;
  const bool ok = output_open(&file, path, error);
  output_abandon(&file);
  return ok;
}

bool output_commit(OutputFile* file, Error* error) {
  const bool written = !ferror(file->stream);
  const bool closed = fclose(file->stream) == 0;
  file->stream = NULL;
  if (!written || !closed || (file->partial && rename(file->partial, file->path))) {
    return cannot_write(file, error);
  }
  output_abandon(file);
  return true;
}

void output_abandon(OutputFile* file) {
  if (file->stream) fclose(file->stream);
  if (file->partial) remove(file->partial);
  free(file->partial);
  free(file->path);
  *file = (OutputFile){0};
}
