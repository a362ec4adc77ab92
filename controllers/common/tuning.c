#include "controllers/common/tuning.h"

#include <math.h>
#include <string.h>

typedef struct {
  const char* pattern;
  double ks, damping;  // negative if not given
  int count;
  int parameters[LINE_ARGUMENTS];
  const char* names[LINE_ARGUMENTS];
  double values[LINE_ARGUMENTS];
} Change;

static bool matches(const Change* change, const Joint* joint) {
  return !change->pattern || strstr(joint->name, change->pattern);
}

static void read_change(Change* change, Line* line) {
  change->pattern = line_text(line, "joint");
  change->ks = line_number(line, "ks", "", -1, 0, UINT8_MAX);
  change->damping = line_number(line, "damping", "", -1, 0, UINT8_MAX);
  for (int i = 0; i < line->count; i++) {
    if (line->used[i]) continue;
    const int at = change->count++;
    change->names[at] = line->keys[i];
    change->parameters[at] = link_find_parameter(line->keys[i]);
    if (change->parameters[at] < 0) {
      line_refuse(line, "unknown key '%s'; give joint, ks, damping or a parameter of docs/jcb.md",
                  line->keys[i]);
    }
    line_numbers(line, line->keys[i], &change->values[at], 1, "");
  }
}

static void check_change(const Change* change, Line* line, const Joint* joints, int count) {
  int found = 0;
  for (const Joint* joint = joints; joint < joints + count; joint++) {
    if (!matches(change, joint)) continue;
    found++;
    for (int i = 0; i < change->count; i++) {
      if (link_accepts(joint->link, change->parameters[i], change->values[i])) continue;
      line_refuse(line, "%s takes no %s of %g; docs/jcb.md has each parameter's boards and range",
                  joint->name, change->names[i], change->values[i]);
    }
  }
  if (!found) {
    line_refuse(line, "no joint's name contains '%s'; they are like %s", change->pattern,
                joints->name);
  }
}

void tuning_set(Line* line, const Joint* joints, int count) {
  Change change = {0};
  read_change(&change, line);
  check_change(&change, line, joints, count);
  if (!line_ok(line)) return;
  for (const Joint* joint = joints; joint < joints + count; joint++) {
    if (!matches(&change, joint)) continue;
    LinkAxis* axis = &joint->link->axis[joint->axis];
    if (change.ks >= 0) axis->ks = (uint8_t)lround(change.ks);
    if (change.damping >= 0) axis->damping = (uint8_t)lround(change.damping);
    for (int i = 0; i < change.count; i++) {
      link_set(joint->link, joint->axis, change.parameters[i], change.values[i]);
    }
  }
}
