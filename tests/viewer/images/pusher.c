// Holds a current: AMPS at first, and then what its console says. At "crash" it crashes.
#include "hal/hal.h"

enum { LINE = 32 };

typedef struct {
  HalCore core;
  HalTimer tick;
  HalCurrent motor;
  HAL_PORT(LINE) console;
} Io;

static Io io;
static int32_t amps = AMPS;
static uint32_t ticks;
static int* volatile nowhere;

// A line is "amps N", "fault", "help" or "crash".
static void take_line(const uint8_t* line, int length) {
  if (line[0] == 'a') {
    amps = 0;
    for (int i = 5; i < length; i++) amps = 10 * amps + line[i] - '0';
    hal_console_write(&io.console, LINE, "done\n");
  } else if (line[0] == 'f') {
    io.core.fault = 7;
  } else if (line[0] == 'h') {
    hal_console_write(&io.console, LINE, "Try:\n amps N  push\n alarm\n");
  } else if (line[0] == 'c') {
    *nowhere = 1;
  } else {
    hal_console_write(&io.console, LINE, "no such command");
    hal_console_refuse(&io.console.port);
  }
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  (void)time_ns;
  if (kind == HAL_EVENT_CONSOLE) take_line(io.console.rx, io.console.port.rx_length);
  ticks += kind == HAL_EVENT_TIMER;
  io.motor.current_ua = 1000000 * amps;
  io.motor.enable = 1;
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0),
                                            HAL_PINS(Io, motor, HAL_CURRENT, 1),
                                            HAL_PORTS(Io, console, HAL_CONSOLE, 1, LINE)};

HAL_IMAGE(io, peripherals, on_event);
