// The DWARF of an ELF file that is in memory.
#ifndef JCBSIM_RUNNER_BASE_DEBUG_INFO_H_
#define JCBSIM_RUNNER_BASE_DEBUG_INFO_H_

#include <elfutils/libdw.h>
#include <stdbool.h>

typedef struct {
  char* bytes;
  Elf* elf;
  Dwarf* dwarf;  // NULL if the file has none
  Dwarf_CU* unit;
} DebugInfo;

DebugInfo debug_info_open(const void* file, size_t size);
void debug_info_close(DebugInfo* info);

// The root of each compilation unit in turn. False past the last.
bool debug_info_next_unit(Dwarf_Die* root, DebugInfo* info);

// The root of the unit whose source declares the entry. After link-time optimisation that is not
// the unit which holds it.
Dwarf_Die debug_info_source_of(Dwarf_Die* entry);

#endif  // JCBSIM_RUNNER_BASE_DEBUG_INFO_H_
