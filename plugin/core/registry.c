#include "plugin/core/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "plugin/core/device_library.h"
#include "plugin/core/fitted_check.h"
#include "plugin/core/host.h"
#include "plugin/node.h"

enum { MAX_TYPES = 256, MAX_FAULT_ROWS = 512 };

// Two builds of a library give a name twice, and the firmware path chooses between them.
typedef struct {
  const JcbsimDeviceType* type;
  const JcbsimLibrary* library;
  _Atomic(const JcbsimLibrary*) rival;  // another library that has claimed the name
} Registered;

static Registered entries[MAX_TYPES];
// By the number in the name of a standby plugin.
static const char* standing_for[MAX_TYPES];
static int standby_count;
static JcbsimFaultType fault_rows[MAX_FAULT_ROWS];
static _Atomic int type_count, fault_row_count;
static bool loaded;  // the types of this library have all been registered

// The entry of that name, and one that is hidden only if all are; or NONE.
static int find(const char* name) {
  int found = NONE;
  for (int i = 0; i < type_count; i++) {
    if (strcmp(name, entries[i].type->info.name) != 0) continue;
    found = i;
    if (!library_is_hidden(entries[i].library)) break;
  }
  return found;
}

static const JcbsimDeviceType* type_named(const char* name) {
  const int found = find(name);
  return found == NONE ? NULL : entries[found].type;
}

const JcbsimDeviceType* instance_type(const mjModel* m, int instance) {
  const mjpPlugin* plugin = mjp_getPluginAtSlot(m->plugin[instance]);
  if (!plugin || plugin->nstate != system_state_size) return NULL;
  const bool stands_by = *plugin->name != 'j';
  return type_named(stands_by ? standing_for[strtol(plugin->name, NULL, 16)] : plugin->name);
}

const JcbsimType* jcbsim_instance_type(const mjModel* m, int instance) {
  const JcbsimDeviceType* type = instance_type(m, instance);
  return type ? &type->info : NULL;
}

int registry_standby_slot(const JcbsimDeviceType* type) {
  int number = 0;
  int slot = NONE;
  char name[12];
  while (strcmp(standing_for[number], type->info.name) != 0) number++;
  snprintf(name, sizeof name, "%x", number);
  mjp_getPlugin(name, &slot);
  return slot;
}

const JcbsimLibrary* jcbsim_library_of(const JcbsimType* type) {
  const int found = find(type->name);
  return found == NONE ? NULL : entries[found].library;
}

bool registry_check(const JcbsimDeviceType* type, Error* error) {
  const int found = find(type->info.name);
  const JcbsimLibrary* library = entries[found].library;
  const JcbsimLibrary* rival = entries[found].rival;
  if (!rival || library_is_hidden(rival)) return library_check(library, error);
  return FAIL(error, "both %s and %s have a type of that name: rename one, or remove its library",
              library ? library->path : "jcbsim", rival->path);
}

const JcbsimType* jcbsim_type(int index) {
  return index >= 0 && index < type_count ? &type_named(entries[index].type->info.name)->info
                                          : NULL;
}

unsigned jcbsim_traits(const char* type) {
  const JcbsimDeviceType* found = type_named(type);
  return found ? found->traits | (found->phase == JCBSIM_PHASE_BUS ? JCBSIM_IS_BUS : 0U) : 0;
}

const JcbsimFaultType* jcbsim_fault_type(int index) {
  return index >= 0 && index < fault_row_count ? &fault_rows[index] : NULL;
}

static bool is_row(const JcbsimFaultKind* own, const JcbsimFaultType* row) {
  if (strcmp(own->name, row->name) != 0 || own->timing != row->timing) return false;
  if (!own->unit || !row->unit) return own->unit == row->unit;
  return !strcmp(own->unit, row->unit) && own->min == row->min && own->max == row->max &&
         (own->fallback == row->fallback || (isnan(own->fallback) && isnan(row->fallback)));
}

const JcbsimFaultKind* registry_fault(const JcbsimDeviceType* type, int row) {
  if (!type || !jcbsim_fault_type(row)) return NULL;
  for (const JcbsimFaultKind* own = type->faults; own && own->kind; own++) {
    if (is_row(own, &fault_rows[row])) return own;
  }
  return NULL;
}

