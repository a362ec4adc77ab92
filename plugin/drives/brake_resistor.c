#include "plugin/drives/brake_resistor.h"

#include "base/clamp.h"

typedef struct {
  JcbsimPart device;
  double resistance, threshold;
  bool has_supply, has_board;
} Resistor;

typedef struct {
  double current, power, energy;  // channels
  double duty;
  double on_ns;  // in this step, up to `time_ns`
  int64_t time_ns;
} ResistorState;

static const JcbsimAttribute attributes[] = {
    {"resistance", JCBSIM_NUMBER, offsetof(Resistor, resistance), "Ω", 1e-6, 1e9, JCBSIM_REQUIRED,
     NULL},
    {"threshold", JCBSIM_NUMBER, offsetof(Resistor, threshold), "V", 0, 1e6, INFINITY, NULL},
};

static const JcbsimChannel channels[] = {
    {"current", "A", NULL}, {"power", "W", NULL}, {"energy", "J", NULL}};

bool brake_resistor_attach(JcbsimPart* resistor, const JcbsimPart* supply, Error* error) {
  Resistor* own = (Resistor*)resistor;
  if (own->has_supply)
    return FAIL(error, "'%s' is on a supply before '%s': list it in one tuple only", resistor->name,
                supply->name);
  own->has_supply = true;
  return true;
}

static bool connect(JcbsimPart* device, const JcbsimPart* board, int pin, JcbsimSystem* system,
                    Error* error) {
  (void)board, (void)pin, (void)system;
  Resistor* resistor = (Resistor*)device;
  if (resistor->has_board)
    return FAIL(error, "another board switches '%s': list it in one tuple only", device->name);
  resistor->has_board = true;
  return true;
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  (void)system;
  const Resistor* resistor = (const Resistor*)device;
  if (!resistor->has_supply)
    return FAIL(error, "it is on no supply: list it in the tuple of a jcbsim.supply");
  return resistor->has_board || isfinite(resistor->threshold) ||
         FAIL(error, "nothing switches it: list it in a board's tuple, or give it a threshold");
}

static void set_duty(const JcbsimPart* device, const JcbsimStep* step, double duty,
                     int64_t time_ns) {
  ResistorState* state = jcbsim_state_of(device, step);
  state->on_ns += state->duty * (double)(time_ns - state->time_ns);
  state->time_ns = time_ns;
  state->duty = duty;
}

static void write_bridge(const JcbsimPart* device, const JcbsimStep* step, const void* registers,
                         int64_t time_ns) {
  const HalBridge* pins = registers;
  const bool on = pins->enable && pins->period && !pins->in_a != !pins->in_b;
  set_duty(device, step, on ? clamp((double)pins->duty / pins->period, 0, 1) : 0, time_ns);
}

static void write_level(const JcbsimPart* device, const JcbsimStep* step, const void* registers,
                        int64_t time_ns) {
  set_duty(device, step, ((const HalOutput*)registers)->level != 0, time_ns);
}

static void release(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  set_duty(device, step, 0, time_ns);
}

double brake_resistor_drain(const JcbsimPart* resistor, const JcbsimStep* step, double voltage,
                            double capacitance) {
  const Resistor* own = (const Resistor*)resistor;
  ResistorState* state = jcbsim_state_of(resistor, step);
  const double h = step->system->timestep;
  const double rate = 1 / (own->resistance * capacitance);
  set_duty(resistor, step, state->duty, step->end_ns);
  const double switched = voltage / (1 + state->on_ns * 1e-9 * rate);
  double left = fmin(switched, fmax(own->threshold, voltage / (1 + h * rate)));
  if (left < voltage && jcbsim_fault_hit(resistor, step, JCBSIM_FAULT_OWN)) left = voltage;
  state->on_ns = 0;
  state->current = (voltage - left) * capacitance / h;
  state->power = state->current * left;
  state->energy += state->power * h;
  return left;
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_OWN, "burnt_out", JCBSIM_LASTS, JCBSIM_NO_VALUE, "It takes no current."}, {0}};

static const JcbsimConnector connectors[] = {
    {HAL_BRIDGE, JCBSIM_AND, connect, NULL, write_bridge, release},
    {HAL_OUTPUT, JCBSIM_ELSE, connect, NULL, write_level, release},
    {0}};

static const JcbsimDeviceType brake_resistor_type = {
    .info = JCBSIM_TYPE("brake_resistor", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Resistor),
    .state_size = sizeof(ResistorState),
    .faults = faults,
    .connectors = connectors,
    .verify = verify,
};
JCBSIM_REGISTER(brake_resistor_type)
