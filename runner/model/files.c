#include "runner/model/files.h"

#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "plugin/base/memory.h"
#include "runner/base/discover.h"

typedef struct {
  int size;
  char bytes[];  // with a zero after them
} Content;

//---------------------------------- What MuJoCo keeps quiet about ---------------------------------

// The next tag at or after `at` that is no comment, or NULL.
static const char* next_tag(const char* at) {
  at = strchr(at, '<');
  while (at && !strncmp(at, "<!--", 4)) {
    at = strstr(at + 4, "-->");
    at = at ? strchr(at, '<') : NULL;
  }
  return at;
}

static bool is_tag(const char* tag, const char* name) {
  return !strncmp(tag + 1, name, strlen(name)) && isspace((unsigned char)tag[1 + strlen(name)]);
}

// Whether a tag has children and names an instance.
static bool opens_reference(const char* tag) {
  bool refers = false;
  const char* at = tag;
  for (; *at && *at != '>'; at++) {
    if (isspace((unsigned char)*at) && !strncmp(at + 1, "instance", strlen("instance"))) {
      refers = true;
    }
    const char* closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    if (closing) at = closing;
  }
  return refers && at[-1] != '/';
}

static bool check_xml(const char* path, const Content* content, Error* error) {
  const char* text = content->bytes;
  if (strlen(text) < 4 && content->size > 4) {
    return FAIL(error,
                "%s: its encoding is UTF-16 or UTF-32, which MuJoCo cannot read; save it as "
                "UTF-8",
                path);
  }
  for (const char* tag = next_tag(text); tag; tag = next_tag(tag + 1)) {
    const char* child = is_tag(tag, "plugin") && opens_reference(tag) ? next_tag(tag + 1) : NULL;
    if (!child || !is_tag(child, "config")) continue;
    int line = 1;
    for (const char* at = text; at < child; at++) line += *at == '\n';
    return FAIL(error,
                "%s:%d: MuJoCo ignores a <config> beside instance=; move it into the <instance>, "
                "or give this element an instance of its own",
                path, line);
  }
  return true;
}

//---------------------------------- The provider --------------------------------------------------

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
  resource->data = content;
  const char* name = strrchr(resource->name, '/');
  pthread_mutex_lock(&files->lock);
  const bool main_file = !files->hash;
  files->hash += XXH3_64bits_withSeed(content->bytes, (size_t)content->size,
                                      main_file ? 0 : XXH3_64bits(name, strlen(name)));
  if (!*files->problem.text && (main_file || path_is_model(name))) {
    check_xml(resource->name, content, &files->problem);
  }
  pthread_mutex_unlock(&files->lock);
  return 1;
}

static int read_file(mjResource* resource, const void** buffer) {
  const Content* content = resource->data;
  *buffer = content->bytes;
  return content->size;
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
}
