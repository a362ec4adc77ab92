#include "plugin/core/attribute.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/core/host_options.h"

// The last override, or NULL.
static const char* override_text(const mjModel* m, int instance, const char* attribute) {
  const JcbsimOptions* options = options_current();
  const char* name = m->names + m->name_pluginadr[instance];
  for (int i = options->override_count - 1; i >= 0; i--) {
    const JcbsimOverride* override = &options->overrides[i];
    if (!strcmp(override->instance, name) && !strcmp(override->attribute, attribute)) {
      return override->value;
    }
  }
  return NULL;
}

// The last override, else the model's text. Empty if the attribute is left out.
static const char* attribute_text(const mjModel* m, int instance, const char* attribute) {
  const char* text = override_text(m, instance, attribute);
  if (!text) text = mj_getPluginConfig(m, instance, attribute);
  return text ? text : "";
}

// Exactly `count` finite numbers, whatever the host's locale.
static bool parse_numbers(double* values, int count, const char* text) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return false;
  bool ok = true;
  for (int i = 0; ok && i < count; i++) {
    char* end = NULL;
    values[i] = strtod_l(text, &end, plain);
    ok = end != text && isfinite(values[i]);
    text = end;
  }
  freelocale(plain);
  while (isspace((unsigned char)*text)) text++;
  return ok && !*text;
}

static bool check_range(double value, const JcbsimAttribute* attribute, Error* error) {
  if (value < attribute->min) return FAIL(error, "give %g or more", attribute->min);
  if (value > attribute->max) return FAIL(error, "give %g or less", attribute->max);
  return true;
}

static bool parse_doubles(double* values, int count, const JcbsimAttribute* attribute,
                          const char* text, Error* error) {
  if (!parse_numbers(values, count, text)) {
    error_set(error, "give %s", count == 1 ? "one plain number" : "three plain numbers");
    if (*attribute->unit) error_append(error, ", in %s", attribute->unit);
    return false;
  }
  for (int i = 0; i < count; i++) {
    if (!check_range(values[i], attribute, error)) return false;
  }
  return true;
}

static bool parse_integer(int* out, const JcbsimAttribute* attribute, const char* text,
                          Error* error) {
  double value = 0;
  if (!parse_numbers(&value, 1, text) || value != floor(value)) {
    return FAIL(error, "give a whole number");
  }
  if (!check_range(value, attribute, error)) return false;
  *out = (int)value;
  return true;
}

static bool parse_choice(int* out, const JcbsimAttribute* attribute, const char* text,
                         Error* error) {
  const char* word = attribute->unit;
  for (int i = 0; *word; i++) {
    const size_t length = strcspn(word, " ");
    if (length == strlen(text) && !strncmp(word, text, length)) {
      *out = i;
      return true;
    }
    word += length;
    if (*word) word += strlen(" or ");
  }
  return FAIL(error, "give %s", attribute->unit);
}

static bool parse(void* field, const JcbsimAttribute* attribute, const char* text, Error* error) {
  switch (attribute->type) {
    case JCBSIM_NUMBER:
      return parse_doubles(field, 1, attribute, text, error);
    case JCBSIM_VECTOR:
      return parse_doubles(field, 3, attribute, text, error);
    case JCBSIM_INTEGER:
      return parse_integer(field, attribute, text, error);
    case JCBSIM_CHOICE:
      return parse_choice(field, attribute, text, error);
    case JCBSIM_TEXT:
      break;
  }
  if ((double)strlen(text) > attribute->max) {
    return FAIL(error, "give at most %g bytes", attribute->max);
  }
  memcpy(field, text, strlen(text) + 1);
  return true;
}

// Vectors and texts stay zero.
static void set_fallback(void* field, const JcbsimAttribute* attribute) {
  if (attribute->type == JCBSIM_NUMBER) {
    *(double*)field = attribute->fallback;
  } else if (attribute->type == JCBSIM_INTEGER || attribute->type == JCBSIM_CHOICE) {
    *(int*)field = (int)attribute->fallback;
  }
}

const JcbsimAttribute* attribute_number(const JcbsimType* type, const char* name) {
  for (int i = 0; i < type->attribute_count; i++) {
    const JcbsimAttribute* attribute = &type->attributes[i];
    if (attribute->type == JCBSIM_NUMBER && !strcmp(attribute->name, name)) return attribute;
  }
  return NULL;
}

double attribute_stated(const JcbsimPart* device, const mjModel* m, const char* name) {
  const size_t offset = attribute_number(&device->type->info, name)->offset;
  const double used = *(const double*)((const char*)device + offset);
  const char* text = mj_getPluginConfig(m, device->instance, name);
  double stated = 0;
  return text && parse_numbers(&stated, 1, text) && stated != 0 && used != 0 ? stated : used;
}

// A <numeric> named INSTANCE.ATTRIBUTE goes before the <config>, and after an override. Numerics
// are still empty when MuJoCo asks for the size of the state.
static bool read_numerics(JcbsimPart* device, const mjModel* m, Error* error) {
  const char* instance = m->names + m->name_pluginadr[device->instance];
  const size_t length = strlen(instance);
  for (int i = 0; i < m->nnumeric; i++) {
    const char* name = m->names + m->name_numericadr[i];
    if (!m->numeric_size[i] || strncmp(name, instance, length) != 0 || name[length] != '.')
      continue;
    const JcbsimAttribute* attribute = attribute_number(&device->type->info, name + length + 1);
    if (!attribute || m->numeric_size[i] != 1) {
      return FAIL(error, "numeric '%s' must name one of its numbers, and hold one", name);
    }
    if (override_text(m, device->instance, attribute->name)) continue;
    const double value = m->numeric_data[m->numeric_adr[i]];
    if (!check_range(value, attribute, error)) return FAIL_IN(error, "bad numeric '%s'", name);
    *(double*)((char*)device + attribute->offset) = value;
  }
  return true;
}

size_t attributes_device_size(const mjModel* m, int instance, const JcbsimDeviceType* type) {
  for (int i = 0; i < type->info.attribute_count; i++) {
    const JcbsimAttribute* attribute = &type->info.attributes[i];
    if (attribute->type != JCBSIM_TEXT || isfinite(attribute->max)) continue;
    return type->size + strlen(attribute_text(m, instance, attribute->name)) + 1;
  }
  return type->size;
}

bool attributes_read(JcbsimPart* device, const mjModel* m, Error* error) {
  const JcbsimType* type = &device->type->info;
  for (int i = 0; i < type->attribute_count; i++) {
    const JcbsimAttribute* attribute = &type->attributes[i];
    const char* text = attribute_text(m, device->instance, attribute->name);
    void* field = (char*)device + attribute->offset;
    if (*text) {
      if (!parse(field, attribute, text, error)) {
        return FAIL_IN(error, "bad %s \"%.60s\"", attribute->name, text);
      }
    } else if (isnan(attribute->fallback)) {
      return FAIL(error, "%s is required: add <config key=\"%s\" value=\"...\"/> to the instance",
                  attribute->name, attribute->name);
    } else {
      set_fallback(field, attribute);
    }
  }
  return read_numerics(device, m, error);
}