// Types that take the same fault share its row.
static void add_fault(const JcbsimFaultKind* own, const char* kind) {
  int i = 0;
  while (i < fault_row_count && !is_row(own, &fault_rows[i])) i++;
  if (i < fault_row_count) {
    AUTO_FREE char* devices = format_text("%s %s", fault_rows[i].devices, kind);
    fault_rows[i].devices = lasting_text(devices);
  } else {
    fault_rows[i] = (JcbsimFaultType){own->name, kind,     own->timing,   own->unit,
                                      own->min,  own->max, own->fallback, NULL};
    fault_row_count++;
  }
  if (own->help && !fault_rows[i].help) fault_rows[i].help = lasting_text(own->help);
}

bool jcbsim_fault_fits(int type, const JcbsimType* device) {
  return registry_fault(type_named(device->name), type) != NULL;
}

static bool check_sizes(const JcbsimDeviceType* type, Error* error) {
  static const size_t sizes[] = {[JCBSIM_NUMBER] = sizeof(double),
                                 [JCBSIM_VECTOR] = 3 * sizeof(double),
                                 [JCBSIM_INTEGER] = sizeof(int),
                                 [JCBSIM_CHOICE] = sizeof(int),
                                 [JCBSIM_TEXT] = 0};
  const JcbsimType* info = &type->info;
  bool fits = type->size >= sizeof(JcbsimPart);
  for (const JcbsimAttribute* own = info->attributes;
       own && own < info->attributes + info->attribute_count; own++) {
    const size_t text = own->type == JCBSIM_TEXT && isfinite(own->max) ? (size_t)own->max + 1 : 0;
    fits &= own->offset + sizes[own->type] + text <= type->size;
  }
  if (!fits)
    return FAIL(error, "its size must be that of a struct with a JcbsimPart and the attributes");
  if (info->channel_count < 1 || type->state_size < (size_t)info->channel_count * sizeof(double)) {
    return FAIL(error, "it needs a channel, and a state_size that holds a double for each");
  }
  int faults = fault_row_count;
  for (const JcbsimFaultKind* own = type->faults; own && own->kind; own++) faults++;
  return (info->attribute_count <= MAX_ATTRIBUTES && type_count < MAX_TYPES &&
          faults <= MAX_FAULT_ROWS) ||
         FAIL(error, "there is room for %d attributes a type, %d types and %d faults",
              MAX_ATTRIBUTES, MAX_TYPES, MAX_FAULT_ROWS);
}

// A bus calls all of its hooks. A bus's own node is the host, which has only some.
static bool check_hooks(const JcbsimDeviceType* type, Error* error) {
  if (type->run && !type->due_offset) {
    return FAIL(error, "it has `run`: give it the due_offset of an int64_t in its state");
  }
  const JcbsimNodeType* node = type->node;
  if (!node || type->phase == JCBSIM_PHASE_BUS) return true;
  const char* group = NULL;
  if (!node->i2c_read != !node->i2c_write) group = "i2c_read and i2c_write";
  if (!node->fieldbus_read != !node->fieldbus_write) group = "fieldbus_read and fieldbus_write";
  if (!node->uart_next != !node->uart_receive) group = "uart_next and uart_receive";
  if (!node->can_offer != !node->can_receive || !node->can_offer != !node->can_tried) {
    group = "can_offer, can_tried and can_receive";
  }
  return !group || FAIL(error, "its node needs %s, even if one does nothing", group);
}

