#include "runner/signals/dwarf.h"

#include <dwarf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "runner/base/debug_info.h"

enum { MAX_ELEMENTS = 4096, MAX_SCALARS = 1 << 20, MAX_DEPTH = 32 };

typedef struct {
  char* name;
  const char* file;
  uint64_t offset;
  Dwarf_Die type;
} Variable;

typedef struct {
  uint64_t ram_address;
  size_t ram_size;
  Variable* variables;
  int variable_count;
  Scalars scalars;
} Walk;

// A part of a variable.
typedef struct {
  const char* name;
  uint64_t bit;   // from the start of RAM
  uint64_t bits;  // of a bit-field; else 0
  int depth;
} Part;

static uint64_t number_of(Dwarf_Die* die, unsigned name, uint64_t fallback) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) ? fallback : value;
}

// Through typedefs and qualifiers.
static bool type_of(Dwarf_Die* type, Dwarf_Die* die) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
         dwarf_peel_type(type, type) == 0;
}

//---------------------------------- Types ---------------------------------------------------------

static void add_part(Walk* walk, Dwarf_Die* type, Part part);

static void add_scalar(Walk* walk, Dwarf_Die* type, Part part) {
  Dwarf_Die base;
  Dwarf_Die* encoded =
      dwarf_tag(type) == DW_TAG_enumeration_type && type_of(&base, type) ? &base : type;
  const uint64_t encoding = number_of(encoded, DW_AT_encoding, DW_ATE_signed);
  const uint64_t bits = part.bits ? part.bits : 8 * number_of(type, DW_AT_byte_size, 0);
  ScalarKind kind = SCALAR_UNSIGNED;
  if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) kind = SCALAR_SIGNED;
  if (encoding == DW_ATE_float) kind = SCALAR_FLOAT;
  if (bits == 0 || part.bit % 8 + bits > 64 || (part.bit + bits + 7) / 8 > walk->ram_size ||
      encoding == DW_ATE_complex_float || (kind == SCALAR_FLOAT && bits < 32)) {
    return;
  }
  Scalars* list = &walk->scalars;
  list->items = grow(list->items, list->count, sizeof(Scalar));
  list->items[list->count++] =
      (Scalar){format_text("%s", part.name), kind, part.bit / 8, (int)(part.bit % 8), (int)bits};
}

// Before DWARF 4 a bit-field's place was counted from the top of its storage unit.
static uint64_t member_bit(Dwarf_Die* member, uint64_t bits) {
  const uint64_t start = 8 * number_of(member, DW_AT_data_member_location, 0);
  if (!dwarf_hasattr(member, DW_AT_bit_offset))
    return number_of(member, DW_AT_data_bit_offset, start);
  return start + 8 * number_of(member, DW_AT_byte_size, 0) -
         number_of(member, DW_AT_bit_offset, 0) - bits;
}

static void add_members(Walk* walk, Dwarf_Die* type, Part part) {
  Dwarf_Die member;
  for (int more = dwarf_child(type, &member); more == 0; more = dwarf_siblingof(&member, &member)) {
    Dwarf_Die member_type;
    const int tag = dwarf_tag(&member);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
        dwarf_hasattr(&member, DW_AT_declaration) || !type_of(&member_type, &member)) {
      continue;
    }
    const char* own = dwarf_diename(&member);
    char* name = format_text("%s%s%s", part.name, own ? "." : "", own ? own : "");
    const uint64_t bits = number_of(&member, DW_AT_bit_size, 0);
    add_part(walk, &member_type,
             (Part){name, part.bit + member_bit(&member, bits), bits, part.depth + 1});
    free(name);
  }
}

// One dimension of an array of `size` bytes, and those that follow it.
static void add_elements(Walk* walk, Dwarf_Die* element, Dwarf_Die* range, uint64_t size,
                         Part part) {
  const uint64_t count =
      number_of(range, DW_AT_count, number_of(range, DW_AT_upper_bound, UINT64_MAX) + 1);
  Dwarf_Die next;
  const bool last = dwarf_siblingof(range, &next) != 0;
  for (uint64_t i = 0; i < count && i < MAX_ELEMENTS && walk->scalars.count < MAX_SCALARS; i++) {
    char* name =
        count == 1 ? format_text("%s", part.name) : format_text("%s[%d]", part.name, (int)i);
    const Part inner = {name, part.bit + 8 * i * (size / count), 0, part.depth + 1};
    if (last) {
      add_part(walk, element, inner);
    } else {
      add_elements(walk, element, &next, size / count, inner);
    }
    free(name);
  }
}

