// An NTC thermistor on a drive's winding, in a divider that an ADC reads against the same supply.
#include "plugin/drives/drive.h"
#include "plugin/sensors/analog.h"

enum { TO_GROUND, TO_SUPPLY };

static const double ZERO_CELSIUS = 273.15;

typedef struct {
  Analog analog;
  double resistance, beta, divider, time_constant;
  int side;
} Thermistor;

typedef struct {
  AnalogState analog;
  double temperature;  // its own
} ThermistorState;

static const JcbsimAttribute attributes[] = {
    {"resistance", JCBSIM_NUMBER, offsetof(Thermistor, resistance), "Ω", 1, 1e9, 10000, NULL},
    {"beta", JCBSIM_NUMBER, offsetof(Thermistor, beta), "K", 1, 1e5, JCBSIM_REQUIRED, NULL},
    {"divider", JCBSIM_NUMBER, offsetof(Thermistor, divider), "Ω", 1, 1e9, JCBSIM_REQUIRED, NULL},
    {"to", JCBSIM_CHOICE, offsetof(Thermistor, side), "ground or supply", 0, 0, TO_GROUND, NULL},
    {"time_constant", JCBSIM_NUMBER, offsetof(Thermistor, time_constant), "s", 0, 1e6, 0, NULL},
    {"bits", JCBSIM_INTEGER, offsetof(Analog, spec.bits), "", 1, 31, 12, NULL},
    {"noise", JCBSIM_NUMBER, offsetof(Analog, spec.noise), "1", 0, 1, 0, NULL},
};

static const JcbsimChannel channels[] = {{"reading", "1", NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Analog* analog = (Analog*)device;
  analog->spec.high = 1;
  analog->spec.bandwidth = INFINITY;
  return analog_configure(analog, system, error) &&
         jcbsim_mount(&analog->mount, device, JCBSIM_ON_DRIVE, system, m, error);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Thermistor* ntc = (const Thermistor*)device;
  ThermistorState* state = jcbsim_state_of(device, step);
  const DriveState* drive = jcbsim_state_of(step->system->devices[ntc->analog.mount.drive], step);
  const double keep = step->start_ns && ntc->time_constant > 0
                          ? exp(-step->system->timestep / ntc->time_constant)
                          : 0;
  state->temperature = drive->temperature + keep * (state->temperature - drive->temperature);
  const double coldness = 1 / (ZERO_CELSIUS + state->temperature) - 1 / (ZERO_CELSIUS + 25);
  const double resistance = ntc->resistance * exp(ntc->beta * coldness);
  analog_sample(&ntc->analog, step,
                (ntc->side == TO_GROUND ? resistance : ntc->divider) / (resistance + ntc->divider));
}

static const JcbsimDeviceType thermistor_type = {
    .info = JCBSIM_TYPE("thermistor", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Thermistor),
    .state_size = sizeof(ThermistorState),
    .faults = analog_faults,
    .connectors = analog_connectors,
    .configure = configure,
    .advance = advance,
};
JCBSIM_REGISTER(thermistor_type)
