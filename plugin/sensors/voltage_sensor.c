// A divider and an ADC on a drive's supply, or on the terminal of one of its three phases.
#include "plugin/drives/drive.h"
#include "plugin/sensors/analog.h"

typedef struct {
  Analog analog;
  int terminal;  // 0 for the supply, and then the phases
  int board;
} VoltageSensor;

static const JcbsimAttribute attributes[] = {
    {"of", JCBSIM_CHOICE, offsetof(VoltageSensor, terminal), "supply or a or b or c", 0, 0, 0,
     NULL},
    ANALOG_ATTRIBUTES("V"),
};

static const JcbsimChannel channels[] = {{"reading", "V", NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Analog* analog = (Analog*)device;
  ((VoltageSensor*)device)->board = NONE;
  return analog_configure(analog, system, error) &&
         jcbsim_mount(&analog->mount, device, JCBSIM_ON_DRIVE, system, m, error);
}

static bool connect(JcbsimPart* device, const JcbsimPart* board, int pin, JcbsimSystem* system,
                    Error* error) {
  (void)pin, (void)system, (void)error;
  ((VoltageSensor*)device)->board = board->index;
  return true;
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  const VoltageSensor* sensor = (const VoltageSensor*)device;
  const Drive* drive = (const Drive*)system->devices[sensor->analog.mount.drive];
  if (drive->supply == NONE && isinf(drive->supply_voltage)) {
    return FAIL(error, "drive '%s' has no voltage: give it a supply_voltage, or a jcbsim.supply",
                drive->device.name);
  }
  if (sensor->terminal && drive->stage != STAGE_THREE_PHASE) {
    return FAIL(error, "drive '%s' has no phases: give it pole_pairs, or measure its supply",
                drive->device.name);
  }
  if (sensor->terminal && sensor->board != NONE && drive->board != NONE &&
      sensor->board != drive->board) {
    return FAIL(error,
                "only the board that switches a phase can sample it: list it in that one's tuple");
  }
  return !sensor->terminal || isinf(sensor->analog.spec.bandwidth) ||
         FAIL(error, "a phase's voltage is the mean of one PWM period: leave bandwidth out");
}

static double truth(const VoltageSensor* sensor, const JcbsimStep* step, int64_t time_ns) {
  const Drive* drive = (const Drive*)step->system->devices[sensor->analog.mount.drive];
  return sensor->terminal ? inverter_terminal_voltage(drive, step, sensor->terminal - 1, time_ns)
                          : drive_supply(drive, step);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  analog_sample((const Analog*)device, step,
                truth((const VoltageSensor*)device, step, step->start_ns));
}

// A phase changes within a step, so it is sampled anew unless a fault holds the reading.
static void read_code(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                      int64_t time_ns) {
  const VoltageSensor* sensor = (const VoltageSensor*)device;
  const JcbsimAdc* adc = &sensor->analog.adc;
  const AnalogState* state = jcbsim_state_of(device, step);
  const bool held =
      step->has_faults && (jcbsim_fault_find(device, step, JCBSIM_FAULT_FREEZE, step->start_ns) ||
                           jcbsim_fault_find(device, step, JCBSIM_FAULT_OPEN, step->start_ns));
  double value = state->reading;
  if (sensor->terminal && !held) {
    value = adc->gain * (truth(sensor, step, time_ns) + state->drifted) + adc->offset;
    if (adc->noise > 0) value += adc->noise * jcbsim_noise(device, step, 1, time_ns);
  }
  ((HalAdc*)registers)->code = jcbsim_adc_code(adc, value);
}

static const JcbsimConnector connectors[] = {
    {.kind = HAL_ADC, .connect = connect, .read = read_code}, {0}};

static const JcbsimDeviceType voltage_sensor_type = {
    .info = JCBSIM_TYPE("voltage_sensor", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(VoltageSensor),
    .state_size = sizeof(AnalogState),
    .faults = analog_faults,
    .connectors = connectors,
    .configure = configure,
    .verify = verify,
    .advance = advance,
};
JCBSIM_REGISTER(voltage_sensor_type)
