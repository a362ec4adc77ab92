// A PD controller from a potentiometer to a current. Macros make the builds that tests compare.
#include <stdint.h>

#include "hal/hal.h"

#ifndef GAIN
#define GAIN 100000  // µA a code
#endif
#ifndef RATE
#define RATE 1000
#endif

typedef struct {
  HalCore core;
#ifdef MOVED
  HalCurrent amplifier;
  uint64_t spare[3];
#endif
  HalTimer timer;
  HalAdc pot;
#ifndef MOVED
  HalCurrent amplifier;
#endif
#ifdef REFUSED
  HAL_PORT(16) console;
#endif
} Io;

static Io io;
static struct {
  int32_t ticks, smooth, bias;
} state = {.smooth = 2048 * 16};

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
#ifdef REFUSED
  if (kind == HAL_EVENT_CONSOLE && io.console.rx[0] >= REFUSED)
    hal_console_refuse(&io.console.port);
#endif
  if (kind != HAL_EVENT_TIMER) return;
  state.ticks++;
#ifdef BIASED
  if (state.ticks == 100) state.bias = -7;
#endif
#ifdef CRASHES
  if (state.ticks == 300) __builtin_trap();
#endif
  const int32_t change = ((int32_t)io.pot.code * 16 - state.smooth) / 4;
  state.smooth += change;
  io.amplifier.enable = 1;
  io.amplifier.current_ua = (2048 * 16 - state.smooth - 40 * change) * (GAIN / 16);
  if (state.ticks >= 120) io.amplifier.current_ua += state.bias;
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, timer, RATE, 0),
                                            HAL_PINS(Io, pot, HAL_ADC, 1),
#ifdef REFUSED
                                            HAL_PORTS(Io, console, HAL_CONSOLE, 1, 16),
#endif
                                            HAL_PINS(Io, amplifier, HAL_CURRENT, 1)};

HAL_IMAGE(io, peripherals, on_event);
