#include "runner/model/overrides.h"

#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "runner/model/property.h"
#include "runner/signals/quantity.h"
#include "runner/signals/signals.h"
#include "runner/util/decimal.h"

const char ON_TRIAL[] = "a trial value";

const JcbsimAttribute* attribute_find(Suggestion* suggestion, const char* plugin) {
  for (int i = 0; jcbsim_type(i); i++) {
    const JcbsimType* type = jcbsim_type(i);
    for (int j = 0; j < type->attribute_count && !strcmp(type->name, plugin); j++) {
      if (!strcmp(type->attributes[j].name, suggestion->typed)) return &type->attributes[j];
      suggestion_offer(suggestion, type->attributes[j].name);
    }
  }
  return NULL;
}

int model_instance_of(const Model* model, int device) {
  JcbsimDrive drive;
  const int element = jcbsim_device(model->m, model->d, device).element;
  return (jcbsim_drive(&drive, model->m, model->d, device) ? model->m->actuator_plugin
                                                           : model->m->sensor_plugin)[element];
}

Unit attribute_unit(const JcbsimAttribute* attribute, bool linear) {
  const char* other = strstr(attribute->unit, " or ");
  const char* text = other && linear ? other + strlen(" or ") : attribute->unit;
  Unit unit;
  unit_parse(&unit, text, other && !linear ? (size_t)(other - text) : strlen(text));
  return unit;
}

// MJCF takes plain SI numbers, so a unit is converted here. It may be either of the attribute's,
// until the compiled model shows which.
static const char* plain_value(Model* model, const JcbsimAttribute* attribute, const Source* value,
                               Error* error) {
  if (attribute->type != JCBSIM_NUMBER) return value->text;
  for (int linear = 0; linear < 2; linear++) {
    const Unit unit = attribute_unit(attribute, linear);
    double number = 0;
    if (read_quantity(&number, NULL, value, &unit, error)) {
      return pile_keep(&model->kept, decimal_exact(number));
    }
  }
  return NULL;
}

static bool override_instance(Model* model, const char* instance, const char* plugin,
                              const SourcePair* pair, Error* error) {
  const char* dot = strrchr(pair->key.text, '.');
  Suggestion suggestion = {.typed = dot + 1};
  const JcbsimAttribute* attribute = attribute_find(&suggestion, plugin);
  if (!attribute) {
    error_set(error, "%s has no attribute '%s'", plugin, dot + 1);
    suggestion_append(error, &suggestion, "see docs/mjcf.md");
    return LOCATE(error, &pair->key);
  }
  const char* value = plain_value(model, attribute, &pair->value, error);
  if (!value) return false;
  model->overrides = grow(model->overrides, model->options.override_count, sizeof(JcbsimOverride));
  model->written = grow(model->written, model->options.override_count, sizeof(Source));
  model->written[model->options.override_count] = pair->value;
  model->overrides[model->options.override_count++] =
      (JcbsimOverride){instance, attribute->name, value};
  model->options.overrides = model->overrides;
  return true;
}

// A * in the instance's name stands for any text.
static bool add_override(Model* model, mjSpec* spec, const SourcePair* pair, Error* error) {
  const char* dot = strrchr(pair->key.text, '.');
  if (!dot) return FAIL_AT(error, &pair->key, "write '%s' as INSTANCE.ATTRIBUTE", pair->key.text);
  const char* name =
      pile_keep(&model->kept, format_text("%.*s", (int)(dot - pair->key.text), pair->key.text));
  const int before = model->options.override_count;
  Suggestion suggestion = {.typed = name};
  for (mjsElement* element = mjs_firstElement(spec, mjOBJ_PLUGIN); element;
       element = mjs_nextElement(spec, element)) {
    const char* own = mjs_getString(mjs_getName(element));
    suggestion_offer(&suggestion, own);
    if (!*own || !pattern_matches(name, strlen(name), own)) continue;
    const char* plugin = mjs_getString(mjs_asPlugin(element)->plugin_name);
    if (!override_instance(model, pile_keep(&model->kept, format_text("%s", own)), plugin, pair,
                           error))
      return false;
  }
  if (model->options.override_count > before) return true;
  error_set(error, "the model has no plugin instance '%s'", name);
  suggestion_append(error, &suggestion, "name one of its <instance> elements");
  return LOCATE(error, &pair->key);
}

