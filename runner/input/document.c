#include "runner/input/document.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/input/yaml_file.h"

enum { MAX_ITEMS = 10000, MAX_PAIRS = 1000, MAX_EXPANDED = 2 << 20, MAX_MERGES = 8 };

struct Document {
  char* path;
  yaml_document_t yaml;
  bool loaded;
  Pile kept;
  size_t expanded;  // bytes read so far, where an alias counts as what it stands for
};

Document* document_open(const char* path, Error* error) {
  return document_open_text(path, NULL, error);
}

Document* document_open_text(const char* path, const char* text, Error* error) {
  Document* document = allocate(1, sizeof *document);
  document->path = format_text("%s", path);
  document->loaded = yaml_file_load(&document->yaml, path, text, error);
  if (document->loaded) return document;
  document_close(document);
  return NULL;
}

void document_close(Document* document) {
  if (!document) return;
  if (document->loaded) yaml_document_delete(&document->yaml);
  pile_free(&document->kept);
  free(document->path);
  free(document);
}

//---------------------------------- Reading by schema ---------------------------------------------

typedef struct {
  Document* document;
  Error* error;
  int merges;  // that lead to the present node
} Reader;

static const yaml_node_t* node_at(const Reader* reader, int index) {
  return yaml_document_get_node(&reader->document->yaml, index);
}

