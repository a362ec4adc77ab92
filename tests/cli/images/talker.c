// Prints a numbered line of 300 characters in every tick.
#include <stdio.h>

#include "hal/hal.h"

typedef struct {
  HalCore core;
  HalTimer tick;
} Io;

static Io io;
static int lines;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_TIMER) printf("%0300d\n", ++lines);
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};
HAL_IMAGE(io, peripherals, on_event);
