#include "runner/signals/firmware_variables.h"

#include <stdlib.h>
#include <string.h>

#include "runner/signals/dwarf.h"

enum { ELEMENTS_ADDED = 64 };

struct BoardVariables {
  const char* name;  // NULL if the device is no board
  const uint8_t* ram;
  int device, gauge_count;
  bool is_read, is_added;
  VariableTree tree;
};

// A signal's source.
typedef struct {
  Scalar scalar;
  const uint8_t* ram;
  int board;
} Place;

void firmware_signals_open(Signals* signals) {
  signals->board_count = jcbsim_device_count(signals->m, signals->d);
  signals->boards = allocate((size_t)signals->board_count, sizeof(BoardVariables));
  for (int i = 0; i < signals->board_count; i++) {
    JcbsimBoard info;
    if (!jcbsim_board(&info, signals->m, signals->d, i)) continue;
    signals->boards[i] = (BoardVariables){.name = jcbsim_device(signals->m, signals->d, i).name,
                                          .ram = info.ram,
                                          .device = i,
                                          .gauge_count = info.gauge_count};
  }
}

void firmware_signals_close(Signals* signals) {
  for (int i = 0; i < signals->board_count; i++) variable_tree_free(&signals->boards[i].tree);
  free(signals->boards);
}

static const VariableTree* tree_of(BoardVariables* board, const Signals* signals) {
  JcbsimFirmware firmware;
  if (!board->is_read && jcbsim_firmware_of(&firmware, signals->m, signals->d, board->device)) {
    dwarf_read_variables(&board->tree, &firmware);
  }
  board->is_read = true;
  return &board->tree;
}

const VariableTree* firmware_variables_of(const Signals* signals, int board) {
  return tree_of(&signals->boards[board], signals);
}

const uint8_t* firmware_ram_of(const Signals* signals, int board) {
  return signals->boards[board].ram;
}

static double read_variable(const Signal* signal) {
  const Place* place = signal->source;
  return (double)scalar_read(&place->scalar, place->ram);
}

bool signal_is_variable(const Signal* signal) {
  return signal->read == read_variable;
}

int firmware_board_of(const Signal* signal) {
  return signal_is_variable(signal) ? ((const Place*)signal->source)->board : -1;
}

void signal_store(const Signals* signals, const Signal* variable, double value) {
  const Place* place = variable->source;
  uint8_t* state = (uint8_t*)signals->d->plugin_state;
  scalar_write(&place->scalar, state + (place->ram - state), value);
  jcbsim_ram_written(signals->m, signals->d, place->board, place->scalar.offset,
                     scalar_bytes(&place->scalar));
}

static const Signal* signal_of(Signals* signals, BoardVariables* board, const char* own_name,
                               const Scalar* scalar, const char* unit) {
  char* name = format_text("%s:%s", board->name, own_name);
  const Signal* known = signals_find_added(signals, name);
  if (known) {
    free(name);
    return known;
  }
  Place* place = pile_keep(&board->tree.kept, allocate(1, sizeof *place));
  *place = (Place){*scalar, board->ram, board->device};
  Signal* signal = signals_add(signals, name, unit, place);
  signal->read = read_variable;
  signal->names = scalar->names;
  return signal;
}

// NULL unless the pattern matches that gauge.
static const Signal* gauge_signal(Signals* signals, BoardVariables* board, int index,
                                  const char* pattern) {
  const JcbsimGauge gauge = jcbsim_gauge(signals->m, signals->d, board->device, index);
  if (!pattern_matches(pattern, strlen(pattern), gauge.name) ||
      (gauge.unlisted && strchr(pattern, '*')))
    return NULL;
  const size_t offset = (size_t)((const uint8_t*)gauge.value - board->ram);
  const Scalar scalar = {.kind = SCALAR_FLOAT, .offset = offset, .bits = 64};
  return signal_of(signals, board, gauge.name, &scalar, gauge.unit);
}

const Signal* firmware_signal(Signals* signals, const char* name, Error* cause) {
  if (cause) cause->text[0] = '\0';
  for (int i = 0; i < signals->board_count; i++) {
    BoardVariables* board = &signals->boards[i];
    const size_t length = board->name ? strlen(board->name) : 0;
    if (!length || strncmp(name, board->name, length) != 0 || name[length] != ':') continue;
    Scalar scalar;
    char* own = variable_tree_find(&scalar, tree_of(board, signals), name + length + 1, cause);
    for (int j = 0; !own && j < board->gauge_count && !strchr(name, '*'); j++) {
      const Signal* gauge = gauge_signal(signals, board, j, name + length + 1);
      if (gauge) return gauge;
    }
    if (!own) continue;
    const Signal* signal = signal_of(signals, board, own, &scalar, NULL);
    free(own);
    return signal;
  }
  return NULL;
}

