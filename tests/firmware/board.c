#include "tests/firmware/board.h"

#include "jcb/port.h"

Pins pins;

uint16_t port_motor_encoder(uint8_t axis) {
  return pins.encoder[axis];
}

void port_kick_watchdog(void) {
  pins.kicks++;
}

void port_show_status(uint8_t mode, uint8_t fault) {
  pins.mode = mode;
  pins.fault = fault;
}

uint16_t port_potentiometer(uint8_t axis) {
  return pins.potentiometer[axis];
}

uint16_t port_load_cell(uint8_t axis) {
  return pins.load_cell[axis];
}

void port_bridge(uint8_t axis, bool in_a, bool in_b, uint16_t pwm) {
  pins.in_a[axis] = in_a;
  pins.in_b[axis] = in_b;
  pins.pwm[axis] = pwm;
}

int32_t port_joint_encoder(void) {
  return pins.joint_encoder;
}

uint32_t port_micros(void) {
  return pins.micros;
}

void port_amplifier(bool on, int32_t current_ua) {
  pins.amplifier_on = on;
  pins.current_ua = current_ua;
}

void port_phase_currents(uint16_t codes[3]) {
  memcpy(codes, pins.phase_code, sizeof pins.phase_code);
}

uint32_t port_supply_mv(void) {
  return pins.supply_mv;
}

void port_inverter(bool on, const uint16_t duty[3]) {
  pins.amplifier_on = on;
  memcpy(pins.duty, duty, sizeof pins.duty);
}

void power_up(void) {
  pins = (Pins){.potentiometer = {2048, 2048},
                .load_cell = {2048, 2048},
                .pwm = {1, 1},
                .phase_code = {2048, 2048, 2048},
                .supply_mv = 48000};
  jcb_init();
}

static uint8_t sum_of(const uint8_t* bytes) {
  unsigned sum = 0;
  for (int i = 0; i < JCB_FRAME - 1; i++) sum += bytes[i];
  return (uint8_t)(sum % 256);
}

void send_bytes(const uint8_t* bytes) {
  uint8_t frame[JCB_FRAME];
  memcpy(frame, bytes, JCB_FRAME - 1);
  frame[JCB_FRAME - 1] = sum_of(bytes);
  jcb_receive(frame, JCB_FRAME);
}

const uint8_t* read_reply(void) {
  static uint8_t reply[JCB_FRAME];
  jcb_reply(reply);
  assert_int_equal(reply[JCB_FRAME - 1], sum_of(reply));
  return reply;
}

int32_t word_at(const uint8_t* bytes, int size) {
  int64_t word = bytes[size - 1] < 128 ? 0 : -1;
  for (int i = size - 1; i >= 0; i--) word = word * 256 + bytes[i];
  return (int32_t)word;
}

static void build(uint8_t* bytes, int mode, int32_t word, int byte) {
  const size_t size = JCB_VARIANT == JCB_SERVO ? 4 : 2;
  bytes[0] = (uint8_t)mode;
  for (size_t axis = 0; axis < JCB_AXES; axis++) {
    for (size_t i = 0; i < size; i++) bytes[1 + 3 * axis + i] = (uint8_t)((uint32_t)word >> 8 * i);
    bytes[JCB_VARIANT == JCB_SERVO ? 13 : 3 + 3 * axis] = (uint8_t)byte;
  }
}

void send_frame(int mode, int32_t word, int byte) {
  uint8_t bytes[JCB_FRAME] = {0};
  build(bytes, mode, word, byte);
  send_bytes(bytes);
}

void set_parameter(int mode, double word) {
  uint8_t bytes[JCB_FRAME] = {0};
  build(bytes, mode, (int32_t)lround(word), 0);
  send_bytes(bytes);
  assert_memory_equal(read_reply(), bytes, JCB_FRAME - 1);
}

void run_ticks(int count) {
  for (int i = 0; i < count; i++) {
    pins.micros += JCB_PERIOD_US;
    jcb_tick();
#if JCB_BRUSHLESS
    jcb_pwm_period();
#endif
  }
}

double duty_of(int axis) {
  assert_true(pins.in_a[axis] != pins.in_b[axis]);
  return (pins.in_a[axis] ? 1 : -1) * pins.pwm[axis] / 4000.0;
}

bool output_is_off(void) {
  if (JCB_VARIANT == JCB_SERVO) return !pins.amplifier_on && pins.current_ua == 0;
  return pins.pwm[0] == 0 && pins.pwm[JCB_AXES - 1] == 0 && pins.in_a[0] == pins.in_b[0];
}
