#include "plugin/drives/supply.h"

#include "plugin/core/fault.h"
#include "plugin/core/host.h"
#include "plugin/drives/brake_resistor.h"
#include "plugin/drives/drive.h"
#include "plugin/node.h"

enum { MAX_DRIVES = 128 };
enum { REGISTER_MILLIVOLTS = 0, REGISTER_CENTIAMPS = 2, REGISTER_SWITCH = 4, REGISTER_COUNT };

typedef struct {
  JcbsimPart device;
  double voltage, resistance, capacitance;
  int starts_on, sinks;
  int resistor;  // or NONE
  int drive_count;
  int drives[MAX_DRIVES];
} Supply;

typedef struct {
  double voltage, current, power,
      on;  // channels; the voltage is the capacitor's, or else the battery's
  uint8_t pointer;
  JcbsimPower imposed;
} SupplyState;

static const JcbsimAttribute attributes[] = {
    {"voltage", JCBSIM_NUMBER, offsetof(Supply, voltage), "V", 0, 1e6, JCBSIM_REQUIRED, NULL},
    {"resistance", JCBSIM_NUMBER, offsetof(Supply, resistance), "Ω", 0, 1e6, 0, NULL},
    {"capacitance", JCBSIM_NUMBER, offsetof(Supply, capacitance), "F", 0, 1e6, 0,
     "of the DC link, behind the switch"},
    {"sinks", JCBSIM_CHOICE, offsetof(Supply, sinks), "no or yes", 0, 0, 1,
     "whether it takes current back; `no` needs a `capacitance`"},
    {"switch", JCBSIM_CHOICE, offsetof(Supply, starts_on), "off or on", 0, 0, 1, NULL},
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, NONE, NULL},
};

static const JcbsimChannel channels[] = {
    {"voltage", "V", NULL}, {"current", "A", NULL}, {"power", "W", NULL}, {"on", NULL, NULL}};

double supply_output(int supply, const JcbsimStep* step) {
  const Supply* own = (const Supply*)step->system->devices[supply];
  const SupplyState* state = jcbsim_state_of(&own->device, step);
  return own->capacitance > 0 ? state->voltage : state->on * state->voltage;
}

JcbsimPower* jcbsim_power(const mjModel* m, mjData* d, int device) {
  const JcbsimPart* part = host_device(m, d, device, NULL);
  if (!part) return NULL;
  void* state = d->plugin_state + part->state;
  if (jcbsim_is(part, "drive")) return &((DriveState*)state)->imposed;
  return jcbsim_is(part, "supply") ? &((SupplyState*)state)->imposed : NULL;
}

// The battery's, without load.
static double source_voltage(const Supply* supply, const JcbsimStep* step) {
  const SupplyState* state = jcbsim_state_of(&supply->device, step);
  const JcbsimActiveFault* brownout =
      jcbsim_fault_hit(&supply->device, step, JCBSIM_FAULT_BROWNOUT);
  if (brownout) return brownout->value;
  return state->imposed.sets_voltage ? state->imposed.voltage : supply->voltage;
}

static bool prepare(JcbsimPart* device, size_t* extra, Error* error) {
  Supply* supply = (Supply*)device;
  *extra = 0;
  supply->resistor = NONE;
  return supply->sinks || supply->capacitance > 0 ||
         FAIL(error,
              "what the drives give back has nowhere to go: add the capacitance of their DC link");
}

static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  Supply* supply = (Supply*)device;
  if (jcbsim_is(other, "brake_resistor")) {
    if (supply->resistor != NONE || supply->capacitance == 0) {
      return FAIL(error, "for brake resistor '%s' it needs a capacitance, and no other resistor",
                  other->name);
    }
    supply->resistor = other->index;
    return brake_resistor_attach(other, device, error);
  }
  if (!jcbsim_is(other, "drive")) return jcbsim_plug_chip(device, other, system, error);
  Drive* drive = (Drive*)other;
  if (drive->supply != NONE) {
    return FAIL(error, "drive '%s' is already on supply '%s': list it in one tuple only",
                other->name, system->devices[drive->supply]->name);
  }
  if (supply->drive_count == MAX_DRIVES) {
    return FAIL(error, "it feeds more than %d drives: add a second supply", MAX_DRIVES);
  }
  drive->supply = device->index;
  supply->drives[supply->drive_count++] = other->index;
  return true;
}

