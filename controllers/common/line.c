#include "controllers/common/line.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "controllers/common/maths.h"

enum { MAX_NUMBERS = 8 };

void line_refuse(Line* line, const char* format, ...) {
  if (*line->problem) return;
  va_list args;
  va_start(args, format);
  vsnprintf(line->problem, sizeof line->problem, format, args);
  va_end(args);
}

void line_print(Terminal* console, const char* format, ...) {
  char text[LINE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  hal_console_write(console, LINE_SIZE, text);
  hal_console_write(console, LINE_SIZE, "\n");
}

static void remember(Line* line, const char* name) {
  const size_t used = strlen(line->known);
  snprintf(line->known + used, sizeof line->known - used, "%s%s", used ? ", " : "", name);
}

// Ends the word at `word`, and returns the next or the end of the text.
static char* cut_word(char* word) {
  char* end = word + strcspn(word, " \t");
  char* next = end + strspn(end, " \t");
  *end = '\0';
  return next;
}

// Leaves the verb at the start of the text.
static void split(Line* line) {
  for (char* word = cut_word(line->text); *word;) {
    char* next = cut_word(word);
    char* equals = strchr(word, '=');
    if (!equals || line->count == LINE_ARGUMENTS) {
      line_refuse(line, "cannot read '%s'; write up to %d of key=value, without spaces in them",
                  word, LINE_ARGUMENTS);
      return;
    }
    *equals = '\0';
    for (int i = 0; i < line->count; i++) {
      if (!strcmp(line->keys[i], word)) line_refuse(line, "%s is given twice; keep one", word);
    }
    line->keys[line->count] = word;
    line->values[line->count++] = equals + 1;
    word = next;
  }
}

void line_dispatch(Terminal* console, const Verb* verbs) {
  Line line = {0};
  memcpy(line.text, console->rx, console->port.rx_length);
  split(&line);
  const Verb* verb = verbs;
  while (verb->verb && strcmp(verb->verb, line.text) != 0) verb++;
  if (!verb->verb) {
    for (verb = verbs; verb->verb; verb++) remember(&line, verb->verb);
    line_refuse(&line, "unknown command; choose from: %s", line.known);
  } else if (!*line.problem) {
    verb->handle(&line);
  }
  if (*line.problem) {
    line_print(console, "%s", line.problem);
    hal_console_refuse(&console->port);
  }
}

static int find_key(const Line* line, const char* key) {
  for (int i = 0; i < line->count; i++) {
    if (!strcmp(line->keys[i], key)) return i;
  }
  return -1;
}

const char* line_text(Line* line, const char* key) {
  const int i = find_key(line, key);
  remember(line, key);
  if (i < 0) return NULL;
  line->used[i] = true;
  return line->values[i];
}

static const char* read_digits(double* value, int* count, const char* text) {
  for (; *text >= '0' && *text <= '9'; text++, ++*count) *value = *value * 10 + (*text - '0');
  return text;
}

// Not strtod, whose decimal mark follows the host's locale. NULL if no number is there.
static const char* read_number(double* value, const char* text) {
  const double sign = *text == '-' ? -1 : 1;
  int whole = 0;
  int decimals = 0;
  double power = 0;
  *value = 0;
  text = read_digits(value, &whole, text + (*text == '-' || *text == '+'));
  if (*text == '.') text = read_digits(value, &decimals, text + 1);
  if (whole + decimals == 0) return NULL;
  if (*text == 'e' || *text == 'E') {
    int digits = 0;
    const char mark = text[1];
    text = read_digits(&power, &digits, text + 1 + (mark == '-' || mark == '+'));
    if (!digits) return NULL;
    if (mark == '-') power = -power;
  }
  power -= decimals;
  *value = sign * (power < 0 ? *value / pow(10, -power) : *value * pow(10, power));
  return isfinite(*value) ? text : NULL;
}

// What a unit written after a number is worth in `unit`; 0 if it measures something else.
static double unit_scale(const char* written, size_t length, const char* unit) {
  static const struct {
    char name[8], unit[8];
    double scale;
  } others[] = {{"deg", "rad", PI / 180},
                {"°", "rad", PI / 180},
                {"deg/s", "rad/s", PI / 180},
                {"deg/s2", "rad/s2", PI / 180},
                {"mm", "m", 1e-3},
                {"mm/s", "m/s", 1e-3},
                {"mm/s/N", "m/s/N", 1e-3},
                {"ms", "s", 1e-3},
                {"g", "kg", 1e-3},
                {"%", "", 0.01}};
  if (length == 0 || (length == strlen(unit) && !strncmp(written, unit, length))) return 1;
  for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
    if (length == strlen(others[i].name) && !strncmp(written, others[i].name, length) &&
        !strcmp(unit, others[i].unit)) {
      return others[i].scale;
    }
  }
  return 0;
}

