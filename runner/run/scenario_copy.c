// The scenario is written from the tables that read it, so that no key can be forgotten here.
#include "runner/run/scenario_copy.h"

#include <yaml.h>

#include "runner/run/outside.h"

typedef struct {
  yaml_document_t yaml;
  bool failed;  // a text is not UTF-8
  Pile kept;    // made for the copy of the scenario
} Writer;

//---------------------------------- From structs to YAML ------------------------------------------

static int add_text(Writer* writer, const char* text) {
  const int node = yaml_document_add_scalar(&writer->yaml, NULL, (const yaml_char_t*)text, -1,
                                            YAML_ANY_SCALAR_STYLE);
  writer->failed = writer->failed || !node;
  return node ? node : yaml_document_add_sequence(&writer->yaml, NULL, YAML_FLOW_SEQUENCE_STYLE);
}

static int add_list(Writer* writer, const SourceList* list) {
  if (!list->bracketed) return list->count ? add_text(writer, list->items[0].text) : 0;
  const int node = yaml_document_add_sequence(&writer->yaml, NULL, YAML_FLOW_SEQUENCE_STYLE);
  for (int i = 0; i < list->count; i++) {
    yaml_document_append_sequence_item(&writer->yaml, node, add_text(writer, list->items[i].text));
  }
  return node;
}

static int add_map(Writer* writer, const SourceMap* map) {
  if (!map->count) return 0;
  const int node = yaml_document_add_mapping(&writer->yaml, NULL, YAML_ANY_MAPPING_STYLE);
  for (const SourcePair* pair = map->items; pair < map->items + map->count; pair++) {
    yaml_document_append_mapping_pair(&writer->yaml, node, add_text(writer, pair->key.text),
                                      add_text(writer, pair->value.text));
  }
  return node;
}

static int add_record(Writer* writer, const char* record, const Schema* schema);

static int add_records(Writer* writer, const Records* records, const Schema* schema) {
  if (!records->count) return 0;
  const int node = yaml_document_add_sequence(&writer->yaml, NULL, YAML_BLOCK_SEQUENCE_STYLE);
  for (size_t i = 0; i < (size_t)records->count; i++) {
    const int item = add_record(writer, (const char*)records->items + i * schema->size, schema);
    yaml_document_append_sequence_item(&writer->yaml, node, item);
  }
  return node;
}

// 0 if the field is left out.
static int add_field(Writer* writer, const void* member, const Field* field) {
  if (field->type == FIELD_LIST) return add_list(writer, member);
  if (field->type == FIELD_MAP) return add_map(writer, member);
  if (field->type == FIELD_RECORDS) return add_records(writer, member, field->records);
  const Source* value = member;
  return value->text ? add_text(writer, value->text) : 0;
}

static int add_record(Writer* writer, const char* record, const Schema* schema) {
  const int node = yaml_document_add_mapping(
      &writer->yaml, NULL,
      schema == &scenario_schema ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE);
  for (const Field* field = schema->fields; field < schema->fields + schema->field_count; field++) {
    const int value = add_field(writer, record + field->offset, field);
    if (!value) continue;
    yaml_document_append_mapping_pair(&writer->yaml, node, add_text(writer, field->key), value);
  }
  return node;
}

static bool write_scenario(FILE* out, Writer* writer, const Scenario* scenario) {
  yaml_emitter_t emitter;
  yaml_document_initialize(&writer->yaml, NULL, NULL, NULL, 1, 1);
  add_record(writer, (const char*)scenario, &scenario_schema);
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output_file(&emitter, out);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  const bool ok = yaml_emitter_dump(&emitter, &writer->yaml) && yaml_emitter_close(&emitter);
  yaml_emitter_delete(&emitter);
  return ok && !writer->failed;
}

//---------------------------------- Standing alone ------------------------------------------------

// The scenario's attributes, then the command line's in their place or after them.
static SourceMap attributes_of(Writer* writer, const SourceMap* own, const SourceMap* overrides) {
  const int most = own->count + overrides->count;
  SourceMap all = {pile_keep(&writer->kept, allocate((size_t)most, sizeof(SourcePair))), 0};
  for (int i = 0; i < most; i++) {
    const SourcePair* pair = i < own->count ? &own->items[i] : &overrides->items[i - own->count];
    if (!strchr(pair->key.text, '.')) continue;
    int at = 0;
    while (at < all.count && strcmp(all.items[at].key.text, pair->key.text) != 0) at++;
    all.items[at] = *pair;
    all.count += at == all.count;
  }
  return all;
}

