#include "runner/input/yaml_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_BYTES = 1 << 20, MAX_DEPTH = 16, MAX_ANCHORS = 1000 };

typedef struct {
  const char* path;
  char* bytes;  // with a zero after them
  size_t size;
} Text;

static bool starts_with(const char* text, const char* start) {
  return !strncmp(text, start, strlen(start));
}

static bool read_text(Text* text, const char* given, Error* error) {
  AUTO_FREE char* copy = given ? format_text("%s\n", given) : NULL;
  FILE* file = copy ? fmemopen(copy, strlen(copy), "rb") : fopen(text->path, "rb");
  text->size = file ? fread(text->bytes, 1, MAX_BYTES + 1, file) : 0;
  const bool ok = (file && !ferror(file)) ||
                  FAIL(error, "%s: cannot read it: %s; give the path of a scenario file",
                       text->path, strerror(errno));
  if (file) fclose(file);
  return ok && (text->size <= MAX_BYTES ||
                FAIL(error, "%s: it is larger than 1 MiB; split the scenario", text->path));
}

// Text from a web page or a datasheet has no-break and thin spaces, which nobody can tell from
// plain ones, and marks with no width at all. UTF-16 is left to libyaml.
static void make_spaces_plain(Text* text) {
  static const char* const forms[][2] = {{"\u00A0", " "}, {"\u2007", " "}, {"\u2009", " "},
                                         {"\u202F", " "}, {"\u3000", " "}, {"\u200B", ""}};
  if (starts_with(text->bytes, "\xFF\xFE") || starts_with(text->bytes, "\xFE\xFF")) return;
  char* out = text->bytes;
  for (const char* at = out; at < text->bytes + text->size;) {
    int form = 0;
    while (form < COUNT_OF(forms) && !starts_with(at, forms[form][0])) form++;
    if (form == COUNT_OF(forms)) {
      *out++ = *at++;
      continue;
    }
    if (*forms[form][1]) *out++ = ' ';
    at += strlen(forms[form][0]);
  }
  *out = '\0';
  text->size = (size_t)(out - text->bytes);
}

//---------------------------------- Syntax errors -------------------------------------------------

// Lines count from 0. It is empty if there is no such line.
static const char* line_at(const Text* text, size_t number) {
  const char* line = text->bytes + (starts_with(text->bytes, "\uFEFF") ? 3 : 0);
  for (; number > 0 && *line; number--) {
    line += strcspn(line, "\r\n");
    line += starts_with(line, "\r\n") ? 2 : *line != '\0';
  }
  return line;
}

static bool line_holds(const char* line, char wanted) {
  return memchr(line, wanted, strcspn(line, "\r\n")) != NULL;
}

// A first line without a key runs on into the next, where libyaml notices. -1 if there is none.
static int title_before(const Text* text, size_t end) {
  const char* line = line_at(text, 0);
  for (size_t number = 0; number < end && *line; number++) {
    line += strspn(line, " ");
    if (!strchr("#\r\n-", *line)) return line_holds(line, ':') ? -1 : (int)number;
    line = line_at(&(Text){.bytes = text->bytes + (line - text->bytes)}, 1);
  }
  return -1;
}

static bool encoding_error(const Text* text, const yaml_parser_t* parser, Error* error) {
  int line = 1;
  for (size_t i = 0; i < parser->problem_offset && i < text->size; i++) {
    line += text->bytes[i] == '\n';
  }
  return FAIL(error, "%s:%d: %s; save the file as UTF-8 text", text->path, line, parser->problem);
}

