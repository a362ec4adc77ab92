#include "runner/model/stamps.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/memory.h"
#include "runner/util/text_file.h"

static const char START[] = "<!-- jcbsim source ";

uint64_t stamp_hash(const char* bytes, size_t size) {
  uint64_t hash = HASH_START;
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] != '\r') hash = hash_bytes(hash, bytes + i, 1);
  }
  return hash;
}

void stamp_write(FILE* out, const char* path, uint64_t hash) {
  if (strstr(path, "-->") || strchr(path, '\n')) return;
  fprintf(out, "%s%016" PRIx64 " %s -->\n", START, hash, path);
}

bool stamps_check(const char* path, const char* text, Error* error) {
  const char* slash = strrchr(path, '/');
  const int folder = slash ? (int)(slash - path) : 0;
  while (!strncmp(text, START, strlen(START))) {
    char* name = NULL;
    const uint64_t hash = strtoull(text + strlen(START), &name, 16);
    const char* end = *name ? strstr(name + 1, " -->") : NULL;
    if (!end) break;
    AUTO_FREE char* source =
        format_text("%.*s/%.*s", folder, path, (int)(end - name - 1), name + 1);
    AUTO_FREE char* real = realpath(source, NULL);
    size_t size = 0;
    AUTO_FREE char* bytes = real ? file_read(&size, real, "", 1024, &(Error){0}) : NULL;
    if (bytes && stamp_hash(bytes, size) != hash) {
      AUTO_FREE char* above = format_text("%.*s/..", folder, path);
      AUTO_FREE char* project = realpath(above, NULL);
      return FAIL(error,
                  "%s has changed since the model was made from it; run 'jcbsim new %s --update'",
                  real, project ? project : above);
    }
    text = end + strlen(" -->");
    text += strspn(text, "\r\n");
  }
  return true;
}