// From the file's folder, so that the two can move together. NULL if either is gone.
static const char* path_from(Writer* writer, const char* file, const char* target) {
  const char* slash = strrchr(file, '/');
  const char* folder =
      pile_keep(&writer->kept, format_text("%.*s.", slash ? (int)(slash + 1 - file) : 0, file));
  const char* real = pile_keep(&writer->kept, realpath(folder, NULL));
  const char* to = pile_keep(&writer->kept, realpath(target, NULL));
  if (!real || !to) return NULL;
  const char* from = pile_keep(&writer->kept, format_text("%s/", strcmp(real, "/") ? real : ""));
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++) shared = from[i] == '/' ? i + 1 : shared;
  const char* path = to + shared;
  for (const char* up = strchr(from + shared, '/'); up; up = strchr(up + 1, '/')) {
    path = pile_keep(&writer->kept, format_text("../%s", path));
  }
  return shared > 1 ? path : to;
}

static bool move_path(Source* source, Writer* writer, const char* path, Error* error) {
  const char* file = pile_keep(&writer->kept, scenario_path(source));
  source->text = path_from(writer, path, file);
  return source->text || FAIL(error, "%s: it is gone; put it back and save again", file);
}

static bool detach(Scenario* scenario, Writer* writer, const Run* run, const char* path,
                   Error* error) {
  scenario->format.text = pile_keep(&writer->kept, format_text("%d", SCENARIO_FORMAT));
  scenario->model.text = path_from(writer, path, run->model_path);
  scenario->extends = (SourceList){0};  // all that they gave is in it
  scenario->variables = scenario->vary = (SourceMap){0};
  if (host_is_given(&run->host) && !run->needs_host &&
      (!scenario->host.text || outside_host_has_acted(&run->host))) {
    scenario->host.text = "as when it was saved";
  }
  if (run->bus_input.ports) {
    const char* input = pile_keep(&writer->kept, format_text("%s.input", path));
    if (!bus_input_write(&run->bus_input, run->time_ns + run->step_ns, input, error)) return false;
    scenario->bus_input.text = basename(input);
  } else if (scenario->bus_input.text && !move_path(&scenario->bus_input, writer, path, error)) {
    return false;
  }
  if (scenario->log.text && !move_path(&scenario->log, writer, path, error)) return false;
  if (scenario->storage.text && !move_path(&scenario->storage, writer, path, error)) return false;
  scenario->dbc.items =
      pile_keep(&writer->kept, allocate((size_t)scenario->dbc.count, sizeof(SourcePair)));
  for (int i = 0; i < scenario->dbc.count; i++) {
    scenario->dbc.items[i] = run->scenario.dbc.items[i];
    if (!move_path(&scenario->dbc.items[i].value, writer, path, error)) return false;
  }
  return scenario->model.text ||
         FAIL(error, "%s: the model is gone; put it back and save again", run->model_path);
}

// A file that could not be read again is not left behind.
static bool can_be_read(const OutputFile* file, Error* error) {
  if (!file->partial || fflush(file->stream)) return true;
  Scenario scenario;
  const bool ok = scenario_open(&scenario, file->partial, &(SourceMap){0}, error);
  scenario_close(&scenario);
  if (!ok) error_append(error, "; rewind to save an earlier part");
  return ok;
}

bool scenario_copy_save(const Scenario* changed, const Run* run, const SourceMap* overrides,
                        const char* path, const char* remark, Error* error) {
  Writer writer = {0};
  Scenario scenario = *changed;
  OutputFile file = {0};
  scenario.set = attributes_of(&writer, &scenario.set, overrides);
  bool ok = output_open(&file, path, error) && detach(&scenario, &writer, run, path, error);
  if (ok) {
    fprintf(file.stream, "# Saved by jcbsim. %s\n", remark);
    ok = (write_scenario(file.stream, &writer, &scenario) || ferror(file.stream) ||
          FAIL(error, "%s: a name or path is not UTF-8; rename it", path)) &&
         can_be_read(&file, error) && output_commit(&file, error);
  }
  output_abandon(&file);
  pile_free(&writer.kept);
  return ok;
}
