// The step and direction lines of a motion controller, whose steps follow an actuator's ctrl.
#include "base/clamp.h"
#include "plugin/core/fault.h"
#include "plugin/core/linkage.h"
#include "plugin/core/wiring.h"

enum { LINE_STEP, LINE_DIRECTION, LINE_COUNT };

typedef struct {
  JcbsimPart device;
  double step_size, max_rate, pulse_width, setup_time;
  int ctrl;
} Stepper;

typedef struct {
  double steps;     // channel
  double from, to;  // ctrl at the start and the end of the physics step, in steps
  int64_t due_ns;
  int64_t ready_ns;  // for the next step
  bool high, backwards;
} StepperState;

static const JcbsimAttribute attributes[] = {
    {"step_size", JCBSIM_NUMBER, offsetof(Stepper, step_size), "rad or m", -1e6, 1e6,
     JCBSIM_REQUIRED, NULL},
    {"max_rate", JCBSIM_NUMBER, offsetof(Stepper, max_rate), "Hz", 1, 2.5e6, 1e5, NULL},
    {"pulse_width", JCBSIM_NUMBER, offsetof(Stepper, pulse_width), "s", 1e-7, 1, 2.5e-6, NULL},
    {"setup_time", JCBSIM_NUMBER, offsetof(Stepper, setup_time), "s", 1e-7, 1, 5e-6, NULL},
};

static const JcbsimChannel channels[] = {{"steps", NULL, NULL}};

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  (void)system;
  Stepper* stepper = (Stepper*)device;
  if (stepper->step_size == 0)
    return FAIL(error, "step_size is 0: give the ctrl that one step stands for");
  if (stepper->pulse_width * stepper->max_rate > 0.5) {
    return FAIL(error, "a pulse takes over half of its period: lower max_rate or pulse_width");
  }
  if (!wiring_ctrl(&stepper->ctrl, device, m, error)) return false;
  device->linear = actuator_is_linear(m, m->sensor_objid[device->element]);
  return true;
}

static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  return jcbsim_plug_line(device, other, JCBSIM_DRIVES, LINE_COUNT, system, error);
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  (void)system;
  return device->line_count == LINE_COUNT ||
         FAIL(error, "it needs its step and direction lines: list them in a tuple named '%s'",
              device->name);
}

// A step is due when ctrl is half a step ahead, and waits if the last one or a turn was too recent.
static void schedule(const Stepper* stepper, const JcbsimStep* step, int64_t time_ns) {
  StepperState* state = jcbsim_state_of(&stepper->device, step);
  const double ahead = state->to - state->steps;
  state->due_ns = NEVER;
  if (fabs(ahead) > 0.5) {
    const int64_t settled_ns = time_ns + llround(stepper->setup_time * 1e9);
    if (state->backwards != (ahead < 0) && settled_ns > state->ready_ns)
      state->ready_ns = settled_ns;
    state->backwards = ahead < 0;
    const double way = state->steps + copysign(0.5, ahead) - state->from;
    const double share = way * ahead > 0 ? way / (state->to - state->from) : 0;
    state->due_ns = step->start_ns +
                    (int64_t)ceil(clamp(share, 0, 1) * (double)(step->end_ns - step->start_ns));
    if (state->due_ns < state->ready_ns) state->due_ns = state->ready_ns;
    if (state->due_ns <= time_ns) state->due_ns = time_ns + 1;
  }
  jcbsim_line_set(&stepper->device, LINE_DIRECTION, step, !state->backwards, time_ns);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Stepper* stepper = (const Stepper*)device;
  StepperState* state = jcbsim_state_of(device, step);
  state->from = state->to;
  state->to =
      clamp(clamped_ctrl(step->m, step->d, stepper->ctrl) / stepper->step_size, -1e15, 1e15);
  if (step->start_ns == 0) {
    jcbsim_line_set(device, LINE_STEP, step, false, 0);
    state->ready_ns = llround(stepper->setup_time * 1e9);
  }
  if (!state->high) schedule(stepper, step, step->start_ns);
}

// A pulse that a fault drops still counts, since the controller has sent it.
static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Stepper* stepper = (const Stepper*)device;
  StepperState* state = jcbsim_state_of(device, step);
  state->high = !state->high;
  const bool dropped = state->high && step->has_faults &&
                       fault_takes_frame(device, step, JCBSIM_FAULT_DROP, NONE, time_ns);
  jcbsim_line_set(device, LINE_STEP, step, state->high && !dropped, time_ns);
  if (state->high) {
    state->steps += state->backwards ? -1 : 1;
    state->ready_ns = time_ns + llround(1e9 / stepper->max_rate);
    state->due_ns = time_ns + llround(stepper->pulse_width * 1e9);
  } else {
    schedule(stepper, step, time_ns);
  }
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_DROP, "drop", JCBSIM_ON_FRAMES, JCBSIM_NO_VALUE, NULL}, {0}};

static const JcbsimDeviceType step_direction_type = {
    .info = JCBSIM_TYPE("step_direction", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Stepper),
    .state_size = sizeof(StepperState),
    .traits = JCBSIM_READS_CTRL,
    .faults = faults,
    .configure = configure,
    .plug = plug,
    .verify = verify,
    .advance = advance,
    .due_offset = offsetof(StepperState, due_ns),
    .run = run,
};
JCBSIM_REGISTER(step_direction_type)