bool overrides_apply(Model* model, mjSpec* spec, const ModelRequest* request, Error* error) {
  for (int set = 0; set < COUNT_OF(request->sets); set++) {
    for (int i = 0; i < request->sets[set].count; i++) {
      const SourcePair* pair = &request->sets[set].items[i];
      const bool scenario_key = !pair->key.line && !strchr(pair->key.text, '.');
      if (scenario_key) continue;
      model->settings_hash =
          hash_text(hash_text(model->settings_hash, pair->key.text), pair->value.text);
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

// One instance may serve hinges and slides alike, and then either unit will do.
static bool check_unit(const Model* model, int index, Error* error) {
  const JcbsimOverride* own = &model->overrides[index];
  const mjModel* m = model->m;
  bool fits = true;
  for (int i = 0; i < jcbsim_device_count(m, model->d); i++) {
    if (strcmp(m->names + m->name_pluginadr[model_instance_of(model, i)], own->instance) != 0)
      continue;
    const JcbsimDevice device = jcbsim_device(m, model->d, i);
    const JcbsimAttribute* attribute =
        attribute_find(&(Suggestion){.typed = own->attribute}, device.type->name);
    if (!attribute || attribute->type != JCBSIM_NUMBER || !strstr(attribute->unit, " or ")) break;
    const Unit unit = attribute_unit(attribute, device.linear);
    fits = read_quantity(&(double){0}, NULL, &model->written[index], &unit, error);
    if (fits) break;
  }
  return fits;
}

// With a pattern it is enough that one of the instances feels it.
static bool check_attribute(const Model* model, int index, Error* error) {
  const mjModel* m = model->m;
  const Source* written = &model->written[index];
  error_set(error,
            "this changes nothing, as no actuator or sensor has instance=\"%s\"; set an instance "
            "that is in use",
            model->overrides[index].instance);
  for (int i = 0; i < jcbsim_device_count(m, model->d); i++) {
    const char* instance = m->names + m->name_pluginadr[model_instance_of(model, i)];
    for (int j = 0; j < model->options.override_count; j++) {
      const JcbsimOverride* setting = &model->overrides[j];
      if (model->written[j].text != written->text || strcmp(setting->instance, instance) != 0)
        continue;

      // A zero turns something off, and goes with turning off what it needs.
      const char* lack = jcbsim_lack(m, model->d, i, setting->attribute);
      if (!lack || !strcmp(setting->value, "0") || written->file == ON_TRIAL) return true;
      error_set(error, "%s changes nothing, as '%s' has no %s; see docs/mjcf.md, or remove it",
                setting->attribute, jcbsim_device(m, model->d, i).name, lack);
    }
  }
  return LOCATE(error, written);
}

static bool check_mass(const Model* model, const Source* key, Error* error) {
  const char* dot = strrchr(key->text, '.');
  if (!dot || (strcmp(dot, ".mass") != 0 && strcmp(dot, ".body_mass") != 0)) return true;
  AUTO_FREE char* name = format_text("%.*s", (int)(dot - key->text), key->text);
  const int body = mj_name2id(model->m, mjOBJ_BODY, name);
  return body < 0 || model_feels_load(model->m, body) ||
         FAIL_AT(error, key,
                 "this changes nothing, as no joint lets the body move; set one that does");
}

bool overrides_check(const Model* model, const ModelRequest* request, Error* error) {
  for (int i = 0; i < model->options.override_count; i++) {
    if (!check_unit(model, i, error) || !check_attribute(model, i, error)) return false;
  }
  for (const SourceMap* set = request->sets; set < request->sets + COUNT_OF(request->sets); set++) {
    for (int i = 0; i < set->count; i++) {
      if (!check_mass(model, &set->items[i].key, error)) return false;
    }
  }
  return true;
}
