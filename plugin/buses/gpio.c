// A digital line: from a board's output, a part or a joint's limit switch, to boards and parts.
#include "plugin/core/fault.h"
#include "plugin/core/tap_hooks.h"
#include "plugin/sensor.h"

// A board sees this late what another output did, so that no loop of them stops the time.
enum { EDGE_DELAY_NS = 1000 };

enum { MAX_PARTS = 32 };

typedef struct {
  JcbsimPart device;
  int pull;
  double min, max;
  JcbsimMount mount;  // of a limit switch
  int driver;         // a board or a part, or NONE
  int drain_count, drains[MAX_PARTS];
  int listener_count, listeners[MAX_PARTS];
} Gpio;

typedef struct {
  double level;     // channel
  int driven;       // 0 or 1, or NONE
  int stuck;        // likewise
  uint32_t pulled;  // a bit for each of the drains that pulls it low
} GpioState;

static const JcbsimAttribute attributes[] = {
    {"pull", JCBSIM_CHOICE, offsetof(Gpio, pull), "down or up", 0, 0, 0, NULL},
    {"min", JCBSIM_NUMBER, offsetof(Gpio, min), "rad or m", -1e12, 1e12, -INFINITY, NULL},
    {"max", JCBSIM_NUMBER, offsetof(Gpio, max), "rad or m", -1e12, 1e12, INFINITY, NULL},
};

static const JcbsimChannel channels[] = {{"level", NULL, NULL}};

static bool is_switch(const Gpio* line) {
  return isfinite(line->min) || isfinite(line->max);
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Gpio* line = (Gpio*)device;
  line->driver = NONE;
  if (line->min >= line->max) return FAIL(error, "min is not below max: give the free travel");
  if (is_switch(line)) return jcbsim_mount(&line->mount, device, JCBSIM_ON_JOINT, system, m, error);
  return m->sensor_objtype[device->element] == mjOBJ_UNKNOWN ||
         FAIL(error, "a limit switch needs to know where it closes: give it min, max or both");
}

static bool connect_output(JcbsimPart* line, const JcbsimPart* board, int pin, JcbsimSystem* system,
                           Error* error) {
  (void)pin;
  Gpio* own = (Gpio*)line;
  if (is_switch(own)) {
    return FAIL(error, "'%s' is a limit switch, but falls on an output: reorder the tuple",
                line->name);
  }
  if (own->driver != NONE) {
    return FAIL(error, "line '%s' is already driven by %s '%s': keep one output on it", line->name,
                jcbsim_kind(system->devices[own->driver]), system->devices[own->driver]->name);
  }
  own->driver = board->index;
  return true;
}

bool jcbsim_plug_line(JcbsimPart* device, JcbsimPart* other, JcbsimLineRole role, int most,
                      JcbsimSystem* system, Error* error) {
  if (!jcbsim_is(other, "gpio") || device->line_count >= most ||
      device->line_count == JCBSIM_MAX_LINES) {
    return FAIL(error,
                "its tuple lists %s '%s', and it has pins for %d jcbsim.gpio: remove that element",
                jcbsim_kind(other), other->name, most);
  }
  Gpio* line = (Gpio*)other;
  device->lines[device->line_count++] = other->index;
  if (role == JCBSIM_DRIVES) return connect_output(other, device, 0, system, error);
  if (line->drain_count + line->listener_count == MAX_PARTS) {
    return FAIL(error, "line '%s' has %d parts already: add another", other->name, MAX_PARTS);
  }
  if (role == JCBSIM_LISTENS) {
    line->listeners[line->listener_count++] = device->index;
    return true;
  }
  line->drains[line->drain_count++] = device->index;
  return line->pull ||
         FAIL(error, "it can only pull line '%s' low: give that pull=\"up\", or reorder the tuple",
              other->name);
}

static void reset(const JcbsimPart* device, void* state) {
  *(GpioState*)state = (GpioState){((const Gpio*)device)->pull, NONE, NONE, 0};
}

static void show_level(const JcbsimPart* line, const JcbsimStep* step, int64_t time_ns) {
  tap_level(line->index, ((const GpioState*)jcbsim_state_of(line, step))->level != 0, time_ns);
}

