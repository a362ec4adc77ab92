#include "runner/util/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"

char* file_read(size_t* size, const char* path, const char* kind, int most_mib, Error* error) {
  FILE* file = fopen(path, "rb");
  struct stat status;
  char* bytes = NULL;
  if (!file || fstat(fileno(file), &status)) {
    error_set(error, "%s: cannot read it: %s; give the path of %s", path, strerror(errno), kind);
  } else if (!S_ISREG(status.st_mode)) {
    error_set(error, "%s: this is no plain file; give the path of %s", path, kind);
  } else if (status.st_size > (off_t)most_mib << 20) {
    error_set(error, "%s: it is larger than %d MiB; cut out the part that matters", path, most_mib);
  } else {
    bytes = allocate((size_t)status.st_size + 1, 1);
    *size = fread(bytes, 1, (size_t)status.st_size, file);
  }
  if (file) fclose(file);
  return bytes;
}

// NULL if the bytes are not text in that encoding.
static char* decode(char* bytes, size_t size, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return NULL;
  size_t room = 3 * size;
  char* text = allocate(room + 1, 1);
  char* end = text;
  const bool ok = iconv(converter, &bytes, &size, &end, &room) != (size_t)-1;
  iconv_close(converter);
  if (ok && strlen(text) == (size_t)(end - text)) return text;
  free(text);
  return NULL;
}

char* text_file_read(const char* path, const char* kind, int most_mib, Error* error) {
  size_t size = 0;
  AUTO_FREE char* bytes = file_read(&size, path, kind, most_mib, error);
  if (!bytes) return NULL;
  const bool wide = !strncmp(bytes, "\xFF\xFE", 2) || !strncmp(bytes, "\xFE\xFF", 2);
  char* text = decode(bytes, size, wide ? "UTF-16" : "UTF-8");
  if (!text && !wide) {
    // Windows-1252 has no letter for these. Other code pages have, as in a DBC file's comments.
    for (char* at = bytes; (at = strpbrk(at, "\x81\x8D\x8F\x90\x9D"));) *at = '?';
    text = decode(bytes, size, "WINDOWS-1252");
  }
  if (!text) error_set(error, "%s: this is not text; save or export it as %s in UTF-8", path, kind);
  if (text && !strncmp(text, "\uFEFF", 3)) memmove(text, text + 3, strlen(text + 3) + 1);
  return text;
}
