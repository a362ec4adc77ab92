// Feeds the JCB firmware seeded frames and sensor readings, and prints a hash of all that it puts
// out. same_on_avr.sh compares the host's hash with that of a chip whose int has 16 bits.
#include <stddef.h>

#include "jcb/jcb.h"
#include "jcb/parameters.h"
#include "jcb/port.h"

#ifdef __AVR__
#include <avr/io.h>
#include <avr/sleep.h>
#else
#include <stdio.h>
#endif

static uint32_t seed = 1;
static uint32_t hash = UINT32_C(2166136261);
static uint32_t micros;
static uint16_t counters[2];
static uint16_t driven;
static bool endless;

static uint32_t next(void) {
  seed ^= seed << 13;
  seed ^= seed >> 17;
  return seed ^= seed << 5;
}

static void note(uint32_t value) {
  hash = (hash ^ value) * UINT32_C(16777619);
}

// Every order of magnitude is equally likely, so that outputs are not all saturated.
static int32_t spread(uint8_t bits) {
  const uint8_t shift = (uint8_t)(32U - bits + next() % bits);
  return (int32_t)next() >> shift;
}

uint16_t port_motor_encoder(uint8_t axis) {
  return counters[axis] = (uint16_t)(counters[axis] + (uint16_t)spread(10));
}

uint16_t port_potentiometer(uint8_t axis) {
  return (uint16_t)(2048 + spread((uint8_t)(12 - axis)));
}

uint16_t port_load_cell(uint8_t axis) {
  return port_potentiometer(axis);
}

int32_t port_joint_encoder(void) {
  return spread(endless ? 32 : 20);
}

uint32_t port_micros(void) {
  return micros;
}

void port_kick_watchdog(void) {}

void port_show_status(uint8_t mode, uint8_t fault) {
  note(mode);
  note(fault);
}

void port_bridge(uint8_t axis, bool in_a, bool in_b, uint16_t pwm) {
  note(axis + 2U * in_a + 4U * in_b);
  note(pwm);
  if (pwm) driven++;
}

void port_amplifier(bool on, int32_t current_ua) {
  note(on);
  note((uint32_t)current_ua);
  if (current_ua) driven++;
}

void port_phase_currents(uint16_t codes[3]) {
  for (uint8_t i = 0; i < 3; i++) codes[i] = (uint16_t)(2048 + spread(8));
}

uint32_t port_supply_mv(void) {
  return next() % UINT32_C(60000);
}

void port_inverter(bool on, const uint16_t duty[3]) {
  for (uint8_t i = 0; i < 3; i++) note(duty[i]);
  if (on) driven++;
}

static void exchange(uint8_t mode, uint8_t bits, bool positive) {
  JcbFrame frame = {.mode = mode};
  uint8_t bytes[JCB_FRAME];
  for (uint8_t axis = 0; axis < JCB_AXES; axis++) {
    for (uint8_t i = 0; i < 3; i++) {
      const int32_t word = spread(bits);
      frame.slot[axis].word[i] = positive && word <= 0 ? 1 - word : word;
    }
    frame.slot[axis].byte = (uint8_t)next();
  }
  jcb_pack_frame(bytes, &frame, JCB_VARIANT);
  jcb_receive(bytes, JCB_FRAME);
  jcb_reply(bytes);
  for (size_t i = 0; i < sizeof bytes; i++) note(bytes[i]);
}

static void put(char letter) {
#ifdef __AVR__
  UCSR0B = 1 << TXEN0;
  while (!(UCSR0A & 1 << UDRE0)) continue;
  UDR0 = (uint8_t)letter;
#else
  putchar(letter);
#endif
}

static void set_limit(uint8_t mode, int32_t word) {
  const JcbFrame frame = {mode, {{{word}, 0}}};
  uint8_t bytes[JCB_FRAME];
  jcb_pack_frame(bytes, &frame, JCB_VARIANT);
  jcb_receive(bytes, JCB_FRAME);
}

static void configure(uint8_t round, uint8_t bits) {
  for (uint8_t i = 0; i < (uint8_t)JCB_PARAMETER_COUNT; i++) {
    const uint8_t mode = jcb_parameters[i].mode;
    const bool trips = (mode == 42 || mode == 43) && round % 8 != 1;  // the monitor's limits
    if (mode != 20 && !trips) exchange(mode, bits, round % 4 != 0);
  }
  endless = JCB_VARIANT == JCB_SERVO && round % 5 == 2;
  if (endless) {
    set_limit(20, -INT32_C(800000));
    set_limit(21, INT32_C(800000));
  }
#if JCB_BRUSHLESS
  // Pole pairs, inductance, and on some rounds no alignment and no trip level.
  exchange(15, 7, true);
  exchange(45, 20, true);
  for (uint8_t mode = 18; mode <= 47 && round % 3; mode += 29) exchange(mode, 1, false);
#endif
}

int main(void) {
  const uint8_t bits = JCB_VARIANT == JCB_SERVO ? 28 : 17;
  for (uint8_t round = 0; round < 40; round++) {
    jcb_init();
    configure(round, bits);
    for (uint8_t tick = 0; tick < 60; tick++) {
      if (tick % 4 == 2) exchange((uint8_t)(63U + next() % (bits == 28 ? 7U : 4U)), bits, false);
      micros += JCB_PERIOD_US;
      jcb_tick();
#if JCB_BRUSHLESS
      for (uint8_t i = 0; i < 3; i++) jcb_pwm_period();
#endif
    }
  }

  // A hash of a board that never ran would prove nothing.
  for (const char* text = driven > 500 ? "hash=" : "idle="; *text; text++) put(*text);
  for (int8_t shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[hash >> shift & 15U]);
  put('\n');
#ifdef __AVR__
  sleep_mode();  // with interrupts off, which ends the simulation
#endif
  return 0;
}