// Whether the level has changed.
static bool settle(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Gpio* line = (const Gpio*)device;
  GpioState* state = jcbsim_state_of(device, step);
  int level = state->driven == NONE ? line->pull : state->driven;
  if (state->pulled) level = 0;
  if (state->stuck != NONE) level = state->stuck;
  if (state->level == level) return false;
  state->level = level;
  show_level(device, step, time_ns);
  for (int i = 0; i < line->listener_count; i++) {
    const JcbsimPart* part = step->system->devices[line->listeners[i]];
    if (part->type->line_changed) part->type->line_changed(part, step, time_ns);
  }
  return true;
}

static void alert_boards(const JcbsimStep* step, int64_t time_ns) {
  const JcbsimSystem* system = step->system;
  for (int i = system->first[JCBSIM_PHASE_BOARD]; i < system->count; i++) {
    const JcbsimPart* board = system->devices[i];
    if (board->watches_lines) board->type->alert(jcbsim_state_of(board, step), time_ns);
  }
}

void jcbsim_line_set(const JcbsimPart* device, int line, const JcbsimStep* step, bool level,
                     int64_t time_ns) {
  if (line >= device->line_count) return;
  const Gpio* own = (const Gpio*)step->system->devices[device->lines[line]];
  GpioState* state = jcbsim_state_of(&own->device, step);
  const bool drives = own->driver == device->index;
  if (drives) state->driven = level;
  for (int i = 0; i < own->drain_count; i++) {
    if (own->drains[i] == device->index)
      state->pulled = (state->pulled & ~(1U << i)) | (uint32_t)!level << i;
  }
  if (settle(&own->device, step, time_ns))
    alert_boards(step, time_ns + (drives ? 0 : EDGE_DELAY_NS));
}

bool jcbsim_line_level(const JcbsimPart* device, int line, const JcbsimStep* step) {
  return ((const GpioState*)jcbsim_state_of(step->system->devices[device->lines[line]], step))
             ->level != 0;
}

// `level` is 0 or 1, or NONE to let the line float.
static void drive(const JcbsimPart* line, const JcbsimStep* step, int level, int64_t time_ns) {
  GpioState* state = jcbsim_state_of(line, step);
  if (state->driven == level) return;
  state->driven = level;
  settle(line, step, time_ns);
  alert_boards(step, time_ns + EDGE_DELAY_NS);
}

static void write_level(const JcbsimPart* line, const JcbsimStep* step, const void* registers,
                        int64_t time_ns) {
  drive(line, step, ((const HalOutput*)registers)->level != 0, time_ns);
}

static void release(const JcbsimPart* line, const JcbsimStep* step, int64_t time_ns) {
  drive(line, step, NONE, time_ns);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Gpio* line = (const Gpio*)device;
  GpioState* state = jcbsim_state_of(device, step);
  const JcbsimActiveFault* stuck = jcbsim_fault_hit(device, step, JCBSIM_FAULT_STUCK);
  state->stuck = stuck ? stuck->value >= 0.5 : NONE;
  if (is_switch(line)) {
    const double position = step->d->qpos[line->mount.qpos];
    state->driven = position < line->min || position > line->max ? !line->pull : NONE;
  }
  if (!settle(device, step, step->start_ns) && step->start_ns == 0) show_level(device, step, 0);
}

static void read_level(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                       int64_t time_ns) {
  (void)time_ns;
  ((HalInput*)registers)->level = ((const GpioState*)jcbsim_state_of(device, step))->level != 0;
}

static const JcbsimFaultKind faults[] = {{JCBSIM_FAULT_STUCK, "stuck", JCBSIM_LASTS, "1", 0, 1,
                                          JCBSIM_REQUIRED, "The line stays at level `value`."},
                                         {0}};

static const JcbsimConnector connectors[] = {
    {.kind = HAL_INPUT, .read = read_level},
    {HAL_OUTPUT, JCBSIM_OR, connect_output, NULL, write_level, release},
    {0}};

static const JcbsimDeviceType gpio_type = {
    .info = JCBSIM_TYPE("gpio", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Gpio),
    .state_size = sizeof(GpioState),
    .traits = JCBSIM_IS_LINE,
    .faults = faults,
    .configure = configure,
    .reset = reset,
    .advance = advance,
    .connectors = connectors,
};
JCBSIM_REGISTER(gpio_type)
