// What turns the servo's torque into current: an amplifier outside the board or, with
// JCB_BRUSHLESS, the board's own inverter under field-oriented control.
#ifndef JCBSIM_JCB_AMPLIFIER_H_
#define JCBSIM_JCB_AMPLIFIER_H_

#include "jcb/loop.h"
#include "jcb/port.h"

#if JCB_BRUSHLESS

// Back to power-up.
void amplifier_init(void);

// False while a parameter that it needs is still 0.
bool amplifier_configure(const JcbConfig* config);

// Runs every tick, so that a motor at rest cools.
void amplifier_sense(const Measured* measured, const JcbConfig* config);

// False while the motor has yet to be aligned, during which amplifier_run ignores the torque.
bool amplifier_ready(const JcbConfig* config);

// Returns a fault, or JCB_FAULT_NONE.
uint8_t amplifier_run(Q16 torque, const JcbConfig* config);

void amplifier_stop(void);

// What the motor gives by its current, when it was last asked for `requested`.
Q16 amplifier_torque(Q16 requested, const JcbConfig* config);

#else

static inline void amplifier_init(void) {}

static inline bool amplifier_configure(const JcbConfig* config) {
  (void)config;
  return true;
}

static inline void amplifier_sense(const Measured* measured, const JcbConfig* config) {
  (void)measured;
  (void)config;
}

static inline bool amplifier_ready(const JcbConfig* config) {
  (void)config;
  return true;
}

static inline uint8_t amplifier_run(Q16 torque, const JcbConfig* config) {
  port_amplifier(true, fixed_narrow(torque * INT64_C(1000000) / config->torque_constant));
  return JCB_FAULT_NONE;
}

static inline void amplifier_stop(void) {
  port_amplifier(false, 0);
}

static inline Q16 amplifier_torque(Q16 requested, const JcbConfig* config) {
  (void)config;
  return requested;
}

#endif

#endif  // JCBSIM_JCB_AMPLIFIER_H_
