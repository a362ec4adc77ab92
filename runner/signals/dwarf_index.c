#include "runner/signals/dwarf_index.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_DEPTH = 128, MAX_HOPS = 8 };

bool dwarf_is_record(Dwarf_Die* die) {
  const int tag = dwarf_tag(die);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

// A typedef counts, since it may be the only name that the enum has.
static bool is_enum(Dwarf_Die* die) {
  Dwarf_Die type;
  return dwarf_tag(die) == DW_TAG_enumeration_type ||
         (dwarf_tag(die) == DW_TAG_typedef && !dwarf_peel_type(die, &type) &&
          dwarf_tag(&type) == DW_TAG_enumeration_type);
}

// Before DWARF 5 a static member is declared as a member.
static void add_children(DwarfIndex* index, Dwarf_Die* scope, int depth) {
  Dwarf_Die die;
  for (int more = dwarf_child(scope, &die); more == 0 && depth < MAX_DEPTH;
       more = dwarf_siblingof(&die, &die)) {
    const int tag = dwarf_tag(&die);
    const bool is_scope = tag == DW_TAG_namespace || tag == DW_TAG_subprogram ||
                          tag == DW_TAG_lexical_block || dwarf_is_record(&die);
    if (!is_scope && tag != DW_TAG_variable && !is_enum(&die) &&
        !(tag == DW_TAG_member && dwarf_hasattr(&die, DW_AT_declaration))) {
      continue;
    }
    APPEND(index->entries, index->count, (DwarfEntry){.die = die, .parent = scope->addr});
    if (is_scope) add_children(index, &die, depth + 1);
  }
}

static int by_address(const void* left, const void* right) {
  const uintptr_t a = (uintptr_t)((const DwarfEntry*)left)->die.addr;
  const uintptr_t b = (uintptr_t)((const DwarfEntry*)right)->die.addr;
  return (a > b) - (a < b);
}

static int by_name(const void* left, const void* right) {
  return strcmp(((const DwarfDefinition*)left)->name, ((const DwarfDefinition*)right)->name);
}

void dwarf_index_open(DwarfIndex* index, DebugInfo* info) {
  *index = (DwarfIndex){0};
  for (Dwarf_Die root; debug_info_next_unit(&root, info);) add_children(index, &root, 0);
  if (!index->count) return;
  qsort(index->entries, (size_t)index->count, sizeof(DwarfEntry), by_address);
  index->definitions = allocate((size_t)index->count, sizeof(DwarfDefinition));
  for (DwarfEntry* entry = index->entries; entry < index->entries + index->count; entry++) {
    if (!dwarf_is_record(&entry->die) || dwarf_hasattr(&entry->die, DW_AT_declaration)) continue;
    const char* name = dwarf_diename(&entry->die);
    if (name) index->definitions[index->definition_count++] = (DwarfDefinition){name, entry};
  }
  qsort(index->definitions, (size_t)index->definition_count, sizeof(DwarfDefinition), by_name);
}

void dwarf_index_close(DwarfIndex* index) {
  free(index->entries);
  free(index->definitions);
  *index = (DwarfIndex){0};
}

static DwarfEntry* entry_at(const DwarfIndex* index, void* address) {
  const DwarfEntry key = {.die.addr = address};
  return index->count ? bsearch(&key, index->entries, (size_t)index->count, sizeof key, by_address)
                      : NULL;
}

static bool follow(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (!dwarf_formref_die(dwarf_attr(die, name, &attribute), &target)) return false;
  *die = target;
  return true;
}

// A definition may stand anywhere, even in another unit. Its first declaration is in its scope.
static DwarfEntry* declaration_of(const DwarfIndex* index, Dwarf_Die die) {
  for (int hops = 0; hops < MAX_HOPS; hops++) {
    if (!follow(&die, DW_AT_abstract_origin) && !follow(&die, DW_AT_specification)) break;
  }
  return entry_at(index, die.addr);
}

DwarfScopes dwarf_index_scopes_as(const DwarfIndex* index, Dwarf_Die* die, const char* own_name) {
  DwarfScopes scopes = {{own_name}, 1, 1, false};
  const DwarfEntry* entry = declaration_of(index, *die);
  for (int depth = 0; entry && depth < MAX_DEPTH && scopes.count < MAX_SCOPES; depth++) {
    const DwarfEntry* parent = entry_at(index, entry->parent);
    if (!parent) break;
    Dwarf_Die scope = parent->die;
    follow(&scope, DW_AT_signature);
    const char* name = dwarf_diename(&scope);
    if (name) scopes.names[scopes.count++] = name;
    if (name && scopes.bare == 1 && dwarf_tag(&scope) == DW_TAG_subprogram) {
      scopes.bare = scopes.count;
    }
    scopes.function_lost |= !name && dwarf_tag(&scope) == DW_TAG_subprogram;
    entry = declaration_of(index, scope);
  }
  return scopes;
}

DwarfScopes dwarf_index_scopes(const DwarfIndex* index, Dwarf_Die* die) {
  const char* name = dwarf_diename(die);
  return name && *name ? dwarf_index_scopes_as(index, die, name) : (DwarfScopes){0};
}

bool dwarf_same_scopes(const DwarfScopes* a, const DwarfScopes* b) {
  for (int i = 0; i < a->count && a->count == b->count; i++) {
    if (strcmp(a->names[i], b->names[i]) != 0) return false;
  }
  return a->count == b->count;
}

// A class that another unit can define has linkage, which one in an unnamed namespace lacks. And
// what a C file defines by that name is another type.
static bool is_shared(const DwarfIndex* index, DwarfEntry* entry) {
  Dwarf_Die unit = debug_info_source_of(&entry->die);
  const int language = dwarf_srclang(&unit);
  for (; entry; entry = entry_at(index, entry->parent)) {
    if (dwarf_tag(&entry->die) == DW_TAG_namespace && !dwarf_diename(&entry->die)) return false;
  }
  return language != DW_LANG_C89 && language != DW_LANG_C99 && language != DW_LANG_C11;
}

DwarfEntry* dwarf_index_definition(const DwarfIndex* index, Dwarf_Die* type) {
  Dwarf_Die die = *type;
  follow(&die, DW_AT_signature);
  if (!dwarf_hasattr(&die, DW_AT_declaration)) return entry_at(index, die.addr);
  const DwarfScopes scopes = dwarf_index_scopes(index, &die);
  if (!scopes.count) return NULL;
  const DwarfDefinition key = {scopes.names[0], NULL};
  const DwarfDefinition* end = index->definitions + index->definition_count;
  const DwarfDefinition* at =
      bsearch(&key, index->definitions, (size_t)index->definition_count, sizeof key, by_name);
  while (at && at > index->definitions && !by_name(at - 1, &key)) at--;
  for (; at && at < end && !by_name(at, &key); at++) {
    const DwarfScopes other = dwarf_index_scopes(index, &at->entry->die);
    if (dwarf_same_scopes(&scopes, &other) && is_shared(index, at->entry)) return at->entry;
  }
  return NULL;
}

uint64_t dwarf_operation_constant(const Dwarf_Op* operation) {
  const bool literal = operation->atom >= DW_OP_lit0 && operation->atom <= DW_OP_lit31;
  return literal ? (uint64_t)(operation->atom - DW_OP_lit0) : operation->number;
}
