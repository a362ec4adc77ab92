// An incremental encoder's A, B and index lines. It also plugs into a board's counter.
#include "plugin/sensors/disc.h"

static const JcbsimAttribute attributes[] = {
    {"counts", JCBSIM_NUMBER, offsetof(JcbsimEncoder, counts), "1", -1e12, 1e12, JCBSIM_REQUIRED,
     NULL},
    {"bits", JCBSIM_INTEGER, offsetof(JcbsimEncoder, bits), "", 1, 32, 32, NULL},
    {"offset", JCBSIM_NUMBER, offsetof(JcbsimEncoder, offset), "rad or m", -1e6, 1e6, 0, NULL},
    {"eccentricity", JCBSIM_NUMBER, offsetof(JcbsimEncoder, eccentricity), "rad", -1, 1, 0, NULL},
};

static const JcbsimChannel channels[] = {{"count", NULL, NULL}};

// A count reaches half a count either way. In count 0, A and B are low and the index is high; A
// rises first. A tuple with one line has only the index, and a linear scale has one index mark.
static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  Disc* disc = (Disc*)device;
  if (!disc_plug(device, other, system, error)) return false;
  const Track index = {-0.5, 1, device->linear ? 0x1p51 : fabs(disc->encoder.counts)};
  disc->tracks[0] = device->line_count == 1 ? index : (Track){0.5, 2, 4};
  disc->tracks[1] = (Track){1.5, 2, 4};
  disc->tracks[2] = index;
  return device->linear || fmod(disc->encoder.counts, 4) == 0 ||
         FAIL(error,
              "counts is no multiple of 4: give four times the pulses of one line in a turn");
}

static const JcbsimFaultKind faults[] = {JCBSIM_ENCODER_FAULTS, {0}};

static const JcbsimDeviceType quadrature_type = {
    .info = JCBSIM_TYPE("quadrature", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Disc),
    .state_size = sizeof(DiscState),
    .faults = faults,
    .connectors = encoder_connectors,
    .configure = encoder_configure,
    .plug = plug,
    .advance = disc_advance,
    .due_offset = offsetof(DiscState, due_ns),
    .run = disc_run,
};
JCBSIM_REGISTER(quadrature_type)
