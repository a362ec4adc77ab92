// A YAML file, read into structs of Sources by tables of keys.
#ifndef JCBSIM_RUNNER_INPUT_DOCUMENT_H_
#define JCBSIM_RUNNER_INPUT_DOCUMENT_H_

#include <stddef.h>

#include "runner/input/source.h"

typedef enum {
  FIELD_VALUE,    // Source
  FIELD_LIST,     // SourceList; one value is a list of one
  FIELD_MAP,      // SourceMap
  FIELD_RECORDS,  // Records
} FieldType;

typedef struct Schema Schema;

typedef struct {
  const char* key;
  FieldType type;
  size_t offset;
  const Schema* records;
  const char* help;  // NULL where the name says it all, or another key's help covers it
} Field;

// A struct whose first member is the Source of the mapping itself.
struct Schema {
  const char* name;
  size_t size;
  const Field* fields;
  int field_count;
};

typedef struct {
  void* items;
  int count;
} Records;

// Owns all the text and arrays that reading it gives out.
typedef struct Document Document;

// NULL with an error if the file is unreadable, too large, or not one YAML document.
Document* document_open(const char* path, Error* error);

// The same for a text, which `path` only names in messages.
Document* document_open_text(const char* path, const char* text, Error* error);
void document_close(Document* document);

// Fills a zeroed struct. Fails on an unknown or repeated key, and on a value of the wrong shape.
bool document_read(void* record, const Schema* schema, Document* document, Error* error);

// Calls `visit` with every text of a record that is not left out, the keys of maps too, until it
// gives false. `skipped` has the record's own keys to leave out, each between spaces.
typedef bool Visitor(void* context, const char* key, Source* source);
bool record_visit(void* record, const Schema* schema, const char* skipped, Visitor* visit,
                  void* context);

#endif  // JCBSIM_RUNNER_INPUT_DOCUMENT_H_
