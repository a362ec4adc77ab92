#include "runner/report/figure.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "runner/report/report.h"
#include "runner/util/json.h"

enum { FEWEST_STEPS = 50 };

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Without padding, which a browser does not need.
static json_t* encode_bytes(const uint8_t* bytes, size_t size) {
  char* text = allocate(size * 4 / 3 + 2, 1);
  char* end = text;
  unsigned held = 0;
  int bits = 0;
  for (size_t i = 0; i < size; i++) {
    held = held << 8 | bytes[i];
    for (bits += 8; bits >= 6; bits -= 6) *end++ = DIGITS[held >> (bits - 6) & 63];
  }
  if (bits) *end = DIGITS[held << (6 - bits) & 63];
  return json_owned(text);
}

static json_t* encode(const float* values, size_t count) {
  return encode_bytes((const uint8_t*)values, count * sizeof *values);
}

static float* decode(size_t* count, const char* text) {
  *count = strlen(text) * 3 / 4 / sizeof(float);
  float* values = allocate(*count + 1, sizeof *values);
  uint8_t* end = (uint8_t*)values;
  unsigned held = 0;
  for (int bits = 0; *text; text++) {
    held = held << 6 | (unsigned)(strchr(DIGITS, *text) - DIGITS);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    *end++ = (uint8_t)(held >> bits);
  }
  return values;
}

static json_t* encode_doubles(const double* values, size_t count) {
  AUTO_FREE float* narrow = allocate(count, sizeof *narrow);
  for (size_t i = 0; i < count; i++) narrow[i] = fabs(values[i]) < 1e38 ? (float)values[i] : NAN;
  return encode(narrow, count);
}

json_t* figure_new(const char* title, const char* unit, const char* x_label, const char* x_unit) {
  return json_pack("{so so so so s[]}", "title", json_text(title), "unit", json_text(unit),
                   "x_label", json_text(x_label), "x_unit", json_text(x_unit), "curves");
}

json_t* figure_of_picture(const char* title, const void* png, size_t size) {
  return json_pack("{so so}", "title", json_text(title), "picture", encode_bytes(png, size));
}

json_t* figure_of_timeline(json_t* marks) {
  return json_pack("{ss so}", "title", "Events, modes and faults", "timeline", marks);
}

void figure_add_points(json_t* figure, const char* name, const double* x, const double* y,
                       size_t count) {
  json_array_append_new(report_list(figure, "curves"),
                        json_pack("{so so so}", "name", json_text(name), "x",
                                  encode_doubles(x, count), "y", encode_doubles(y, count)));
}

void figure_add_ranges(json_t* figure, const char* name, double start, double step,
                       const float* ranges, size_t count) {
  json_array_append_new(report_list(figure, "curves"),
                        json_pack("{so sf sf so}", "name", json_text(name), "start", start, "step",
                                  step, "y", encode(ranges, 2 * count)));
}

void figure_add_line(json_t* figure, const char* list, double at, const char* label) {
  if (!isfinite(at)) return;
  json_array_append_new(report_list(figure, list),
                        json_pack("{sf so}", "at", at, "label", json_text(label)));
}

size_t figure_size(const json_t* figure) {
  return json_dumpb(figure, NULL, 0, JSON_COMPACT);
}

// A gap closes only if a whole step is one.
static void thin_curve(json_t* curve, size_t factor) {
  size_t count = 0;
  AUTO_FREE float* ranges = decode(&count, text_of(curve, "y"));
  count /= 2;
  if (count / factor < FEWEST_STEPS) factor = count / FEWEST_STEPS;
  if (factor > 1) {
    for (size_t i = 0; i < count; i++) {
      float* merged = ranges + 2 * (i / factor);
      merged[0] = i % factor ? fminf(merged[0], ranges[2 * i]) : ranges[2 * i];
      merged[1] = i % factor ? fmaxf(merged[1], ranges[2 * i + 1]) : ranges[2 * i + 1];
    }
    json_object_set_new(curve, "y", encode(ranges, 2 * ((count + factor - 1) / factor)));
    json_object_set_new(curve, "step", json_real(number_of(curve, "step") * (double)factor));
  }
}

void figure_thin(json_t* figure, size_t factor) {
  FOR_EACH(curve, json_object_get(figure, "curves")) {
    if (factor > 1 && !json_object_get(curve, "x")) thin_curve(curve, factor);
  }
}
