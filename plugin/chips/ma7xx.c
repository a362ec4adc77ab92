// MPS's MagAlpha MA702, MA730 and MA732 angle sensors on SPI. The protocol and the registers are
// those of the maker's own driver; we had no data sheet. We assume the filter
// (1 + 2τs)/(1 + τs)², with τ of 1 ms or on the MA730 17 ms, and no other delay.
//
// It lacks bias current trimming, the undocumented registers, and the ABZ, PWM and SSI pins, whose
// settings are stored and do nothing.
#include "plugin/node.h"
#include "plugin/sensor.h"

enum { MA702, MA730, MA732 };
enum {
  ZERO_LOW,
  ZERO_HIGH,
  TRIM,
  TRIM_AXES,
  PULSES_LOW,
  PULSES_HIGH,
  THRESHOLDS,
  DIRECTION = 0x09,
  FILTER = 0x0E,
  HYSTERESIS = 0x10,
  FIELD = 0x1B,
  REGISTER_COUNT = 32
};
enum { COMMAND_READ = 2, COMMAND_WRITE = 4 };
enum {
  REVERSED = 0x80,
  FIELD_HIGH = 0x80,
  FIELD_LOW = 0x40,
  HIGH_ABOVE_FIELD = 3,
  LOW_BELOW_FIELD = 2
};
enum { WRITE_NS = 20000000 };

static const uint8_t WRITABLE[REGISTER_COUNT] = {0xFF,
                                                 0xFF,
                                                 0xFF,
                                                 0x03,
                                                 0xFC,
                                                 0xFF,
                                                 0xFC,
                                                 [DIRECTION] = 0x80,
                                                 [FILTER] = 0xFF,
                                                 [HYSTERESIS] = 0xFF};

typedef struct {
  JcbsimEncoder encoder;
  int variant;
} Chip;

typedef struct {
  JcbsimEncoderState encoder;
  double lag, lag_rate;  // of the filter behind the magnet, at the start of the step
  double time_constant;
  int64_t written_ns;  // when the last write reaches its memory
  uint16_t reply;
  uint8_t registers[REGISTER_COUNT];
  uint8_t command;
  uint8_t asked;  // 1 + the register that the next frame gives, or 0
} State;

static const JcbsimAttribute attributes[] = {
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, JCBSIM_REQUIRED, NULL},
    {"variant", JCBSIM_CHOICE, offsetof(Chip, variant), "ma702 or ma730 or ma732", 0, 0, MA732,
     NULL},
    JCBSIM_ANGLE_ATTRIBUTES,
};