// Another build of the same library may take the name, but MuJoCo keeps the first one's keys.
static bool check_name(const JcbsimType* info, const JcbsimLibrary* library, Error* error) {
  if (strncmp(info->name, "jcbsim.", strlen("jcbsim.")) != 0)
    return FAIL(error, "name it with JCBSIM_TYPE");
  const mjpPlugin* plugin = mjp_getPlugin(info->name, NULL);
  if (!plugin) return true;
  const JcbsimLibrary* other = jcbsim_library_of(info);
  if (!library || !other || other == library || strcmp(library->name, other->name) != 0) {
    const int found = find(info->name);
    if (found != NONE && library) entries[found].rival = library;
    return FAIL(error, "%s has a type of that name: choose another",
                other ? other->path : "jcbsim");
  }
  bool same = plugin->nattribute == info->attribute_count;
  for (int i = 0; same && i < plugin->nattribute; i++)
    same = !strcmp(plugin->attributes[i], info->attributes[i].name);
  return same || FAIL(error,
                      "it has other attributes than in %s, which was loaded first: take that off "
                      "the firmware path",
                      other->path);
}

// In every version a type starts with its name.
static bool check_type(const JcbsimDeviceType* type, const JcbsimLibrary* library, int version,
                       int mujoco, Error* error) {
  if (version != JCBSIM_DEVICE_VERSION || mujoco != mjVERSION_HEADER) {
    return FAIL(error,
                "it was built for version %d of the device interface and MuJoCo %d, not %d and %d: "
                "build it again against this jcbsim",
                version, mujoco, JCBSIM_DEVICE_VERSION, mjVERSION_HEADER);
  }
  if (type->phase < JCBSIM_PHASE_DRIVE || type->phase > JCBSIM_PHASE_BOARD) {
    return FAIL(error, "it has no phase: give it one, such as JCBSIM_PHASE_SENSOR");
  }
  return check_sizes(type, error) && check_hooks(type, error) &&
         check_name(&type->info, library, error);
}

static void give_standby_slot(const JcbsimDeviceType* type) {
  for (int i = 0; i < standby_count; i++) {
    if (!strcmp(standing_for[i], type->info.name)) return;
  }
  char name[12];
  snprintf(name, sizeof name, "%x", standby_count);
  standing_for[standby_count++] = type->info.name;
  callbacks_register(type, name);
}

static void add_faults(const JcbsimDeviceType* type) {
  for (const JcbsimFaultKind* own = type->faults; own && own->kind; own++) {
    add_fault(own, type->info.name + sizeof "jcbsim");
  }
}

static void give_slots(const JcbsimDeviceType* type) {
  give_standby_slot(type);
  if (!mjp_getPlugin(type->info.name, NULL)) callbacks_register(type, NULL);
}

bool jcbsim_register_device(const JcbsimDeviceType* type, int version, int mujoco) {
  static int fits = NONE;
  if (fits == NONE) {
    fits = version_check();
    if (fits) fitted_register();
  }
  if (!fits) return false;
  const JcbsimLibrary* library = library_at(type);
  Error error;
  if (!check_type(type, library, version, mujoco, &error)) {
    error_prefix(&error, "device type '%s' is refused", type->info.name);
    library_refuse(library, error.text);
    return false;
  }
  if (loaded) add_faults(type);
  entries[type_count].type = type;
  entries[type_count].library = library;
  type_count++;
  if (loaded) give_slots(type);
  return true;
}

static int compare_names(const void* a, const void* b) {
  return strcmp(((const Registered*)a)->type->info.name, ((const Registered*)b)->type->info.name);
}

// This runs just after our own types' JCBSIM_REGISTER, whose order depends on the compiler's flags.
// MuJoCo looks up each instance's plugin many times in a step, and the first 15 slots are the
// quickest to find.
__attribute__((constructor(201))) static void finish_own_types(void) {
  static const char* const COMMON[] = {
      "jcbsim.drive",     "jcbsim.board",        "jcbsim.encoder",  "jcbsim.potentiometer",
      "jcbsim.i2c",       "jcbsim.can",          "jcbsim.spi",      "jcbsim.supply",
      "jcbsim.load_cell", "jcbsim.force_torque", "jcbsim.fieldbus", "jcbsim.current_sensor"};
  for (int i = 0; i < COUNT_OF(COMMON); i++) {
    const int found = find(COMMON[i]);
    if (found != NONE) give_standby_slot(entries[found].type);
  }
  qsort(entries, (size_t)type_count, sizeof *entries, compare_names);
  for (int i = 0; i < type_count; i++) {
    add_faults(entries[i].type);
    give_slots(entries[i].type);
  }
  loaded = true;
}
