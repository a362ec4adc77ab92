#include "runner/signals/status.h"

#include <ctype.h>
#include <strings.h>

#include "runner/signals/firmware_variables.h"

enum { ELEMENTS_TRIED = 4 };

// From the weakest claim to the strongest. The fit of the names adds to the last two.
enum { RANK_ANY_VARIABLE = 1, RANK_ENUM = 2, RANK_VARIABLE = 8 };

// A variable of an enum's type, or an enum alone, whose constants may be kept in an integer.
struct StatusSource {
  Enumeration names;
  Scalar variable;  // without bits for an enum alone
  int rank;
  int misses;            // changes of the status to a value that the variable did not have
  double named_seconds;  // for which the status has had a value, other than 0, with a name here
};

void status_add(Signals* signals, const Signal* signal, int device, bool is_fault) {
  APPEND(signals->statuses, signals->status_count,
         (Status){.signal = signal, .device = device, .is_fault = is_fault});
}

void status_close(Signals* signals) {
  for (int i = 0; i < signals->status_count; i++) {
    free(signals->statuses[i].sources);
    free(signals->statuses[i].joined);
  }
  free(signals->statuses);
}

Status* status_of(const Signals* signals, int device, bool is_fault) {
  for (int i = 0; i < signals->status_count; i++) {
    Status* status = &signals->statuses[i];
    if (status->device == device && status->is_fault == is_fault) return status;
  }
  return NULL;
}

//---------------------------------- What the firmware calls things --------------------------------

static bool is_break(const char* text, size_t at) {
  if (!at) return true;
  const unsigned char before = (unsigned char)text[at - 1];
  const unsigned char after = (unsigned char)text[at];
  return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after)) ||
         (isupper(after) && islower((unsigned char)text[at + 1]));
}

// In snake_case, CamelCase or UPPER_CASE, and in the plural too.
static bool has_word(const char* text, const char* word) {
  const size_t length = strlen(word);
  for (size_t at = 0; text && text[at]; at++) {
    if (!is_break(text, at) || strncasecmp(text + at, word, length) != 0) continue;
    const size_t end = at + length;
    if (is_break(text, end) ||
        (tolower((unsigned char)text[end]) == 's' && is_break(text, end + 1)))
      return true;
  }
  return false;
}

// 2 for the status's own word and 1 for a synonym; -1 for a word of the other status.
static int name_fit(const Status* status, const char* name) {
  const int fault = has_word(name, "fault") ? 2
                                            : has_word(name, "error") || has_word(name, "err") ||
                                                  has_word(name, "alarm");
  const int mode = has_word(name, "mode") ? 2 : has_word(name, "state");
  if (fault) return status->is_fault ? fault : -1;
  return mode && status->is_fault ? -1 : mode;
}

static int enum_fit(const Status* status, const Enumeration* names) {
  AUTO_FREE char* both = format_text("%s %.*s", names->type ? names->type : "",
                                     (int)enumeration_prefix(names), names->values->name);
  return name_fit(status, both);
}

// Positive if the names say so, and negative if they speak against it.
static int variable_fit(const Status* status, const char* name, const Enumeration* names) {
  const char* dot = strrchr(name, '.');
  const int own = name_fit(status, dot ? dot + 1 : name);
  return own < 0 ? own : 2 * own + enum_fit(status, names);
}

int status_board_of_variable(bool* is_fault, const Signal* variable) {
  const char* colon = strchr(variable->name, ':');
  if (!signal_is_variable(variable) || !variable->names.count || !colon) return -1;
  *is_fault = variable_fit(&(Status){.is_fault = true}, colon + 1, &variable->names) > 0;
  return *is_fault || variable_fit(&(Status){0}, colon + 1, &variable->names) > 0
             ? firmware_board_of(variable)
             : -1;
}

static void offer_variable(void* context, const char* name, const Scalar* scalar) {
  Status* status = context;
  if (!scalar->names.count) return;
  const int fit = variable_fit(status, name, &scalar->names);
  if (fit < 0) return;
  APPEND(
      status->sources, status->source_count,
      (StatusSource){scalar->names, *scalar, fit ? RANK_VARIABLE + fit : RANK_ANY_VARIABLE, 0, 0});
}

// One enum may carry on where another ends, as a supervisor's faults follow those of its boards.
// Then they are one source, which goes before each of them.
static void join_enums(Status* status, int rank) {
  int count = 0;
  int longest = 0;
  for (int i = 0; i < status->source_count; i++) {
    const Enumeration* names = &status->sources[i].names;
    if (status->sources[i].rank != rank) continue;
    if (names->count > longest) longest = names->count;
    for (int j = 0; j < names->count; j++) {
      const NamedValue* own = &names->values[j];
      int at = 0;
      while (at < count && status->joined[at].value != own->value) at++;
      if (at < count && strcmp(status->joined[at].name, own->name) != 0) return;
      if (at == count) APPEND(status->joined, count, *own);
    }
  }
  if (count == longest) return;
  APPEND(status->sources, status->source_count,
         (StatusSource){.names = {.values = status->joined, .count = count}, .rank = rank + 1});
}

