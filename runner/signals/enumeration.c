#include "runner/signals/enumeration.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

// What is left of each name starts with a letter, so that it cannot pass for a number.
size_t enumeration_prefix(const Enumeration* enumeration) {
  if (enumeration->count < 2) return 0;
  const char* first = enumeration->values[0].name;
  size_t prefix = 0;
  for (size_t at = 0; first[at]; at++) {
    bool letters = true;
    for (int i = 0; i < enumeration->count; i++) {
      const char* name = enumeration->values[i].name;
      if (name[at] != first[at]) return prefix;
      letters &= isalpha((unsigned char)name[at + 1]) != 0;
    }
    if (first[at] == '_' && letters) prefix = at + 1;
  }
  return prefix;
}

char* enumeration_full_name(const Enumeration* enumeration, const NamedValue* named) {
  const char* type = enumeration->type;
  return format_text("%s%s%s%s", enumeration->scope ? enumeration->scope : "", type ? type : "",
                     type ? "::" : "", named->name);
}

// Both end with ::, and `written` has that length.
static bool ends_with_scopes(const char* scopes, const char* written, size_t length) {
  const size_t all = scopes ? strlen(scopes) : 0;
  return all && all >= length && !strncmp(scopes + all - length, written, length) &&
         (all == length || scopes[all - length - 1] == ':');
}

// The constants of a plain enum are also members of the scope around it.
const NamedValue* enumeration_find(const Enumeration* enumeration, const char* name) {
  const char* colon = strrchr(name, ':');
  if (colon) {
    AUTO_FREE char* own = enumeration_full_name(enumeration, &(NamedValue){"", 0});
    const size_t length = (size_t)(colon + 1 - name);
    if (!ends_with_scopes(own, name, length) && !ends_with_scopes(enumeration->scope, name, length))
      return NULL;
    name += length;
  }
  const size_t skips[] = {0, enumeration_prefix(enumeration)};
  for (int i = 0; i < COUNT_OF(skips); i++) {
    for (int j = 0; j < enumeration->count; j++) {
      if (!strcmp(enumeration->values[j].name + skips[i], name)) return &enumeration->values[j];
    }
  }
  return NULL;
}

// 0, 1 and 2 may just as well be a count, so it takes three bits to show that they are flags.
static bool is_flags(const Enumeration* enumeration) {
  int bits = 0;
  for (int i = 0; i < enumeration->count; i++) {
    const double value = enumeration->values[i].value;
    if (value != 0 && frexp(value, &(int){0}) != 0.5) return false;
    bits += value != 0;
  }
  return bits >= 3;
}

char* enumeration_text(const Enumeration* enumeration, double value, bool brief) {
  const size_t skip = brief ? enumeration_prefix(enumeration) : 0;
  for (int i = 0; i < enumeration->count; i++) {
    const NamedValue* named = &enumeration->values[i];
    if (named->value == value) return format_text("%s", named->name + skip);
  }
  if (!(value > 0 && value < 0x1p53) || value != floor(value) || !is_flags(enumeration))
    return NULL;
  uint64_t rest = (uint64_t)value;
  Error text = {""};
  for (int i = 0; i < enumeration->count; i++) {
    const NamedValue* named = &enumeration->values[i];
    if (named->value > value || !(rest & (uint64_t)named->value)) continue;
    rest &= ~(uint64_t)named->value;
    error_append(&text, "%s%s", *text.text ? "|" : "", named->name + skip);
  }
  return rest ? NULL : format_text("%s", text.text);
}

bool enumerations_equal(const Enumeration* a, const Enumeration* b) {
  for (int i = 0; i < a->count && a->count == b->count; i++) {
    if (a->values[i].value != b->values[i].value ||
        strcmp(a->values[i].name, b->values[i].name) != 0) {
      return false;
    }
  }
  return a->count == b->count;
}
