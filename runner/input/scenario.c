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

#define VALUE(Type, member) {#member, FIELD_VALUE, offsetof(Type, member), NULL}
#define LIST(Type, member) {#member, FIELD_LIST, offsetof(Type, member), NULL}
#define MAP(Type, member) {#member, FIELD_MAP, offsetof(Type, member), NULL}

static const Field event_fields[] = {
    VALUE(EventSpec, name),    VALUE(EventSpec, at),
    VALUE(EventSpec, after),   VALUE(EventSpec, when),
    VALUE(EventSpec, board),   VALUE(EventSpec, send),
    VALUE(EventSpec, push),    LIST(EventSpec, force),
    LIST(EventSpec, torque),   {"for", FIELD_VALUE, offsetof(EventSpec, duration), NULL},
    MAP(EventSpec, ctrl),      VALUE(EventSpec, fault),
    VALUE(EventSpec, device),  VALUE(EventSpec, value),
    VALUE(EventSpec, rate),    VALUE(EventSpec, count),
    VALUE(EventSpec, address), VALUE(EventSpec, bus),
    MAP(EventSpec, frame),     VALUE(EventSpec, bytes),
    VALUE(EventSpec, text),    VALUE(EventSpec, message),
    MAP(EventSpec, fields),    VALUE(EventSpec, every),
    LIST(EventSpec, stop),     VALUE(EventSpec, read),
    VALUE(EventSpec, reply),   VALUE(EventSpec, slave),
    VALUE(EventSpec, heard),
};

static const Field check_fields[] = {
    VALUE(CheckSpec, name),      VALUE(CheckSpec, signal),  VALUE(CheckSpec, target),
    VALUE(CheckSpec, metric),    VALUE(CheckSpec, band),    VALUE(CheckSpec, after),
    VALUE(CheckSpec, from),      VALUE(CheckSpec, to),      VALUE(CheckSpec, below),
    VALUE(CheckSpec, above),     VALUE(CheckSpec, equals),  VALUE(CheckSpec, within),
    VALUE(CheckSpec, tolerance), VALUE(CheckSpec, printed), VALUE(CheckSpec, by),
};

static const Field field_fields[] = {
    VALUE(FieldSpec, name),  VALUE(FieldSpec, type),     VALUE(FieldSpec, order),
    VALUE(FieldSpec, scale), VALUE(FieldSpec, offset),   LIST(FieldSpec, range),
    MAP(FieldSpec, names),   LIST(FieldSpec, each),      VALUE(FieldSpec, value),
    VALUE(FieldSpec, bytes), VALUE(FieldSpec, checksum), VALUE(FieldSpec, from),
};

static const Schema field_schema = {"a field", sizeof(FieldSpec), field_fields,
                                    COUNT_OF(field_fields)};

static const Field message_fields[] = {
    VALUE(MessageSpec, name),
    VALUE(MessageSpec, bus),
    VALUE(MessageSpec, id),
    VALUE(MessageSpec, extended),
    VALUE(MessageSpec, fd),
    VALUE(MessageSpec, brs),
    VALUE(MessageSpec, address),
    VALUE(MessageSpec, order),
    {"fields", FIELD_RECORDS, offsetof(MessageSpec, fields), &field_schema},
};

static const Schema message_schema = {"a message", sizeof(MessageSpec), message_fields,
                                      COUNT_OF(message_fields)};

static const Field slider_fields[] = {
    VALUE(SliderSpec, name), VALUE(SliderSpec, board), VALUE(SliderSpec, send),
    VALUE(SliderSpec, min),  VALUE(SliderSpec, max),   VALUE(SliderSpec, value),
};

static const Field column_fields[] = {
    VALUE(ColumnSpec, name),    VALUE(ColumnSpec, column), VALUE(ColumnSpec, unit),
    VALUE(ColumnSpec, scale),   VALUE(ColumnSpec, zero),   VALUE(ColumnSpec, delay),
    VALUE(ColumnSpec, between), VALUE(ColumnSpec, ctrl),   VALUE(ColumnSpec, matches),
    VALUE(ColumnSpec, from),    VALUE(ColumnSpec, supply), VALUE(ColumnSpec, enable),
};

