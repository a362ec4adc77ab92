#include "runner/input/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "plugin/base/memory.h"

typedef struct {
  const char* symbol;
  double scale;
  bool prefixed;
  int power[DIMENSIONS];
} Symbol;

// Temperatures are in °C throughout, and K is for their differences.
static const Symbol symbols[] = {
    {"1", 1, false, {0}},
    {"%", 0.01, false, {0}},
    {"ppm", 1e-6, false, {0}},
    {"m", 1, true, {1}},
    {"cm", 0.01, false, {1}},
    {"kg", 1, false, {0, 1}},
    {"g", 1e-3, false, {0, 1}},
    {"s", 1, true, {0, 0, 1}},
    {"min", 60, false, {0, 0, 1}},
    {"h", 3600, false, {0, 0, 1}},
    {"Hz", 1, true, {0, 0, -1}},
    {"A", 1, true, {0, 0, 0, 1}},
    {"rad", 1, true, {0, 0, 0, 0, 1}},
    {"deg", M_PI / 180, false, {0, 0, 0, 0, 1}},
    {"°", M_PI / 180, false, {0, 0, 0, 0, 1}},
    {"rpm", M_PI / 30, false, {0, 0, -1, 0, 1}},
    {"°C", 1, false, {0, 0, 0, 0, 0, 1}},
    {"K", 1, false, {0, 0, 0, 0, 0, 1}},
    {"N", 1, true, {1, 1, -2}},
    {"Nm", 1, true, {2, 1, -2}},
    {"J", 1, true, {2, 1, -2}},
    {"W", 1, true, {2, 1, -3}},
    {"V", 1, true, {2, 1, -3, -1}},
    {"Ω", 1, true, {2, 1, -3, -2}},
    {"ohm", 1, true, {2, 1, -3, -2}},
    {"H", 1, true, {2, 1, -2, -2}},
};

static const struct {
  const char* text;
  double scale;
} prefixes[] = {{"", 1},     {"M", 1e6},  {"k", 1e3},  {"m", 1e-3},
                {"u", 1e-6}, {"µ", 1e-6}, {"μ", 1e-6}, {"n", 1e-9}};

static bool take(const char** text, const char* start) {
  if (strncmp(*text, start, strlen(start)) != 0) return false;
  *text += strlen(start);
  return true;
}

static int take_power(const char** text) {
  if (take(text, "²") || take(text, "^2") || take(text, "2")) return 2;
  return take(text, "³") || take(text, "^3") || take(text, "3") ? 3 : 1;
}

static bool at_joint(const char* text) {
  return !*text || strchr("./ ", *text) || take(&text, "·");
}

// Multiplies the unit by the factor that starts the text, or divides it if `sign` is −1.
static bool take_factor(Unit* unit, const char** text, int sign) {
  for (int p = 0; p < COUNT_OF(prefixes); p++) {
    for (const Symbol* symbol = symbols; symbol < symbols + COUNT_OF(symbols); symbol++) {
      const char* rest = *text;
      if ((p && !symbol->prefixed) || !take(&rest, prefixes[p].text) ||
          !take(&rest, symbol->symbol)) {
        continue;
      }
      const int power = sign * take_power(&rest);
      if (!at_joint(rest)) continue;
      unit->scale *= pow(prefixes[p].scale * symbol->scale, power);
      for (int i = 0; i < DIMENSIONS; i++) unit->power[i] += power * symbol->power[i];
      *text = rest;
      return true;
    }
  }
  return false;
}

bool unit_parse(Unit* unit, const char* text, size_t length) {
  *unit = (Unit){.known = true, .scale = 1};
  if (length >= sizeof unit->text) return false;
  memcpy(unit->text, text, length);

  // All that follows a slash divides.
  const char* rest = unit->text;
  for (int sign = 1; take_factor(unit, &rest, sign);) {
    if (!*rest) return true;
    if (*rest == '/') sign = -1;
    if (!take(&rest, "·")) rest++;
  }
  return false;
}

Unit unit_named(const char* text) {
  Unit unit;
  return text && unit_parse(&unit, text, strlen(text)) ? unit : (Unit){0};
}

bool units_agree(const Unit* a, const Unit* b) {
  return !a->known || !b->known || !memcmp(a->power, b->power, sizeof a->power);
}
