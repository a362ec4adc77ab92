// TI's DRV8323S three-phase gate driver. The register map and registers 5 and 6 are those of data
// sheet SLVSDJ3B. We assume that registers 3 and 4 are as on the DRV835x; its timings, its
// undervoltage limits and its reactions to faults are our assumptions too.
//
// It lacks the 1x and the independent PWM mode, and amplifiers that are unidirectional or across
// the MOSFETs. The gate currents, the drive, dead and deglitch times are stored and do nothing.
#include "plugin/gate_driver.h"
#include "plugin/node.h"

enum {
  STATUS_1,
  STATUS_2,
  CONTROL,
  HIGH_SIDE,
  LOW_SIDE,
  OVERCURRENT,
  AMPLIFIERS,
  REGISTER_COUNT = 8
};
enum { FAULT = 0x400, VDS_OCP = 0x200, GDF = 0x100, UVLO = 0x80, OTSD = 0x40 };     // STATUS_1
enum { SA_OC = 0x400, OTW = 0x80, VGS_HA = 0x20 };                                  // STATUS_2
enum { DIS_GDF = 0x100, PWM_3X = 0x20, PWM_OTHER = 0x40, COAST = 4, CLR_FLT = 1 };  // CONTROL
enum { LOCK = 0x700, LOCKED = 0x600, UNLOCKED = 0x300 };                            // HIGH_SIDE
enum { CBC = 0x400, TRETRY = 0x400 };  // LOW_SIDE, OVERCURRENT
enum { CSA_FET = 0x400, VREF_DIV = 0x200, DIS_SEN = 0x20, CSA_CAL_A = 0x10 };  // AMPLIFIERS
enum { MODE_LATCH, MODE_RETRY, MODE_REPORT, MODE_OFF };
enum { READ = 0x8000, DATA = 0x7FF };
enum { LINE_ENABLE, LINE_FAULT, LINE_COUNT };
enum { INPUTS_ANY, INPUTS_THREE, INPUTS_SIX };
enum { SHORTEST_RESET_NS = 8000, LONGEST_RESET_NS = 40000, WAKE_NS = 1000000 };
enum { FAULT_OVERCURRENT = JCBSIM_FAULT_OWN, FAULT_OVERHEAT, FAULT_GATE };

static const uint16_t DEFAULTS[REGISTER_COUNT] = {0, 0, 0, 0x3FF, 0x7FF, 0x159, 0x283};
static const double VDS_LEVELS[16] = {0.06, 0.13, 0.2,  0.26, 0.31, 0.45, 0.53, 0.6,
                                      0.68, 0.75, 0.94, 1.13, 1.3,  1.5,  1.7,  1.88};
static const double UVLO_FALLING = 5.6;
static const double UVLO_RISING = 5.8;

typedef struct {
  JcbsimGateDriver gate;
  int inputs;
} Chip;

typedef struct {
  JcbsimGateState gate;
  int64_t disabled_ns;  // when ENABLE fell
  int64_t ready_ns;     // when it has woken
  int64_t retry_ns;     // when an overcurrent ends by itself, or 0
  uint16_t registers[REGISTER_COUNT];
  uint16_t reply;
  uint8_t command;  // the first byte of a frame
  bool disabled, undervoltage;
  bool tripped, reported;  // by an overcurrent: it has shut down; nFAULT shows it
} State;

static const JcbsimAttribute attributes[] = {
    JCBSIM_GATE_ATTRIBUTES,
    {"inputs", JCBSIM_CHOICE, offsetof(Chip, inputs), "any or three or six", 0, 0, INPUTS_ANY,
     NULL},
};

static const JcbsimChannel channels[] = {JCBSIM_GATE_CHANNELS};

static void clear_faults(State* state) {
  state->registers[STATUS_1] = state->registers[STATUS_2] = 0;
  state->tripped = state->reported = false;
  state->retry_ns = 0;
}

static void reset(const JcbsimPart* device, void* own) {
  (void)device;
  State* state = own;
  clear_faults(state);
  for (int i = 0; i < REGISTER_COUNT; i++) state->registers[i] = DEFAULTS[i];
}

