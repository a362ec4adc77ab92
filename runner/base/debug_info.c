#include "runner/base/debug_info.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/base/memory.h"

DebugInfo debug_info_open(const void* file, size_t size) {
  DebugInfo info = {.bytes = memcpy(allocate(size, 1), file, size)};  // libelf may write to them
  elf_version(EV_CURRENT);
  info.elf = elf_memory(info.bytes, size);
  info.dwarf = info.elf ? dwarf_begin_elf(info.elf, DWARF_C_READ, NULL) : NULL;
  return info;
}

void debug_info_close(DebugInfo* info) {
  dwarf_end(info->dwarf);
  elf_end(info->elf);
  free(info->bytes);
  *info = (DebugInfo){0};
}

bool debug_info_next_unit(Dwarf_Die* root, DebugInfo* info) {
  return info->dwarf &&
         dwarf_get_units(info->dwarf, info->unit, &info->unit, NULL, NULL, root, NULL) == 0;
}

Dwarf_Die debug_info_source_of(Dwarf_Die* entry) {
  Dwarf_Attribute name;
  Dwarf_Die root = {0};
  Dwarf_CU* unit = dwarf_attr_integrate(entry, DW_AT_name, &name) ? name.cu : entry->cu;
  dwarf_cu_die(unit, &root, NULL, NULL, NULL, NULL, NULL, NULL);
  return root;
}
