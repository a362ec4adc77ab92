// Makes the types of a variable tree from debug information.
#include "runner/signals/dwarf_index.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

static const Type POINTER = {.size = 8, .reason = "is a pointer; name the variable it points to"};
static const Type OTHER = {.reason = "is of a type that is no real number"};
static const Type UNDEFINED = {
    .reason =
        "is of a class that no file of the image describes; compile the class's own source "
        "with -g, or add -femit-class-debug-always for gcc or -fstandalone-debug for clang"};
static const Type UNPLACED = {
    .reason =
        "is in a virtual base of an object that is made after the image has loaded; make the "
        "object a global"};

// Through typedefs and qualifiers, and into a type unit.
static bool peeled_type(Dwarf_Die* type, Dwarf_Die* die) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
         dwarf_peel_type(type, type) == 0 &&
         (!dwarf_attr(type, DW_AT_signature, &attribute) || dwarf_formref_die(&attribute, type));
}

static Type* keep_type(const DwarfReader* reader, Type type) {
  return memcpy(pile_keep(reader->kept, allocate(1, sizeof type)), &type, sizeof type);
}

// Compilers give a negative constant a signed form, and a positive one the shortest of any.
static double constant_of(Dwarf_Die* enumerator) {
  Dwarf_Attribute attribute;
  Dwarf_Sword value = 0;
  const unsigned form = dwarf_whatform(dwarf_attr(enumerator, DW_AT_const_value, &attribute));
  if ((form == DW_FORM_sdata || form == DW_FORM_implicit_const) &&
      !dwarf_formsdata(&attribute, &value)) {
    return (double)value;
  }
  return (double)debug_info_number(enumerator, DW_AT_const_value, 0);
}

// As Enumeration.scope.
static const char* scope_around(const DwarfReader* reader, Dwarf_Die* die) {
  const DwarfScopes scopes = dwarf_index_scopes_as(&reader->index, die, "");
  const char* text = NULL;
  for (int i = 1; i < scopes.count; i++) {
    text = pile_keep(reader->kept, format_text("%s::%s", scopes.names[i], text ? text : ""));
  }
  return text;
}

Enumeration dwarf_enumeration(const DwarfReader* reader, Dwarf_Die* type) {
  Dwarf_Attribute attribute;
  Dwarf_Die own;
  Dwarf_Die die;
  if (dwarf_peel_type(type, &own)) return (Enumeration){0};
  if (dwarf_attr(&own, DW_AT_signature, &attribute)) dwarf_formref_die(&attribute, &own);
  if (dwarf_tag(&own) != DW_TAG_enumeration_type) return (Enumeration){0};
  NamedValue* values = NULL;
  int count = 0;
  for (int more = dwarf_child(&own, &die); more == 0; more = dwarf_siblingof(&die, &die)) {
    const char* name = dwarf_tag(&die) == DW_TAG_enumerator ? dwarf_diename(&die) : NULL;
    if (!name) continue;
    APPEND(values, count,
           (NamedValue){pile_keep(reader->kept, format_text("%s", name)), constant_of(&die)});
  }
  const char* name = dwarf_diename(type) ? dwarf_diename(type) : dwarf_diename(&own);
  return (Enumeration){name ? pile_keep(reader->kept, format_text("%s", name)) : NULL,
                       pile_keep(reader->kept, values), count,
                       scope_around(reader, dwarf_diename(type) ? type : &own)};
}

// `declared` is the type before its typedefs were peeled off. Of the floating types of 16 bytes,
// only long double is known to us.
static const Type* read_number(const DwarfReader* reader, Dwarf_Die* type, Dwarf_Die* declared) {
  Dwarf_Die base;
  Dwarf_Die* encoded =
      dwarf_tag(type) == DW_TAG_enumeration_type && peeled_type(&base, type) ? &base : type;
  const uint64_t encoding = debug_info_number(encoded, DW_AT_encoding, DW_ATE_signed);
  const uint64_t size =
      debug_info_number(type, DW_AT_byte_size, debug_info_number(encoded, DW_AT_byte_size, 0));
  const char* name = dwarf_diename(type);
  ScalarKind kind = SCALAR_UNSIGNED;
  if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) kind = SCALAR_SIGNED;
  if (encoding == DW_ATE_float) kind = SCALAR_FLOAT;
  const bool known_float = size == 4 || size == 8 || (name && !strcmp(name, "long double"));
  if (!size || size > 16 || encoding == DW_ATE_complex_float || encoding == DW_ATE_decimal_float ||
      (kind == SCALAR_FLOAT && !known_float)) {
    return &OTHER;
  }
  return keep_type(reader, (Type){.kind = TYPE_NUMBER,
                                  .size = size,
                                  .has_numbers = true,
                                  .number = kind,
                                  .constants = dwarf_enumeration(reader, declared)});
}

