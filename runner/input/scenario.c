#include "runner/input/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "runner/input/extend.h"
#include "runner/input/log_list.h"
#include "runner/input/variables.h"

enum { MOST_FILES = 32 };

static bool override(Scenario* scenario, const SourcePair* pair, Error* error) {
  Suggestion suggestion = {.typed = pair->key.text};
  const Field* fields = scenario_schema.fields;
  for (int i = 0; i < scenario_schema.field_count; i++) {
    if (fields[i].type != FIELD_VALUE) continue;
    if (!strcmp(fields[i].key, pair->key.text)) {
      *(Source*)((char*)scenario + fields[i].offset) = pair->value;
      return true;
    }
    suggestion_offer(&suggestion, fields[i].key);
  }
  for (int i = 0; i < scenario->variables.count; i++) {
    SourcePair* variable = &scenario->variables.items[i];
    if (!strcmp(variable->key.text, pair->key.text)) {
      variable->value = pair->value;
      return true;
    }
    suggestion_offer(&suggestion, variable->key.text);
  }
  error_set(error, "'%s' is neither a scenario's key nor INSTANCE.ATTRIBUTE", pair->key.text);
  suggestion_append(error, &suggestion, "see jcbsim run --help");
  return LOCATE(error, &pair->key);
}

// A newer file may have keys that this version lacks, and then its format is the better message.
static bool check_format(const Scenario* scenario, Error* error) {
  const Source* format = &scenario->format;
  char* end = NULL;
  if (!format->text || (strtol(format->text, &end, 10) == SCENARIO_FORMAT && !*end)) return true;
  return FAIL_AT(error, format, "format %s is unknown, as this jcbsim reads format %d; update it",
                 format->text, SCENARIO_FORMAT);
}

static bool read_file(Scenario* scenario, const char* path, int* files, Error* error) {
  *scenario = (Scenario){.document = document_open(path, error)};
  if (!scenario->document) return false;
  const bool read = document_read(scenario, &scenario_schema, scenario->document, error);
  if (!check_format(scenario, error) || !read) return false;

  // From the last, since each goes in front of what is there.
  scenario->bases = allocate((size_t)scenario->extends.count, sizeof(Scenario));
  for (int i = scenario->extends.count - 1; i >= 0; i--) {
    const Source* name = &scenario->extends.items[i];
    if (++*files > MOST_FILES) {
      return FAIL_AT(error, name,
                     "scenarios extend each other in a circle, or are over %d; remove this",
                     MOST_FILES);
    }
    Scenario* base = &scenario->bases[scenario->base_count++];
    if (!read_file(base, pile_keep(&scenario->kept, scenario_path(name)), files, error)) {
      return base->document ? false : LOCATE(error, name);
    }
    scenario_extend(scenario, base);
  }
  return true;
}

static bool add_to_hash(void* hash, const char* key, Source* source) {
  *(uint64_t*)hash = hash_text(hash_text(*(uint64_t*)hash, key), source->text);
  return true;
}

uint64_t scenario_hash(const Scenario* scenario, const char* skipped) {
  uint64_t hash = HASH_START;
  Scenario copy = *scenario;
  record_visit(&copy, &scenario_schema, skipped, add_to_hash, &hash);
  return hash;
}

static bool override_all(Scenario* scenario, const SourceMap* overrides, Error* error) {
  for (int i = 0; i < overrides->count; i++) {
    const SourcePair* pair = &overrides->items[i];
    if (!strchr(pair->key.text, '.') && !override(scenario, pair, error)) return false;
  }
  return true;
}

bool scenario_open(Scenario* scenario, const char* path, const SourceMap* overrides, Error* error) {
  int files = 1;
  if (!read_file(scenario, path, &files, error)) return false;
  scenario->hash = scenario_hash(scenario, " description ");
  if (!overrides) return true;

  // The overrides may choose a log, and then go before the settings that it brings.
  if (!override_all(scenario, overrides, error) || !log_list_expand(scenario, error)) return false;
  log_list_apply(scenario);
  if (!override_all(scenario, overrides, error) || !variables_expand(scenario, error)) return false;
  if (!scenario->model.text) {
    return FAIL_AT(error, &scenario->where, "no model; add a line like 'model: robot.xml'");
  }
  if (!scenario->duration.text && !scenario->log.text) {
    return FAIL_AT(error, &scenario->where, "no duration; add a line like 'duration: 5 s'");
  }
  return true;
}

void scenario_close(Scenario* scenario) {
  for (int i = 0; i < scenario->base_count; i++) scenario_close(&scenario->bases[i]);
  free(scenario->bases);
  for (int i = 0; i < scenario->listed_log_count; i++) free(scenario->listed_logs[i].set.items);
  free(scenario->listed_logs);
  pile_free(&scenario->kept);
  document_close(scenario->document);
  *scenario = (Scenario){0};
}

// A path in the file starts at the file; one from the command line at the working directory.
char* scenario_path(const Source* path) {
  const char* slash = path->line && path->text[0] != '/' ? strrchr(path->file, '/') : NULL;
  return format_text("%.*s%s", slash ? (int)(slash + 1 - path->file) : 0, path->file, path->text);
}

char* scenario_model_path(const Scenario* scenario) {
  return scenario_path(&scenario->model);
}
