// What gate drivers share: a chip between a board's PWM and a three-phase drive, which can hold the
// switches open and amplifies the shunts' voltages. Its sensor element names the drive, and its
// tuple lists its bus and then its lines: the enable input first, and open-drain outputs after it.
#ifndef JCBSIM_PLUGIN_GATE_DRIVER_H_
#define JCBSIM_PLUGIN_GATE_DRIVER_H_

#include "device.h"

// A gate driver starts its description and its state with these two.
typedef struct {
  JcbsimPart device;
  double shunt, vref, rds_on;
  int drive;
  int64_t pwm_period_ns;
} JcbsimGateDriver;

// The drive obeys these at once, so call jcbsim_gate_sense before you change them.
typedef struct {
  double on, fault, gain;  // channels
  int64_t due_ns;
  uint8_t open;     // a bit for each phase whose switches it holds open
  uint8_t shorted;  // likewise for each amplifier that does not see its shunt
  bool no_high_sides;
} JcbsimGateState;

// clang-format off
#define JCBSIM_GATE_ATTRIBUTES                                                             \
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, NAN, NULL},           \
    {"shunt", JCBSIM_NUMBER, offsetof(JcbsimGateDriver, shunt), "Ω", 0, 1e3, 0, NULL},           \
    {"vref", JCBSIM_NUMBER, offsetof(JcbsimGateDriver, vref), "V", 0.1, 10, 3.3, NULL},          \
    {"rds_on", JCBSIM_NUMBER, offsetof(JcbsimGateDriver, rds_on), "Ω", 0, 1e3, 0, NULL}

#define JCBSIM_GATE_CHANNELS {"on", NULL, NULL}, {"fault", NULL, NULL}, {"gain", NULL, NULL}
// clang-format on

// JcbsimDeviceType.configure and JcbsimDeviceType.lack.
JCBSIM_API bool jcbsim_gate_configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m,
                                      JcbsimError* error);
JCBSIM_API const char* jcbsim_gate_lack(const JcbsimPart* device, const char* attribute);

// For JcbsimDeviceType.plug.
JCBSIM_API bool jcbsim_gate_plug(JcbsimPart* device, JcbsimPart* other, int most_lines,
                                 JcbsimSystem* system, JcbsimError* error);

typedef struct {
  double supply;
  double current[3];  // into the motor
  double slew;        // A/s that no phase's current exceeds
  uint8_t high, low;  // a bit for each phase whose switch the board closes in some of the period
} JcbsimPhases;

// Brings the drive's windings to that time.
JCBSIM_API JcbsimPhases jcbsim_gate_sense(const JcbsimPart* device, const JcbsimStep* step,
                                          int64_t time_ns);

// The closed switches in which more than `limit` amps flow forwards: bits 5 to 0 are the high and
// the low side of a, b and c. Brings `due_ns` forward to before another one can.
JCBSIM_API unsigned jcbsim_gate_overloads(JcbsimGateState* state, const JcbsimPhases* phases,
                                          double limit, int64_t time_ns);

#endif  // JCBSIM_PLUGIN_GATE_DRIVER_H_
