// Runs well until its console names a way to crash. Tests find each line by its comment.
#include <string.h>

#include "hal/hal.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  HAL_PORT(16) console;
} Io;

static Io io;
static volatile uint32_t zero, result;
static uint32_t* volatile nowhere;
static void (*volatile nothing)(void);
static char way;

// The traps of the sanitizer build would come before the crashes that are the subject here.
#define UNCHECKED __attribute__((no_sanitize("undefined")))

// NOLINTNEXTLINE(misc-no-recursion)
UNCHECKED __attribute__((noinline)) static uint32_t descend(const volatile uint32_t* above) {
  const volatile uint32_t own = *above + 1;
  return own ? descend(&own) + own : 0;  // overflow
}

UNCHECKED __attribute__((always_inline)) static inline void crash(void) {
  if (way == 's') *nowhere = 1;                       // segfault
  if (way == 'd') result = result / zero;             // divide
  if (way == 'o') result = descend(&zero);            // first descent
  if (way == 'm') memset(nowhere, 0, zero + 100000);  // memset
  if (way == 'j') nothing();                          // jump
  while (way == 'l' && !zero) continue;               // loop
  result++;
}

UNCHECKED static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  (void)time_ns;
  if (kind == HAL_EVENT_CONSOLE) way = (char)io.console.rx[0];
  if (kind == HAL_EVENT_BOOT && io.core.address) way = 's';
  if (kind != HAL_EVENT_CONSOLE) crash();
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0),
                                            HAL_PORTS(Io, console, HAL_CONSOLE, 1, 16)};

HAL_IMAGE(io, peripherals, on_event);
