#include "runner/signals/dwarf.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/signals/dwarf_index.h"

enum { MAX_FOLDERS = 8 };

typedef struct {
  Dwarf_Die die;
  const char* name;
  Piece* pieces;
  int piece_count;
  int order;         // in the debug information
  int line, column;  // of its declaration
} Variable;

//---------------------------------- Places --------------------------------------------------------

static bool read_address(uint64_t* address, Dwarf_Attribute* location, const Dwarf_Op* operation) {
  Dwarf_Attribute indexed;
  *address = operation->number;
  return operation->atom == DW_OP_addr || (operation->atom == DW_OP_addrx &&
                                           !dwarf_getlocation_attr(location, operation, &indexed) &&
                                           !dwarf_formaddr(&indexed, address));
}

// An address alone, with an offset where globals were merged, or one bit there times a constant
// plus another.
static bool read_piece(Piece* piece, const DwarfReader* reader, Dwarf_Attribute* location,
                       const Dwarf_Op* operations, size_t count) {
  uint64_t address = 0;
  if (!count || !read_address(&address, location, operations)) return false;
  if (count > 1 && operations[1].atom == DW_OP_plus_uconst) {
    address += (++operations)->number;
    count--;
  }
  piece->offset = jcbsim_ram_offset(reader->firmware, address);
  piece->is_choice = count == 7 && operations[3].atom == DW_OP_mul &&
                     operations[5].atom == DW_OP_plus && operations[6].atom == DW_OP_stack_value;
  if (piece->is_choice) {
    piece->choices[0] = dwarf_operation_constant(&operations[4]);
    piece->choices[1] = dwarf_operation_constant(&operations[2]) + piece->choices[0];
  }
  return (count == 1 || piece->is_choice) && piece->offset < reader->firmware->ram_size;
}

static void read_pieces(Variable* variable, const DwarfReader* reader) {
  Dwarf_Attribute location;
  Dwarf_Op* operations = NULL;
  size_t count = 0;
  if (!dwarf_attr(&variable->die, DW_AT_location, &location) ||
      dwarf_getlocation(&location, &operations, &count)) {
    return;
  }
  uint64_t bit = 0;
  for (size_t start = 0, end = 0; start < count; start = ++end) {
    while (end < count && operations[end].atom != DW_OP_piece) end++;
    const uint64_t bytes = end < count ? operations[end].number : reader->firmware->ram_size;
    Piece piece = {.bit = bit, .bits = 8 * bytes};
    bit += piece.bits;
    if (!read_piece(&piece, reader, &location, operations + start, end - start)) continue;
    APPEND(variable->pieces, variable->piece_count, piece);
  }
  if (variable->pieces) pile_keep(reader->kept, variable->pieces);
}

//---------------------------------- Names ---------------------------------------------------------

// The bare name, and then with one more scope each time.
static void add_scoped_names(VariableTree* tree, const char* file, int file_length,
                             const DwarfScopes* scopes) {
  AUTO(pile_free) Pile tails = {0};
  const char* tail = scopes->names[0];
  for (int used = 1; used <= scopes->count; used++) {
    if (used > 1) tail = pile_keep(&tails, format_text("%s.%s", scopes->names[used - 1], tail));
    if (used < scopes->bare) continue;
    char* name = format_text("%.*s%s%s", file_length, file, file_length ? "." : "", tail);
    record_add_name(&tree->root, pile_keep(&tree->kept, name), used == scopes->count);
  }
}

// clang leaves a function nameless once it is inlined everywhere. The symbol of its static still
// tells it: step.calls in C, and _ZZN4Pump4stepEiE5calls in C++, where each name follows its
// length.
static void recover_function(DwarfScopes* scopes, const char* symbol, Pile* kept) {
  const char* outermost_first[MAX_SCOPES];
  int count = 0;
  if (!strncmp(symbol, "_ZZ", 3)) {
    const bool nested = symbol[3] == 'N';
    char* end = NULL;
    for (const char* at = symbol + 3; count < (nested ? MAX_SCOPES - 1 : 1);) {
      const size_t length = strtoul(at + strspn(at, "NKL"), &end, 10);
      if (!length || length > strlen(end)) break;
      at = end + length;
      if (!strncmp(end, "_GLOBAL__N", strlen("_GLOBAL__N"))) continue;
      outermost_first[count++] = pile_keep(kept, format_text("%.*s", (int)length, end));
    }
  } else if (strchr(symbol, '.')) {
    outermost_first[count++] =
        pile_keep(kept, format_text("%.*s", (int)strcspn(symbol, "."), symbol));
  }
  if (!count) return;
  for (int i = 0; i < count; i++) scopes->names[count - i] = outermost_first[i];
  scopes->count = count + 1;
  scopes->bare = 2;
}

static char* source_path(Dwarf_Die* die) {
  Dwarf_Attribute attribute;
  Dwarf_Die unit = debug_info_source_of(die);
  const char* file = dwarf_diename(&unit);
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  if (!file) file = "source";
  return format_text("%s/%s", folder && *file != '/' ? folder : "", file);
}

static void add_names(VariableTree* tree, Dwarf_Die* die, const DwarfScopes* scopes) {
  add_scoped_names(tree, "", 0, scopes);
  AUTO_FREE char* path = source_path(die);
  const char* slash = strrchr(path, '/');
  const char* stem_end = slash + strcspn(slash, ".");
  for (int i = 0; i <= MAX_FOLDERS && slash && slash[1] != '/'; i++) {
    add_scoped_names(tree, slash + 1, (int)(stem_end - slash - 1), scopes);
    add_scoped_names(tree, slash + 1, (int)strlen(slash + 1), scopes);
    slash = memrchr(path, '/', (size_t)(slash - path));
  }
}