static const JcbsimChannel channels[] = {{"count", NULL, NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m,
                      JcbsimError* error) {
  return jcbsim_angle_configure(device, 16, system, m, error);
}

// Every 17 of the filter window double it. The MA702 and the MA730 cut off at 390 and 23 Hz.
static void set_filter(const JcbsimPart* device, State* state) {
  const int variant = ((const Chip*)device)->variant;
  state->time_constant = variant == MA732 ? 1024e-6 * exp2((state->registers[FILTER] - 119) / 17.0)
                                          : 0.38 / (variant == MA702 ? 390 : 23);
}

static void reset(const JcbsimPart* device, void* own) {
  State* state = own;
  state->registers[PULSES_LOW] = 0xC0;
  state->registers[PULSES_HIGH] = ((const Chip*)device)->variant == MA702 ? 0x3F : 0xFF;
  state->registers[THRESHOLDS] = 0x1C;
  state->registers[FILTER] = 119;
  state->registers[HYSTERESIS] = 156;
  set_filter(device, state);
}

// The filter is (1 + 2τs)/(1 + τs)². At a steady speed its lag dies away, critically damped.
static double lag_after(double* rate, const State* state, double time) {
  const double tau = state->time_constant;
  const double slope = state->lag_rate + state->lag / tau;
  const double decay = exp(-time / tau);
  const double lag = (state->lag + slope * time) * decay;
  *rate = slope * decay - lag / tau;
  return lag;
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  State* state = jcbsim_state_of(device, step);
  const double speed = state->encoder.speed;
  jcbsim_encoder_advance(device, step);
  if (step->start_ns == 0) return;
  double rate = 0;
  state->lag = lag_after(&rate, state, step->m->opt.timestep);
  state->lag_rate = rate + state->encoder.speed - speed;
}

static uint16_t angle_now(const JcbsimNode* node) {
  const State* state = jcbsim_state_of(node->device, node->step);
  const double lag =
      lag_after(&(double){0}, state, (double)(node->time_ns - node->step->start_ns) * 1e-9);
  const long raw = (long)jcbsim_magnet_count(node->device, node->step, node->time_ns) -
                   lround(lag * ((const JcbsimEncoder*)node->device)->scale);
  const long zero = state->registers[ZERO_HIGH] << 8 | state->registers[ZERO_LOW];
  return (uint16_t)((state->registers[DIRECTION] & REVERSED ? -raw : raw) + zero);
}

// The field is 60 mT, between the third and the fourth threshold.
static uint8_t read_register(const JcbsimNode* node, int address) {
  const State* state = jcbsim_state_of(node->device, node->step);
  if (address != FIELD) return state->registers[address];
  if (jcbsim_fault_hit(node->device, node->step, JCBSIM_FAULT_MAGNET_LOST)) return FIELD_LOW;
  const int thresholds = state->registers[THRESHOLDS];
  return (thresholds >> 5 > LOW_BELOW_FIELD ? FIELD_LOW : 0) |
         ((thresholds >> 2 & 7) < HIGH_ABOVE_FIELD ? FIELD_HIGH : 0);
}

static void obey(const JcbsimNode* node, uint8_t value) {
  State* state = jcbsim_state_of(node->device, node->step);
  const int command = state->command >> 5;
  const int address = state->command & 31;
  if (command != COMMAND_READ && command != COMMAND_WRITE) return;
  const bool only_ma732 = address == FILTER || address == HYSTERESIS;
  if ((!WRITABLE[address] && address != FIELD) ||
      (only_ma732 && ((const Chip*)node->device)->variant != MA732)) {
    jcbsim_not_simulated(node->device, node->step, "register 0x%02X", address);
    return;
  }
  state->asked = (uint8_t)(1 + address);
  if (command == COMMAND_READ) return;
  state->registers[address] = value & WRITABLE[address];
  state->written_ns = node->time_ns + WRITE_NS;
  set_filter(node->device, state);
  if (state->registers[TRIM] && state->registers[TRIM_AXES]) {
    jcbsim_not_simulated(node->device, node->step, "bias current trimming");
  }
}

// A frame gives the present angle, or the register that the last one named. A 17th bit is
// the parity. What it sends while it writes its memory is not defined: here, zeros.
static uint8_t spi_exchange(const JcbsimNode* node, uint8_t byte, int position) {
  State* state = jcbsim_state_of(node->device, node->step);
  const bool busy = node->time_ns < state->written_ns;
  if (position > 1) return (uint8_t)(position == 2 ? __builtin_parity(state->reply) << 7 : 0);
  if (position == 1) {
    if (!busy) obey(node, byte);
    return (uint8_t)state->reply;
  }
  state->command = byte;
  state->reply = 0;
  if (!busy) {
    state->reply =
        (uint16_t)(state->asked ? read_register(node, state->asked - 1) << 8 : angle_now(node));
    state->asked = 0;
  }
  return (uint8_t)(state->reply >> 8);
}

static const JcbsimFaultKind faults[] = {JCBSIM_MAGNET_FAULTS, {0}};
static const JcbsimNodeType on_bus = {.spi_exchange = spi_exchange};

static const JcbsimDeviceType ma7xx_type = {
    .info = JCBSIM_TYPE("ma7xx", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Chip),
    .state_size = sizeof(State),
    .faults = faults,
    .configure = configure,
    .plug = jcbsim_plug_chip,
    .reset = reset,
    .advance = advance,
    .node = &on_bus,
};
JCBSIM_REGISTER(ma7xx_type)
