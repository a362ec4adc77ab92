// TI's DRV8301 three-phase gate driver, after data sheet SLOS719F. We assume the device ID 1, and
// that OC_ADJ_SET starts at 16.
//
// It has all four registers. It lacks the DC_CAL pin, GVDD overvoltage and the buck converter.
// GATE_CURRENT and PWM_MODE are stored and do nothing.
#include "plugin/gate_driver.h"
#include "plugin/node.h"

enum { STATUS_1, STATUS_2, CONTROL_1, CONTROL_2, REGISTER_COUNT };
enum { FAULT = 0x400, GVDD_UV = 0x200, PVDD_UV = 0x100, OTSD = 0x80, OTW = 0x40, FET_OC = 0x3F };
enum { GATE_RESET = 4 };                    // CONTROL_1
enum { OC_TOFF = 0x40, DC_CAL_SHIFT = 4 };  // CONTROL_2
enum { MODE_LIMIT, MODE_LATCH, MODE_REPORT, MODE_OFF };
enum { WARN_OF_BOTH, WARN_OF_HEAT };
enum { READ = 0x8000, FRAME_FAULT = 0x8000, DATA = 0x7FF };
enum { LINE_ENABLE, LINE_FAULT, LINE_WARNING, LINE_COUNT };
enum { QUICK_RESET_NS = 10000, FULL_RESET_NS = 20000, WAKE_NS = 10000000, OFF_TIME_NS = 64000 };
enum { FAULT_OVERCURRENT = JCBSIM_FAULT_OWN, FAULT_OVERHEAT, FAULT_GATE };

// The data sheet gives neither the device's ID nor the first OC_ADJ_SET.
static const uint16_t DEFAULTS[REGISTER_COUNT] = {0, 1, 16 << 6, 0};
static const double VDS_LEVELS[32] = {0.060, 0.068, 0.076, 0.086, 0.097, 0.109, 0.123, 0.138,
                                      0.155, 0.175, 0.197, 0.222, 0.250, 0.282, 0.317, 0.358,
                                      0.403, 0.454, 0.511, 0.576, 0.648, 0.730, 0.822, 0.926,
                                      1.043, 1.175, 1.324, 1.491, 1.679, 1.892, 2.131, 2.400};
static const double PVDD_FALLING = 5.9;
static const double PVDD_RISING = 6;

typedef struct {
  JcbsimGateState gate;
  int64_t disabled_ns;  // when EN_GATE fell
  int64_t ready_ns;     // when it has woken
  int64_t limit_ns;     // until when an overcurrent is shown, and `limited` holds
  uint16_t registers[REGISTER_COUNT];
  uint16_t command, reply;   // the reply goes out during the next command
  uint8_t latched, limited;  // phases that an overcurrent holds open
  bool disabled, undervoltage, half_way;
  bool hung;  // until the next undervoltage
} State;

static const JcbsimAttribute attributes[] = {JCBSIM_GATE_ATTRIBUTES};
static const JcbsimChannel channels[] = {JCBSIM_GATE_CHANNELS};

static void clear_faults(State* state) {
  state->registers[STATUS_1] = 0;
  state->latched = 0;
}

static void reset(const JcbsimPart* device, void* own) {
  (void)device;
  State* state = own;
  clear_faults(state);
  state->reply = 0;
  for (int i = 0; i < REGISTER_COUNT; i++) state->registers[i] = DEFAULTS[i];
}

// A pulse between a quick and a full reset can hang the real chip, and always hangs this one.
static void follow_enable(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  State* state = jcbsim_state_of(device, step);
  const bool disabled = device->line_count && !jcbsim_line_level(device, LINE_ENABLE, step);
  if (disabled == state->disabled) return;
  state->disabled = disabled;
  if (disabled) {
    state->disabled_ns = time_ns ? time_ns : -WAKE_NS;
  } else if (time_ns - state->disabled_ns < QUICK_RESET_NS) {
    clear_faults(state);
  } else if (time_ns - state->disabled_ns <= FULL_RESET_NS) {
    state->hung = true;
  } else {
    reset(device, state);
    state->ready_ns = time_ns + WAKE_NS;
  }
}

static void look_for_overcurrent(const JcbsimGateDriver* chip, const JcbsimStep* step,
                                 const JcbsimPhases* phases, int64_t time_ns) {
  State* state = jcbsim_state_of(&chip->device, step);
  uint16_t* registers = state->registers;
  const int mode = registers[CONTROL_1] >> 4 & 3;
  if (mode == MODE_OFF) return;
  unsigned switches = jcbsim_fault_hit(&chip->device, step, FAULT_OVERCURRENT) ? 32 : 0;
  if (chip->rds_on > 0) {
    const double limit = VDS_LEVELS[registers[CONTROL_1] >> 6] / chip->rds_on;
    switches |= jcbsim_gate_overloads(&state->gate, phases, limit, time_ns);
  }
  if (!switches) return;

  uint8_t legs = 0;
  for (int i = 0; i < 3; i++) legs |= (uint8_t)(((switches & 48U >> 2 * i) != 0) << i);
  registers[STATUS_1] |= (uint16_t)switches;
  if (mode == MODE_LATCH) state->latched |= legs;
  if (mode == MODE_LIMIT) state->limited |= legs;
  const bool by_cycle = mode == MODE_LIMIT && !(registers[CONTROL_2] & OC_TOFF);
  state->limit_ns =
      time_ns + (by_cycle && chip->pwm_period_ns < OFF_TIME_NS ? chip->pwm_period_ns : OFF_TIME_NS);
}

