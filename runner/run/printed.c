#include "runner/run/printed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "plugin/tap.h"

// The most of the text's start that ends with this byte, after `matched` bytes of it.
static size_t match_on(const char* text, size_t matched, char byte) {
  for (size_t kept = matched + 1; kept-- > 0;) {
    if (text[kept] == byte && !memcmp(text, text + matched - kept, kept)) return kept + 1;
  }
  return 0;
}

static void take_byte(void* observer, int reader, char byte) {
  const Printed* printed = observer;
  for (int i = 0; i < printed->count; i++) {
    PrintedText* own = printed->texts[i];
    const char* text = own->spec.printed.text;
    if (!own->listens[reader]) continue;
    const size_t length = strlen(text);
    const size_t matched = match_on(text, own->matched[reader] % length, byte);
    own->count += matched == length;
    own->matched[reader] = (uint8_t)(matched % length);
  }
}

// A board's name takes in what it sends on its UARTs. The host's words count only by its name.
static bool find_readers(PrintedText* own, const Transcript* transcript, Error* error) {
  const Source* by = &own->spec.by;
  Suggestion suggestion = {.typed = by->text ? by->text : ""};
  bool found = false;
  for (int i = 0; i < transcript->reader_count; i++) {
    const ConsoleReader* reader = &transcript->readers[i];
    const bool is_host = reader->device == JCBSIM_HOST;
    const char* sender =
        is_host ? reader->name : jcbsim_device(transcript->m, transcript->d, reader->device).name;
    own->listens[i] =
        by->text ? !strcmp(by->text, reader->name) || !strcmp(by->text, sender) : !is_host;
    found |= own->listens[i];
    suggestion_offer(&suggestion, reader->name);
  }
  if (found) return true;
  if (!by->text) {
    return FAIL_AT(error, &own->spec.printed, "nothing in the model prints, or is on a UART");
  }
  error_set(error, "'%s' is no board that prints, and no UART with a board on it", by->text);
  suggestion_append(error, &suggestion, "'jcbsim info MODEL' lists the boards and their wires");
  return LOCATE(error, by);
}

static bool check_keys(const CheckSpec* spec, Error* error) {
  const char* text = spec->printed.text;
  if (!text) return FAIL_AT(error, &spec->by, "'by' goes with 'printed'; add the text to look for");
  if (spec->signal.text || spec->target.text || spec->metric.text) {
    return FAIL_AT(error, &spec->printed,
                   "this counts how often the text is printed; remove signal, target and metric");
  }
  if (strstr(text, "\\r") || strstr(text, "\\n")) {
    return FAIL_AT(error, &spec->printed,
                   "\\r and \\n end a line only in double quotes; use those");
  }
  return strlen(text) <= UINT8_MAX ||
         FAIL_AT(error, &spec->printed, "the text has over 255 bytes; give a part of it");
}

// As the scenario has it, so that a line end does not break a report's line.
static void escape(char* out, const char* text) {
  for (; *text; text++) {
    if (*text == '\r' || *text == '\n') {
      out += sprintf(out, "\\%c", *text == '\r' ? 'r' : 'n');
    } else {
      out += sprintf(out, (unsigned char)*text < ' ' || *text == '\\' ? "\\x%02X" : "%c", *text);
    }
  }
}

const CheckSpec* printed_bind(Printed* printed, const CheckSpec* spec, Transcript* transcript,
                              Signals* signals, Error* error) {
  if (!check_keys(spec, error)) return NULL;
  PrintedText* own = pile_keep(&printed->kept, allocate(1, sizeof *own));
  own->spec = *spec;
  own->matched = pile_keep(&printed->kept, allocate((size_t)transcript->reader_count, 1));
  own->listens =
      pile_keep(&printed->kept, allocate((size_t)transcript->reader_count, sizeof(bool)));
  if (!find_readers(own, transcript, error)) return NULL;

  char shown[4 * UINT8_MAX + 1] = "";
  escape(shown, spec->printed.text);

  // Checks of the same text share a signal.
  char* name = pile_keep(&printed->kept,
                         format_text("%s%sprinted \"%s\"", spec->by.text ? spec->by.text : "",
                                     spec->by.text ? " " : "", shown));
  if (!signals_find_added(signals, name)) {
    signals_add(signals, format_text("%s", name), NULL, &own->count);
    APPEND(printed->texts, printed->count, own);
  }
  transcript->observe = take_byte;
  transcript->observer = printed;
  own->spec.signal = own->spec.metric = spec->printed;
  own->spec.signal.text = name;
  own->spec.metric.text = "change";
  if (!spec->name.text) own->spec.name = own->spec.signal;
  if (!spec->below.text && !spec->above.text && !spec->equals.text) {
    own->spec.above = spec->printed;
    own->spec.above.text = "0";
  }
  return &own->spec;
}

void printed_free(Printed* printed) {
  free((void*)printed->texts);
  pile_free(&printed->kept);
  *printed = (Printed){0};
}
