// The three Hall switches of a brushless motor, a third of an electrical turn apart.
#include "plugin/drives/drive.h"
#include "plugin/sensors/disc.h"

typedef struct {
  Disc disc;
  double offset, placement_error[PHASES];  // electrical
} Hall;

static const JcbsimAttribute attributes[] = {
    {"offset", JCBSIM_NUMBER, offsetof(Hall, offset), "rad", -1e3, 1e3, 0, NULL},
    {"placement_error", JCBSIM_VECTOR, offsetof(Hall, placement_error), "rad", -1, 1, 0, NULL},
};

static const JcbsimChannel channels[] = {{"code", NULL, NULL}};

// A count is an electrical radian. Turning forwards, the back-EMF from a to b rises through zero at
// 150°, and so does the first line.
static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Hall* hall = (Hall*)device;
  JcbsimEncoder* encoder = &hall->disc.encoder;
  if (!jcbsim_mount(&encoder->mount, device, JCBSIM_ON_DRIVE, system, m, error)) return false;
  const Drive* drive = (const Drive*)system->devices[encoder->mount.drive];
  if (drive->stage != STAGE_THREE_PHASE) {
    return FAIL(error, "drive '%s' has no phases: give it pole_pairs", drive->device.name);
  }
  encoder->counts = 2 * mjPI * drive->inverter.pole_pairs;
  encoder->bits = 32;
  encoder->absolute = true;
  for (int i = 0; i < PHASES; i++) {
    const double start = (5 + 4 * i) * mjPI / 6 + hall->offset + hall->placement_error[i];
    hall->disc.tracks[i] = (Track){start - drive->inverter.electrical_offset, mjPI, 2 * mjPI};
  }
  return encoder_configure(device, system, m, error);
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  (void)system;
  return device->line_count == PHASES ||
         FAIL(error, "it needs its three lines: list them in a tuple named '%s'", device->name);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  DiscState* state = jcbsim_state_of(device, step);
  disc_advance(device, step);
  int code = 0;
  for (int i = 0; i < PHASES; i++)
    code |= track_is_high(&((const Disc*)device)->tracks[i], state->to) << i;
  state->encoder.count = code;
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_FREEZE, "freeze", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL}, {0}};

static const JcbsimDeviceType hall_type = {
    .info = JCBSIM_TYPE("hall", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Hall),
    .state_size = sizeof(DiscState),
    .faults = faults,
    .configure = configure,
    .plug = disc_plug,
    .verify = verify,
    .advance = advance,
    .due_offset = offsetof(DiscState, due_ns),
    .run = disc_run,
};
JCBSIM_REGISTER(hall_type)
