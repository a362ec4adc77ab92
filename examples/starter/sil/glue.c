// Stands in for the chip: board.h, on jcbsim's HAL.
#include "board.h"
#include "hal/hal.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  HalSetpoint target;
  HalEncoder encoder;
  HalBridge bridge;
} Io;

static Io io;

int32_t board_target(void) {
  return (int32_t)((float)io.target.value * ((float)COUNTS_A_TURN / 6.2831853F));
}

uint16_t board_encoder(void) {
  return (uint16_t)io.encoder.count;
}

void board_pwm(int16_t duty) {
  hal_bridge_drive(&io.bridge, duty, PWM_PERIOD);
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_BOOT) control_init();
  if (kind == HAL_EVENT_TIMER) control_tick();
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, tick, CONTROL_HZ, 0),
    HAL_PINS(Io, target, HAL_SETPOINT, 1),
    HAL_PINS(Io, encoder, HAL_ENCODER, 1),
    HAL_PINS(Io, bridge, HAL_BRIDGE, 1),
};

HAL_IMAGE(io, peripherals, on_event);
