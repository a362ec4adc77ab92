// Stands in for the chip: board.h, on jcbsim's HAL.
#include "board.h"
#include "hal/hal.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  HalSetpoint target;
  HalEncoder encoder[2];  // the motor's, then the joint's
  HalCurrent amplifier;
  JointConfig config;
} Io;

static Io io;

const JointConfig* board_config(void) {
  return &io.config;
}

float board_target(void) {
  return (float)io.target.value;
}

int32_t board_joint_encoder(void) {
  return (int32_t)io.encoder[1].count;
}

uint16_t board_motor_encoder(void) {
  return (uint16_t)io.encoder[0].count;
}

void board_current(float amps) {
  io.amplifier =
      (HalCurrent){.current_ua = (int32_t)(amps * 1e6F), .enable = 1, .release_brake = 1};
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_BOOT) control_init();
  if (kind == HAL_EVENT_TIMER) control_tick();
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, tick, CONTROL_HZ, 0),
    HAL_PINS(Io, target, HAL_SETPOINT, 1),
    HAL_PINS(Io, encoder, HAL_ENCODER, 2),
    HAL_PINS(Io, amplifier, HAL_CURRENT, 1),
    HAL_STORAGE(Io, config),
};

HAL_IMAGE(io, peripherals, on_event);