static void add_part(Walk* walk, Dwarf_Die* type, Part part) {
  const int tag = dwarf_tag(type);
  Dwarf_Die element;
  Dwarf_Die range;
  Dwarf_Word size = 0;
  if (part.depth > MAX_DEPTH) return;
  if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type) {
    add_scalar(walk, type, part);
  } else if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type) {
    add_members(walk, type, part);
  } else if (tag == DW_TAG_array_type && type_of(&element, type) &&
             dwarf_child(type, &range) == 0 && dwarf_aggregate_size(type, &size) == 0) {
    add_elements(walk, &element, &range, size, part);
  }
}

//---------------------------------- Variables -----------------------------------------------------

static bool address_of(uint64_t* address, Dwarf_Die* variable) {
  Dwarf_Attribute location;
  Dwarf_Attribute indexed;
  Dwarf_Op* operations = NULL;
  size_t count = 0;
  if (!dwarf_attr(variable, DW_AT_location, &location) ||
      dwarf_getlocation(&location, &operations, &count) || count != 1) {
    return false;
  }
  *address = operations->number;
  return operations->atom == DW_OP_addr ||
         (operations->atom == DW_OP_addrx &&
          !dwarf_getlocation_attr(&location, operations, &indexed) &&
          !dwarf_formaddr(&indexed, address));
}

static void add_variable(Walk* walk, Dwarf_Die* die, const char* function) {
  Dwarf_Die source = debug_info_source_of(die);
  Variable variable = {.file = dwarf_diename(&source)};
  const char* name = dwarf_diename(die);
  if (!name || !variable.file || !address_of(&variable.offset, die) ||
      !type_of(&variable.type, die)) {
    return;
  }
  variable.offset -= walk->ram_address;
  if (variable.offset >= walk->ram_size) return;

  // An inlined function describes its statics again.
  for (int i = 0; i < walk->variable_count; i++) {
    if (walk->variables[i].offset == variable.offset) return;
  }
  variable.name = format_text("%s%s%s", function ? function : "", function ? "." : "", name);
  walk->variables = grow(walk->variables, walk->variable_count, sizeof variable);
  walk->variables[walk->variable_count++] = variable;
}

static void find_variables(Walk* walk, Dwarf_Die* scope, const char* function) {
  Dwarf_Die die;
  for (int more = dwarf_child(scope, &die); more == 0; more = dwarf_siblingof(&die, &die)) {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_variable) add_variable(walk, &die, function);
    if (tag == DW_TAG_subprogram) find_variables(walk, &die, dwarf_diename(&die));
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace)
      find_variables(walk, &die, function);
  }
}

static char* full_name(const Walk* walk, const Variable* variable) {
  for (const Variable* other = walk->variables; other < walk->variables + walk->variable_count;
       other++) {
    if (other == variable || strcmp(other->name, variable->name) != 0) continue;
    const char* slash = strrchr(variable->file, '/');
    const char* file = slash ? slash + 1 : variable->file;
    return format_text("%.*s.%s", (int)strcspn(file, "."), file, variable->name);
  }
  return format_text("%s", variable->name);
}

Scalars dwarf_scalars(const void* file, size_t file_size, uint64_t ram_address, size_t ram_size) {
  Walk walk = {.ram_address = ram_address, .ram_size = ram_size};
  DebugInfo info = debug_info_open(file, file_size);
  for (Dwarf_Die root; debug_info_next_unit(&root, &info);) find_variables(&walk, &root, NULL);
  for (int i = 0; i < walk.variable_count; i++) {
    char* name = full_name(&walk, &walk.variables[i]);
    add_part(&walk, &walk.variables[i].type,
             (Part){.name = name, .bit = 8 * walk.variables[i].offset});
    free(name);
  }

  for (int i = 0; i < walk.variable_count; i++) free(walk.variables[i].name);
  free(walk.variables);
  debug_info_close(&info);
  return walk.scalars;
}

void scalars_free(Scalars* scalars) {
  for (int i = 0; i < scalars->count; i++) free(scalars->items[i].name);
  free(scalars->items);
  *scalars = (Scalars){0};
}
