#include "verbs/new/settings.h"

#include <math.h>

#include "base/suggest.h"
#include "runner/signals/quantity.h"

typedef struct {
  const char* key;
  const char *turning, *linear;  // units
  double least, most;
} Figure;

static const Figure figures[FIGURES] = {
    [PEAK_TORQUE] = {"peak_torque", "N·m", "N", LEAST_TORQUE, MOST_TORQUE},
    [TOP_SPEED] = {"top_speed", "rad/s", "m/s", 1e-3, MOST_SPEED},
    [ARMATURE] = {"armature", "kg·m²", "kg", 0, 1e6},
    [FRICTION] = {"friction", "N·m", "N", 0, 1e6},
    [GEAR_RATIO] = {"gear_ratio", NULL, "rad/m", 1, 1e5},
    [KP] = {"kp", "N·m/rad", "N/m", 0, 1e9},
    [KD] = {"kd", "N·m·s/rad", "N·s/m", 0, 1e9},
    [STIFFNESS] = {"stiffness", "N·m/rad", "N/m", 0, 1e8},
    [ARM_STIFFNESS] = {"arm_stiffness", "N·m/rad", "N/m", 1, 1e8},
    [ARM_ARMATURE] = {"arm_armature", "kg·m²", "kg", 1e-9, MOST_ROTOR},
    [BACKLASH] = {"backlash", "rad", "m", 0, 1},
    [VISCOUS_FRICTION] = {"viscous_friction", "N·m·s/rad", "N·s/m", 0, 1e6},
    [BRAKE_TORQUE] = {"brake_torque", "N·m", "N", 0, 1e6},
    [PEAK_CURRENT] = {"peak_current", "A", "A", 0.01, 1000},
    [CURRENT_BANDWIDTH] = {"current_bandwidth", "Hz", "Hz", 10, 1e5},
    [MOTOR_BITS] = {"motor_bits", NULL, NULL, 8, 16},
    [JOINT_BITS] = {"joint_bits", NULL, NULL, 8, 24},
};

typedef struct {
  Source source;
  SourceList joints;
  Source figures[FIGURES];
} MotorEntry;

//---------------------------------- Reading -------------------------------------------------------

static void list_figures(Field* fields, size_t offset) {
  for (int i = 0; i < FIGURES; i++) {
    fields[i] =
        (Field){figures[i].key, FIELD_VALUE, offset + (size_t)i * sizeof(Source), NULL, NULL};
  }
}

bool settings_read(Settings* settings, const char* path, Error* error) {
  Field of_motor[1 + FIGURES] = {{"joints", FIELD_LIST, offsetof(MotorEntry, joints), NULL, NULL}};
  const Schema motor = {"a motor", sizeof(MotorEntry), of_motor, COUNT_OF(of_motor)};
  Field of_file[7 + FIGURES] = {
      {"format", FIELD_VALUE, offsetof(Settings, format), NULL, NULL},
      {"model", FIELD_VALUE, offsetof(Settings, model), NULL, NULL},
      {"base", FIELD_VALUE, offsetof(Settings, base), NULL, NULL},
      {"firmware", FIELD_VALUE, offsetof(Settings, firmware), NULL, NULL},
      {"supervisor", FIELD_VALUE, offsetof(Settings, supervisor), NULL, NULL},
      {"ideal", FIELD_LIST, offsetof(Settings, ideal), NULL, NULL},
      {"motors", FIELD_RECORDS, offsetof(Settings, motors), &motor, NULL}};
  const Schema file = {SETTINGS_FILE, offsetof(Settings, document), of_file, COUNT_OF(of_file)};
  list_figures(of_motor + 1, offsetof(MotorEntry, figures));
  list_figures(of_file + 7, offsetof(Settings, figures));

  settings->document = document_open(path, error);
  if (!settings->document || !document_read(settings, &file, settings->document, error)) {
    return false;
  }
  if (settings->format.text && strcmp(settings->format.text, "1") != 0) {
    return FAIL_AT(error, &settings->format, "this jcbsim reads format 1; install a newer one");
  }
  const char* base = settings->base.text;
  if (base && strcmp(base, "fixed") != 0 && strcmp(base, "floating") != 0) {
    return FAIL_AT(error, &settings->base, "write fixed or floating");
  }
  const char* supervisor = settings->supervisor.text;
  if (supervisor && strcmp(supervisor, "joints") != 0 && !settings_unsupervised(settings)) {
    return FAIL_AT(error, &settings->supervisor, "write joints or none");
  }
  if (settings_unsupervised(settings) && !settings->firmware.text) {
    return FAIL_AT(error, &settings->supervisor,
                   "the JCB needs one; name your own image with 'firmware', or start from 'jcbsim "
                   "new --own-firmware'");
  }
  return settings->model.text ||
         FAIL_AT(error, &settings->source, "'model' is missing; give the path of the robot's file");
}

void settings_free(Settings* settings) {
  if (settings->document) document_close(settings->document);
}

static const char* unit_of(int figure, const Axis* axis) {
  return axis->turns ? figures[figure].turning : figures[figure].linear;
}

static bool apply(Axis* axis, const Source* sources, Error* error) {
  for (int i = 0; i < FIGURES; i++) {
    if (!sources[i].text) continue;
    double* value = &axis->motor.value[i];
    if (!read_between(value, &sources[i], unit_of(i, axis), figures[i].least, figures[i].most,
                      error)) {
      return false;
    }
    if ((i == MOTOR_BITS || i == JOINT_BITS) && *value != floor(*value)) {
      return FAIL_AT(error, &sources[i], "give a whole number");
    }
    axis->motor.origin[i] = STATED;
  }
  return true;
}

