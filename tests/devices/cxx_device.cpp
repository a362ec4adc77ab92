// A device type in C++ that a function fills in as its library loads. It converts a steady voltage.
#include "sensor.h"

namespace {

struct Level {
  JcbsimPart device;
  double volts;
  JcbsimAdc adc;
};

struct State {
  double volts, filtered;
};

const JcbsimAttribute attributes[] = {
    {"volts", JCBSIM_NUMBER, offsetof(Level, volts), "V", 0, 4, 2, NULL}};
const JcbsimChannel channels[] = {{"volts", "V", nullptr}};

bool configure(JcbsimPart* device, JcbsimSystem*, const mjModel* m, JcbsimError*) {
  JcbsimAdcSpec spec{};
  spec.high = 4;
  spec.bits = 12;
  jcbsim_adc_init(&reinterpret_cast<Level*>(device)->adc, &spec, 0, device, 0, m->opt.timestep);
  return true;
}

void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const auto* level = reinterpret_cast<const Level*>(device);
  auto* state = static_cast<State*>(jcbsim_state_of(device, step));
  state->volts = jcbsim_adc_sample(&state->filtered, &level->adc, level->volts, step);
}

// Not inlined, so that the compiler cannot make a constant of it.
__attribute__((noinline)) JcbsimDeviceType make_type() noexcept {
  JcbsimDeviceType type{};  // NOLINT(bugprone-invalid-enum-default-initialization): set below
  type.info = JCBSIM_TYPE("level", attributes, channels);
  type.phase = JCBSIM_PHASE_SENSOR;
  type.size = sizeof(Level);
  type.state_size = sizeof(State);
  type.configure = configure;
  type.advance = advance;
  return type;
}

const JcbsimDeviceType level_type = make_type();

}  // namespace

JCBSIM_REGISTER(level_type)
