#include "verbs/fit/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/model/overrides.h"
#include "runner/signals/quantity.h"

static const double USUAL_RANGE = 10;  // the bounds are this factor from the start
static const char LOG[] = "log/";

// What the model allows.
typedef struct {
  double least, most;
} Limits;

double parameter_value(const Parameter* parameter, double coordinate) {
  const double value =
      parameter->min > 0 ? exp(coordinate) : coordinate * parameter_slope(parameter, 0);
  return fmin(fmax(value, parameter->min), parameter->max);
}

double parameter_coordinate(const Parameter* parameter, double value) {
  return parameter->min > 0 ? log(value) : value / parameter_slope(parameter, 0);
}

double parameter_slope(const Parameter* parameter, double coordinate) {
  return parameter->min > 0 ? exp(coordinate) : (parameter->max - parameter->min) / (4 * WIDE_STEP);
}

double parameter_clamp(const Parameter* parameter, double coordinate) {
  if (coordinate < parameter->low + 1e-12) return parameter->low;
  return coordinate > parameter->high - 1e-12 ? parameter->high : coordinate;
}

bool parameter_delays(const Parameter* parameter, const LogColumn* column) {
  return parameter->is_delay && !strcmp(parameter->owner + strlen(LOG), column->spec->name.text);
}

static const char* attribute_of(const Parameter* parameter) {
  return parameter->spec->name.text + strlen(parameter->owner) + 1;
}

double parameters_floor(const Parameters* parameters, int index, const double* coordinates) {
  static const double ROUNDING = 1e-7;
  const Parameter* own = &parameters->items[index];
  if (strcmp(attribute_of(own), "breakaway_friction") != 0 || isnan(own->coulomb)) return own->low;
  double least = own->coulomb;
  for (int i = 0; i < parameters->count; i++) {
    const Parameter* other = &parameters->items[i];
    if (other->instance == own->instance && !strcmp(attribute_of(other), "coulomb_friction")) {
      least = parameter_value(other, coordinates[i]);
    }
  }
  return parameter_clamp(own, parameter_coordinate(own, least * (1 + ROUNDING)));
}

// The power to which a parameter enters the reflected inertia.
static int inertia_power(const Parameter* parameter) {
  return !strcmp(attribute_of(parameter), "gear_ratio")
             ? 2
             : !strcmp(attribute_of(parameter), "rotor_inertia");
}

double follower_armature(const Follower* follower, const Parameters* parameters,
                         const double* values) {
  double armature = follower->armature;
  for (int i = 0; i < parameters->count; i++) {
    const Parameter* parameter = &parameters->items[i];
    if (parameter->instance != follower->instance || isnan(values[i])) continue;
    armature *= pow(values[i] / parameter->model, inertia_power(parameter));
  }
  return armature;
}

//---------------------------------- Finding them --------------------------------------------------

static bool find_delay(Parameter* parameter, const RobotLog* log, Error* error) {
  parameter->is_delay = true;
  parameter->unit = unit_named("ms");
  for (int i = 0; i < log->count && !strcmp(attribute_of(parameter), "delay"); i++) {
    if (!parameter_delays(parameter, &log->columns[i])) continue;
    parameter->model = log->columns[i].delay;
    return true;
  }
  return FAIL(error, "write log/NAME.delay, with the name of one of the columns");
}

static bool find_property(Parameter* parameter, const mjModel* m, Error* error) {
  Source owner = parameter->spec->name;
  owner.text = parameter->owner;
  const int id = model_find(m, parameter->property->type, &owner, error);
  if (id < 0) return false;
  parameter->model = property_value(parameter->property, m, id);
  parameter->unit = unit_named(property_unit(parameter->property, m, id));
  return true;
}

static bool find_attribute(Parameter* parameter, Limits* limits, const Model* model, Error* error) {
  const mjModel* m = model->m;
  Suggestion instances = {.typed = parameter->owner};
  Suggestion attributes = {.typed = attribute_of(parameter)};
  for (int i = 0; i < jcbsim_device_count(m, model->d); i++) {
    suggestion_offer(&instances, m->names + m->name_pluginadr[model_instance_of(model, i)]);
    if (model_instance_of(model, i) != parameter->instance) continue;
    const JcbsimDevice device = jcbsim_device(m, model->d, i);
    for (int j = 0; j < device.type->attribute_count; j++) {
      const JcbsimAttribute* attribute = &device.type->attributes[j];
      if (attribute->type != JCBSIM_NUMBER) continue;
      suggestion_offer(&attributes, attribute->name);
      if (strcmp(attribute->name, attributes.typed) != 0) continue;
      parameter->model = jcbsim_number(m, model->d, i, attribute->name);
      parameter->unit = attribute_unit(attribute, device.linear);
      parameter->coulomb = jcbsim_number(m, model->d, i, "coulomb_friction");
      *limits = (Limits){attribute->min, attribute->max};
      return true;
    }
    error_set(error, "%s has no number '%s'", device.type->name, attributes.typed);
    suggestion_append(error, &attributes, "see docs/mjcf.md");
    return false;
  }
  error_set(error, "the model has no plugin instance '%s'", parameter->owner);
  suggestion_append(error, &instances, "name one of its <instance> elements");
  return false;
}

