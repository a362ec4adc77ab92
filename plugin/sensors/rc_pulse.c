// The servo pulse of a radio receiver, whose width follows an actuator's ctrl.
#include "base/clamp.h"
#include "plugin/core/fault.h"
#include "plugin/core/linkage.h"
#include "plugin/core/wiring.h"

typedef struct {
  JcbsimPart device;
  double rate, center, gain, jitter;
  int ctrl;
} RcPulse;

typedef struct {
  double width, pulses;  // channels
  int64_t due_ns;
  int64_t frames;  // that have started
  bool high;
} RcState;

static const JcbsimAttribute attributes[] = {
    {"rate", JCBSIM_NUMBER, offsetof(RcPulse, rate), "Hz", 0.1, 1e5, 50, NULL},
    {"center", JCBSIM_NUMBER, offsetof(RcPulse, center), "s", 1e-6, 1, 1.5e-3, NULL},
    {"gain", JCBSIM_NUMBER, offsetof(RcPulse, gain), "s", -1, 1, 0.5e-3, NULL},
    {"jitter", JCBSIM_NUMBER, offsetof(RcPulse, jitter), "s", 0, 1, 0, NULL},
};

static const JcbsimChannel channels[] = {{"width", "s", NULL}, {"pulses", NULL, NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  (void)system;
  RcPulse* rc = (RcPulse*)device;
  return wiring_ctrl(&rc->ctrl, device, m, error) &&
         (rc->center * rc->rate < 1 ||
          FAIL(error, "a pulse is longer than its period: lower rate or center"));
}

static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  return jcbsim_plug_line(device, other, JCBSIM_DRIVES, 1, system, error);
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  (void)system;
  return device->line_count ||
         FAIL(error, "it needs its line: list it in a tuple named '%s'", device->name);
}

// The first pulse comes half a period after power-up.
static int64_t frame_ns(const RcPulse* rc, int64_t frame) {
  return llround(((double)frame + 0.5) * 1e9 / rc->rate);
}

static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const RcPulse* rc = (const RcPulse*)device;
  RcState* state = jcbsim_state_of(device, step);
  const bool starts = !state->high && time_ns == frame_ns(rc, state->frames);
  state->frames += starts;
  state->high = starts && !(step->has_faults &&
                            fault_takes_frame(device, step, JCBSIM_FAULT_DROP, NONE, time_ns));
  state->due_ns = frame_ns(rc, state->frames);
  if (state->high) {
    const double width = rc->center + rc->gain * clamped_ctrl(step->m, step->d, rc->ctrl) +
                         rc->jitter * jcbsim_noise(device, step, 0, time_ns);
    state->width = clamp(width, 1e-6, 1 / rc->rate - 1e-6);
    state->pulses++;
    state->due_ns = time_ns + llround(state->width * 1e9);
  }
  jcbsim_line_set(device, 0, step, state->high, time_ns);
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_DROP, "drop", JCBSIM_ON_FRAMES, JCBSIM_NO_VALUE, NULL}, {0}};

static const JcbsimDeviceType rc_pulse_type = {
    .info = JCBSIM_TYPE("rc_pulse", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(RcPulse),
    .state_size = sizeof(RcState),
    .traits = JCBSIM_READS_CTRL,
    .faults = faults,
    .configure = configure,
    .plug = plug,
    .verify = verify,
    .due_offset = offsetof(RcState, due_ns),
    .run = run,
};
JCBSIM_REGISTER(rc_pulse_type)