// The drives hold the capacitor's voltage for a whole step, and must not overshoot in answer to it.
static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  const Supply* supply = (const Supply*)device;
  const double h = system->timestep;
  double needed = 0;
  for (int i = 0; i < supply->drive_count; i++) {
    const Drive* drive = (const Drive*)system->devices[supply->drives[i]];
    const double impedance = drive->resistance + 2 * drive->inductance / h;
    if (impedance > 0) needed += h * (drive->stage == STAGE_THREE_PHASE ? 0.5 : 1) / impedance;
  }
  return supply->capacitance == 0 || supply->capacitance >= needed ||
         FAIL(
             error,
             "its capacitor is too small for a %g ms step: shorten the timestep, or give it %.2g F",
             h * 1e3, 1.05 * needed);
}

static void reset(const JcbsimPart* device, void* state) {
  const Supply* supply = (const Supply*)device;
  SupplyState* own = state;
  own->voltage = supply->starts_on || supply->capacitance == 0 ? supply->voltage : 0;
  own->on = supply->starts_on;
}

// Behind the switch. The battery's current follows from the voltage at the end of the step.
static void charge(const Supply* supply, const JcbsimStep* step) {
  SupplyState* state = jcbsim_state_of(&supply->device, step);
  const double h = step->system->timestep;
  const double elastance = h / supply->capacitance;
  double voltage = state->voltage;
  for (int i = 0; i < supply->drive_count; i++) {
    const DriveState* drive = jcbsim_state_of(step->system->devices[supply->drives[i]], step);
    voltage -= elastance * drive->supply_current;
  }
  const double source = source_voltage(supply, step);
  if (supply->resistor != NONE) {
    voltage = brake_resistor_drain(step->system->devices[supply->resistor], step, voltage,
                                   supply->capacitance);
  }
  state->current = state->on * (source - voltage) / (supply->resistance + elastance);
  if (!supply->sinks && state->current < 0) state->current = 0;
  state->voltage = fmax(0, voltage + elastance * state->current);
  state->power = state->voltage * state->current;
}

void supplies_finish(const JcbsimStep* step) {
  const JcbsimSystem* system = step->system;
  for (int i = system->first[JCBSIM_PHASE_SUPPLY]; i < system->first[JCBSIM_PHASE_SENSOR]; i++) {
    const Supply* supply = (const Supply*)system->devices[i];
    if (supply->device.info->channels == channels && supply->capacitance > 0) charge(supply, step);
  }
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Supply* supply = (const Supply*)device;
  SupplyState* state = jcbsim_state_of(device, step);
  if (state->imposed.sets_enabled) state->on = state->imposed.enabled;
  if (supply->capacitance > 0) return;
  double current = 0;
  double conductance = 0;
  for (int i = 0; i < supply->drive_count; i++) {
    const DriveState* drive = jcbsim_state_of(step->system->devices[supply->drives[i]], step);
    current += drive->supply_current;
    conductance += drive->conductance;
  }
  state->current = state->on * current;
  state->power = state->voltage * state->current;

  // The drives answer a change of voltage one step later. Allowing for that answer keeps the loop
  // stable at any resistance, and leaves the steady state V = V0 - R·I as it is.
  const double sagged = source_voltage(supply, step) - supply->resistance * state->current;
  state->voltage += (sagged - state->voltage) / (1 + supply->resistance * conductance);
  if (state->voltage < 0) state->voltage = 0;
}

static void i2c_write(const JcbsimNode* node, const uint8_t* data, int length) {
  SupplyState* state = jcbsim_state_of(node->device, node->step);
  if (length > 0) state->pointer = data[0];
  for (int i = 1; i < length; i++) {
    if (state->pointer++ == REGISTER_SWITCH) state->on = data[i] != 0;
  }
}

static void i2c_read(uint8_t* data, int length, const JcbsimNode* node) {
  SupplyState* state = jcbsim_state_of(node->device, node->step);
  uint8_t registers[REGISTER_COUNT];
  jcbsim_put_word(registers + REGISTER_MILLIVOLTS, state->voltage * 1000, 0, UINT16_MAX);
  jcbsim_put_word(registers + REGISTER_CENTIAMPS, state->current * 100, INT16_MIN, INT16_MAX);
  registers[REGISTER_SWITCH] = state->on != 0;
  jcbsim_read_registers(data, length, &state->pointer, registers, REGISTER_COUNT);
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_BROWNOUT, "brownout", JCBSIM_LASTS, "V", 0, 1e6, 0, "It sags to `value` volts."},
    {0}};

static const JcbsimNodeType node = {.i2c_write = i2c_write, .i2c_read = i2c_read};

static const JcbsimDeviceType supply_type = {
    .info = JCBSIM_TYPE("supply", attributes, channels),
    .phase = JCBSIM_PHASE_SUPPLY,
    .size = sizeof(Supply),
    .state_size = sizeof(SupplyState),
    .faults = faults,
    .prepare = prepare,
    .plug = plug,
    .verify = verify,
    .reset = reset,
    .advance = advance,
    .node = &node,
};
JCBSIM_REGISTER(supply_type)
