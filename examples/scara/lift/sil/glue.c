#include "hal/hal.h"
#include "lift.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  HalSetpoint target[2];
  HalEncoder encoder;
  HalCurrent amplifier;
  HalCan can;
} Io;

static Io io;

static void step(void) {
  lift_U.HeightTarget = (real32_T)io.target[0].value;
  lift_U.ElbowTarget = (real32_T)io.target[1].value;
  lift_U.EncoderCount = (int32_T)io.encoder.count;
  lift_step();
  lift_U.ElbowHeard = 0;
  io.amplifier.current_ua = (int32_t)(lift_Y.Current * 1e6F);
  io.amplifier.enable = 1;
  io.core.fault = lift_Y.ElbowLost;
  if (!io.can.tx[0].pending) hal_can_send(&io.can, 0x101, &lift_Y.ElbowCommand, 4);
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_BOOT) lift_initialize();
  if (kind == HAL_EVENT_TIMER) step();
  if (kind == HAL_EVENT_CAN_RECEIVED && io.can.rx.id == 0x181) lift_U.ElbowHeard = 1;
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, tick, 500, 0), HAL_PINS(Io, target, HAL_SETPOINT, 2),
    HAL_PINS(Io, encoder, HAL_ENCODER, 1), HAL_PINS(Io, amplifier, HAL_CURRENT, 1),
    HAL_PINS(Io, can, HAL_CAN, 1)};

HAL_IMAGE(io, peripherals, on_event);
