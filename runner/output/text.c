#include "runner/output/text.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

// The length of the valid character that starts the text, or 0. jansson is the judge.
static size_t character_length(const char* text) {
  const size_t left = strnlen(text, 4);
  for (size_t length = 1; length <= left; length++) {
    json_t* probe = json_stringn(text, length);
    const bool valid = probe != NULL;
    json_decref(probe);
    if (valid) return length;
  }
  return 0;
}

json_t* json_text(const char* text) {
  if (!text) return json_null();
  json_t* string = json_string(text);
  if (string) return string;
  char* mended = allocate(strlen(text) + 1, sizeof REPLACEMENT);
  for (char* end = mended; *text;) {
    const size_t length = character_length(text);
    end = length ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
    text += length ? length : 1;
  }
  string = json_string(mended);
  free(mended);
  return string;
}

json_t* json_finite(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

const char* text_of(const json_t* object, const char* key) {
  const char* text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

double number_of(const json_t* object, const char* key) {
  const json_t* number = json_object_get(object, key);
  return json_is_number(number) ? json_number_value(number) : NAN;
}

// The bytes of a control character or a non-character at the start of the text, or 0.
static int control_length(const char* text) {
  const unsigned char* bytes = (const unsigned char*)text;
  if (bytes[0] == '\n' || bytes[0] == '\t') return 0;
  if (bytes[0] < 0x20 || bytes[0] == 0x7F) return 1;
  if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0) return 2;
  return bytes[0] == 0xEF && bytes[1] == 0xBF && bytes[2] >= 0xBE ? 3 : 0;
}

static void write_safely(FILE* out, const char* text, const char* escaped) {
  while (*text) {
    const int control = control_length(text);
    if (control) {
      fputs(REPLACEMENT, out);
    } else if (strchr(escaped, *text)) {
      fprintf(out, "&#%d;", *text);
    } else {
      fputc(*text, out);
    }
    text += control ? control : 1;
  }
}

void write_terminal(FILE* out, const char* text) {
  write_safely(out, text, "");
}

void write_xml(FILE* out, const char* text) {
  write_safely(out, text, "<>&\"\n\t");
}

void write_csv(FILE* out, const char* text) {
  const bool quoted = strpbrk(text, ",;\"\r\n");
  if (quoted) fputc('"', out);
  if (*text && strchr("=+-@\t\r", *text)) fputc('\'', out);
  for (; *text; text++) {
    if (*text == '"') fputc('"', out);
    fputc(*text, out);
  }
  if (quoted) fputc('"', out);
}

int text_width(const char* text) {
  int width = 0;
  for (; *text; text++) width += (*text & 0xC0) != 0x80;
  return width;
}
