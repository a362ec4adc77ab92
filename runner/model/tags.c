#include "runner/model/tags.h"

#include <ctype.h>
#include <string.h>

const char* tag_next(const char* at) {
  at = strchr(at, '<');
  while (at && !strncmp(at, "<!--", 4)) {
    at = strstr(at + 4, "-->");
    at = at ? strchr(at, '<') : NULL;
  }
  return at;
}

bool tag_is(const char* tag, const char* name) {
  return !strncmp(tag + 1, name, strlen(name)) && isspace((unsigned char)tag[1 + strlen(name)]);
}

// The next character of a tag that is outside its quotes.
static const char* skip(const char* at) {
  const char* closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
  return (closing ? closing : at) + 1;
}

const char* tag_attribute(const char* tag, const char* name) {
  for (const char* at = tag; *at && *at != '>'; at = skip(at)) {
    if (!isspace((unsigned char)*at) || strncmp(at + 1, name, strlen(name)) != 0) continue;
    const char* after = at + 1 + strlen(name);
    const size_t gap = strspn(after, "= \t\r\n");
    if (gap && after[gap]) return after + gap + 1;
  }
  return NULL;
}

bool tag_has_children(const char* tag) {
  while (*tag && *tag != '>') tag = skip(tag);
  return tag[-1] != '/';
}

int tag_line(const char* tag, const char* text) {
  int line = 1;
  for (const char* at = text; at < tag; at++) line += *at == '\n';
  return line;
}
