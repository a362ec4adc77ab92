#include "plugin/drives/safety.h"

#include "plugin/core/wiring.h"
#include "plugin/drives/drive.h"

enum { MAX_DRIVES = 128 };
enum { CAUSE_NONE = 0, CAUSE_BUTTON = 1, CAUSE_SPEED = 2 };

typedef struct {
  JcbsimPart device;
  double speed_limit, delay;
  int button;  // index into ctrl, or NONE
  int drive_count;
  int drives[MAX_DRIVES];
} Safety;

typedef struct {
  double open, cause;  // channels
  int64_t opens_ns;    // once there is a cause
  bool pressed;
} SafetyState;

static const JcbsimAttribute attributes[] = {
    {"speed_limit", JCBSIM_NUMBER, offsetof(Safety, speed_limit), "rad/s or m/s", 1e-9, 1e9,
     INFINITY, NULL},
    {"delay", JCBSIM_NUMBER, offsetof(Safety, delay), "s", 0, 100, 0, NULL},
};

static const JcbsimChannel channels[] = {{"open", NULL, NULL}, {"cause", NULL, NULL}};

bool safety_is_open(int safety, const JcbsimStep* step) {
  if (safety == NONE) return false;
  return ((const SafetyState*)jcbsim_state_of(step->system->devices[safety], step))->open != 0;
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Safety* safety = (Safety*)device;
  const int type = m->sensor_objtype[device->element];
  const int id = m->sensor_objid[device->element];
  safety->button = NONE;
  if (type == mjOBJ_UNKNOWN) return true;
  if (type != mjOBJ_ACTUATOR || wiring_device(system, type, id)) {
    return FAIL(error,
                "its emergency stop is the ctrl of an actuator that is no drive: give the sensor "
                "element objtype=\"actuator\" and that one's name, or neither");
  }
  safety->button = m->actuator_ctrladr[id];
  return true;
}

// A board in the tuple gets the circuit's state on a digital input.
static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  Safety* safety = (Safety*)device;
  if (jcbsim_is(other, "board")) return other->type->plug(other, device, system, error);
  if (!jcbsim_is(other, "drive")) {
    return FAIL(error, "it cannot guard %s '%s': list only drives and boards", jcbsim_kind(other),
                other->name);
  }
  Drive* drive = (Drive*)other;
  if (drive->safety != NONE) {
    return FAIL(error, "drive '%s' is already on circuit '%s': list it in one tuple only",
                other->name, system->devices[drive->safety]->name);
  }
  if (safety->drive_count == MAX_DRIVES) {
    return FAIL(error, "it guards more than %d drives: add a second circuit", MAX_DRIVES);
  }
  drive->safety = device->index;
  device->linear = other->linear && (device->linear || !safety->drive_count);
  safety->drives[safety->drive_count++] = other->index;
  return true;
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  (void)system;
  return ((const Safety*)device)->drive_count > 0 ||
         FAIL(error, "it guards nothing: list its drives in a tuple named '%s'", device->name);
}

static bool too_fast(const Safety* safety, const JcbsimStep* step) {
  for (int i = 0; i < safety->drive_count; i++) {
    const DriveState* drive = jcbsim_state_of(step->system->devices[safety->drives[i]], step);
    if (fabs(drive->speed) > safety->speed_limit) return true;
  }
  return false;
}

// However briefly the stop is pressed, the circuit opens before it can close again.
static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Safety* safety = (const Safety*)device;
  SafetyState* state = jcbsim_state_of(device, step);
  const bool down = safety->button != NONE && !(step->d->ctrl[safety->button] < 0.5);
  if (state->pressed && !down && state->open != 0) *state = (SafetyState){0};
  state->pressed = state->pressed || down;

  if ((int)state->cause == CAUSE_NONE && (down || too_fast(safety, step))) {
    state->cause = down ? CAUSE_BUTTON : CAUSE_SPEED;
    state->opens_ns = step->end_ns + llround(safety->delay * 1e9);
  }
  state->open = (int)state->cause != CAUSE_NONE && step->end_ns >= state->opens_ns;
}

static void read_level(void* registers, const JcbsimPart* device, const JcbsimStep* step,
                       int64_t time_ns) {
  (void)time_ns;
  ((HalInput*)registers)->level = safety_is_open(device->index, step);
}

static const JcbsimConnector connectors[] = {{.kind = HAL_INPUT, .read = read_level}, {0}};

static const JcbsimDeviceType safety_type = {
    .info = JCBSIM_TYPE("safety", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Safety),
    .state_size = sizeof(SafetyState),
    .configure = configure,
    .plug = plug,
    .verify = verify,
    .advance = advance,
    .connectors = connectors,
};
JCBSIM_REGISTER(safety_type)
