#include "board.h"
#include "hal/hal.h"

struct Io {
  HalCore core;
  HalTimer pwm;
  HalEncoder encoder;
  HalAdc current;
  HalBridge bridge;
  HalCan can;
};

static Io io;

uint16_t board::Encoder() {
  return static_cast<uint16_t>(io.encoder.count);
}

uint16_t board::CurrentAdc() {
  return static_cast<uint16_t>(io.current.code);
}

void board::SetPwm(int16_t duty) {
  hal_bridge_drive(&io.bridge, duty, kPwmPeriod);
}

void board::CanSend(uint16_t id, const void* data, uint8_t length) {
  hal_can_send(&io.can, id, data, length);
}

static void OnEvent(uint32_t kind, uint32_t /*channel*/, uint64_t /*time_ns*/) {
  const HalCanFrame& rx = io.can.rx;
  if (kind == HAL_EVENT_TIMER) PwmInterrupt();
  if (kind == HAL_EVENT_CAN_RECEIVED)
    CanInterrupt(static_cast<uint16_t>(rx.id), rx.data, rx.length);
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, pwm, board::kPwmHz, 0), HAL_PINS(Io, encoder, HAL_ENCODER, 1),
    HAL_PINS(Io, current, HAL_ADC, 1), HAL_PINS(Io, bridge, HAL_BRIDGE, 1),
    HAL_PINS(Io, can, HAL_CAN, 1)};

HAL_IMAGE(io, peripherals, OnEvent);
