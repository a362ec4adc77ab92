// Makes the types of a variable tree from debug information.
#ifndef JCBSIM_RUNNER_SIGNALS_DWARF_TYPES_H_
#define JCBSIM_RUNNER_SIGNALS_DWARF_TYPES_H_

#include "plugin/tap.h"
#include "runner/signals/dwarf_index.h"
#include "runner/signals/variable_tree.h"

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

#endif  // JCBSIM_RUNNER_SIGNALS_DWARF_TYPES_H_
