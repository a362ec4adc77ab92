#include "runner/input/document.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "plugin/base/memory.h"
#include "plugin/base/suggest.h"

enum { MAX_BYTES = 1 << 20, MAX_DEPTH = 16, MAX_ITEMS = 10000 };

struct Document {
  char* path;
  yaml_document_t yaml;
  bool loaded;
  void** blocks;
  int block_count;
};

static Source at_mark(const Document* document, yaml_mark_t mark) {
  return (Source){NULL, document->path, (int)mark.line + 1, (int)mark.column + 1};
}

static bool syntax_error(const Document* document, const yaml_parser_t* parser, Error* error) {
  const Source where = at_mark(document, parser->problem_mark);
  if (parser->error == YAML_READER_ERROR) {
    return FAIL(error, "%s: %s at byte %zu; save the file as UTF-8 text", document->path,
                parser->problem, parser->problem_offset);
  }
  return FAIL_AT(error, &where,
                 "this is not YAML: %s; indent with spaces, and put quotes round a value that has "
                 "any of : , [ ] { } # *",
                 parser->problem ? parser->problem : "out of memory");
}

// A first pass, because libyaml's loader has no limit on depth and stops at the first document.
static bool check_outline(const Document* document, yaml_parser_t* parser, Error* error) {
  int depth = 0;
  int documents = 0;
  for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
    yaml_event_t event;
    if (!yaml_parser_parse(parser, &event)) return syntax_error(document, parser, error);
    const Source where = at_mark(document, event.start_mark);
    type = event.type;
    yaml_event_delete(&event);
    depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
             (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
    documents += type == YAML_DOCUMENT_START_EVENT;
    if (depth > MAX_DEPTH) return FAIL_AT(error, &where, "nested too deep; keep to %d", MAX_DEPTH);
    if (documents > 1) return FAIL_AT(error, &where, "a second document; give it its own file");
  }
  return documents > 0 ||
         FAIL(error, "%s: the file is empty; give at least model and duration", document->path);
}

static bool parse(Document* document, const unsigned char* text, size_t size, Error* error) {
  bool ok = true;
  for (int pass = 0; ok && pass < 2; pass++) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, text, size);
    if (pass == 0) {
      ok = check_outline(document, &parser, error);
    } else {
      document->loaded = yaml_parser_load(&parser, &document->yaml);
      ok = document->loaded || syntax_error(document, &parser, error);
    }
    yaml_parser_delete(&parser);
  }
  return ok;
}

static bool read_text(unsigned char* text, size_t* size, const char* path, Error* error) {
  FILE* file = fopen(path, "rb");
  *size = file ? fread(text, 1, MAX_BYTES + 1, file) : 0;
  const bool ok = (file && !ferror(file)) ||
                  FAIL(error, "%s: cannot read it: %s; give the path of a scenario file", path,
                       strerror(errno));
  if (file) fclose(file);
  return ok && (*size <= MAX_BYTES ||
                FAIL(error, "%s: it is larger than 1 MiB; split the scenario", path));
}

Document* document_open(const char* path, Error* error) {
  Document* document = allocate(1, sizeof *document);
  unsigned char* text = allocate(MAX_BYTES + 1, 1);
  size_t size = 0;
  document->path = format_text("%s", path);
  if (!read_text(text, &size, path, error) || !parse(document, text, size, error)) {
    document_close(document);
    document = NULL;
  }
  free(text);
  return document;
}

void document_close(Document* document) {
  if (!document) return;
  if (document->loaded) yaml_document_delete(&document->yaml);
  for (int i = 0; i < document->block_count; i++) free(document->blocks[i]);
  free((void*)document->blocks);
  free(document->path);
  free(document);
}

//---------------------------------- Reading by schema ---------------------------------------------

typedef struct {
  Document* document;
  Error* error;
} Reader;

static const yaml_node_t* node_at(const Reader* reader, int index) {
  return yaml_document_get_node(&reader->document->yaml, index);
}

static Source source_of(const Reader* reader, const yaml_node_t* node) {
  Source source = at_mark(reader->document, node->start_mark);
  if (node->type == YAML_SCALAR_NODE) source.text = (const char*)node->data.scalar.value;
  return source;
}

static bool is_blank(const yaml_node_t* node) {
  return node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0;
}

static bool wrong_shape(const Reader* reader, const yaml_node_t* node, const char* key,
                        const char* shape) {
  const Source where = source_of(reader, node);
  return FAIL_AT(reader->error, &where, "%s takes %s", key, shape);
}

// A zeroed array for a node's items, which the document owns. NULL with an error if it has too
// many.
static void* items_for(int* count, const Reader* reader, const yaml_node_t* node, size_t size) {
  Document* document = reader->document;
  ptrdiff_t items = 1;
  if (node->type == YAML_SEQUENCE_NODE)
    items = node->data.sequence.items.top - node->data.sequence.items.start;
  if (node->type == YAML_MAPPING_NODE)
    items = node->data.mapping.pairs.top - node->data.mapping.pairs.start;
  if (items > MAX_ITEMS) {
    (void)wrong_shape(reader, node, "a list", "10,000 items at most; split the scenario");
    return NULL;
  }
  *count = (int)items;
  document->blocks = (void**)grow((void*)document->blocks, document->block_count, sizeof(void*));
  return document->blocks[document->block_count++] = allocate((size_t)items, size);
}