//---------------------------------- Patterns ------------------------------------------------------

typedef struct {
  Signals* signals;
  BoardVariables* board;
  const char* pattern;  // what follows the board's colon
  const Member* variable;
  const char* spelled;  // the name that the variable is tried by
} Matching;

static void match_scalar(void* context, const char* name, const Scalar* scalar) {
  const Matching* matching = context;
  const char* pattern = matching->pattern;
  char* spelled =
      matching->spelled == matching->variable->name
          ? NULL
          : format_text("%s%s", matching->spelled, name + strlen(matching->variable->name));
  if (pattern_matches(pattern, strlen(pattern), spelled ? spelled : name)) {
    signals_add_match(matching->signals,
                      signal_of(matching->signals, matching->board, name, scalar, NULL));
  }
  free(spelled);
}

// Whether any matched. The pattern's plain start rules out most variables at once.
static bool match_variable(Matching* matching, const Member* variable, const char* spelled) {
  const size_t plain = strcspn(matching->pattern, "*");
  const int before = matching->signals->match_count;
  if (strncmp(matching->pattern, spelled, strnlen(spelled, plain)) != 0) return false;
  matching->variable = variable;
  matching->spelled = spelled;
  variable_tree_visit(&matching->board->tree, variable, UINT64_MAX, match_scalar, matching);
  return matching->signals->match_count > before;
}

// By their own names or, if none matches, by their others: `hip.*` for all in that namespace.
static void match_board(Signals* signals, BoardVariables* board, const char* pattern) {
  const Type* root = &tree_of(board, signals)->root;
  char* dotted = variable_name_dotted(pattern);
  Matching matching = {.signals = signals, .board = board, .pattern = dotted};
  bool found = false;
  for (int i = 0; i < root->member_count; i++) {
    found |= match_variable(&matching, &root->members[i], root->members[i].name);
  }
  bool* taken = allocate((size_t)root->member_count, sizeof(bool));
  for (int i = 0; !found && *dotted != '*' && i < root->name_count; i++) {
    const MemberName* name = &root->names[i];
    if (taken[name->member]) continue;
    taken[name->member] = match_variable(&matching, &root->members[name->member], name->text);
  }
  for (int i = 0; i < board->gauge_count; i++) {
    const Signal* gauge = gauge_signal(signals, board, i, pattern);
    if (gauge) signals_add_match(signals, gauge);
  }
  free(taken);
  free(dotted);
}

void firmware_signals_match(Signals* signals, const char* pattern) {
  for (int i = 0; i < signals->board_count; i++) {
    BoardVariables* board = &signals->boards[i];
    const char* colon = board->name ? strchr(pattern, ':') : NULL;
    while (colon && !pattern_matches(pattern, (size_t)(colon - pattern), board->name)) {
      colon = strchr(colon + 1, ':');
    }
    if (!colon) continue;
    if (strchr(colon, '*')) {
      match_board(signals, board, colon + 1);
      continue;
    }
    char* name = format_text("%s%s", board->name, colon);
    const Signal* signal = firmware_signal(signals, name, NULL);
    if (signal) signals_add_match(signals, signal);
    free(name);
  }
}

static void add_scalar(void* context, const char* name, const Scalar* scalar) {
  const Matching* matching = context;
  signal_of(matching->signals, matching->board, name, scalar, NULL);
}

void signals_add_variables(Signals* signals) {
  for (int i = 0; i < signals->board_count; i++) {
    BoardVariables* board = &signals->boards[i];
    if (!board->name || board->is_added) continue;
    board->is_added = true;
    const VariableTree* tree = tree_of(board, signals);
    for (int j = 0; j < tree->root.member_count; j++) {
      variable_tree_visit(tree, &tree->root.members[j], ELEMENTS_ADDED, add_scalar,
                          &(Matching){.signals = signals, .board = board});
    }
    for (int j = 0; j < board->gauge_count; j++) gauge_signal(signals, board, j, "*");
  }
}
