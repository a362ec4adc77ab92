// Prints numbered lines: in each event as many as its address says, or at 127 over 16 MiB.
#include <stdio.h>

#include "hal/hal.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  uint8_t flash[4096];
} Io;

static Io io;
static unsigned lines;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  io.core.mode = (uint32_t)io.flash[4094] << 8 | io.flash[4095];
  if (kind != HAL_EVENT_TIMER) return;
  for (uint32_t i = 0; i < io.core.address; i++) {
    printf("%*u", io.core.address == 127 ? 140000 : 99, lines++);
    puts("");
  }
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 8000, HAL_SUBSTEP),
                                            HAL_STORAGE(Io, flash)};

HAL_IMAGE(io, peripherals, on_event);
