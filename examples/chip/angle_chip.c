// A made-up angle sensor on SPI. It answers with three bytes: the angle in 16 bits, high byte
// first, and then a status, whose top bit says that the magnet is lost and whose others count
// reads.
#include "node.h"
#include "sensor.h"

// What never changes in a run.
typedef struct {
  JcbsimPart device;
  double offset, noise;
  JcbsimMount mount;
} Chip;

// What does. It starts at zero, and the channels come first.
typedef struct {
  double angle, reads;
  uint8_t reply[3];
} State;

static const JcbsimAttribute attributes[] = {
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, JCBSIM_REQUIRED,
     "its chip select"},
    {"offset", JCBSIM_NUMBER, offsetof(Chip, offset), "rad", -7, 7, 0, NULL},
    {"noise", JCBSIM_NUMBER, offsetof(Chip, noise), "rad", 0, 1, 0, NULL},
};

static const JcbsimChannel channels[] = {{"angle", "rad", NULL}, {"reads", NULL, NULL}};

enum { MAGNET_LOST = JCBSIM_FAULT_OWN };

static const JcbsimFaultKind faults[] = {
    {MAGNET_LOST, "magnet_lost", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL}, {0}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m,
                      JcbsimError* error) {
  return jcbsim_mount(&((Chip*)device)->mount, device, JCBSIM_ON_JOINT, system, m, error) &&
         (!device->linear || jcbsim_fail(error, "it measures an angle: put it on a hinge"));
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Chip* chip = (const Chip*)device;
  State* state = jcbsim_state_of(device, step);
  state->angle = step->d->qpos[chip->mount.qpos] + chip->offset +
                 chip->noise * jcbsim_noise(device, step, 0, step->end_ns);
}

static uint8_t spi_exchange(const JcbsimNode* node, uint8_t byte, int position) {
  (void)byte;
  State* state = jcbsim_state_of(node->device, node->step);
  if (position == 0) {
    const bool lost = jcbsim_fault_hit(node->device, node->step, MAGNET_LOST);
    const uint16_t count = lost ? 0 : (uint16_t)lround(state->angle / (2 * mjPI) * 65536);
    state->reads++;
    state->reply[0] = (uint8_t)(count >> 8);
    state->reply[1] = (uint8_t)count;
    state->reply[2] = (uint8_t)(lost << 7 | (lround(state->reads) & 0x7F));
  }
  return position < 3 ? state->reply[position] : 0;
}

static const JcbsimNodeType on_bus = {.spi_exchange = spi_exchange};

static const JcbsimDeviceType angle_chip = {
    .info = JCBSIM_TYPE("angle_chip", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Chip),
    .state_size = sizeof(State),
    .faults = faults,
    .configure = configure,
    .plug = jcbsim_plug_chip,
    .advance = advance,
    .node = &on_bus,
};
JCBSIM_REGISTER(angle_chip)