static bool is_awake(const State* state, int64_t time_ns) {
  return !state->disabled && !state->undervoltage && !state->hung && time_ns >= state->ready_ns;
}

static void update(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  State* state = jcbsim_state_of(device, step);
  JcbsimGateState* gate = &state->gate;
  uint16_t* registers = state->registers;
  const JcbsimPhases phases = jcbsim_gate_sense(device, step, time_ns);
  follow_enable(device, step, time_ns);
  state->undervoltage = phases.supply < (state->undervoltage ? PVDD_RISING : PVDD_FALLING);
  if (state->undervoltage) {
    reset(device, state);
    registers[STATUS_1] = PVDD_UV;
    state->hung = false;
  }
  const bool awake = is_awake(state, time_ns);
  const bool hot = awake && jcbsim_fault_hit(device, step, FAULT_OVERHEAT);
  const bool weak = awake && jcbsim_fault_hit(device, step, FAULT_GATE);
  registers[STATUS_1] = (uint16_t)((registers[STATUS_1] & ~(OTW | GVDD_UV)) |
                                   (hot ? OTSD | OTW : 0) | (weak ? GVDD_UV : 0));
  const bool stopped = !awake || weak || registers[STATUS_1] & OTSD;

  if (time_ns >= state->limit_ns) state->limited = 0;
  gate->due_ns = time_ns < state->ready_ns ? state->ready_ns : INT64_MAX;
  gate->open = stopped ? HAL_ALL_PHASES : state->latched | state->limited;
  if (awake) look_for_overcurrent((const JcbsimGateDriver*)device, step, &phases, time_ns);
  gate->open |= state->latched | state->limited;
  if (time_ns < state->limit_ns && state->limit_ns < gate->due_ns) gate->due_ns = state->limit_ns;

  gate->on = !gate->open;
  gate->gain = 10 << (registers[CONTROL_2] >> 2 & 3);

  // Which two phases have its amplifiers is up to the board, so all three are amplified.
  const int calibrating = registers[CONTROL_2] >> DC_CAL_SHIFT & 3;
  gate->shorted = !awake || calibrating == 3 ? HAL_ALL_PHASES : 0;
  gate->fault = state->latched || (stopped && !state->disabled && time_ns >= state->ready_ns);
  const int warnings = registers[CONTROL_2] & 3;
  const bool warns =
      (hot && warnings <= WARN_OF_HEAT) || (time_ns < state->limit_ns && warnings != WARN_OF_HEAT);
  jcbsim_line_set(device, LINE_FAULT, step, !stopped && !state->latched, time_ns);
  jcbsim_line_set(device, LINE_WARNING, step, !warns, time_ns);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  update(device, step, step->start_ns);
}

// A write is answered with the first status register, and only a read clears its overcurrents.
static void obey(const JcbsimNode* node) {
  State* state = jcbsim_state_of(node->device, node->step);
  uint16_t* registers = state->registers;
  const bool reads = state->command & READ;
  int address = state->command >> 11 & 15;
  if (address >= REGISTER_COUNT) {
    jcbsim_not_simulated(node->device, node->step, "the undocumented register 0x%02X", address);
    return;
  }
  if (!reads && address >= CONTROL_1) {
    registers[address] = state->command & DATA;
    if (registers[CONTROL_1] & GATE_RESET) clear_faults(state);
    registers[CONTROL_1] &= DATA - GATE_RESET;
    const int calibrating = registers[CONTROL_2] >> DC_CAL_SHIFT & 3;
    if (calibrating == 1 || calibrating == 2) {
      jcbsim_not_simulated(node->device, node->step, "DC_CAL of one amplifier alone");
    }
    update(node->device, node->step, node->time_ns);
  }
  if (!reads) address = STATUS_1;
  const bool fault = address == STATUS_1 && state->gate.fault != 0;
  state->reply = (uint16_t)(address << 11 | registers[address] | (fault ? FAULT : 0));
  if (reads && address == STATUS_1) registers[STATUS_1] &= DATA - FET_OC - PVDD_UV;
}

static uint8_t spi_exchange(const JcbsimNode* node, uint8_t byte, int position) {
  State* state = jcbsim_state_of(node->device, node->step);
  if (!is_awake(state, node->time_ns)) return 0xFF;
  if (position > 1) {
    jcbsim_not_simulated(node->device, node->step, "a frame of more than 16 bits");
    return 0;
  }
  if (position == 0 && state->half_way) state->reply = FRAME_FAULT;
  const uint8_t out = (uint8_t)(position ? state->reply : state->reply >> 8);
  state->command = (uint16_t)(state->command << 8 | byte);
  state->half_way = position == 0;
  if (position) obey(node);
  return out;
}

static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, JcbsimError* error) {
  return jcbsim_gate_plug(device, other, LINE_COUNT, system, error);
}

static const JcbsimFaultKind faults[] = {
    {FAULT_OVERCURRENT, "overcurrent", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL},
    {FAULT_OVERHEAT, "overheat", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL},
    {FAULT_GATE, "gate_fault", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL},
    {0}};

static const JcbsimNodeType on_bus = {.spi_exchange = spi_exchange};

static const JcbsimDeviceType drv8301_type = {
    .info = JCBSIM_TYPE("drv8301", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(JcbsimGateDriver),
    .state_size = sizeof(State),
    .faults = faults,
    .configure = jcbsim_gate_configure,
    .plug = plug,
    .lack = jcbsim_gate_lack,
    .reset = reset,
    .advance = advance,
    .due_offset = offsetof(State, gate.due_ns),
    .run = update,
    .line_changed = update,
    .node = &on_bus,
};
JCBSIM_REGISTER(drv8301_type)
