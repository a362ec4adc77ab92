// ams's AS5600 12-bit angle sensor on I2C, after data sheet v1-06. We assume that its filter is of
// first order, and settles to 1% in the data sheet's time; and that ANGLE is scaled to a narrowed
// range, on which the data sheet contradicts itself.
//
// It lacks the low-power modes and the watchdog, the hysteresis of ANGLE at the end of a turn, and
// the OUT pin, whose settings are stored and do nothing.
#include "plugin/node.h"
#include "plugin/sensor.h"

enum { BITS = 12, TURN = 1 << BITS };
enum {
  ZMCO,
  ZPOS,
  MPOS = 3,
  MANG = 5,
  CONF = 7,
  SETTINGS_END = 9,
  STATUS = 0x0B,
  RAW_ANGLE,
  ANGLE = 0x0E,
  AGC = 0x1A,
  MAGNITUDE,
  REGISTER_COUNT = 0x1D,
  BURN = 0xFF
};
enum { POWER_MODE = 3, WATCHDOG = 0x2000 };  // CONF
enum { DETECTED = 0x20, TOO_WEAK = 0x10 };   // STATUS
enum { BURN_ANGLE = 0x80, BURN_SETTING = 0x40, LOAD_BURNT = 0x10 };

static const uint8_t WRITABLE[SETTINGS_END] = {0, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x3F, 0xFF};
static const double SETTLING_TIMES[4] = {2.2e-3, 1.1e-3, 0.55e-3, 0.286e-3};
static const int FAST_THRESHOLDS[8] = {TURN, 6, 7, 9, 18, 21, 24, 10};

typedef struct {
  JcbsimEncoder encoder;
  int dir;
} Chip;

typedef struct {
  JcbsimEncoderState encoder;
  double lag;  // of the filter behind the magnet, in counts, at the start of the step
  double time_constant;
  uint16_t held;  // the angle behind the hysteresis
  uint8_t settings[SETTINGS_END], burnt[SETTINGS_END];
  uint8_t pointer;
  bool repeats;  // the pointer was set to the high byte of a word that is read again and again
  bool setting_is_burnt;
} State;

static const JcbsimAttribute attributes[] = {
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, 0x36, NULL},
    {"dir", JCBSIM_CHOICE, offsetof(Chip, dir), "low or high", 0, 0, 0, NULL},
    JCBSIM_ANGLE_ATTRIBUTES,
};

static const JcbsimChannel channels[] = {{"count", NULL, NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m,
                      JcbsimError* error) {
  if (!jcbsim_angle_configure(device, BITS, system, m, error)) return false;
  if (((Chip*)device)->dir) ((JcbsimEncoder*)device)->scale *= -1;
  return true;
}

static int word_at(const State* state, int address) {
  return state->settings[address] << 8 | state->settings[address + 1];
}

static double lag_after(const JcbsimPart* device, const State* state, double time) {
  const double steady =
      state->encoder.speed * ((const JcbsimEncoder*)device)->scale * state->time_constant;
  return steady + (state->lag - steady) * exp(-time / state->time_constant);
}

// A first-order filter that settles to 1% in the data sheet's time.
static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  State* state = jcbsim_state_of(device, step);
  if (step->start_ns) state->lag = lag_after(device, state, step->m->opt.timestep);
  jcbsim_encoder_advance(device, step);
  const int conf = word_at(state, CONF);
  const double slow = SETTLING_TIMES[conf >> 8 & 3] / log(100);
  const double slow_lag = state->encoder.speed * ((const JcbsimEncoder*)device)->scale * slow;
  const bool fast = fabs(slow_lag) > FAST_THRESHOLDS[conf >> 10 & 7];
  state->time_constant = fast ? SETTLING_TIMES[3] / log(100) : slow;
}

// Outside a narrowed range it stays at the nearer end.
static int scaled_angle(const JcbsimNode* node, int raw) {
  State* state = jcbsim_state_of(node->device, node->step);
  const int hysteresis = word_at(state, CONF) >> 2 & 3;
  const int moved = ((raw - state->held + TURN / 2) & (TURN - 1)) - TURN / 2;
  if (moved > hysteresis) state->held = (uint16_t)(raw - hysteresis) & (TURN - 1);
  if (moved < -hysteresis) state->held = (uint16_t)(raw + hysteresis) & (TURN - 1);

  const int start = word_at(state, ZPOS);
  const int angle = (state->held - start) & (TURN - 1);
  const int range =
      word_at(state, MPOS) ? (word_at(state, MPOS) - start) & (TURN - 1) : word_at(state, MANG);
  if (range == 0) return angle;
  if (angle < range) return angle * TURN / range;
  return angle < (range + TURN) / 2 ? TURN - 1 : 0;
}