//---------------------------------- Variables -----------------------------------------------------

// Those of a function that have no address are its locals.
static void note_absent(VariableTree* tree, const DwarfReader* reader, Dwarf_Die* die) {
  if (dwarf_hasattr(die, DW_AT_declaration)) return;
  const DwarfScopes scopes = dwarf_index_scopes(&reader->index, die);
  if (scopes.bare != 1 || scopes.function_lost) return;
  APPEND(tree->absent, tree->absent_count,
         pile_keep(&tree->kept, format_text("%s", scopes.names[0])));
}

static int compare(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

static int by_place(const void* left, const void* right) {
  const Variable* a = left;
  const Variable* b = right;
  const int order = compare((int64_t)a->pieces->offset, (int64_t)b->pieces->offset);
  return order ? order : strcmp(a->name, b->name);
}

static int by_place_and_order(const void* left, const void* right) {
  const int order = by_place(left, right);
  return order ? order : ((const Variable*)left)->order - ((const Variable*)right)->order;
}

static int by_order(const void* left, const void* right) {
  return compare(((const Variable*)left)->order, ((const Variable*)right)->order);
}

static int by_name_and_order(const void* left, const void* right) {
  const int order = strcmp(((const Variable*)left)->name, ((const Variable*)right)->name);
  return order ? order : by_order(left, right);
}

static int by_name_and_line(const void* left, const void* right) {
  const Variable* a = left;
  const Variable* b = right;
  if (strcmp(a->name, b->name) != 0) return strcmp(a->name, b->name);
  if (a->line != b->line) return compare(a->line, b->line);
  return a->column != b->column ? compare(a->column, b->column) : by_order(a, b);
}

// As in the debug information, but that namesakes take each other's places in the order of their
// lines: they may be numbered, and every compiler must give the same numbers.
static void put_in_order(Variable* variables, size_t count) {
  AUTO_FREE int* places = allocate(count, sizeof(int));
  qsort(variables, count, sizeof(Variable), by_name_and_order);
  for (size_t i = 0; i < count; i++) places[i] = variables[i].order;
  qsort(variables, count, sizeof(Variable), by_name_and_line);
  for (size_t i = 0; i < count; i++) variables[i].order = places[i];
  qsort(variables, count, sizeof(Variable), by_order);
}

// Each once: an inline function's statics are in every unit that calls it. The caller frees them.
static Variable* list_variables(int* count, VariableTree* tree, const DwarfReader* reader) {
  const DwarfIndex* index = &reader->index;
  Variable* variables = allocate((size_t)index->count, sizeof(Variable));
  size_t found = 0;
  for (int i = 0; i < index->count; i++) {
    Variable variable = {.die = index->entries[i].die, .order = i};
    const char* name = dwarf_diename(&variable.die);
    if (dwarf_tag(&variable.die) != DW_TAG_variable || !name || !*name) continue;
    variable.name = name;
    dwarf_decl_line(&variable.die, &variable.line);
    dwarf_decl_column(&variable.die, &variable.column);
    read_pieces(&variable, reader);
    if (variable.pieces) {
      variables[found++] = variable;
    } else {
      note_absent(tree, reader, &variable.die);
    }
  }
  qsort(variables, found, sizeof(Variable), by_place_and_order);
  *count = 0;
  for (size_t i = 0; i < found; i++) {
    if (!*count || by_place(&variables[*count - 1], &variables[i])) {
      variables[(*count)++] = variables[i];
    }
  }
  put_in_order(variables, (size_t)*count);
  return variables;
}

void dwarf_read_variables(VariableTree* tree, const JcbsimFirmware* firmware) {
  *tree = (VariableTree){.root.kind = TYPE_RECORD, .ram_size = firmware->ram_size};
  DwarfReader reader = {.firmware = firmware,
                        .info = debug_info_open(firmware->file, firmware->file_size),
                        .kept = &tree->kept};
  dwarf_index_open(&reader.index, &reader.info);
  int symbol_count = 0;
  AUTO_FREE DebugSymbol* symbols = debug_info_symbols(&symbol_count, &reader.info);
  int count = 0;
  AUTO_FREE Variable* variables = list_variables(&count, tree, &reader);
  for (Variable* variable = variables; variable < variables + count; variable++) {
    DwarfScopes scopes = dwarf_index_scopes(&reader.index, &variable->die);
    for (int i = 0; scopes.function_lost && i < symbol_count; i++) {
      if (symbols[i].address != jcbsim_ram_address(firmware, variable->pieces->offset)) continue;
      recover_function(&scopes, symbols[i].name, &tree->kept);
    }
    const Type* type = dwarf_type_of(&reader, &variable->die, variable->pieces->offset);
    record_add_member(
        &tree->root,
        (Member){.type = type, .pieces = variable->pieces, .piece_count = variable->piece_count});
    add_names(tree, &variable->die, &scopes);
  }
  record_choose_names(&tree->root, &tree->kept);
  for (int i = 0; i < reader.index.count; i++) {
    const Enumeration names = dwarf_enumeration(&reader, &reader.index.entries[i].die);
    if (names.count) APPEND(tree->enums, tree->enum_count, names);
  }
  dwarf_index_close(&reader.index);
  debug_info_close(&reader.info);
}