static const Field log_fields[] = {VALUE(LogSpec, file), MAP(LogSpec, set),
                                   VALUE(LogSpec, holdout)};
static const Schema log_schema = {"a log", sizeof(LogSpec), log_fields, COUNT_OF(log_fields)};

static const Field parameter_fields[] = {VALUE(ParameterSpec, name), VALUE(ParameterSpec, start),
                                         VALUE(ParameterSpec, min), VALUE(ParameterSpec, max)};

static const Schema column_schema = {"a column", sizeof(ColumnSpec), column_fields,
                                     COUNT_OF(column_fields)};
static const Schema parameter_schema = {"a parameter", sizeof(ParameterSpec), parameter_fields,
                                        COUNT_OF(parameter_fields)};
static const Field response_fields[] = {
    VALUE(ResponseSpec, name),   VALUE(ResponseSpec, inject), VALUE(ResponseSpec, amplitude),
    VALUE(ResponseSpec, output), VALUE(ResponseSpec, input),  VALUE(ResponseSpec, returned),
    VALUE(ResponseSpec, from),   VALUE(ResponseSpec, to),     VALUE(ResponseSpec, points),
};

static const Schema response_schema = {"a response", sizeof(ResponseSpec), response_fields,
                                       COUNT_OF(response_fields)};
static const Schema slider_schema = {"a slider", sizeof(SliderSpec), slider_fields,
                                     COUNT_OF(slider_fields)};
static const Schema event_schema = {"an event", sizeof(EventSpec), event_fields,
                                    COUNT_OF(event_fields)};
static const Schema check_schema = {"a check", sizeof(CheckSpec), check_fields,
                                    COUNT_OF(check_fields)};

static const Field fields[] = {
    VALUE(Scenario, format),
    LIST(Scenario, extends),
    VALUE(Scenario, description),
    MAP(Scenario, variables),
    MAP(Scenario, vary),
    VALUE(Scenario, model),
    VALUE(Scenario, duration),
    VALUE(Scenario, timestep),
    VALUE(Scenario, seed),
    VALUE(Scenario, keyframe),
    VALUE(Scenario, warm_start),
    VALUE(Scenario, storage),
    MAP(Scenario, initial),
    MAP(Scenario, set),
    MAP(Scenario, scatter),
    VALUE(Scenario, host),
    VALUE(Scenario, bus_input),
    MAP(Scenario, dbc),
    {"messages", FIELD_RECORDS, offsetof(Scenario, messages), &message_schema},
    MAP(Scenario, signals),
    {"events", FIELD_RECORDS, offsetof(Scenario, events), &event_schema},
    LIST(Scenario, record),
    VALUE(Scenario, record_every),
    {"checks", FIELD_RECORDS, offsetof(Scenario, checks), &check_schema},
    {"responses", FIELD_RECORDS, offsetof(Scenario, responses), &response_schema},
    VALUE(Scenario, log),
    {"logs", FIELD_RECORDS, offsetof(Scenario, logs), &log_schema},
    VALUE(Scenario, log_start),
    {"columns", FIELD_RECORDS, offsetof(Scenario, columns), &column_schema},
    {"parameters", FIELD_RECORDS, offsetof(Scenario, parameters), &parameter_schema},
    LIST(Scenario, plots),
    {"sliders", FIELD_RECORDS, offsetof(Scenario, sliders), &slider_schema},
};

const Schema scenario_schema = {"a scenario", sizeof(Scenario), fields, COUNT_OF(fields)};

static bool override(Scenario* scenario, const SourcePair* pair, Error* error) {
  Suggestion suggestion = {.typed = pair->key.text};
  for (int i = 0; i < COUNT_OF(fields); i++) {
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