static void burn(const JcbsimNode* node, uint8_t command) {
  State* state = jcbsim_state_of(node->device, node->step);
  const bool angle = command == BURN_ANGLE && state->settings[ZMCO] < 3 &&
                     !jcbsim_fault_hit(node->device, node->step, JCBSIM_FAULT_MAGNET_LOST);
  const bool setting = command == BURN_SETTING && !state->setting_is_burnt;
  for (int i = ZPOS; i < SETTINGS_END; i++) {
    const bool allowed = i >= CONF || state->settings[ZMCO] == 0;
    if (i < MANG ? angle : setting && allowed) state->burnt[i] = state->settings[i];
    if (command == LOAD_BURNT) state->settings[i] = state->burnt[i];
  }
  state->settings[ZMCO] += angle;
  state->setting_is_burnt |= setting;
}

static void i2c_write(const JcbsimNode* node, const uint8_t* data, int length) {
  State* state = jcbsim_state_of(node->device, node->step);
  if (length == 0) return;
  state->pointer = data[0];
  state->repeats =
      length == 1 && (data[0] == RAW_ANGLE || data[0] == ANGLE || data[0] == MAGNITUDE);
  for (int i = 1; i < length; i++, state->pointer++) {
    if (state->pointer == BURN) {
      burn(node, data[i]);
    } else if (state->pointer >= ZPOS && state->pointer < SETTINGS_END) {
      state->settings[state->pointer] = data[i] & WRITABLE[state->pointer];
    } else {
      jcbsim_not_simulated(node->device, node->step, "a write to register 0x%02X", state->pointer);
    }
  }
  if (word_at(state, CONF) & (POWER_MODE | WATCHDOG)) {
    jcbsim_not_simulated(node->device, node->step, "a low-power mode or the watchdog");
  }
}

// One read sees one angle. An address without a register reads 0.
static void i2c_read(uint8_t* data, int length, const JcbsimNode* node) {
  State* state = jcbsim_state_of(node->device, node->step);
  const bool lost = jcbsim_fault_hit(node->device, node->step, JCBSIM_FAULT_MAGNET_LOST);
  const double lag =
      lag_after(node->device, state, (double)(node->time_ns - node->step->start_ns) * 1e-9);
  const int raw =
      (int)(((long)jcbsim_magnet_count(node->device, node->step, node->time_ns) - lround(lag)) &
            (TURN - 1));
  const int angle = scaled_angle(node, raw);
  const uint8_t outputs[REGISTER_COUNT] = {[STATUS] = lost ? TOO_WEAK : DETECTED,
                                           [RAW_ANGLE] = (uint8_t)(raw >> 8),
                                           (uint8_t)raw,
                                           [ANGLE] = (uint8_t)(angle >> 8),
                                           (uint8_t)angle,
                                           [AGC] = lost ? 128 : 64,
                                           lost ? 0 : 8};
  for (int i = 0; i < length; i++) {
    const int at = state->pointer++;
    data[i] = 0;
    if (at < REGISTER_COUNT) data[i] = at < SETTINGS_END ? state->settings[at] : outputs[at];
    if (state->repeats && (at == RAW_ANGLE + 1 || at == ANGLE + 1 || at == MAGNITUDE + 1))
      state->pointer -= 2;
  }
}

static const JcbsimFaultKind faults[] = {JCBSIM_MAGNET_FAULTS, {0}};
static const JcbsimNodeType on_bus = {.i2c_write = i2c_write, .i2c_read = i2c_read};

static const JcbsimDeviceType as5600_type = {
    .info = JCBSIM_TYPE("as5600", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Chip),
    .state_size = sizeof(State),
    .faults = faults,
    .configure = configure,
    .plug = jcbsim_plug_chip,
    .advance = advance,
    .node = &on_bus,
};
JCBSIM_REGISTER(as5600_type)
