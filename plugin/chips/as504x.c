// ams's 14-bit angle sensors: the AS5048A on SPI and the AS5048B on I2C, after data sheet v1-11,
// and the AS5047P and AS5047D, which have the same frames. For those we had two public
// drivers and no data sheet, and assume the defaults and a delay of 100 µs without compensation.
// Each read samples the angle anew, so two I2C reads of one byte each can tear it.
//
// They lack a new I2C address, the AS5048's delay of 100 µs, and the PWM, ABI and UVW pins, whose
// settings are stored and do nothing.
#include "plugin/node.h"
#include "plugin/sensor.h"

enum { BITS = 14, DATA = (1 << BITS) - 1, FLAG = 1 << 14, PARITY = 1 << 15 };
enum {
  NOTHING,
  ERRORS,
  PROGRAMMING = 3,
  I2C_ADDRESS = 0x15,
  ZERO_HIGH,
  ZERO_LOW,
  SETTINGS_1,
  SETTINGS_2
};
enum { LAST = 0x3FFF, I2C_GAIN = 0xFA, I2C_STATUS, I2C_FIELD, I2C_ANGLE = 0xFE };
enum { ERROR_FRAMING = 1, ERROR_COMMAND = 2, ERROR_PARITY = 4 };
enum { ENABLE = 1, REFRESH = 4, BURN = 8, VERIFY = 0x40 };                    // PROGRAMMING
enum { FLAGS_WEAK_FIELD = 0x80 };                                             // ZERO_LOW
enum { FACTORY = 1, REVERSED = 4, NO_COMPENSATION = 0x10, RAW_DATA = 0x40 };  // SETTINGS_1
enum { GAIN = 0x80, READY = 0x100, WEAK_FIELD = 0x800, FIELD = 0x1000 };
enum { UNCOMPENSATED_DELAY_NS = 100000 };

typedef struct {
  JcbsimEncoder encoder;
  bool is_5047;
} Chip;

typedef struct {
  JcbsimEncoderState encoder;
  uint16_t command, reply, errors;  // SPI: the reply goes out during the next command
  bool half_way;
  uint8_t pointer;  // I2C
  uint8_t writing;  // the register that the next word is for, or 0
  uint8_t programming;
  uint8_t settings[4], burnt[4];  // from ZERO_HIGH on
} State;

static const JcbsimAttribute attributes[] = {
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, JCBSIM_REQUIRED, NULL},
    JCBSIM_ANGLE_ATTRIBUTES,
};