// libyaml says what it expected. These are the usual reasons why it did not come.
static bool syntax_error(const Text* text, const yaml_parser_t* parser, Error* error) {
  if (parser->error == YAML_READER_ERROR) return encoding_error(text, parser, error);
  const char* problem = parser->problem ? parser->problem : "out of memory";
  const char* context = parser->context ? parser->context : "";
  const char* line = line_at(text, parser->problem_mark.line);
  const int title = title_before(text, parser->problem_mark.line);
  Source where = source_at_mark(text->path, parser->problem_mark);
  const char* cure =
      "check the indents, and put quotes round a value that has any of : , [ ] { } #";
  if (starts_with(line_at(text, 0), "```") || starts_with(line, "```")) {
    cure = "remove the ``` lines of the code fence";
  } else if (line[strspn(line, " ")] == '\t') {
    cure = "indent with spaces, not with a tab";
  } else if (strstr(problem, "alias") || strstr(context, "alias")) {
    cure = "put quotes round a value that starts with *, unless it names an earlier &anchor";
  } else if (strstr(context, "simple key")) {
    where = source_at_mark(text->path, parser->context_mark);
    cure = "write 'key: value', with a colon and a space";
  } else if (title >= 0) {
    where = (Source){NULL, text->path, title + 1, 1};
    problem = "the line has no key";
    cure = "start a title or a comment with #";
  }
  return FAIL_AT(error, &where, "this is not YAML: %s; %s", problem, cure);
}

//---------------------------------- Limits --------------------------------------------------------

typedef struct {
  int depth, documents, anchors;
} Outline;

// A tag such as !deg or !include asks for a meaning that nothing here would give the value.
static bool take_node(Outline* outline, const yaml_char_t* anchor, const yaml_char_t* tag,
                      Error* error) {
  outline->anchors += anchor != NULL;
  if (outline->anchors > MAX_ANCHORS) return FAIL(error, "too many &anchors; keep to 1,000");
  return !tag || starts_with((const char*)tag, "tag:yaml.org,") ||
         FAIL(error, "the tag %.40s means nothing here; remove it, or put quotes round the value",
              (const char*)tag);
}

static bool take_event(Outline* outline, const yaml_event_t* event, Error* error) {
  const yaml_event_type_t type = event->type;
  outline->depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
                    (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
  outline->documents += type == YAML_DOCUMENT_START_EVENT;
  if (outline->depth > MAX_DEPTH) return FAIL(error, "nested too deep; keep to %d", MAX_DEPTH);
  if (outline->documents > 1) {
    return FAIL(error, "a second document starts here; remove the ---, or give it its own file");
  }
  if (type == YAML_SCALAR_EVENT) {
    return take_node(outline, event->data.scalar.anchor, event->data.scalar.tag, error);
  }
  if (type == YAML_SEQUENCE_START_EVENT) {
    return take_node(outline, event->data.sequence_start.anchor, event->data.sequence_start.tag,
                     error);
  }
  return type != YAML_MAPPING_START_EVENT ||
         take_node(outline, event->data.mapping_start.anchor, event->data.mapping_start.tag, error);
}

// A first pass, because libyaml's loader has no limits and stops at the first document.
static bool check_outline(const Text* text, yaml_parser_t* parser, Error* error) {
  Outline outline = {0};
  for (bool more = true; more;) {
    yaml_event_t event;
    if (!yaml_parser_parse(parser, &event)) return syntax_error(text, parser, error);
    const Source where = source_at_mark(text->path, event.start_mark);
    const bool ok = take_event(&outline, &event, error);
    more = event.type != YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
    if (!ok) return LOCATE(error, &where);
  }
  return outline.documents > 0 ||
         FAIL(error, "%s: the file is empty; give at least model and duration", text->path);
}

bool yaml_file_load(yaml_document_t* document, const char* path, const char* given, Error* error) {
  Text text = {path, allocate(MAX_BYTES + 2, 1), 0};
  bool ok = read_text(&text, given, error);
  if (ok) make_spaces_plain(&text);
  for (int pass = 0; ok && pass < 2; pass++) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char*)text.bytes, text.size);
    ok = pass == 0 ? check_outline(&text, &parser, error)
                   : yaml_parser_load(&parser, document) || syntax_error(&text, &parser, error);
    yaml_parser_delete(&parser);
  }
  free(text.bytes);
  return ok;
}