static bool read_value(Source* out, const Reader* reader, const yaml_node_t* node,
                       const char* key) {
  *out = source_of(reader, node);
  if (!out->text || is_blank(node) || strlen(out->text) != node->data.scalar.length) {
    return wrong_shape(reader, node, key, "one value here; write it after the colon");
  }
  return true;
}

static bool read_list(SourceList* out, const Reader* reader, const yaml_node_t* node,
                      const char* key) {
  if (node->type == YAML_MAPPING_NODE)
    return wrong_shape(reader, node, key, "a list, as in [a, b]");
  out->items = items_for(&out->count, reader, node, sizeof(Source));
  out->bracketed = node->type == YAML_SEQUENCE_NODE;
  if (!out->items) return false;
  for (int i = 0; i < out->count; i++) {
    const yaml_node_t* item =
        out->bracketed ? node_at(reader, node->data.sequence.items.start[i]) : node;
    if (!read_value(&out->items[i], reader, item, key)) return false;
  }
  return true;
}

// The key of a mapping's pair, which must not have come before.
static bool read_key(Source* key, const Reader* reader, const yaml_node_t* node, int pair) {
  const yaml_node_pair_t* pairs = node->data.mapping.pairs.start;
  if (!read_value(key, reader, node_at(reader, pairs[pair].key), "a key")) return false;
  for (int i = 0; i < pair; i++) {
    const Source earlier = source_of(reader, node_at(reader, pairs[i].key));
    if (earlier.text && !strcmp(earlier.text, key->text)) {
      return FAIL_AT(reader->error, key, "'%s' is also on line %d; keep one", key->text,
                     earlier.line);
    }
  }
  return true;
}

static bool read_map(SourceMap* out, const Reader* reader, const yaml_node_t* node,
                     const char* key) {
  if (node->type != YAML_MAPPING_NODE) {
    return wrong_shape(reader, node, key, "names with values, as in {name: value}");
  }
  out->items = items_for(&out->count, reader, node, sizeof(SourcePair));
  if (!out->items) return false;
  for (int i = 0; i < out->count; i++) {
    SourcePair* pair = &out->items[i];
    const yaml_node_t* value = node_at(reader, node->data.mapping.pairs.start[i].value);
    if (!read_key(&pair->key, reader, node, i) ||
        !read_value(&pair->value, reader, value, pair->key.text)) {
      return false;
    }
  }
  return true;
}

static const Field* find_field(const Schema* schema, const Source* key, Error* error) {
  Suggestion suggestion = {.typed = key->text};
  for (int i = 0; i < schema->field_count; i++) {
    if (!strcmp(schema->fields[i].key, key->text)) return &schema->fields[i];
    suggestion_offer(&suggestion, schema->fields[i].key);
  }
  error_set(error, "unknown key '%s' in %s", key->text, schema->name);
  suggestion_append(error, &suggestion, "see docs/scenarios.md");
  error_locate(error, key);
  return NULL;
}

static bool read_record(void* out, const Schema* schema, const Reader* reader,
                        const yaml_node_t* node);

// The schemas bound this recursion, not the file.
static bool read_records(Records* out, const Field* field, const Reader* reader,
                         const yaml_node_t* node) {
  if (is_blank(node)) return true;
  if (node->type != YAML_SEQUENCE_NODE) {
    return wrong_shape(reader, node, field->key, "a list; start each item with '- '");
  }
  out->items = items_for(&out->count, reader, node, field->records->size);
  if (!out->items) return false;
  for (int i = 0; i < out->count; i++) {
    void* item = (char*)out->items + (size_t)i * field->records->size;
    if (!read_record(item, field->records, reader,
                     node_at(reader, node->data.sequence.items.start[i]))) {
      return false;
    }
  }
  return true;
}

static bool read_field(void* out, const Field* field, const Reader* reader,
                       const yaml_node_t* node) {
  switch (field->type) {
    case FIELD_VALUE:
      return read_value(out, reader, node, field->key);
    case FIELD_LIST:
      return read_list(out, reader, node, field->key);
    case FIELD_MAP:
      return read_map(out, reader, node, field->key);
    case FIELD_RECORDS:
      break;
  }
  return read_records(out, field, reader, node);
}

static bool read_record(void* out, const Schema* schema, const Reader* reader,
                        const yaml_node_t* node) {
  if (node->type != YAML_MAPPING_NODE) {
    return wrong_shape(reader, node, schema->name, "keys with values, as in 'key: value'");
  }
  *(Source*)out = source_of(reader, node);
  const yaml_node_pair_t* pairs = node->data.mapping.pairs.start;
  for (int i = 0; pairs + i < node->data.mapping.pairs.top; i++) {
    Source key;
    if (!read_key(&key, reader, node, i)) return false;
    const Field* field = find_field(schema, &key, reader->error);
    if (!field ||
        !read_field((char*)out + field->offset, field, reader, node_at(reader, pairs[i].value))) {
      return false;
    }
  }
  return true;
}

bool document_read(void* record, const Schema* schema, Document* document, Error* error) {
  const Reader reader = {document, error};
  return read_record(record, schema, &reader, yaml_document_get_root_node(&document->yaml));
}