static const JcbsimChannel channels[] = {{"count", NULL, NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m,
                      JcbsimError* error) {
  ((Chip*)device)->is_5047 = jcbsim_is(device, "as5047");
  return jcbsim_angle_configure(device, BITS, system, m, error);
}

static bool is_5047(const JcbsimNode* node) {
  return ((const Chip*)node->device)->is_5047;
}

static bool is_lost(const JcbsimNode* node) {
  return node->step->has_faults &&
         jcbsim_fault_hit(node->device, node->step, JCBSIM_FAULT_MAGNET_LOST);
}

static uint16_t angle_of(const JcbsimNode* node, bool delayed) {
  const uint8_t* settings = ((const State*)jcbsim_state_of(node->device, node->step))->settings;
  const uint32_t raw = jcbsim_magnet_count(node->device, node->step,
                                           node->time_ns - (delayed ? UNCOMPENSATED_DELAY_NS : 0));
  const uint32_t zero = (uint32_t)(settings[0] << 6 | (settings[1] & 0x3F));
  return (uint16_t)((settings[SETTINGS_1 - ZERO_HIGH] & REVERSED ? 0 - raw : raw) - zero) & DATA;
}

static bool is_writable(const JcbsimNode* node, int address) {
  return address == PROGRAMMING ||
         (address >= ZERO_HIGH && address <= (is_5047(node) ? SETTINGS_2 : ZERO_LOW));
}

// As on SPI; -1 if the chip has no such register. The last ones are the diagnostics, the field and
// the angle, of which an AS5047 has two.
static int read_register(const JcbsimNode* node, int address) {
  const State* state = jcbsim_state_of(node->device, node->step);
  const int field = LAST - 1 - is_5047(node);
  if (address == LAST)
    return angle_of(node, state->settings[SETTINGS_1 - ZERO_HIGH] & (NO_COMPENSATION | RAW_DATA));
  if (address > field) return angle_of(node, true);
  if (address == field) return is_lost(node) ? 0 : FIELD;
  if (address == field - 1) return READY | (is_lost(node) ? WEAK_FIELD | 0xFF : GAIN);
  if (!is_writable(node, address)) return -1;
  if (address == PROGRAMMING) return state->programming;
  return state->settings[address - ZERO_HIGH] | (address == SETTINGS_1 ? FACTORY : 0);
}

// Burning can only set bits. A check of it loads what was burnt.
static void write_register(const JcbsimNode* node, int address, uint8_t value) {
  State* state = jcbsim_state_of(node->device, node->step);
  if (address != PROGRAMMING) {
    state->settings[address - ZERO_HIGH] =
        address == ZERO_LOW && !is_5047(node) ? value & 0x3F : value;
    return;
  }
  const bool burns = value & BURN && (value | state->programming) & ENABLE;
  const bool loads = value & (is_5047(node) ? REFRESH : VERIFY);
  for (int i = 0; i < 4; i++) {
    if (burns) state->burnt[i] |= state->settings[i];
    if (loads) state->settings[i] = state->burnt[i];
  }
  state->programming = burns && is_5047(node) ? ENABLE : value & (ENABLE | REFRESH | BURN | VERIFY);
}

// A write takes two words, and their replies are the register's old and new content.
static uint16_t obey(const JcbsimNode* node, State* state) {
  int address = state->command & DATA;
  const int writing = state->writing;
  const uint16_t errors = state->errors;
  state->writing = 0;
  if (__builtin_parity(state->command)) {
    state->errors |= ERROR_PARITY;
    return 0;
  }
  if (writing) {
    write_register(node, writing, (uint8_t)state->command);
    address = writing;
  } else if (address == NOTHING) {
    return 0;
  } else if (!(state->command & FLAG)) {
    state->writing = is_writable(node, address) ? (uint8_t)address : 0;
    address = state->writing;
  } else if (address == ERRORS) {
    state->errors = 0;
    return errors;
  }
  const int value = read_register(node, address);
  if (value < 0) state->errors |= ERROR_COMMAND;
  return value < 0 ? 0 : (uint16_t)value;
}

static uint8_t spi_exchange(const JcbsimNode* node, uint8_t byte, int position) {
  State* state = jcbsim_state_of(node->device, node->step);
  if (position == 0 && state->half_way) state->errors |= ERROR_FRAMING;
  const uint8_t out = (uint8_t)(position % 2 ? state->reply : state->reply >> 8);
  state->command = (uint16_t)(state->command << 8 | byte);
  state->half_way = position % 2 == 0;
  if (state->half_way) return out;
  state->reply = obey(node, state);
  if (state->errors || (state->settings[1] & FLAGS_WEAK_FIELD && is_lost(node)))
    state->reply |= FLAG;
  if (__builtin_parity(state->reply)) state->reply |= PARITY;
  return out;
}

// The register has the address's upper five bits, with the first inverted.
static uint8_t address_register(const JcbsimNode* node) {
  return (uint8_t)(node->device->address >> 2 ^ 0x10);
}

static void i2c_write(const JcbsimNode* node, const uint8_t* data, int length) {
  State* state = jcbsim_state_of(node->device, node->step);
  if (length > 0) state->pointer = data[0];
  for (int i = 1; i < length; i++, state->pointer++) {
    if (is_writable(node, state->pointer)) {
      write_register(node, state->pointer, data[i]);
    } else if (state->pointer != I2C_ADDRESS || data[i] != address_register(node)) {
      jcbsim_not_simulated(node->device, node->step, "a write of 0x%02X to register 0x%02X",
                           data[i], state->pointer);
    }
  }
}

// One read sees one angle. A driver that fetches the two halves apart can get them torn.
static void i2c_read(uint8_t* data, int length, const JcbsimNode* node) {
  State* state = jcbsim_state_of(node->device, node->step);
  const int angle = read_register(node, LAST);
  const int field = read_register(node, LAST - 1);
  const int status = read_register(node, LAST - 2);
  const uint8_t registers[256] = {
      [PROGRAMMING] = state->programming,  [I2C_ADDRESS] = address_register(node),
      [ZERO_HIGH] = state->settings[0],    [ZERO_LOW] = state->settings[1],
      [I2C_GAIN] = (uint8_t)status,        [I2C_STATUS] = (uint8_t)(status >> 8),
      [I2C_FIELD] = (uint8_t)(field >> 6), [I2C_ANGLE] = (uint8_t)(angle >> 6),
      [I2C_ANGLE + 1] = angle & 0x3F};
  jcbsim_read_registers(data, length, &state->pointer, registers, sizeof registers);
}

static const JcbsimFaultKind faults[] = {JCBSIM_MAGNET_FAULTS, {0}};
static const JcbsimNodeType on_spi = {.spi_exchange = spi_exchange};
static const JcbsimNodeType on_either = {
    .i2c_write = i2c_write, .i2c_read = i2c_read, .spi_exchange = spi_exchange};

#define AS504X_TYPE(name, on_bus)                   \
  {.info = JCBSIM_TYPE(name, attributes, channels), \
   .phase = JCBSIM_PHASE_SENSOR,                    \
   .size = sizeof(Chip),                            \
   .state_size = sizeof(State),                     \
   .faults = faults,                                \
   .configure = configure,                          \
   .plug = jcbsim_plug_chip,                        \
   .advance = jcbsim_encoder_advance,               \
   .node = &(on_bus)}

static const JcbsimDeviceType as5048_type = AS504X_TYPE("magnetic_encoder", on_either);
static const JcbsimDeviceType as5047_type = AS504X_TYPE("as5047", on_spi);
JCBSIM_REGISTER(as5048_type)
JCBSIM_REGISTER(as5047_type)
