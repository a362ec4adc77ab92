#include "runner/input/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

enum { MOST_ADDED = 2 << 20 };

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

typedef struct {
  Scenario* scenario;
  int known;  // variables that are expanded themselves, and so may be used
  bool* used;
  size_t added;  // bytes
  Error* error;
} Expansion;

// Writes what the $ at `*at` stands for, and moves past its name.
static bool expand_one(FILE* out, const char** at, Expansion* expansion) {
  const bool braced = (*at)[1] == '{';
  const char* start = *at + 1 + braced;
  const int length = (int)strspn(start, LETTERS);
  if (!length || (braced && start[length] != '}')) {
    return FAIL(expansion->error, "no name follows this $; write $NAME, ${NAME}, or $$ for a $");
  }
  *at = start + length + braced;
  char name[128];
  snprintf(name, sizeof name, "%.*s", length, start);
  Suggestion suggestion = {.typed = name};
  for (int i = 0; i < expansion->known; i++) {
    const SourcePair* variable = &expansion->scenario->variables.items[i];
    suggestion_offer(&suggestion, variable->key.text);
    if (strcmp(variable->key.text, name) != 0) continue;
    expansion->used[i] = true;
    expansion->added += strlen(variable->value.text);
    fputs(variable->value.text, out);
    return expansion->added <= MOST_ADDED ||
           FAIL(expansion->error, "variables make the scenario larger than 2 MiB; use fewer");
  }
  error_set(expansion->error, "unknown variable '%s'", name);
  suggestion_append(expansion->error, &suggestion, "list it under variables, before its use");
  return false;
}

static bool expand(void* context, const char* key, Source* source) {
  Expansion* expansion = context;
  (void)key;
  if (!strchr(source->text, '$')) return true;
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  bool ok = true;
  for (const char* at = source->text; ok && *at;) {
    if (*at == '$' && at[1] != '$') {
      ok = expand_one(out, &at, expansion);
    } else {
      fputc(*at, out);
      at += *at == '$' ? 2 : 1;
    }
  }
  fclose(out);
  source->text = pile_keep(&expansion->scenario->kept, text);
  return ok || LOCATE(expansion->error, source);
}

static bool check_name(const Source* name, Error* error) {
  bool free_to_use = !name->text[strspn(name->text, LETTERS)];
  for (int i = 0; i < scenario_schema.field_count; i++) {
    free_to_use &= strcmp(scenario_schema.fields[i].key, name->text) != 0;
  }
  return free_to_use ||
         FAIL_AT(error, name,
                 "'%s' cannot name a variable; use letters, digits and _, and no scenario key",
                 name->text);
}

bool variables_expand(Scenario* scenario, Error* error) {
  const SourceMap* map = &scenario->variables;
  if (!map->count) return true;
  Expansion expansion = {scenario, .used = allocate((size_t)map->count, 1), .error = error};
  bool ok = true;
  for (; ok && expansion.known < map->count; expansion.known++) {
    SourcePair* variable = &map->items[expansion.known];
    ok = check_name(&variable->key, error) && expand(&expansion, NULL, &variable->value);
  }
  ok = ok && record_visit(scenario, &scenario_schema, " extends variables vary logs ", expand,
                          &expansion);
  for (int i = 0; ok && i < map->count; i++) {
    const Source* name = &map->items[i].key;
    ok = expansion.used[i] ||
         FAIL_AT(error, name, "nothing uses this variable; write $%s where it goes, or remove it",
                 name->text);
  }
  free(expansion.used);
  return ok;
}
