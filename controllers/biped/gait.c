#include "controllers/biped/gait.h"

#include <string.h>

// tools/gait_search.py writes these.
static const struct {
  char name[12];
  Gait gait;
} built_in[] = {
#include "controllers/biped/gaits/compliant.inc"
#include "controllers/biped/gaits/fast.inc"
#include "controllers/biped/gaits/rigid.inc"
};

Gait gait_default(void) {
  return built_in[0].gait;
}

static Gait read_name(const Gait* present, Line* line) {
  const char* name = line_text(line, "name");
  if (!name) return *present;
  for (size_t i = 0; i < sizeof built_in / sizeof built_in[0]; i++) {
    if (!strcmp(name, built_in[i].name)) return built_in[i].gait;
  }
  line_refuse(line, "no gait is named '%s'; choose from: compliant, fast, rigid", name);
  return *present;
}

void gait_change(Gait* gait, Line* line) {
  Gait changed = read_name(gait, line);
#define READ(name, unit, lowest, highest) \
  changed.name = line_number(line, #name, unit, changed.name, lowest, highest);
  GAIT_CONSTANTS(READ)
#undef READ

  // There are too many keys to list in one line.
  for (int i = 0; i < line->count; i++) {
    if (line->used[i]) continue;
    line_refuse(line, "unknown key '%s'; give name or a constant of controllers/biped/gait.h",
                line->keys[i]);
  }
  if (line_ok(line)) *gait = changed;
}
