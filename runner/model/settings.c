#include "runner/model/settings.h"

#include <stdlib.h>
#include <string.h>

#include "runner/model/overrides.h"

static bool is_one_of(const char* name, const char* names) {
  const char* at = strstr(names, name);
  while (at && (at[-1] != ' ' || at[strlen(name)] != ' ')) at = strstr(at + 1, name);
  return at != NULL;
}

// What a drive must have for an attribute to matter, and lacks; or NULL.
static const char* lack_of_drive(const Model* model, int device, const JcbsimDrive* drive,
                                 const char* attribute) {
  static const char* const needs[][2] = {{"brake_time", "brake_torque"},
                                         {"transmission_error_cycles", "transmission_error"},
                                         {"thermal_resistance", "thermal_capacitance"},
                                         {"pwm_frequency", "dead_time"},
                                         {"damping", "stiffness"}};
  if (!drive->three_phase &&
      is_one_of(attribute,
                " q_inductance electrical_offset dead_time pwm_frequency sense_range sense_bits "
                "sense_noise sense_offset sense_gain_error ")) {
    return "three_phase stage";
  }
  if (!drive->takes_volts && !strcmp(attribute, "diode_drop")) return "bridge";
  if (drive->takes_volts && !strcmp(attribute, "current_bandwidth")) return "current stage";
  if (drive->supply && !strcmp(attribute, "supply_voltage")) return "supply of its own";
  for (int i = 0; i < COUNT_OF(needs); i++) {
    if (!strcmp(attribute, needs[i][0]) &&
        jcbsim_number(model->m, model->d, device, needs[i][1]) == 0) {
      return needs[i][1];
    }
  }
  return NULL;
}

// A zero turns something off, and goes with turning off what it needs.
static const char* lack_of(const Model* model, int device, const JcbsimOverride* setting) {
  JcbsimDrive drive;
  JcbsimBoard board;
  if (!strcmp(setting->value, "0")) return NULL;
  if (jcbsim_drive(&drive, model->m, model->d, device)) {
    return lack_of_drive(model, device, &drive, setting->attribute);
  }
  if (!jcbsim_board(&board, model->m, model->d, device) ||
      strcmp(setting->attribute, "address") != 0) {
    return NULL;
  }
  for (int i = 0; i < board.pin_count; i++) {
    const JcbsimPin pin = jcbsim_pin(model->m, model->d, device, i);
    if (pin.wire && (strstr(pin.kind, "slave") || strstr(pin.kind, "CAN"))) return NULL;
  }
  return "bus on which it is a slave";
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
      const char* lack = lack_of(model, i, setting);
      if (!lack) return true;
      error_set(error, "%s changes nothing, as '%s' has no %s; see docs/mjcf.md, or remove it",
                setting->attribute, jcbsim_device(m, model->d, i).name, lack);
    }
  }
  return LOCATE(error, written);
}

static bool check_mass(const Model* model, const Source* key, Error* error) {
  const char* dot = strrchr(key->text, '.');
  if (!dot || !is_one_of(dot, " .mass .body_mass ")) return true;
  char* name = format_text("%.*s", (int)(dot - key->text), key->text);
  const int body = mj_name2id(model->m, mjOBJ_BODY, name);
  free(name);
  return body < 0 || model_feels_load(model->m, body) ||
         FAIL_AT(error, key,
                 "this changes nothing, as no joint lets the body move; set one that does");
}

bool settings_check(const Model* model, const ModelRequest* request, Error* error) {
  for (int i = 0; i < model->options.override_count; i++) {
    if (!check_attribute(model, i, error)) return false;
  }
  for (const SourceMap* set = request->sets; set < request->sets + COUNT_OF(request->sets); set++) {
    for (int i = 0; i < set->count; i++) {
      if (!check_mass(model, &set->items[i].key, error)) return false;
    }
  }
  return true;
}
