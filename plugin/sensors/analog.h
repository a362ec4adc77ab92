// What sensors share that end in one ADC input.
#ifndef JCBSIM_PLUGIN_SENSORS_ANALOG_H_
#define JCBSIM_PLUGIN_SENSORS_ANALOG_H_

#include "plugin/core/system.h"
#include "plugin/sensor.h"

typedef struct {
  JcbsimPart device;
  JcbsimAdcSpec spec;
  double offset;
  JcbsimAdc adc;
  JcbsimMount mount;
} Analog;

typedef struct {
  double reading;  // channel
  double filtered;
  double drifted;
} AnalogState;

// clang-format off
#define ANALOG_ATTRIBUTES(unit)                                                      \
    {"min", JCBSIM_NUMBER, offsetof(Analog, spec.low), unit, -1e12, 1e12, JCBSIM_REQUIRED, NULL}, \
    {"max", JCBSIM_NUMBER, offsetof(Analog, spec.high), unit, -1e12, 1e12, JCBSIM_REQUIRED, NULL}, \
    {"bits", JCBSIM_INTEGER, offsetof(Analog, spec.bits), "", 1, 31, 12, NULL},            \
    {"bandwidth", JCBSIM_NUMBER, offsetof(Analog, spec.bandwidth), "Hz", 1e-3, 1e9, INFINITY, NULL}, \
    {"noise", JCBSIM_NUMBER, offsetof(Analog, spec.noise), unit, 0, 1e12, 0, NULL},        \
    {"offset", JCBSIM_NUMBER, offsetof(Analog, offset), unit, -1e12, 1e12, 0, NULL},       \
    {"gain_error", JCBSIM_NUMBER, offsetof(Analog, spec.gain_error), "1", -1, 1, 0, NULL}
// clang-format on

bool analog_configure(Analog* analog, const JcbsimSystem* system, Error* error);

// Takes this step's reading, with its faults.
void analog_sample(const Analog* analog, const JcbsimStep* step, double truth);

extern const JcbsimFaultKind analog_faults[];
extern const JcbsimConnector analog_connectors[];

#endif  // JCBSIM_PLUGIN_SENSORS_ANALOG_H_
