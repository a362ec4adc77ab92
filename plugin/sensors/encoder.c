// An incremental or absolute encoder, on a motor's shaft or on a joint.
#include "plugin/sensors/encoder.h"

#include "base/hash.h"
#include "base/noise.h"
#include "plugin/drives/drive.h"

static const JcbsimAttribute attributes[] = {
    {"counts", JCBSIM_NUMBER, offsetof(JcbsimEncoder, counts), "1", -1e12, 1e12, JCBSIM_REQUIRED,
     "in a turn or a metre; negative reverses"},
    {"type", JCBSIM_CHOICE, offsetof(JcbsimEncoder, absolute), "incremental or absolute", 0, 0, 0,
     NULL},
    {"bits", JCBSIM_INTEGER, offsetof(JcbsimEncoder, bits), "", 1, 32, 32,
     "the counter wraps at this width"},
    {"offset", JCBSIM_NUMBER, offsetof(JcbsimEncoder, offset), "rad or m", -1e6, 1e6, 0, NULL},
    {"eccentricity", JCBSIM_NUMBER, offsetof(JcbsimEncoder, eccentricity), "rad", -1, 1, 0, NULL},
    {"noise", JCBSIM_NUMBER, offsetof(JcbsimEncoder, noise), "rad or m", 0, 1e6, 0, NULL},
};

static const JcbsimChannel channels[] = {{"count", NULL, NULL}};

bool encoder_configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  JcbsimEncoder* encoder = (JcbsimEncoder*)device;
  JcbsimMount* mount = &encoder->mount;
  if (encoder->counts == 0) return FAIL(error, "counts is 0: give the counts a turn or a metre");
  if (!jcbsim_mount(mount, device, JCBSIM_ON_JOINT | JCBSIM_ON_DRIVE, system, m, error))
    return false;
  encoder->ratio = 1;
  if (mount->drive != NONE) {
    encoder->ratio = ((const Drive*)system->devices[mount->drive])->gear_ratio;
    device->linear = false;
  }
  if (device->linear && encoder->eccentricity != 0) {
    return FAIL(error, "a linear scale has no eccentricity: leave it out");
  }
  encoder->scale = encoder->counts / (device->linear ? 1 : 2 * mjPI);
  encoder->stream = hash_text(HASH_START, device->name);
  return true;
}

bool jcbsim_angle_configure(JcbsimPart* device, int bits, JcbsimSystem* system, const mjModel* m,
                            Error* error) {
  JcbsimEncoder* encoder = (JcbsimEncoder*)device;
  encoder->counts = ldexp(1, bits);
  encoder->bits = bits;
  encoder->absolute = true;
  return encoder_configure(device, system, m, error) &&
         (!device->linear || FAIL(error, "it measures an angle: put it on a hinge or a drive"));
}

// A board may look at any time within the step, over which MuJoCo moves at a constant speed.
static inline int64_t count_at(const JcbsimEncoder* encoder, const JcbsimStep* step,
                               int64_t time_ns) {
  const JcbsimEncoderState* state = jcbsim_state_of(&encoder->device, step);
  const double position = state->position - state->speed * (double)(step->end_ns - time_ns) * 1e-9;
  double seen = position + encoder->offset;
  if (encoder->eccentricity != 0) seen += encoder->eccentricity * sin(position);
  if (encoder->noise > 0 && !state->frozen) {
    seen += encoder->noise * noise_normal(step->key, encoder->stream, time_ns);
  }

  // Rounds down. Without SSE4 this is quicker than floor.
  const double count = seen * encoder->scale + 0.5;
  if (!(fabs(count) < 0x1p52)) return 0;
  return (int64_t)count - (count < (double)(int64_t)count);
}

uint32_t jcbsim_encoder_count(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const JcbsimEncoder* encoder = (const JcbsimEncoder*)device;
  const JcbsimEncoderState* state = jcbsim_state_of(&encoder->device, step);
  const uint32_t counter = (uint32_t)(count_at(encoder, step, time_ns) - (int64_t)state->zero);
  return counter & UINT32_MAX >> (32 - encoder->bits);
}

uint32_t jcbsim_magnet_count(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const JcbsimEncoder* encoder = (const JcbsimEncoder*)device;
  if (step->has_faults && jcbsim_fault_hit(device, step, JCBSIM_FAULT_MAGNET_LOST)) {
    return (uint32_t)(noise_bits(step->key, encoder->stream, time_ns) >> (64 - encoder->bits));
  }
  return jcbsim_encoder_count(device, step, time_ns);
}