// By the name of its actuator, or else of the joint that it alone drives.
static int find_axis(const Plan* plan, const Source* name, Error* error) {
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < plan->axis_count; i++) {
    if (!strcmp(plan->axes[i].name, name->text)) return i;
    suggestion_offer(&suggestion, plan->axes[i].name);
  }
  const int joint = mj_name2id(plan->m, mjOBJ_JOINT, name->text);
  int found = -1;
  for (int i = 0, count = 0; joint >= 0 && i < plan->axis_count; i++) {
    if (plan->axes[i].joint == joint) found = count++ ? -1 : i;
  }
  if (found >= 0) return found;
  error_set(error, "no drive is named '%s'", name->text);
  suggestion_append(error, &suggestion, "a drive has the name of its actuator");
  error_locate(error, name);
  return -1;
}

bool settings_apply(Plan* plan, Error* error) {
  const Settings* settings = plan->settings;
  for (int i = 0; i < plan->axis_count; i++) {
    if (!apply(&plan->axes[i], settings->figures, error)) return false;
  }
  AUTO_FREE int* lines = allocate((size_t)plan->axis_count, sizeof(int));
  for (int i = 0; i < settings->motors.count; i++) {
    const MotorEntry* entry = (const MotorEntry*)settings->motors.items + i;
    if (!entry->joints.count) {
      return FAIL_AT(error, &entry->source, "no joint has this motor; list some under 'joints'");
    }
    for (int j = 0; j < entry->joints.count; j++) {
      const Source* name = &entry->joints.items[j];
      const int axis = find_axis(plan, name, error);
      if (axis < 0) return false;
      if (lines[axis]) {
        return FAIL_AT(error, name, "'%s' has a motor on line %d already; list it once", name->text,
                       lines[axis]);
      }
      lines[axis] = name->line;
      if (!apply(&plan->axes[axis], entry->figures, error)) return false;
    }
  }
  return true;
}

//---------------------------------- Writing -------------------------------------------------------

static bool same_figure(const Axis* a, const Axis* b, int figure) {
  return a->motor.origin[figure] == b->motor.origin[figure] &&
         a->motor.value[figure] == b->motor.value[figure] &&
         (!a->motor.origin[figure] || unit_of(figure, a) == unit_of(figure, b));
}

static bool same_motor(const Axis* a, const Axis* b) {
  for (int i = 0; i < FIGURES; i++) {
    if (!same_figure(a, b, i)) return false;
  }
  return true;
}

static bool is_common(const Plan* plan, int figure) {
  for (int i = 1; i < plan->axis_count; i++) {
    if (!same_figure(plan->axes, &plan->axes[i], figure)) return false;
  }
  return true;
}

static const char* figure_text(Plan* plan, const Axis* axis, int figure) {
  const char* unit = unit_of(figure, axis);
  return PLAN_TEXT(plan, "%s: %g%s%s", figures[figure].key, axis->motor.value[figure],
                   unit ? " " : "", unit ? unit : "");
}

static void write_motor(FILE* out, Plan* plan, const Axis* axis) {
  int column = fprintf(out, "  - joints: [");
  for (const Axis* other = axis; other < plan->axes + plan->axis_count; other++) {
    if (!same_motor(axis, other)) continue;
    const char* name = plan_yaml(plan, other->name);
    if (other > axis && column + (int)strlen(name) > 96) {
      column = fprintf(out, ",\n%13s", "");
    } else if (other > axis) {
      column += fprintf(out, ", ");
    }
    column += fprintf(out, "%s", name);
  }
  fputs("]\n", out);
  int stated = 0;
  for (int i = 0; i < FIGURES; i++) {
    if (axis->motor.origin[i] != STATED) continue;
    fprintf(out, "%s%s", stated++ ? ", " : "    # from the model: ", figure_text(plan, axis, i));
  }
  if (stated) fputc('\n', out);
  for (int i = 0; i < FIGURES; i++) {
    if (axis->motor.origin[i] != GUESSED || is_common(plan, i)) continue;
    fprintf(out, "    %s  # guess\n", figure_text(plan, axis, i));
  }
}

void settings_write(FILE* out, Plan* plan) {
  const Settings* settings = plan->settings;
  fputs(
      "# What the robot's model does not say. Replace each guess with the data sheet's figure, and "
      "run\n"
      "# `jcbsim new . --update`: drives, sensors and the firmware's parameters all follow from "
      "here.\n"
      "# Figures are at the joint. One that is given here goes before the model's.\n"
      "format: 1\n",
      out);
  fprintf(out, "model: %s\n", plan_yaml(plan, settings->model.text));
  if (settings_unsupervised(settings)) {
    fprintf(out, "firmware: %s\nsupervisor: none\n", settings->firmware.text);
  }
  if (plan->is_urdf) fprintf(out, "base: %s  # guess\n", plan->base ? "floating" : "fixed");
  for (int i = 0; i < settings->ideal.count; i++) {
    fprintf(out, "%s%s", i ? ", " : "ideal: [", plan_yaml(plan, settings->ideal.items[i].text));
  }
  if (settings->ideal.count) fputs("]\n", out);
  fputs("\n# For every motor that has no figure of its own.\n", out);
  for (int i = 0; i < FIGURES; i++) {
    if (plan->axes->motor.origin[i] != GUESSED || !is_common(plan, i)) continue;
    fprintf(out, "%s  # guess\n", figure_text(plan, plan->axes, i));
  }
  fputs("\nmotors:\n", out);
  for (int i = 0; i < plan->axis_count; i++) {
    int first = 0;
    while (!same_motor(&plan->axes[first], &plan->axes[i])) first++;
    if (first == i) write_motor(out, plan, &plan->axes[i]);
  }
}