// A short pulse clears the faults, and a longer one is sleep, which forgets the registers.
static void follow_enable(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  State* state = jcbsim_state_of(device, step);
  const bool disabled = device->line_count && !jcbsim_line_level(device, LINE_ENABLE, step);
  if (disabled == state->disabled) return;
  state->disabled = disabled;
  if (disabled) {
    state->disabled_ns = time_ns ? time_ns : -WAKE_NS;
  } else if (time_ns - state->disabled_ns > LONGEST_RESET_NS) {
    reset(device, state);
    state->ready_ns = time_ns + WAKE_NS;
  } else if (time_ns - state->disabled_ns >= SHORTEST_RESET_NS) {
    clear_faults(state);
  }
}

static void look_for_overcurrent(const Chip* chip, const JcbsimStep* step,
                                 const JcbsimPhases* phases, int64_t time_ns) {
  State* state = jcbsim_state_of(&chip->gate.device, step);
  uint16_t* registers = state->registers;
  const int mode = registers[OVERCURRENT] >> 6 & 3;
  if (mode == MODE_OFF) return;
  unsigned switches = 0;
  unsigned shunts = 0;
  if (chip->gate.rds_on > 0) {
    const double limit = VDS_LEVELS[registers[OVERCURRENT] & 15] / chip->gate.rds_on;
    switches = jcbsim_gate_overloads(&state->gate, phases, limit, time_ns);
  }
  if (chip->gate.shunt > 0 && !(registers[AMPLIFIERS] & DIS_SEN)) {
    const double limit = 0.25 * (1 + (registers[AMPLIFIERS] & 3)) / chip->gate.shunt;
    shunts = jcbsim_gate_overloads(&state->gate, phases, limit, time_ns) & 0x15;  // low sides
  }
  if (jcbsim_fault_hit(&chip->gate.device, step, FAULT_OVERCURRENT)) switches |= 32;
  if (!switches && !shunts) return;

  if (switches) registers[STATUS_1] |= (uint16_t)(VDS_OCP | switches);
  for (int i = 0; i < 3; i++)
    if (shunts & 16U >> 2 * i) registers[STATUS_2] |= (uint16_t)(SA_OC >> i);
  state->reported = true;
  state->tripped = mode != MODE_REPORT;
  if (mode != MODE_RETRY) return;
  int64_t wait_ns = registers[OVERCURRENT] & TRETRY ? 50000 : 4000000;
  if (registers[LOW_SIDE] & CBC && chip->gate.pwm_period_ns < wait_ns)
    wait_ns = chip->gate.pwm_period_ns;
  state->retry_ns = time_ns + wait_ns;
}

// Undervoltage and heat stop it while they last, but their bits stay until they are cleared.
static bool look_for_faults(const JcbsimPart* device, const JcbsimStep* step, double supply,
                            int64_t time_ns) {
  State* state = jcbsim_state_of(device, step);
  uint16_t* registers = state->registers;
  if (state->retry_ns && time_ns >= state->retry_ns) {
    registers[STATUS_1] &= GDF | UVLO | OTSD;
    registers[STATUS_2] &= SA_OC / 4 - 1;
    state->tripped = state->reported = false;
    state->retry_ns = 0;
  }
  const bool hot = jcbsim_fault_hit(device, step, FAULT_OVERHEAT);
  state->undervoltage = supply < (state->undervoltage ? UVLO_RISING : UVLO_FALLING);
  registers[STATUS_1] |= (uint16_t)((hot ? OTSD : 0) | (state->undervoltage ? UVLO : 0));
  registers[STATUS_2] = (uint16_t)((registers[STATUS_2] & ~OTW) | (hot ? OTW : 0));
  if (jcbsim_fault_hit(device, step, FAULT_GATE) && !(registers[CONTROL] & DIS_GDF)) {
    registers[STATUS_1] |= GDF;
    registers[STATUS_2] |= VGS_HA;
  }
  return hot || state->undervoltage || registers[STATUS_1] & GDF;
}

