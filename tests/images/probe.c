#include "tests/images/probe.h"

#ifndef PROBE_SLAVE
#define PROBE_SLAVE 0
#endif

static Probe probe = {.mark = PROBE_MARK};

// A function's static, and pointers to data and code: all must follow the state wherever it goes.
static uint32_t count_ticks(void) {
  static uint32_t ticks = 100;
  return ++ticks;
}

static uint32_t (*volatile counter)(void) = count_ticks;
static uint32_t* volatile shown;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  if (kind == HAL_EVENT_BOOT) shown = &probe.io.core.mode;
  if (kind == HAL_EVENT_TIMER && channel == 0) {
    *shown = counter();
  } else if (probe.logged++ < PROBE_LOG) {
    probe.log[probe.logged - 1] = (ProbeEvent){kind, channel, time_ns, probe.io.encoder.count};
  }
  if (kind == HAL_EVENT_CONSOLE) {
    const int refused = probe.io.console.rx[0] == '!';
    hal_console_write(&probe.io.console, PROBE_BUFFER, refused ? "no" : "ok\n");
    if (refused) hal_console_refuse(&probe.io.console.port);
  }
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(ProbeIo, tick, 1000, 0),
    HAL_PERIPHERAL(ProbeIo, fast, HAL_TIMER, 1, HAL_SUBSTEP, 0),
    HAL_PINS(ProbeIo, watchdog, HAL_WATCHDOG, 1),
    HAL_PINS(ProbeIo, encoder, HAL_ENCODER, 1),
    HAL_PINS(ProbeIo, adc, HAL_ADC, 1),
    HAL_PINS(ProbeIo, wrench, HAL_WRENCH, 1),
    HAL_PINS(ProbeIo, setpoint, HAL_SETPOINT, 1),
    HAL_PINS(ProbeIo, bridge, HAL_BRIDGE, 1),
    HAL_PORTS(ProbeIo, i2c, PROBE_SLAVE ? HAL_I2C_SLAVE : HAL_I2C_MASTER, 1, PROBE_BUFFER),
    HAL_PORTS(ProbeIo, fieldbus, PROBE_SLAVE ? HAL_FIELDBUS_SLAVE : HAL_FIELDBUS_MASTER, 1,
              PROBE_BUFFER),
    HAL_PORTS(ProbeIo, console, HAL_CONSOLE, 1, PROBE_BUFFER),
    HAL_PORTS(ProbeIo, spi, HAL_SPI_MASTER, 1, PROBE_BUFFER),
    HAL_PINS(ProbeIo, can, HAL_CAN, 1),
    HAL_PERIPHERAL(ProbeIo, input, HAL_INPUT, 1, HAL_INTERRUPT, 0),
    HAL_PINS(ProbeIo, output, HAL_OUTPUT, 1),
    HAL_STORAGE(ProbeIo, storage),
};

HAL_IMAGE(probe.io, peripherals, on_event);
