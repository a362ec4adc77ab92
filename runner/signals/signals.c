#include "runner/signals/signals.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/signals/firmware_variables.h"
#include "runner/signals/status.h"

void signals_open(Signals* signals, const mjModel* m, mjData* d) {
  *signals = (Signals){.m = m, .d = d};
  signals_add(signals, format_text("time"), "s", &signals->time);
  signals_add_physics(signals);
  signals_add_devices(signals);
  firmware_signals_open(signals);
}

static void leave_alone(void* signal) {
  (void)signal;
}

static int by_name(const void* a, const void* b) {
  return strcmp(*(const char* const*)a, *(const char* const*)b);  // a Signal starts with its name
}

void signals_close(Signals* signals) {
  tdestroy(signals->by_name, leave_alone);
  status_close(signals);
  firmware_signals_close(signals);
  for (int i = 0; i < signals->count; i++) {
    free(signals->items[i]->name);
    free(signals->items[i]);
  }
  free((void*)signals->items);
  free((void*)signals->matches);
  free(signals->memory);
  *signals = (Signals){0};
}

Signal* signals_add(Signals* signals, char* name, const char* unit, const void* source) {
  Signal* signal = allocate(1, sizeof *signal);
  signal->name = name;
  signal->unit = unit;
  signal->source = source;
  APPEND(signals->items, signals->count, signal);
  tsearch(signal, &signals->by_name, by_name);
  return signal;
}

const Signal* signals_find_added(const Signals* signals, const char* name) {
  const Signal* const* found =
      (const Signal* const*)tfind((const void*)&name, &signals->by_name, by_name);
  return found ? *found : NULL;
}

Signal* signals_add_quantity(Signals* signals, const char* kind, const char* object,
                             const char* quantity, const char* unit, const void* source) {
  char* name = format_text("%s/%s", object, quantity);
  if (signals_find_added(signals, name)) {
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

const Signal* signals_find(Signals* signals, const char* name) {
  const Signal* signal = signals_find_added(signals, name);
  return signal ? signal : firmware_signal(signals, name, NULL);
}

const Signal* signals_require(Signals* signals, const char* name, Error* error) {
  Error cause;
  const Signal* signal = signals_find_added(signals, name);
  if (!signal) signal = firmware_signal(signals, name, &cause);
  if (signal) return signal;
  if (*cause.text) {
    error_set(error, "'%s' %s", name, cause.text);
    return NULL;
  }
  Suggestion suggestion = {.typed = name};
  const bool variable = strchr(name, ':');
  if (variable) signals_add_variables(signals);
  for (int i = 0; i < signals->count; i++) suggestion_offer(&suggestion, signals->items[i]->name);
  error_set(error, "unknown signal '%s'", name);
  const char* advice = "'jcbsim info MODEL' lists the signals";
  if (strstr(name, "/latency")) advice = "a message has a latency if a send names it as its reply";
  if (variable) {
    advice =
        "'jcbsim info MODEL --signals \"BOARD:*\"' lists a board's variables, if its image was "
        "built with -g";
  }
  suggestion_append(error, &suggestion, advice);
  return NULL;
}

void signals_add_match(Signals* signals, const Signal* signal) {
  APPEND(signals->matches, signals->match_count, signal);
}

const Signal* signals_match(Signals* signals, const char* pattern, int* cursor) {
  if (*cursor == 0) {
    free((void*)signals->matches);
    signals->matches = NULL;
    signals->match_count = 0;
    for (int i = 0; i < signals->count; i++) {
      const Signal* signal = signals->items[i];
      if (signal_is_variable(signal) || !pattern_matches(pattern, strlen(pattern), signal->name)) {
        continue;
      }
      signals_add_match(signals, signal);
    }
    firmware_signals_match(signals, pattern);
  }
  return *cursor < signals->match_count ? signals->matches[(*cursor)++] : NULL;
}
