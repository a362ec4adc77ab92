// Puts 3 V on phase a at boot, and notes its current at each interrupt. The rate is the board's
// address, in kHz.
#include "hal/hal.h"

enum { SAMPLES = 40 };

typedef struct {
  HalCore core;
  HalTimer pwm;
  HalInverter inverter;
} Io;

static Io io;
static uint32_t codes[SAMPLES];
static int count;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  (void)time_ns;
  if (kind == HAL_EVENT_BOOT) {
    io.pwm.period_ns = 1000000 / io.core.address;
    io.inverter = (HalInverter){.duty = {27, 22, 23}, .period = 48, .enable = HAL_ALL_PHASES};
  } else if (count < SAMPLES) {
    codes[count++] = io.inverter.current_code[0];
  }
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, pwm, 20000, HAL_SUBSTEP),
    HAL_PINS(Io, inverter, HAL_INVERTER, 1),
};

HAL_IMAGE(io, peripherals, on_event);