// One dimension of an array, and those that follow it.
static const Type* read_dimension(const DwarfReader* reader, const Type* element, Dwarf_Die* range,
                                  int depth) {
  Dwarf_Die next;
  if (depth > MAX_DEPTH) return &OTHER;
  if (dwarf_siblingof(range, &next) == 0) {
    element = read_dimension(reader, element, &next, depth + 1);
  }
  const uint64_t count = debug_info_number(
      range, DW_AT_count, debug_info_number(range, DW_AT_upper_bound, UINT64_MAX) + 1);
  if (!element->size) return element;
  if (!count || count > reader->firmware->ram_size / element->size) return &OTHER;
  return keep_type(reader, (Type){.kind = TYPE_ARRAY,
                                  .size = count * element->size,
                                  .has_numbers = element->has_numbers,
                                  .element = element,
                                  .count = count});
}

//---------------------------------- Records -------------------------------------------------------

// A record takes the members of its bases and of its unnamed structs and unions as its own.
typedef struct {
  Type* record;
  uint64_t offset;               // of the object, in RAM
  const char* bases[MAX_DEPTH];  // that lead to the present members, the outermost first
  int base_count;
  DwarfScopes* shared;  // the virtual bases: each is there once, however many bases have it
  int shared_count;
  bool unplaced;
} Flattening;

// Before DWARF 4 a bit-field's place was counted from the top of its storage unit.
static uint64_t member_bit(Dwarf_Die* member, uint64_t bits) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = NULL;
  size_t count = 0;
  const bool placed = dwarf_attr(member, DW_AT_data_member_location, &attribute) &&
                      !dwarf_getlocation(&attribute, &operations, &count) && count == 1;
  const uint64_t start = placed ? 8 * operations->number : 0;
  if (!dwarf_hasattr(member, DW_AT_bit_offset)) {
    return debug_info_number(member, DW_AT_data_bit_offset, start);
  }
  return start + 8 * debug_info_number(member, DW_AT_byte_size, 0) -
         debug_info_number(member, DW_AT_bit_offset, 0) - bits;
}

// How far a virtual base is from the object at `offset`. The Itanium ABI keeps that before the
// vtable's address, and the location's third operation says where. In the saved form of RAM the
// lower half of a pointer is its address in the image.
static bool virtual_distance(uint64_t* distance, const DwarfReader* reader, Dwarf_Die* base,
                             uint64_t offset) {
  const JcbsimFirmware* firmware = reader->firmware;
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = NULL;
  size_t count = 0;
  uint32_t vtable = 0;
  if (!firmware->initial_ram || offset >= firmware->ram_size || firmware->ram_size - offset < 8 ||
      !dwarf_attr(base, DW_AT_data_member_location, &attribute) ||
      dwarf_getlocation(&attribute, &operations, &count) || count != 6) {
    return false;
  }
  memcpy(&vtable, firmware->initial_ram + offset, sizeof vtable);
  size_t size = 0;
  const char* slot =
      debug_info_bytes_at(&size, &reader->info, vtable - dwarf_operation_constant(&operations[2]));
  if (!vtable || size < sizeof *distance) return false;
  memcpy(distance, slot, sizeof *distance);
  return true;
}

static void add_members(DwarfReader* reader, Flattening* flat, DwarfEntry* entry, uint64_t bit);

static void add_member(DwarfReader* reader, Flattening* flat, const char* name, Member member) {
  record_add_member(flat->record, member);
  for (int i = flat->base_count; i >= 0; i--) {
    const bool bare = i == flat->base_count;
    name = pile_keep(reader->kept,
                     format_text("%s%s%s", bare ? "" : flat->bases[i], bare ? "" : ".", name));
    record_add_name(flat->record, name, i == 0);
  }
}