static void update(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Chip* chip = (const Chip*)device;
  State* state = jcbsim_state_of(device, step);
  JcbsimGateState* gate = &state->gate;
  const uint16_t* registers = state->registers;
  const JcbsimPhases phases = jcbsim_gate_sense(device, step, time_ns);
  follow_enable(device, step, time_ns);
  const bool waking = !state->disabled && time_ns < state->ready_ns;
  const bool awake = !state->disabled && !waking;
  const bool stopped = awake && look_for_faults(device, step, phases.supply, time_ns);

  gate->due_ns = waking ? state->ready_ns : INT64_MAX;
  gate->open =
      !awake || stopped || state->tripped || registers[CONTROL] & COAST ? HAL_ALL_PHASES : 0;
  if (awake && !state->tripped) look_for_overcurrent(chip, step, &phases, time_ns);
  if (state->tripped) gate->open = HAL_ALL_PHASES;
  if (awake && state->retry_ns) gate->due_ns = state->retry_ns;

  // With the wrong mode for its wiring, a high input asks for both switches or for neither.
  gate->no_high_sides = chip->inputs == (registers[CONTROL] & PWM_3X ? INPUTS_SIX : INPUTS_THREE);
  gate->on = !gate->open;
  gate->gain = 5 << (registers[AMPLIFIERS] >> 6 & 3);
  gate->shorted = 0;
  for (int i = 0; i < 3; i++)
    gate->shorted |= (uint8_t)((!awake || registers[AMPLIFIERS] & CSA_CAL_A >> i) << i);
  gate->fault = stopped || (awake && state->reported);
  jcbsim_line_set(device, LINE_FAULT, step, !waking && gate->fault == 0, time_ns);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  update(device, step, step->start_ns);
}

static void write_register(const JcbsimNode* node, int address, uint16_t value) {
  State* state = jcbsim_state_of(node->device, node->step);
  uint16_t* registers = state->registers;
  const uint16_t lock = registers[HIGH_SIDE] & LOCK;
  if (address == CONTROL && value & CLR_FLT) clear_faults(state);
  if (address == CONTROL) value &= DATA / 2 - CLR_FLT;
  if (address >= CONTROL && lock == UNLOCKED) registers[address] = value;
  if (address == HIGH_SIDE) {
    const bool known = (value & LOCK) == LOCKED || (value & LOCK) == UNLOCKED;
    registers[HIGH_SIDE] =
        (uint16_t)((registers[HIGH_SIDE] & ~LOCK) | (known ? value & LOCK : lock));
  }
  if (registers[CONTROL] & PWM_OTHER) {
    jcbsim_not_simulated(node->device, node->step, "the 1x or the independent PWM mode");
  }
  if (((const JcbsimGateDriver*)node->device)->shunt > 0 &&
      (registers[AMPLIFIERS] & (CSA_FET | VREF_DIV)) != VREF_DIV) {
    jcbsim_not_simulated(node->device, node->step, "CSA_FET = 1 or VREF_DIV = 0");
  }
}

// The reply is the register as it was, in the same frame. Asleep it leaves the data line high.
static uint8_t spi_exchange(const JcbsimNode* node, uint8_t byte, int position) {
  State* state = jcbsim_state_of(node->device, node->step);
  if (state->disabled || node->time_ns < state->ready_ns) return 0xFF;
  if (position == 0) state->command = byte;
  const uint16_t word = (uint16_t)(state->command << 8 | byte);
  const int address = word >> 11 & 15;
  if (position > 1) {
    jcbsim_not_simulated(node->device, node->step, "a frame of more than 16 bits");
  } else if (address >= REGISTER_COUNT || (address == REGISTER_COUNT - 1 && !(word & READ))) {
    jcbsim_not_simulated(node->device, node->step, "the reserved register 0x%02X", address);
  } else if (position == 0) {
    const bool fault = address == STATUS_1 && state->gate.fault != 0;
    state->reply = (uint16_t)(state->registers[address] | (fault ? FAULT : 0));
    return (uint8_t)(state->reply >> 8);
  } else if (!(word & READ)) {
    write_register(node, address, word & DATA);
    update(node->device, node->step, node->time_ns);
  }
  return (uint8_t)state->reply;
}

static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, JcbsimError* error) {
  return jcbsim_gate_plug(device, other, LINE_COUNT, system, error);
}

static const JcbsimFaultKind faults[] = {
    {FAULT_OVERCURRENT, "overcurrent", JCBSIM_LASTS, JCBSIM_NO_VALUE,
     "Phase a's high side reads as overloaded."},
    {FAULT_OVERHEAT, "overheat", JCBSIM_LASTS, JCBSIM_NO_VALUE, "It warns and shuts down."},
    {FAULT_GATE, "gate_fault", JCBSIM_LASTS, JCBSIM_NO_VALUE,
     "A gate drive fault, or GVDD undervoltage."},
    {0}};

static const JcbsimNodeType on_bus = {.spi_exchange = spi_exchange};

static const JcbsimDeviceType drv8323_type = {
    .info = JCBSIM_TYPE("drv8323", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Chip),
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
JCBSIM_REGISTER(drv8323_type)