static void list_sources(Signals* signals, Status* status) {
  if (status->is_read) return;
  status->is_read = true;
  const VariableTree* tree = firmware_variables_of(signals, status->device);
  for (int i = 0; i < tree->root.member_count; i++) {
    variable_tree_visit(tree, &tree->root.members[i], ELEMENTS_TRIED, offer_variable, status);
  }
  for (int i = 0; i < tree->enum_count; i++) {
    const int fit = enum_fit(status, &tree->enums[i]);
    if (fit <= 0) continue;
    APPEND(status->sources, status->source_count,
           (StatusSource){.names = tree->enums[i], .rank = RANK_ENUM + fit});
  }
  if (status->is_fault) join_enums(status, RANK_ENUM + 2);
}

//---------------------------------- What the firmware does ----------------------------------------

static bool differs(const Signals* signals, const Status* status, const StatusSource* source) {
  return source->variable.bits &&
         scalar_read(&source->variable, firmware_ram_of(signals, status->device)) != status->value;
}

// Counts the time since the last call for the value that the status had then.
static void count_time(const Signals* signals, Status* status) {
  const double seconds = signals->time - status->counted_until;
  status->counted_until = signals->time;
  for (int i = 0; status->value != 0 && seconds > 0 && i < status->source_count; i++) {
    StatusSource* source = &status->sources[i];
    bool is_named = false;
    for (int j = 0; j < source->names.count; j++) {
      is_named |= source->names.values[j].value == status->value;
    }
    if (is_named) source->named_seconds += seconds;
  }
}

// A change to 0 is no evidence, since a reset or a loss of power makes one too.
bool status_watch(Signals* signals, Status* status) {
  const double value = signal_value(status->signal);
  if (value == status->value) return false;
  count_time(signals, status);
  status->value = value;
  if (value == 0) return true;
  list_sources(signals, status);
  status->changes++;
  for (int i = 0; i < status->source_count; i++) {
    status->sources[i].misses += differs(signals, status, &status->sources[i]);
  }
  return true;
}

// The true variable can miss too, if it changes again within the step.
static bool is_refuted(const Status* status, const StatusSource* source) {
  return 4 * source->misses > status->changes;
}

// Until the status has changed, the firmware may never set it at all.
static bool is_credible(const Signals* signals, const Status* status, const StatusSource* source) {
  if (!status->changes) return source->rank >= RANK_VARIABLE && !differs(signals, status, source);
  for (int i = 0; !source->variable.bits && i < status->source_count; i++) {
    const StatusSource* other = &status->sources[i];
    if (is_refuted(status, other) && enumerations_equal(&other->names, &source->names))
      return false;
  }
  return !is_refuted(status, source);
}

// Drivers have enums of modes too, such as a pin's. One of the same rank is no rival if it has had
// a name for the status for less than a quarter as long.
static Enumeration status_names(Signals* signals, Status* status) {
  status_watch(signals, status);
  list_sources(signals, status);
  count_time(signals, status);
  if (!status->sources) return (Enumeration){0};
  const StatusSource* const end = status->sources + status->source_count;
  const StatusSource* best = NULL;
  for (const StatusSource* source = status->sources; source < end; source++) {
    const int lead = !best ? 1 : source->rank - best->rank;
    if ((lead > 0 || (!lead && source->named_seconds > best->named_seconds)) &&
        is_credible(signals, status, source))
      best = source;
  }
  if (!best) return (Enumeration){0};
  for (const StatusSource* source = status->sources; source < end; source++) {
    const bool is_rival =
        source->rank == best->rank && 4 * source->named_seconds >= best->named_seconds;
    if (is_rival && !enumerations_equal(&source->names, &best->names) &&
        is_credible(signals, status, source)) {
      return (Enumeration){0};
    }
  }
  return best->names;
}

//---------------------------------- Any signal ----------------------------------------------------

static Status* as_status(const Signals* signals, const Signal* signal) {
  for (int i = 0; i < signals->status_count; i++) {
    if (signals->statuses[i].signal == signal) return &signals->statuses[i];
  }
  return NULL;
}

bool signal_may_have_names(const Signals* signals, const Signal* signal) {
  return signal->names.count || as_status(signals, signal);
}

Enumeration signal_names(Signals* signals, const Signal* signal) {
  Status* status = as_status(signals, signal);
  return status ? status_names(signals, status) : signal->names;
}

int signal_enum_fit(const Signals* signals, const Signal* signal, const Enumeration* names) {
  const Status* status = as_status(signals, signal);
  return status ? enum_fit(status, names) : 0;
}

int signal_board(const Signals* signals, const Signal* signal) {
  const Status* status = as_status(signals, signal);
  return status ? status->device : firmware_board_of(signal);
}
