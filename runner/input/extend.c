#include "runner/input/extend.h"

#include <string.h>

#include "plugin/base/memory.h"

void* scenario_own(Scenario* scenario, void* memory) {
  scenario->owned = (void**)grow((void*)scenario->owned, scenario->owned_count, sizeof(void*));
  return scenario->owned[scenario->owned_count++] = memory;
}

// The items of `first` and then those of `second`. NULL stays NULL, which means left out.
static void* join(Scenario* owner, const void* first, int first_count, const void* second,
                  int* count, size_t size) {
  if (!first && !second) return NULL;
  char* items = allocate((size_t)first_count + (size_t)*count, size);
  if (first) memcpy(items, first, (size_t)first_count * size);
  if (second) memcpy(items + (size_t)first_count * size, second, (size_t)*count * size);
  *count += first_count;
  return scenario_own(owner, items);
}

static void extend_field(Scenario* scenario, const Scenario* other, const Field* field) {
  void* own = (char*)scenario + field->offset;
  const void* base = (const char*)other + field->offset;
  if (field->type == FIELD_VALUE) {
    if (!((Source*)own)->text) *(Source*)own = *(const Source*)base;
  } else if (field->type == FIELD_LIST) {
    SourceList* to = own;
    const SourceList* from = base;
    to->items = join(scenario, from->items, from->count, to->items, &to->count, sizeof(Source));
  } else if (field->type == FIELD_MAP) {
    SourceMap* to = own;
    const SourceMap* from = base;
    to->items = join(scenario, from->items, from->count, to->items, &to->count, sizeof(SourcePair));
  } else {
    Records* to = own;
    const Records* from = base;
    to->items =
        join(scenario, from->items, from->count, to->items, &to->count, field->records->size);
  }
}

void scenario_extend(Scenario* scenario, const Scenario* base) {
  for (int i = 0; i < scenario_schema.field_count; i++) {
    const Field* field = &scenario_schema.fields[i];
    if (field->offset != offsetof(Scenario, extends)) extend_field(scenario, base, field);
  }
}
