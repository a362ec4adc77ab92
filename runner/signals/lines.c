#include "runner/signals/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libelf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin/base/error.h"
#include "plugin/base/memory.h"
#include "plugin/jcbsim.h"

// From the working directory, if it lies within.
static const char* short_path(const char* path) {
  char here[PATH_MAX];
  const size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
  return length && !strncmp(path, here, length) && path[length] == '/' ? path + length + 1 : path;
}

static Dwarf_Word number_of(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
  return value;
}

// The function at the address and, if it was inlined, those that it was inlined into.
static void describe(Error* text, Dwarf_Die* unit, Dwarf_Addr address) {
  Dwarf_Line* row = dwarf_getsrc_die(unit, address);
  const char* file = dwarf_linesrc(row, NULL, NULL);
  int line = 0;
  dwarf_lineno(row, &line);
  Dwarf_Files* files = NULL;
  dwarf_getsrcfiles(unit, &files, NULL);

  Dwarf_Die* innermost = NULL;
  Dwarf_Die* scopes = NULL;
  const int count =
      dwarf_getscopes(unit, address, &innermost) > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0;
  for (int i = 0; i < count && file; i++) {
    const int tag = dwarf_tag(&scopes[i]);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) continue;
    const char* name = dwarf_diename(&scopes[i]);
    error_append(text, "\n  at %s:%d in %s", short_path(file), line, name ? name : "?");
    if (tag == DW_TAG_subprogram) break;
    file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
    line = (int)number_of(&scopes[i], DW_AT_call_line);
  }
  if (!*text->text && file) error_append(text, "\n  at %s:%d", short_path(file), line);
  free(innermost);
  free(scopes);
}

static void locate(char* out, size_t size, const void* file, size_t file_size, uint64_t address) {
  char* copy = memcpy(allocate(file_size, 1), file, file_size);  // libelf may write to it
  elf_version(EV_CURRENT);
  Elf* elf = elf_memory(copy, file_size);
  Dwarf* dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
  Error text = {""};
  Dwarf_Die unit;
  for (Dwarf_CU* at = NULL; dwarf && !dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL);) {
    if (dwarf_haspc(&unit, address) == 1) describe(&text, &unit, address);
  }
  snprintf(out, size, "%s", text.text);
  dwarf_end(dwarf);
  elf_end(elf);
  free(copy);
}

void lines_explain_crashes(void) {
  jcbsim_set_locator(locate);
}
