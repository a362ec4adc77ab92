// C++ firmware in which two enums have the same name and constants, in another order. It goes
// through its states, one each 10 ms, and then trips.
#include "hal/hal.h"

namespace motor {

enum Fault : uint8_t { kNone, kEncoderLostWhileTheBridgeWasEnabledAndTheRotorWasTurning };

struct Controller {
  enum class State : uint8_t { kIdle, kAligning, kRunning };
  enum { kTripTick = 30 };
  State state;
  Fault fault;
};

}  // namespace motor

namespace comms {
enum class State : uint8_t { kRunning, kIdle };
}  // namespace comms

struct Io {
  HalCore core;
  HalTimer tick;
};

static Io io;
static volatile motor::Controller controller;
static volatile comms::State link_state;
static uint32_t ticks;

static void OnEvent(uint32_t kind, uint32_t /*channel*/, uint64_t /*time_ns*/) {
  ticks += kind == HAL_EVENT_TIMER;
  if (ticks < motor::Controller::kTripTick) {
    controller.state = static_cast<motor::Controller::State>(ticks / 10);
  } else {
    controller.fault = motor::kEncoderLostWhileTheBridgeWasEnabledAndTheRotorWasTurning;
  }
  link_state = comms::State::kRunning;
  io.core.mode = static_cast<uint32_t>(controller.state);
  io.core.fault = controller.fault;
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};

HAL_IMAGE(io, peripherals, OnEvent);
