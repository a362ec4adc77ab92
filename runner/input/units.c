#include "runner/input/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

// Mega goes only where a robot meets it, so that "5 Ms" or "5 Mm" is not taken at its word.
typedef enum { LOGS_ONLY, PLAIN, UP_TO_KILO, UP_TO_MEGA, WORD } Kind;

// Where a log may have a spelling, in any letter case: as a heading's unit; at the end of a name,
// if it can hardly be anything else there ("phase_a" is not in amps); or as a mere hint at a unit.
enum { HEADING = 1, ENDING = 2, HINT = 4 };

typedef struct {
  const char* symbol;
  double scale;
  Kind kind;  // a WORD takes no prefix, and may be in any letter case
  int power[DIMENSIONS];
  int in_logs;
  const char* means;  // in a log; NULL if that is the symbol as it stands
} Symbol;

// In a robot's log, "nm" is no length and "MA" no million amps.
// Temperatures are in °C throughout, and K stands only in a product such as K/W.
static const Symbol symbols[] = {
    {"1", 1, PLAIN, .power = {0}},
    {"%", 0.01, PLAIN, .power = {0}},
    {"ppm", 1e-6, WORD, .power = {0}},
    {"m", 1, UP_TO_KILO, {1}, .in_logs = HEADING},
    {"cm", 0.01, WORD, {1}, .in_logs = HINT},
    {"kg", 1, WORD, .power = {0, 1}},
    {"g", 1e-3, PLAIN, .power = {0, 1}},
    {"s", 1, UP_TO_KILO, {0, 0, 1}, .in_logs = HEADING},
    {"sec", 1, WORD, {0, 0, 1}, .in_logs = HEADING, .means = "s"},
    {"second", 1, WORD, .power = {0, 0, 1}},
    {"seconds", 1, WORD, {0, 0, 1}, .in_logs = HEADING, .means = "s"},
    {"msec", 1e-3, WORD, {0, 0, 1}, .in_logs = HEADING | HINT, .means = "ms"},
    {"min", 60, WORD, .power = {0, 0, 1}},
    {"h", 3600, PLAIN, .power = {0, 0, 1}},
    {"Hz", 1, UP_TO_MEGA, .power = {0, 0, -1}},
    {"hz", 1, WORD, .power = {0, 0, -1}},
    {"khz", 1e3, WORD, .power = {0, 0, -1}},
    {"A", 1, UP_TO_KILO, {0, 0, 0, 1}, .in_logs = HEADING},
    {"rad", 1, UP_TO_KILO, {0, 0, 0, 0, 1}, .in_logs = HEADING | ENDING},
    {"rad", 1, WORD, .power = {0, 0, 0, 0, 1}},
    {"deg", M_PI / 180, WORD, {0, 0, 0, 0, 1}, .in_logs = HEADING | ENDING | HINT},
    {"degree", M_PI / 180, WORD, {0, 0, 0, 0, 1}, .in_logs = HEADING | HINT, .means = "deg"},
    {"degrees", M_PI / 180, WORD, {0, 0, 0, 0, 1}, .in_logs = HEADING | HINT, .means = "deg"},
    {"°", M_PI / 180, PLAIN, {0, 0, 0, 0, 1}, .in_logs = HINT},
    // The ordinal sign and the ring look like a degree sign.
    {"\u00BA", M_PI / 180, PLAIN, {0, 0, 0, 0, 1}, .in_logs = HEADING, .means = "deg"},
    {"\u02DA", M_PI / 180, PLAIN, .power = {0, 0, 0, 0, 1}},
    {"arcmin", M_PI / 10800, WORD, .power = {0, 0, 0, 0, 1}},
    {"arcsec", M_PI / 648000, WORD, .power = {0, 0, 0, 0, 1}},
    {"rpm", M_PI / 30, WORD, {0, 0, -1, 0, 1}, .in_logs = HEADING | ENDING | HINT},
    {"°C", 1, PLAIN, .power = {0, 0, 0, 0, 0, 1}},
    {"℃", 1, PLAIN, .power = {0, 0, 0, 0, 0, 1}},
    {"degC", 1, WORD, {0, 0, 0, 0, 0, 1}, .in_logs = HEADING, .means = "°C"},
    {"K", 1, PLAIN, .power = {0, 0, 0, 0, 0, 1}},
    {"dB", 1, WORD, .power = {0, 0, 0, 0, 0, 0, 1}},
    {"N", 1, UP_TO_MEGA, {1, 1, -2}, .in_logs = HEADING},
    {"Nm", 1, UP_TO_MEGA, {2, 1, -2}, .in_logs = HEADING | ENDING, .means = "N·m"},
    {"Nms", 1, UP_TO_KILO, .power = {2, 1, -1}},
    {"kgf", 9.80665, WORD, .power = {1, 1, -2}},
    {"kgm2", 1, WORD, .power = {2, 1}},
    {"kgm²", 1, WORD, .power = {2, 1}},
    {"kgm^2", 1, WORD, .power = {2, 1}},
    {"J", 1, UP_TO_KILO, .power = {2, 1, -2}},
    {"W", 1, UP_TO_KILO, .power = {2, 1, -3}},
    {"V", 1, UP_TO_KILO, {2, 1, -3, -1}, .in_logs = HEADING},
    {"Ω", 1, UP_TO_MEGA, .power = {2, 1, -3, -2}},
    {"\xE2\x84\xA6", 1, UP_TO_MEGA, .power = {2, 1, -3, -2}},  // the ohm sign, and not omega
    {"ohm", 1, UP_TO_MEGA, .power = {2, 1, -3, -2}},
    {"Ohm", 1, UP_TO_MEGA, .power = {2, 1, -3, -2}},
    {"H", 1, UP_TO_KILO, .power = {2, 1, -2, -2}},
    {"ms", .in_logs = HEADING | ENDING | HINT},
    {"us", .in_logs = HEADING | ENDING},
    {"radians", .in_logs = HEADING, .means = "rad"},
    {"deg/s", .in_logs = HEADING | HINT},
    {"rad/s", .in_logs = HEADING},
    {"n-m", .in_logs = HEADING, .means = "N·m"},
    {"n*m", .in_logs = HEADING, .means = "N·m"},
    {"N·m", .in_logs = HEADING},
    {"amps", .in_logs = HEADING, .means = "A"},
    {"mA", .in_logs = HEADING | ENDING},
    {"mV", .in_logs = HEADING | ENDING},
    {"mm", .in_logs = HEADING | ENDING | HINT},
    {"-", .in_logs = HEADING, .means = "1"},
    {"deg_s", .in_logs = ENDING, .means = "deg/s"},
    {"rad_s", .in_logs = ENDING, .means = "rad/s"},
    {"ns", .in_logs = ENDING},
    {"degs", .in_logs = HINT},
    {"mdeg", .in_logs = HINT},
    {"cdeg", .in_logs = HINT},
    {"°/s", .in_logs = HINT},
    {"dps", .in_logs = HINT},
    {"mrad", .in_logs = HINT},
    {"urad", .in_logs = HINT},
    {"deg_per_s", .in_logs = HINT},
    {"mm_s", .in_logs = HINT},
    {"mm/s", .in_logs = HINT},
    {"deg_s2", .in_logs = HINT},
    {"millis", .in_logs = HINT},
    {"micros", .in_logs = HINT},
    {"usec", .in_logs = HINT},
    {"mnm", .in_logs = HINT},
    {"um", .in_logs = HINT},
    {"pct", .in_logs = HINT},
    {"percent", .in_logs = HINT},
};