// False if the base has been added already.
static bool place_virtual_base(uint64_t* bit, DwarfReader* reader, Flattening* flat, Dwarf_Die* die,
                               DwarfEntry* base) {
  const DwarfScopes name = dwarf_index_scopes(&reader->index, &base->die);
  uint64_t distance = 0;
  if (!virtual_distance(&distance, reader, die, flat->offset + *bit / 8)) {
    flat->unplaced = true;
    reader->unplaced++;
  }
  for (int i = 0; i < flat->shared_count; i++) {
    if (dwarf_same_scopes(&flat->shared[i], &name)) return false;
  }
  *bit = 8 * (*bit / 8 + distance);
  APPEND(flat->shared, flat->shared_count, name);
  return true;
}

static void add_base(DwarfReader* reader, Flattening* flat, Dwarf_Die* die, uint64_t bit) {
  Dwarf_Die type;
  DwarfEntry* base = peeled_type(&type, die) ? dwarf_index_definition(&reader->index, &type) : NULL;
  if (!base || flat->base_count == MAX_DEPTH) return;
  const bool was_unplaced = flat->unplaced;
  const bool is_virtual = debug_info_number(die, DW_AT_virtuality, 0);
  if (!is_virtual) bit += member_bit(die, 0);
  if (!is_virtual || place_virtual_base(&bit, reader, flat, die, base)) {
    const char* name = dwarf_diename(&base->die);
    flat->bases[flat->base_count++] = name ? name : "base";
    add_members(reader, flat, base, bit);
    flat->base_count--;
  }
  flat->unplaced = was_unplaced;
}

static void add_field(DwarfReader* reader, Flattening* flat, Dwarf_Die* die, uint64_t bit) {
  const char* name = dwarf_diename(die);
  const uint64_t bits = debug_info_number(die, DW_AT_bit_size, 0);
  Dwarf_Die inner;
  bit += member_bit(die, bits);
  if (name && *name) {
    const Type* type =
        flat->unplaced ? &UNPLACED : dwarf_type_of(reader, die, flat->offset + bit / 8);
    if (bits && type->number == SCALAR_FLOAT) return;
    add_member(reader, flat, name, (Member){.type = type, .bit = bit, .bits = bits});
  } else if (peeled_type(&inner, die) && dwarf_is_record(&inner)) {
    add_members(reader, flat, dwarf_index_definition(&reader->index, &inner), bit);
  }
}

static void add_members(DwarfReader* reader, Flattening* flat, DwarfEntry* entry, uint64_t bit) {
  if (!entry || entry->busy) return;
  entry->busy = true;
  Dwarf_Die die;
  for (int more = dwarf_child(&entry->die, &die); more == 0; more = dwarf_siblingof(&die, &die)) {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_inheritance) add_base(reader, flat, &die, bit);
    if (tag == DW_TAG_member && !dwarf_hasattr(&die, DW_AT_declaration)) {
      add_field(reader, flat, &die, bit);
    }
  }
  entry->busy = false;
}

static const Type* read_record(DwarfReader* reader, Dwarf_Die* type, uint64_t offset) {
  DwarfEntry* entry = dwarf_index_definition(&reader->index, type);
  if (!entry || entry->busy) return &UNDEFINED;
  if (entry->made) return entry->made;
  const int unplaced = reader->unplaced;
  const Type empty = {.kind = TYPE_RECORD,
                      .size = debug_info_number(&entry->die, DW_AT_byte_size, 0)};
  Flattening flat = {.record = keep_type(reader, empty), .offset = offset};
  add_members(reader, &flat, entry, 0);
  record_choose_names(flat.record, reader->kept);
  free(flat.shared);
  if (reader->unplaced == unplaced) entry->made = flat.record;
  return flat.record;
}

const Type* dwarf_type_of(DwarfReader* reader, Dwarf_Die* die, uint64_t offset) {
  Dwarf_Die type;
  Dwarf_Die range;
  if (reader->depth == MAX_DEPTH || !peeled_type(&type, die)) return &OTHER;
  const int tag = dwarf_tag(&type);
  const Type* made = &OTHER;
  reader->depth++;
  if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type) {
    Dwarf_Attribute attribute;
    Dwarf_Die declared = type;
    dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &declared);
    made = read_number(reader, &type, &declared);
  } else if (dwarf_is_record(&type)) {
    made = read_record(reader, &type, offset);
  } else if (tag == DW_TAG_array_type && dwarf_child(&type, &range) == 0) {
    made = read_dimension(reader, dwarf_type_of(reader, &type, offset), &range, 0);
  } else if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
    made = &POINTER;
  }
  reader->depth--;
  return made;
}
