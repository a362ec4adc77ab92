// The entries of an image's debug information that declare something, each with its scopes. libdw
// cannot go from an entry to its parent, nor from a declared class to its definition.
#ifndef JCBSIM_RUNNER_SIGNALS_DWARF_INDEX_H_
#define JCBSIM_RUNNER_SIGNALS_DWARF_INDEX_H_

#include "plugin/tap.h"
#include "runner/signals/variable_tree.h"
#include "runner/util/debug_info.h"

enum { MAX_SCOPES = 32 };

typedef struct {
  Dwarf_Die die;
  void* parent;      // the address of that entry, or NULL
  const void* made;  // for the caller: what it has made of the entry
  bool busy;         // likewise
} DwarfEntry;

typedef struct {
  const char* name;
  DwarfEntry* entry;
} DwarfDefinition;

typedef struct {
  DwarfEntry* entries;  // by address
  int count;
  DwarfDefinition* definitions;  // of structs, classes and unions, by name
  int definition_count;
} DwarfIndex;

// The names of an entry and of the functions, classes and namespaces around it, its own first.
typedef struct {
  const char* names[MAX_SCOPES];
  int count;
  int bare;            // how many of them it takes to reach the innermost function; 1 outside any
  bool function_lost;  // it is in a function that has no name here
} DwarfScopes;

void dwarf_index_open(DwarfIndex* index, DebugInfo* info);
void dwarf_index_close(DwarfIndex* index);

// Scopes without a name are left out. `count` is 0 if the entry has none.
DwarfScopes dwarf_index_scopes(const DwarfIndex* index, Dwarf_Die* die);
bool dwarf_same_scopes(const DwarfScopes* a, const DwarfScopes* b);

// The same for an entry that may have no name of its own.
DwarfScopes dwarf_index_scopes_as(const DwarfIndex* index, Dwarf_Die* die, const char* own_name);

// The entry that defines a struct, class or union, which its unit may only declare. NULL if no
// unit does.
DwarfEntry* dwarf_index_definition(const DwarfIndex* index, Dwarf_Die* type);

bool dwarf_is_record(Dwarf_Die* die);

// Of an operation that pushes one.
uint64_t dwarf_operation_constant(const Dwarf_Op* operation);

typedef struct {
  const JcbsimFirmware* firmware;
  DebugInfo info;
  DwarfIndex index;
  Pile* kept;
  int depth;
  int unplaced;  // virtual bases so far whose place could not be found
} DwarfReader;

// The type of a variable or member, which lies at `offset` in RAM: only an object tells where its
// virtual bases are. Never NULL.
const Type* dwarf_type_of(DwarfReader* reader, Dwarf_Die* die, uint64_t offset);

// The constants of an enum, or of the one behind a typedef; none for any other entry.
Enumeration dwarf_enumeration(const DwarfReader* reader, Dwarf_Die* type);

#endif  // JCBSIM_RUNNER_SIGNALS_DWARF_INDEX_H_
