#include "runner/signals/constants.h"

#include "base/suggest.h"
#include "runner/signals/firmware_variables.h"
#include "runner/signals/status.h"

// `rival` fits as well as `best`, and gives the name another value.
typedef struct {
  const Enumeration *best, *rival;
  int fit;
} Search;

static void search_board(Search* search, Signals* signals, int board, const Signal* signal,
                         const char* name) {
  const VariableTree* tree = firmware_variables_of(signals, board);
  for (int i = 0; i < tree->enum_count; i++) {
    const Enumeration* names = &tree->enums[i];
    const NamedValue* named = enumeration_find(names, name);
    if (!named) continue;

    // A name that lacks its prefix says too little, unless the enum is the status's own.
    const int fit = signal ? signal_enum_fit(signals, signal, names) : 0;
    if (fit <= 0 && strcmp(named->name, name) != 0 && !strstr(name, "::")) continue;
    if (!search->best || fit > search->fit) *search = (Search){names, NULL, fit};
    if (fit == search->fit && named->value != enumeration_find(search->best, name)->value) {
      search->rival = names;
    }
  }
}

static Search search_for(Signals* signals, const Signal* signal, const char* name) {
  if (signal && enumeration_find(&signal->names, name)) return (Search){.best = &signal->names};
  const int board = signal ? signal_board(signals, signal) : -1;
  Search search = {0};
  for (int i = 0; i < signals->status_count; i++) {
    const Status* status = &signals->statuses[i];
    if (status->is_fault || (board >= 0 && board != status->device)) continue;
    search_board(&search, signals, status->device, signal, name);
  }
  return search;
}

Enumeration constant_enum(Signals* signals, const Signal* signal, const char* name) {
  const Search search = search_for(signals, signal, name);
  return search.best && !search.rival ? *search.best : (Enumeration){0};
}

bool constant_is_ambiguous(Signals* signals, const Signal* signal, const char* name, Error* error) {
  const Search search = search_for(signals, signal, name);
  if (!search.rival) return false;
  const NamedValue* a = enumeration_find(search.best, name);
  const NamedValue* b = enumeration_find(search.rival, name);
  AUTO_FREE char* first = enumeration_full_name(search.best, a);
  AUTO_FREE char* second = enumeration_full_name(search.rival, b);
  error_set(error, "'%s' may be %s (%.0f) or %s (%.0f); write %s", name, first, a->value, second,
            b->value, strcmp(first, second) != 0 ? "one of those" : "its number");
  return true;
}

static void offer(Suggestion* suggestion, const Enumeration* names) {
  for (int i = 0; i < names->count; i++) suggestion_offer(suggestion, names->values[i].name);
}

void constant_suggest(Signals* signals, const Signal* signal, const char* name, Error* error) {
  if (!signal || !signal_may_have_names(signals, signal)) return;
  const char* colon = strrchr(name, ':');
  Suggestion suggestion = {.typed = colon ? colon + 1 : name};
  offer(&suggestion, &signal->names);
  if (!signal->names.count) {
    const VariableTree* tree = firmware_variables_of(signals, signal_board(signals, signal));
    for (int i = 0; i < tree->enum_count; i++) {
      if (signal_enum_fit(signals, signal, &tree->enums[i]) > 0)
        offer(&suggestion, &tree->enums[i]);
    }
  }
  error_append(error, ", or the name of a value");
  suggestion_append(error, &suggestion, "a firmware's enums are known if it was built with -g");
}