// An incremental encoder loses what happens while it is frozen. An absolute one catches up.
static void take_faults(const JcbsimEncoder* encoder, const JcbsimStep* step, double moved,
                        double before) {
  JcbsimEncoderState* state = jcbsim_state_of(&encoder->device, step);
  JcbsimActiveFault* slip =
      jcbsim_fault_find(&encoder->device, step, JCBSIM_FAULT_SLIP, step->start_ns);
  JcbsimActiveFault* freeze =
      jcbsim_fault_find(&encoder->device, step, JCBSIM_FAULT_FREEZE, step->start_ns);
  if (slip) {
    slip->hits += moved != 0;
    state->slipped += slip->value * moved;
    state->speed *= 1 - slip->value;
  }
  state->position = state->shaft - state->slipped;
  state->frozen = freeze != NULL;
  if (!freeze) return;
  freeze->hits += moved != 0;
  state->speed = 0;
  if (step->start_ns) state->position = before;
  if (!encoder->absolute) state->slipped = state->shaft - state->position;
}

// A wrap fault starts the counter that many counts before it wraps, forwards or backwards.
static void take_wrap(const JcbsimEncoder* encoder, const JcbsimStep* step,
                      JcbsimActiveFault* wrap) {
  JcbsimEncoderState* state = jcbsim_state_of(&encoder->device, step);
  if (step->start_ns == 0) state->zero += round(wrap->value) + (wrap->value < 0);
  const double count = (double)count_at(encoder, step, step->end_ns) - state->zero;
  wrap->hits += wrap->value < 0 ? count < 0 : count >= 0;
}

void jcbsim_encoder_advance(const JcbsimPart* device, const JcbsimStep* step) {
  const JcbsimEncoder* encoder = (const JcbsimEncoder*)device;
  JcbsimEncoderState* state = jcbsim_state_of(device, step);
  const double shaft = state->shaft;
  const double position = state->position;
  if (encoder->mount.drive == NONE) {
    state->shaft = step->d->qpos[encoder->mount.qpos];
    state->speed = step->d->qvel[encoder->mount.dof];
  } else {
    const DriveState* drive = jcbsim_state_of(step->system->devices[encoder->mount.drive], step);
    state->shaft = encoder->ratio * drive->rotor_position;
    state->speed = encoder->ratio * drive->speed;
  }
  state->position = state->shaft;
  const bool faulty = step->has_faults;
  if (faulty) take_faults(encoder, step, step->start_ns ? state->shaft - shaft : 0, position);
  if (step->start_ns == 0 && !encoder->absolute) state->zero = (double)count_at(encoder, step, 0);
  JcbsimActiveFault* wrap =
      faulty && !encoder->absolute ? jcbsim_fault_pending(device, step, JCBSIM_FAULT_WRAP) : NULL;
  if (wrap) take_wrap(encoder, step, wrap);
  state->count = jcbsim_encoder_count(device, step, step->end_ns);
}

static void read_counter(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                         int64_t time_ns) {
  const JcbsimEncoderState* state = jcbsim_state_of(device, step);
  ((HalEncoder*)registers)->count = time_ns == step->end_ns
                                        ? (uint32_t)state->count
                                        : jcbsim_encoder_count(device, step, time_ns);
}

static const JcbsimFaultKind faults[] = {
    JCBSIM_ENCODER_FAULTS,
    {JCBSIM_FAULT_WRAP, "wrap", JCBSIM_AT_START, "1", -4e9, 4e9, JCBSIM_REQUIRED,
     "The counter starts `value` counts before its wrap; negative for downwards."},
    {0}};

const JcbsimConnector encoder_connectors[] = {{.kind = HAL_ENCODER, .read = read_counter}, {0}};

static const JcbsimDeviceType encoder_type = {
    .info = JCBSIM_TYPE("encoder", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(JcbsimEncoder),
    .state_size = sizeof(JcbsimEncoderState),
    .faults = faults,
    .configure = encoder_configure,
    .advance = jcbsim_encoder_advance,
    .connectors = encoder_connectors,
};
JCBSIM_REGISTER(encoder_type)