typedef struct {
  const char* text;
  double scale;
} Prefix;

static const Prefix prefixes[] = {{"", 1},     {"k", 1e3},  {"m", 1e-3}, {"u", 1e-6},
                                  {"µ", 1e-6}, {"μ", 1e-6}, {"n", 1e-9}, {"M", 1e6}};

static bool goes_with(const Prefix* prefix, const Symbol* symbol) {
  if (symbol->kind == LOGS_ONLY) return false;
  return !*prefix->text || symbol->kind == UP_TO_MEGA ||
         (symbol->kind == UP_TO_KILO && prefix->scale <= 1e3);
}

static bool take(const char** text, const char* start) {
  if (strncmp(*text, start, strlen(start)) != 0) return false;
  *text += strlen(start);
  return true;
}

static bool take_symbol(const char** text, const Symbol* symbol) {
  if ((**text | 0x20) != (*symbol->symbol | 0x20)) return false;  // the quick way out, in any case
  const size_t length = strlen(symbol->symbol);
  if ((symbol->kind == WORD ? strncasecmp : strncmp)(*text, symbol->symbol, length) != 0)
    return false;
  *text += length;
  return true;
}

static bool take_dot(const char** text) {
  return take(text, "·") || take(text, "\u22C5") || take(text, "\u2219");
}

