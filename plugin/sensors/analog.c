// Sensors that end in one ADC input: potentiometer, load cell and current sensor.
#include "plugin/sensors/analog.h"

#include "plugin/drives/drive.h"

static const JcbsimAttribute position_attributes[] = {ANALOG_ATTRIBUTES("rad or m")};
static const JcbsimAttribute load_attributes[] = {ANALOG_ATTRIBUTES("N·m or N")};
static const JcbsimAttribute current_attributes[] = {ANALOG_ATTRIBUTES("A")};
static const JcbsimChannel position_channels[] = {{"reading", "rad", "m"}};
static const JcbsimChannel load_channels[] = {{"reading", "N·m", "N"}};
static const JcbsimChannel current_channels[] = {{"reading", "A", NULL}};

bool analog_configure(Analog* analog, const JcbsimSystem* system, Error* error) {
  if (analog->spec.low == analog->spec.high) {
    return FAIL(error, "min equals max: give the values at the two ends of the ADC's range");
  }
  jcbsim_adc_init(&analog->adc, &analog->spec, analog->offset, &analog->device, 0,
                  system->timestep);
  return true;
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Analog* analog = (Analog*)device;
  const int allowed = jcbsim_is(device, "potentiometer") ? JCBSIM_ON_JOINT : JCBSIM_ON_DRIVE;
  return analog_configure(analog, system, error) &&
         jcbsim_mount(&analog->mount, device, allowed, system, m, error);
}

static double measured(const Analog* analog, const JcbsimStep* step) {
  if (analog->mount.drive == NONE) return step->d->qpos[analog->mount.qpos];
  const DriveState* drive = jcbsim_state_of(step->system->devices[analog->mount.drive], step);
  return analog->device.info->channels == load_channels ? drive->load : drive->end_current;
}

void analog_sample(const Analog* analog, const JcbsimStep* step, double truth) {
  const JcbsimPart* device = &analog->device;
  AnalogState* state = jcbsim_state_of(device, step);
  const double before = state->reading;
  state->reading = jcbsim_adc_sample(&state->filtered, &analog->adc, truth + state->drifted, step);
  if (!step->has_faults) return;

  const JcbsimActiveFault* drift = jcbsim_fault_hit(device, step, JCBSIM_FAULT_DRIFT);
  const JcbsimActiveFault* open = jcbsim_fault_hit(device, step, JCBSIM_FAULT_OPEN);
  const JcbsimAdc* adc = &analog->adc;
  if (drift) state->drifted += drift->value * step->system->timestep;
  if (jcbsim_fault_hit(device, step, JCBSIM_FAULT_FREEZE) && step->start_ns)
    state->reading = before;
  if (open) state->reading = adc->low + adc->step * round(open->value * adc->top);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  analog_sample((const Analog*)device, step, measured((const Analog*)device, step));
}

static void read_code(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                      int64_t time_ns) {
  (void)time_ns;
  const AnalogState* state = jcbsim_state_of(device, step);
  ((HalAdc*)registers)->code = jcbsim_adc_code(&((const Analog*)device)->adc, state->reading);
}

const JcbsimFaultKind analog_faults[] = {
    {JCBSIM_FAULT_FREEZE, "freeze", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL},
    {JCBSIM_FAULT_OPEN, "open", JCBSIM_LASTS, "1", 0, 1, 0,
     "A broken wire: the ADC reads the share `value` of its range."},
    {JCBSIM_FAULT_DRIFT, "drift", JCBSIM_LASTS, "/s", -1e12, 1e12, JCBSIM_REQUIRED,
     "An offset grows by `value` a second, and stays."},
    {0}};

const JcbsimConnector analog_connectors[] = {{.kind = HAL_ADC, .read = read_code}, {0}};

#define ANALOG_TYPE(name, attributes, channels)     \
  {.info = JCBSIM_TYPE(name, attributes, channels), \
   .phase = JCBSIM_PHASE_SENSOR,                    \
   .size = sizeof(Analog),                          \
   .state_size = sizeof(AnalogState),               \
   .faults = analog_faults,                         \
   .configure = configure,                          \
   .advance = advance,                              \
   .connectors = analog_connectors}

static const JcbsimDeviceType potentiometer_type =
    ANALOG_TYPE("potentiometer", position_attributes, position_channels);
static const JcbsimDeviceType load_cell_type =
    ANALOG_TYPE("load_cell", load_attributes, load_channels);
static const JcbsimDeviceType current_sensor_type =
    ANALOG_TYPE("current_sensor", current_attributes, current_channels);
JCBSIM_REGISTER(potentiometer_type)
JCBSIM_REGISTER(load_cell_type)
JCBSIM_REGISTER(current_sensor_type)
