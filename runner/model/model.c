#include "runner/model/model.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "plugin/base/suggest.h"
#include "runner/model/property.h"
#include "runner/signals/expression.h"

//---------------------------------- MuJoCo's messages ---------------------------------------------

typedef struct {
  jmp_buf exit;
  Error* error;
} Guard;

static _Thread_local Guard* guard;

// Warnings about a step are read from mjData instead.
static void on_message(const mjLogMessage* message) {
  if (message->level != mjLOG_ERROR || !guard) return;
  error_set(guard->error, "%s", message->subject);
  longjmp(guard->exit, 1);
}

bool model_guard(bool (*work)(void* argument, Error* error), void* argument, Error* error) {
  Guard own = {.error = error};
  Guard* const outer = guard;
  const mjfLogHandler previous = mju_setLogHandler(on_message);
  volatile bool ok = false;
  guard = &own;
  if (setjmp(own.exit) == 0) ok = work(argument, error);
  guard = outer;
  mju_setLogHandler(previous);
  return ok;
}

// NULL if the type or the attribute is not ours, with the nearest attribute in `suggestion`.
static const JcbsimAttribute* find_attribute(Suggestion* suggestion, const char* plugin) {
  for (int i = 0; jcbsim_type(i); i++) {
    const JcbsimType* type = jcbsim_type(i);
    for (int j = 0; j < type->attribute_count && !strcmp(type->name, plugin); j++) {
      if (!strcmp(type->attributes[j].name, suggestion->typed)) return &type->attributes[j];
      suggestion_offer(suggestion, type->attributes[j].name);
    }
  }
  return NULL;
}

// Rewrites MuJoCo's message without its preamble, and adds the way out of an unknown attribute.
static bool explain(Error* error, const char* path, const char* message) {
  static const char* const preambles[] = {"XML Error: ", "Error: ", "engine error: ", "jcbsim: "};
  for (int i = 0; i < COUNT_OF(preambles); i++) {
    if (!strncmp(message, preambles[i], strlen(preambles[i]))) message += strlen(preambles[i]);
  }
  char key[64];
  char plugin[64];
  if (sscanf(message, "unrecognized attribute 'plugin:%63[^']' for plugin %63[^']", key, plugin) ==
      2) {
    Suggestion suggestion = {.typed = key};
    find_attribute(&suggestion, plugin);
    error_set(error, "%s: unknown key '%s' in an instance of %s", path, key, plugin);
    suggestion_append(error, &suggestion, "see docs/mjcf.md");
    return false;
  }
  int length = (int)strlen(message);
  while (length > 0 && message[length - 1] == '\n') length--;
  return FAIL(error, "%s: %.*s", path, length, message);
}

//---------------------------------- Overrides -----------------------------------------------------

static const char* keep(Model* model, char* text) {
  model->texts = (char**)grow((void*)model->texts, model->text_count, sizeof(char*));
  return model->texts[model->text_count++] = text;
}

// MJCF takes plain SI numbers, so a unit is converted here. It may be any of the attribute's.
static const char* plain_value(Model* model, const JcbsimAttribute* attribute, const Source* value,
                               Error* error) {
  if (attribute->type != JCBSIM_NUMBER) return value->text;
  for (const char* units = attribute->unit; units;) {
    const char* other = strstr(units, " or ");
    Unit unit;
    double number = 0;
    unit_parse(&unit, units, other ? (size_t)(other - units) : strlen(units));
    if (read_quantity(&number, NULL, value, &unit, error)) {
      char* text = format_text("%.15g", number);
      if (strtod(text, NULL) == number) return keep(model, text);
      free(text);
      return keep(model, format_text("%.17g", number));
    }
    units = other ? other + strlen(" or ") : NULL;
  }
  return NULL;
}

static bool override_instance(Model* model, const char* instance, const char* plugin,
                              const SourcePair* pair, Error* error) {
  const char* dot = strrchr(pair->key.text, '.');
  Suggestion suggestion = {.typed = dot + 1};
  const JcbsimAttribute* attribute = find_attribute(&suggestion, plugin);
  if (!attribute) {
    error_set(error, "%s has no attribute '%s'", plugin, dot + 1);
    suggestion_append(error, &suggestion, "see docs/mjcf.md");
    return LOCATE(error, &pair->key);
  }
  const char* value = plain_value(model, attribute, &pair->value, error);
  if (!value) return false;
  model->overrides = grow(model->overrides, model->options.override_count, sizeof(JcbsimOverride));
  model->overrides[model->options.override_count++] =
      (JcbsimOverride){instance, attribute->name, value};
  model->options.overrides = model->overrides;
  return true;
}

