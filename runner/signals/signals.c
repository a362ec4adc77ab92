#include "runner/signals/signals.h"

#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "plugin/base/suggest.h"
#include "plugin/jcbsim.h"

void signals_open(Signals* signals, const mjModel* m, mjData* d) {
  *signals = (Signals){.m = m, .d = d};
  signals->boards_read = allocate((size_t)jcbsim_device_count(m, d), sizeof(bool));
  signals_add(signals, format_text("time"), "s", &signals->time);
  signals_add_physics(signals);
  signals_add_devices(signals);
}

void signals_close(Signals* signals) {
  for (int i = 0; i < signals->count; i++) {
    free(signals->items[i]->name);
    free(signals->items[i]);
  }
  free((void*)signals->items);
  free(signals->boards_read);
  free(signals->memory);
  *signals = (Signals){0};
}

Signal* signals_add(Signals* signals, char* name, const char* unit, const void* source) {
  Signal* signal = allocate(1, sizeof *signal);
  signal->name = name;
  signal->unit = unit;
  signal->source = source;
  signals->items = (Signal**)grow((void*)signals->items, signals->count, sizeof(Signal*));
  signals->items[signals->count++] = signal;
  return signal;
}

static const Signal* find(const Signals* signals, const char* name) {
  for (int i = 0; i < signals->count; i++) {
    if (!strcmp(signals->items[i]->name, name)) return signals->items[i];
  }
  return NULL;
}

Signal* signals_add_quantity(Signals* signals, const char* kind, const char* object,
                             const char* quantity, const char* unit, const void* source) {
  char* name = format_text("%s/%s", object, quantity);
  if (find(signals, name)) {
    free(name);
    name = format_text("%s/%s_%s", object, kind, quantity);
  }
  return signals_add(signals, name, unit, source);
}

bool pattern_matches(const char* pattern, size_t length, const char* text) {
  const char* end = pattern + length;
  const char* star = NULL;
  const char* retry = NULL;
  while (*text) {
    if (pattern < end && *pattern == '*') {
      star = ++pattern;
      retry = text;
    } else if (pattern < end && *pattern == *text) {
      pattern++;
      text++;
    } else if (star) {
      pattern = star;
      text = ++retry;
    } else {
      return false;
    }
  }
  while (pattern < end && *pattern == '*') pattern++;
  return pattern == end;
}

// Adds the variables of the boards that the text before the last colon names.
static void read_boards(Signals* signals, const char* pattern) {
  const char* colon = strrchr(pattern, ':');
  const int count = colon ? jcbsim_device_count(signals->m, signals->d) : 0;
  for (int i = 0; i < count; i++) {
    const char* name = jcbsim_device(signals->m, signals->d, i).name;
    if (signals->boards_read[i] || !pattern_matches(pattern, (size_t)(colon - pattern), name))
      continue;
    signals->boards_read[i] = true;
    signals_add_firmware(signals, i);
  }
}

// The index of an array of one element may be written, though the signal's name has none.
const Signal* signals_find(Signals* signals, const char* name) {
  read_boards(signals, name);
  const Signal* signal = find(signals, name);
  const char* index = strstr(name, "[0]");
  if (signal || !index) return signal;
  char* without = format_text("%.*s%s", (int)(index - name), name, index + 3);
  signal = find(signals, without);
  free(without);
  return signal;
}

const Signal* signals_require(Signals* signals, const char* name, Error* error) {
  const Signal* signal = signals_find(signals, name);
  if (signal) return signal;
  Suggestion suggestion = {.typed = name};
  const bool variable = strchr(name, ':');
  if (variable) read_boards(signals, "*:");
  for (int i = 0; i < signals->count; i++) suggestion_offer(&suggestion, signals->items[i]->name);
  error_set(error, "unknown signal '%s'", name);
  suggestion_append(error, &suggestion,
                    variable
                        ? "'jcbsim info MODEL --signals \"BOARD:*\"' lists a board's variables, "
                          "if its image was built with -g"
                        : "'jcbsim info MODEL' lists the signals");
  return NULL;
}

const Signal* signals_match(Signals* signals, const char* pattern, int* cursor) {
  if (*cursor == 0) read_boards(signals, pattern);
  const bool variables = strchr(pattern, ':');
  while (*cursor < signals->count) {
    const Signal* signal = signals->items[(*cursor)++];
    if ((variables || !strchr(signal->name, ':')) &&
        pattern_matches(pattern, strlen(pattern), signal->name)) {
      return signal;
    }
  }
  return NULL;
}