static int take_power(const char** text) {
  if (take(text, "²") || take(text, "^2") || take(text, "2")) return 2;
  return take(text, "³") || take(text, "^3") || take(text, "3") ? 3 : 1;
}

static bool at_joint(const char* text) {
  return !*text || strchr("./ ", *text) || take_dot(&text);
}

// Multiplies the unit by the factor that starts the text, or divides it if `sign` is −1.
static bool take_factor(Unit* unit, const char** text, int sign) {
  for (int p = 0; p < COUNT_OF(prefixes); p++) {
    const char* start = *text;
    if (!take(&start, prefixes[p].text)) continue;
    for (const Symbol* symbol = symbols; symbol < symbols + COUNT_OF(symbols); symbol++) {
      const char* rest = start;
      if (!goes_with(&prefixes[p], symbol) || !take_symbol(&rest, symbol)) {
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
  if (!strcmp(unit->text, "K")) return false;

  // All that follows a slash divides.
  const char* rest = unit->text;
  for (int sign = 1; take_factor(unit, &rest, sign);) {
    if (!*rest) return true;
    if (*rest == '/') sign = -1;
    if (!take_dot(&rest)) rest++;
  }
  return false;
}

bool unit_in_other_case(Unit* unit, const char* text, size_t length) {
  char trial[sizeof unit->text];
  if (length >= sizeof trial) return false;

  // Each bit says whether one of the first letters is a capital.
  for (unsigned capitals = 0; capitals < 1U << (length < 8 ? length : 8); capitals++) {
    for (size_t i = 0; i < length; i++) {
      const bool capital = i < 8 && capitals >> i & 1U;
      trial[i] =
          (char)(capital ? toupper((unsigned char)text[i]) : tolower((unsigned char)text[i]));
    }
    if (unit_parse(unit, trial, length)) return true;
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

//---------------------------------- In logs -------------------------------------------------------

static Unit meaning_in_logs(const Symbol* symbol) {
  return unit_named(symbol->means ? symbol->means : symbol->symbol);
}

bool unit_of_heading(Unit* unit, const char* text) {
  text += strspn(text, " ");
  size_t length = strlen(text);
  if (length > 2 && strchr("[(", *text) && strchr("])", text[length - 1])) {
    text++;
    length -= 2;
  }
  for (const Symbol* symbol = symbols; symbol < symbols + COUNT_OF(symbols); symbol++) {
    if (!(symbol->in_logs & HEADING) || length != strlen(symbol->symbol) ||
        strncasecmp(text, symbol->symbol, length) != 0)
      continue;
    *unit = meaning_in_logs(symbol);
    return true;
  }

  // A log's "g" is no mass, most likely.
  if (!(length == 1 && *text == 'g') && unit_parse(unit, text, length)) return true;
  *unit = (Unit){0};
  return false;
}

// Where the symbol starts, if it has that use and ends the name after something else; or NULL.
static const char* ending_of(const char* name, const Symbol* symbol, int use) {
  if (!(symbol->in_logs & use) || strlen(name) <= strlen(symbol->symbol)) return NULL;
  const char* tail = name + strlen(name) - strlen(symbol->symbol);
  return strcasecmp(tail, symbol->symbol) ? NULL : tail;
}

Unit unit_ending_name(const char* name) {
  for (const Symbol* symbol = symbols; symbol < symbols + COUNT_OF(symbols); symbol++) {
    const char* tail = ending_of(name, symbol, ENDING);
    if (tail && tail > name + 1 && strchr("_ ", tail[-1])) return meaning_in_logs(symbol);
  }
  return (Unit){0};
}

bool name_hints_at_unit(const char* name) {
  for (const Symbol* symbol = symbols; symbol < symbols + COUNT_OF(symbols); symbol++) {
    const char* tail = ending_of(name, symbol, HINT);
    if (tail && (strchr("_ /.-", tail[-1]) || !isalpha((unsigned char)*tail) ||
                 (isupper((unsigned char)*tail) && islower((unsigned char)tail[-1]))))
      return true;
  }
  return false;
}