static Source source_of(const Reader* reader, const yaml_node_t* node) {
  Source source = source_at_mark(reader->document->path, node->start_mark);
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

// Aliases could make a small file take minutes and gigabytes to read.
static bool spend(const Reader* reader, const yaml_node_t* node, size_t bytes) {
  const Source where = source_of(reader, node);
  reader->document->expanded += bytes;
  return reader->document->expanded <= MAX_EXPANDED ||
         FAIL_AT(reader->error, &where, "aliases make the file larger than 2 MiB; use fewer");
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
  const bool named = node->type == YAML_MAPPING_NODE;
  if (items > (named ? MAX_PAIRS : MAX_ITEMS)) {
    (void)wrong_shape(reader, node, named ? "a mapping" : "a list",
                      named ? "1,000 keys at most; split the scenario"
                            : "10,000 items at most; split the scenario");
    return NULL;
  }
  if (!spend(reader, node, (size_t)items + 1)) return NULL;
  *count = (int)items;
  return pile_keep(&document->kept, allocate((size_t)items, size));
}

static bool read_value(Source* out, const Reader* reader, const yaml_node_t* node,
                       const char* key) {
  *out = source_of(reader, node);
  if (!out->text || is_blank(node)) {
    return wrong_shape(reader, node, key,
                       node->type == YAML_SEQUENCE_NODE
                           ? "one value here, and no list; write it without brackets"
                           : "one value here; write it after the colon");
  }
  if (strlen(out->text) != node->data.scalar.length) {
    return wrong_shape(reader, node, key, "no zero byte; on a bus, send it under bytes");
  }
  return spend(reader, node, node->data.scalar.length);
}

// Whether two values were written as one number with a comma in it, as 0,5 is.
static bool parted_by_decimal_comma(const yaml_node_t* before, const yaml_node_t* after) {
  return before->type == YAML_SCALAR_NODE && after->type == YAML_SCALAR_NODE && !is_blank(before) &&
         after->start_mark.index == before->end_mark.index + 1 &&
         isdigit(before->data.scalar.value[before->data.scalar.length - 1]) &&
         isdigit(after->data.scalar.value[0]);
}

// [0,5, 2] could be two numbers or three. [0,5,2] and [0, 5, 2] are three.
static bool check_commas(const Reader* reader, const yaml_node_t* list, int count) {
  const yaml_node_t* suspect = NULL;
  bool spaced = false;
  for (int i = 1; i < count; i++) {
    const yaml_node_t* before = node_at(reader, list->data.sequence.items.start[i - 1]);
    const yaml_node_t* after = node_at(reader, list->data.sequence.items.start[i]);
    spaced |= after->start_mark.index > before->end_mark.index + 1;
    if (!suspect && parted_by_decimal_comma(before, after)) suspect = before;
  }
  if (!suspect || !spaced) return true;
  const Source where = source_of(reader, suspect);
  return FAIL_AT(reader->error, &where,
                 "this may be a decimal comma; write a decimal point, or a space after each comma");
}

static bool read_list(SourceList* out, const Reader* reader, const yaml_node_t* node,
                      const char* key) {
  if (node->type == YAML_MAPPING_NODE)
    return wrong_shape(reader, node, key, "a list, as in [a, b]");
  *out = (SourceList){0};
  if (is_blank(node)) return true;
  out->items = items_for(&out->count, reader, node, sizeof(Source));
  out->bracketed = node->type == YAML_SEQUENCE_NODE;
  if (!out->items) return false;
  for (int i = 0; i < out->count; i++) {
    const yaml_node_t* item =
        out->bracketed ? node_at(reader, node->data.sequence.items.start[i]) : node;
    if (!read_value(&out->items[i], reader, item, key)) return false;
  }
  return check_commas(reader, node, out->count);
}

// Within { }, YAML takes any text between commas for a key, even if it has no value.
static bool check_stray(const Source* key, const Reader* reader, const yaml_node_t* node,
                        int pair) {
  const yaml_node_pair_t* pairs = node->data.mapping.pairs.start;
  if (node->data.mapping.style != YAML_FLOW_MAPPING_STYLE ||
      !is_blank(node_at(reader, pairs[pair].value))) {
    return true;
  }
  const char* cure = "write 'key: value', and put quotes round a value that has a comma";
  if (strchr(key->text, ':')) cure = "put a space after the colon";
  if (pair && parted_by_decimal_comma(node_at(reader, pairs[pair - 1].value),
                                      node_at(reader, pairs[pair].key))) {
    cure = "write a decimal point for a decimal comma, or put quotes round the value";
  }
  return FAIL_AT(reader->error, key, "'%.60s' has no value; %s", key->text, cure);
}

// The key of a mapping's pair, which must not have come before.
static bool read_key(Source* key, const Reader* reader, const yaml_node_t* node, int pair) {
  const yaml_node_pair_t* pairs = node->data.mapping.pairs.start;
  if (!read_value(key, reader, node_at(reader, pairs[pair].key), "a key") ||
      !check_stray(key, reader, node, pair))
    return false;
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
  *out = (SourceMap){0};
  if (is_blank(node)) return true;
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

// The schemas and MAX_MERGES bound this recursion, not the file.
static bool read_records(Records* out, const Field* field, const Reader* reader,
                         const yaml_node_t* node) {
  *out = (Records){0};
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

static bool is_merge(const Reader* reader, const yaml_node_pair_t* pair) {
  const char* key = source_of(reader, node_at(reader, pair->key)).text;
  return key && !strcmp(key, "<<");
}

// What `<<: *anchor` brings is read first, so that the record's own keys replace it.
static bool read_merged(void* out, const Schema* schema, const Reader* reader,
                        const yaml_node_t* node) {
  const yaml_node_pair_t* pair = node->data.mapping.pairs.start;
  while (pair < node->data.mapping.pairs.top && !is_merge(reader, pair)) pair++;
  if (pair == node->data.mapping.pairs.top) return true;
  const yaml_node_t* merged = node_at(reader, pair->value);
  const Reader deeper = {reader->document, reader->error, reader->merges + 1};
  if (merged->type != YAML_MAPPING_NODE || deeper.merges > MAX_MERGES) {
    return wrong_shape(reader, node_at(reader, pair->key), "<<",
                       "the *alias of one other mapping, through 8 merges at most");
  }
  return read_record(out, schema, &deeper, merged);
}

static bool read_record(void* out, const Schema* schema, const Reader* reader,
                        const yaml_node_t* node) {
  if (node->type != YAML_MAPPING_NODE) {
    return wrong_shape(reader, node, schema->name, "keys with values, as in 'key: value'");
  }
  if (!read_merged(out, schema, reader, node)) return false;
  *(Source*)out = source_of(reader, node);
  const yaml_node_pair_t* pairs = node->data.mapping.pairs.start;
  for (int i = 0; pairs + i < node->data.mapping.pairs.top; i++) {
    Source key;
    if (!read_key(&key, reader, node, i)) return false;
    if (is_merge(reader, &pairs[i])) continue;
    const Field* field = find_field(schema, &key, reader->error);
    if (!field ||
        !read_field((char*)out + field->offset, field, reader, node_at(reader, pairs[i].value))) {
      return false;
    }
  }
  return true;
}

bool document_read(void* record, const Schema* schema, Document* document, Error* error) {
  const Reader reader = {document, error, 0};
  return read_record(record, schema, &reader, yaml_document_get_root_node(&document->yaml));
}

//---------------------------------- Visiting what was read ----------------------------------------

static bool visit_field(void* member, const Field* field, Visitor* visit, void* context) {
  const SourceList* list = member;
  const SourceMap* map = member;
  const Records* records = member;
  bool ok = true;
  if (field->type == FIELD_VALUE && ((Source*)member)->text)
    ok = visit(context, field->key, member);
  for (int i = 0; ok && field->type == FIELD_LIST && i < list->count; i++) {
    ok = visit(context, field->key, &list->items[i]);
  }
  for (int i = 0; ok && field->type == FIELD_MAP && i < map->count; i++) {
    ok = visit(context, field->key, &map->items[i].key) &&
         visit(context, field->key, &map->items[i].value);
  }
  for (int i = 0; ok && field->type == FIELD_RECORDS && i < records->count; i++) {
    // An empty text parts each record from the one before.
    ok = visit(context, field->key, &(Source){.text = ""}) &&
         record_visit((char*)records->items + (size_t)i * field->records->size, field->records, "",
                      visit, context);
  }
  return ok;
}

bool record_visit(void* record, const Schema* schema, const char* skipped, Visitor* visit,
                  void* context) {
  for (const Field* field = schema->fields; field < schema->fields + schema->field_count; field++) {
    char word[32];
    snprintf(word, sizeof word, " %s ", field->key);
    if (!strstr(skipped, word) &&
        !visit_field((char*)record + field->offset, field, visit, context))
      return false;
  }
  return true;
}
