#include "runner/model/files.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/memory.h"
#include "runner/model/stamps.h"

typedef struct {
  int size;
  char bytes[];  // with a zero after them
} Content;

static Content* read_whole(const char* path) {
  struct stat status;
  Content* content = NULL;
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0 && !fstat(file, &status) && status.st_size < INT_MAX) {
    content = allocate(sizeof *content + (size_t)status.st_size + 1, 1);
    content->size = (int)read(file, content->bytes, (size_t)status.st_size);
  }
  if (file >= 0) close(file);
  if (content && content->size >= 0) return content;
  free(content);
  return NULL;
}

// The sum does not depend on the order, and the name keeps two files from changing places unseen.
static int open_file(mjResource* resource) {
  ModelFiles* files = resource->provider->data;
  Content* content = read_whole(resource->name);
  if (!content) return 0;
  const char* name = strrchr(resource->name, '/');
  pthread_mutex_lock(&files->lock);
  const bool main_file = !files->hash;
  files->hash += XXH3_64bits_withSeed(content->bytes, (size_t)content->size,
                                      main_file ? 0 : XXH3_64bits(name, strlen(name)));
  pthread_mutex_unlock(&files->lock);
  resource->data = content;
  return 1;
}

// MuJoCo may open a file twice, but reads it once. It must not go on to parse what would crash it.
static int read_file(mjResource* resource, const void** buffer) {
  ModelFiles* files = resource->provider->data;
  const Content* content = resource->data;
  pthread_mutex_lock(&files->lock);
  pile_keep(&files->paths, format_text("%s", resource->name));
  const bool sound = !*files->problem.text &&
                     pitfalls_check_file(&files->pitfalls, resource->name, content->bytes,
                                         (size_t)content->size, &files->problem) &&
                     stamps_check(resource->name, content->bytes, &files->problem);
  pthread_mutex_unlock(&files->lock);
  *buffer = content->bytes;
  return sound ? content->size : -1;
}

static void close_file(mjResource* resource) {
  free(resource->data);
  resource->data = NULL;
}

static int mount_folder(mjResource* resource) {
  (void)resource;
  return 1;
}

// MuJoCo cannot mount the root itself.
void model_files_open(ModelFiles* files) {
  *files = (ModelFiles){.provider = {.open = open_file,
                                     .read = read_file,
                                     .close = close_file,
                                     .mount = mount_folder,
                                     .data = files},
                        .lock = PTHREAD_MUTEX_INITIALIZER};
  mj_defaultVFS(&files->vfs);
  glob_t top = {0};
  glob("/*", GLOB_PERIOD | GLOB_NOSORT, NULL, &top);
  for (size_t i = 0; i < top.gl_pathc; i++) {
    mj_mountVFS(&files->vfs, top.gl_pathv[i], &files->provider);
  }
  globfree(&top);
}

void model_files_close(ModelFiles* files) {
  mj_deleteVFS(&files->vfs);
  pitfalls_free(&files->pitfalls);
  pile_free(&files->paths);
}