static bool find(Parameter* parameter, Limits* limits, const Run* run, Error* error) {
  const Source* name = &parameter->spec->name;
  const mjModel* m = run->model.m;
  if (!strncmp(name->text, LOG, strlen(LOG))) {
    limits->least = -INFINITY;
    return find_delay(parameter, &run->log, error) || LOCATE(error, name);
  }
  const int instance = mj_name2id(m, mjOBJ_PLUGIN, parameter->owner);
  const bool of_gear = !strcmp(attribute_of(parameter), "damping") &&
                       (instance >= 0 || mj_name2id(m, mjOBJ_JOINT, parameter->owner) < 0);
  parameter->property = of_gear ? NULL : property_named(name->text);
  if (parameter->property) return find_property(parameter, m, error);
  parameter->instance = instance;
  return find_attribute(parameter, limits, &run->model, error) || LOCATE(error, name);
}

static void add_followers(Parameters* parameters, int instance, const Model* model) {
  for (int i = 0; i < parameters->follower_count; i++) {
    if (parameters->followers[i].instance == instance) return;
  }
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    if (model_instance_of(model, i) != instance ||
        jcbsim_number(model->m, model->d, i, "stiffness") != 0)
      continue;
    const JcbsimDevice device = jcbsim_device(model->m, model->d, i);
    APPEND(parameters->followers, parameters->follower_count,
           (Follower){format_text("%s", device.name), instance,
                      model->m->actuator_armature[device.element]});
  }
}

//---------------------------------- Their ranges --------------------------------------------------

// A parameter is shown in the unit in which the user last wrote it.
static bool read_bound(double* value, Parameter* parameter, const Source* source,
                       const Limits* limits, Error* error) {
  Unit written = {0};
  if (!source->text) return true;
  if (!read_quantity(value, &written, source, &parameter->unit, error)) return false;
  if (written.known) parameter->unit = written;
  return (*value >= limits->least && *value <= limits->most) ||
         FAIL_AT(error, source, "%s is out of the model's range; give %g to %g", source->text,
                 limits->least, limits->most);
}

static bool read_range(Parameter* parameter, const Limits* limits, Error* error) {
  const ParameterSpec* spec = parameter->spec;
  parameter->start = parameter->model;
  if (!read_bound(&parameter->start, parameter, &spec->start, limits, error)) return false;
  const double start = parameter->start;
  if (!isfinite(start))
    return FAIL_AT(error, &spec->where, "the model has no value for it; give a start");
  parameter->min = fmax(fmin(start / USUAL_RANGE, start * USUAL_RANGE), limits->least);
  parameter->max = fmin(fmax(start / USUAL_RANGE, start * USUAL_RANGE), limits->most);

  // A share or a phase has a range of its own.
  const bool narrow = limits->least >= -2 * M_PI && limits->most <= 2 * M_PI;
  if (start == 0 && narrow && (limits->least < 0 || !strcmp(parameter->unit.text, "1"))) {
    parameter->min = limits->least;
    parameter->max = limits->most;
  }
  if (!read_bound(&parameter->min, parameter, &spec->min, limits, error) ||
      !read_bound(&parameter->max, parameter, &spec->max, limits, error)) {
    return false;
  }
  if (!(parameter->min < parameter->max)) {
    return FAIL_AT(error, &spec->where,
                   "it has no room between %g and %g; give a min and a larger max", parameter->min,
                   parameter->max);
  }
  if (start < parameter->min || start > parameter->max) {
    return FAIL_AT(error, &spec->where, "it starts at %g, outside %g to %g; give a start within",
                   start, parameter->min, parameter->max);
  }
  parameter->low = parameter_coordinate(parameter, parameter->min);
  parameter->high = parameter_coordinate(parameter, parameter->max);
  if (!parameter->unit.known) parameter->unit = (Unit){.scale = 1};
  return true;
}

static bool same_text(const Source* a, const Source* b) {
  return a->text && b->text ? !strcmp(a->text, b->text) : a->text == b->text;
}

static bool add(Parameters* parameters, const ParameterSpec* spec, const Run* run, Error* error) {
  const char* dot = spec->name.text ? strrchr(spec->name.text, '.') : NULL;
  if (!dot)
    return FAIL_AT(error, &spec->where, "give the parameter a name like gearmotor.backlash");
  for (int i = 0; i < parameters->count; i++) {
    const ParameterSpec* other = parameters->items[i].spec;
    if (!same_text(&spec->name, &other->name)) continue;
    return (same_text(&spec->start, &other->start) && same_text(&spec->min, &other->min) &&
            same_text(&spec->max, &other->max)) ||
           FAIL_AT(error, &spec->where,
                   "%s:%d has this parameter too, with other numbers; keep one", other->where.file,
                   other->where.line);
  }
  if (parameters->count == MOST_PARAMETERS) {
    return FAIL_AT(error, &spec->where, "too many parameters; fit up to %d at a time",
                   MOST_PARAMETERS);
  }
  Parameter* parameter = &parameters->items[parameters->count++];
  *parameter = (Parameter){.spec = spec, .instance = -1};
  parameter->owner = format_text("%.*s", (int)(dot - spec->name.text), spec->name.text);
  Limits limits = {0, INFINITY};
  if (!find(parameter, &limits, run, error) || !read_range(parameter, &limits, error)) return false;
  if (inertia_power(parameter)) add_followers(parameters, parameter->instance, &run->model);
  return true;
}

bool parameters_add(Parameters* parameters, const Run* run, Error* error) {
  const ParameterSpec* specs = run->scenario.parameters.items;
  for (int i = 0; i < run->scenario.parameters.count; i++) {
    if (!add(parameters, &specs[i], run, error)) return false;
  }
  return true;
}

void parameters_free(Parameters* parameters) {
  for (int i = 0; i < parameters->count; i++) free(parameters->items[i].owner);
  for (int i = 0; i < parameters->follower_count; i++) free(parameters->followers[i].actuator);
  free(parameters->followers);
  *parameters = (Parameters){0};
}