bool line_numbers(Line* line, const char* key, double* values, int count, const char* unit) {
  const char* text = line_text(line, key);
  if (!text) return false;
  double read[MAX_NUMBERS] = {0};
  for (int i = 0; i < count; i++) {
    const char* end = read_number(&read[i], text);
    const size_t length = end ? strcspn(end, ",") : 0;
    const double scale = end ? unit_scale(end, length, unit) : 0;
    if (!end || scale == 0 || end[length] != (i + 1 < count ? ',' : '\0')) {
      line_refuse(line, "%s takes %d number%s%s%s", key, count,
                  count > 1 ? "s separated by commas" : "", *unit ? ", in " : "", unit);
      return false;
    }
    read[i] *= scale;
    text = end + length + 1;
  }
  memcpy(values, read, (size_t)count * sizeof *values);
  return true;
}

bool line_vector(Line* line, const char* key, double* values, int count, const char* unit,
                 double low, double high) {
  double read[MAX_NUMBERS] = {0};
  if (!line_numbers(line, key, read, count, unit)) return false;
  for (int i = 0; i < count; i++) {
    if (read[i] >= low && read[i] <= high) continue;
    line_refuse(line, "%s is out of range; give %g to %g %s", key, low, high, unit);
    return false;
  }
  memcpy(values, read, (size_t)count * sizeof *values);
  return true;
}

double line_number(Line* line, const char* key, const char* unit, double fallback, double low,
                   double high) {
  line_vector(line, key, &fallback, 1, unit, low, high);
  return fallback;
}

int line_count(Line* line, const char* key, int fallback, int low, int high) {
  const double count = line_number(line, key, "", fallback, low, high);
  if (count >= low && count <= high && count == (int)count) return (int)count;
  if (count != fallback) line_refuse(line, "%s takes a whole number", key);
  return fallback;
}

bool line_axes(Line* line, const char* key, double values[3], const char* unit, double low,
               double high) {
  const int i = find_key(line, key);
  const int count = i >= 0 && strchr(line->values[i], ',') ? 3 : 1;
  if (!line_vector(line, key, values, count, unit, low, high)) return false;
  if (count == 1) values[1] = values[2] = values[0];
  return true;
}

int line_choice(Line* line, const char* key, const char* choices, int fallback) {
  const char* text = line_text(line, key);
  const char* word = choices;
  for (int i = 0; text && *word; i++) {
    const size_t length = strcspn(word, " ");
    if (length == strlen(text) && !strncmp(word, text, length)) return i;
    word += length + (word[length] == ' ');
  }
  if (text) line_refuse(line, "%s takes one of: %s", key, choices);
  return fallback;
}

bool line_ok(Line* line) {
  for (int i = 0; i < line->count; i++) {
    if (line->used[i]) continue;
    line_refuse(line, "unknown key '%s'; %s%s", line->keys[i],
                *line->known ? "choose from: " : "this command takes none", line->known);
  }
  return !*line->problem;
}