// A * in the instance's name stands for any text.
static bool add_override(Model* model, mjSpec* spec, const SourcePair* pair, Error* error) {
  const char* dot = strrchr(pair->key.text, '.');
  if (!dot) return FAIL_AT(error, &pair->key, "write '%s' as INSTANCE.ATTRIBUTE", pair->key.text);
  const char* name = keep(model, format_text("%.*s", (int)(dot - pair->key.text), pair->key.text));
  const int before = model->options.override_count;
  Suggestion suggestion = {.typed = name};
  for (mjsElement* element = mjs_firstElement(spec, mjOBJ_PLUGIN); element;
       element = mjs_nextElement(spec, element)) {
    const char* own = mjs_getString(mjs_getName(element));
    suggestion_offer(&suggestion, own);
    if (!*own || !pattern_matches(name, strlen(name), own)) continue;
    const char* plugin = mjs_getString(mjs_asPlugin(element)->plugin_name);
    if (!override_instance(model, keep(model, format_text("%s", own)), plugin, pair, error))
      return false;
  }
  if (model->options.override_count > before) return true;
  error_set(error, "the model has no plugin instance '%s'", name);
  suggestion_append(error, &suggestion, "name one of its <instance> elements");
  return LOCATE(error, &pair->key);
}

static bool apply_changes(Model* model, mjSpec* spec, const ModelRequest* request, Error* error) {
  for (int set = 0; set < COUNT_OF(request->sets); set++) {
    for (int i = 0; i < request->sets[set].count; i++) {
      const SourcePair* pair = &request->sets[set].items[i];
      const bool scenario_key = !pair->key.line && !strchr(pair->key.text, '.');
      if (scenario_key) continue;
      const bool ok = property_claims(spec, pair->key.text)
                          ? property_set(spec, pair, error)
                          : add_override(model, spec, pair, error);
      if (!ok) return false;
    }
  }
  int64_t timestep_ns = 0;
  if (!request->timestep.text) return true;
  if (!read_time(&timestep_ns, &request->timestep, error)) return false;
  spec->option.timestep = (double)timestep_ns / 1e9;
  return timestep_ns > 0 ||
         FAIL_AT(error, &request->timestep, "the timestep is 0; give one like 0.5 ms");
}

//---------------------------------- Loading -------------------------------------------------------

typedef struct {
  Model* model;
  const ModelRequest* request;
  mjSpec* spec;
} Loading;

static bool parse(Loading* loading, Error* error) {
  const ModelRequest* request = loading->request;

  // MuJoCo finds an include within an include only from an absolute path.
  char* path = realpath(request->path, NULL);
  if (!path) {
    error_set(error, "cannot open the model %s: %s; give the path of an MJCF file%s", request->path,
              strerror(errno), request->named_at.line ? ", from the scenario's folder" : "");
    if (strchr(request->path, '\\')) error_append(error, ", with / between folders and no \\");
    return request->named_at.file ? LOCATE(error, &request->named_at) : false;
  }
  char message[1024] = "";
  loading->spec = mj_parseXML(keep(loading->model, path), NULL, message, sizeof message);
  return loading->spec || explain(error, request->path, message);
}

// A body's mass is known only once the model is compiled.
static bool compile(Loading* loading, Error* error) {
  Model* model = loading->model;
  const char* path = loading->request->path;
  if (!properties_apply(loading->spec, error)) return FAIL_IN(error, "%s", path);
  for (int pass = 0; pass < 2; pass++) {
    mj_deleteModel(model->m);
    model->m = NULL;
    model->m = mj_compile(loading->spec, NULL);
    if (!model->m) return explain(error, path, mjs_getError(loading->spec));
    if (!properties_scale_masses(loading->spec, model->m)) return true;
  }
  return FAIL(error, "%s: a mass cannot be set; give its body some, and remove settotalmass", path);
}

static bool load(void* argument, Error* error) {
  Loading* loading = argument;
  Model* model = loading->model;
  if (!parse(loading, error) || !apply_changes(model, loading->spec, loading->request, error)) {
    return false;
  }

  // A run that MuJoCo had quietly restarted could pass.
  loading->spec->option.disableflags |= mjDSBL_AUTORESET;
  if (!compile(loading, error)) return false;
  model->d = mj_makeData(model->m);
  return true;
}

bool model_open(Model* model, const ModelRequest* request, Error* error) {
  *model = (Model){.options = {request->firmware_dirs, request->firmware_dir_count, NULL, 0}};
  Loading loading = {model, request, NULL};
  jcbsim_set_options(&model->options);
  const bool ok = model_guard(load, &loading, error);
  if (loading.spec) mj_deleteSpec(loading.spec);
  return ok;
}

void model_close(Model* model) {
  jcbsim_set_options(NULL);
  mj_deleteData(model->d);
  mj_deleteModel(model->m);
  for (int i = 0; i < model->text_count; i++) free(model->texts[i]);
  free((void*)model->texts);
  free(model->overrides);
  *model = (Model){0};
}

static mjtSize object_count(const mjModel* m, int type) {
  if (type == mjOBJ_BODY) return m->nbody;
  if (type == mjOBJ_JOINT) return m->njnt;
  return type == mjOBJ_ACTUATOR ? m->nactuator : m->nkey;
}

int model_find(const mjModel* m, int type, const Source* name, Error* error) {
  const int id = mj_name2id(m, type, name->text);
  if (id >= 0) return id;
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < object_count(m, type); i++) {
    if (mj_id2name(m, type, i)) suggestion_offer(&suggestion, mj_id2name(m, type, i));
  }
  error_set(error, "the model has no %s '%s'", mju_type2Str(type), name->text);
  suggestion_append(error, &suggestion, "check the name in the model");
  error_locate(error, name);
  return -1;
}
