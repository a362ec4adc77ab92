// One variable of each kind that the runner reads from debug information.
#include <stdbool.h>

#include "hal/hal.h"

typedef enum { BACKWARDS = -2, FORWARDS = 3 } Direction;

typedef struct {
  HalCore core;
  HalTimer tick;
} Io;

static Io io;
static int8_t tiny = -5;
static uint64_t large = UINT64_C(1) << 40;
static float narrow = 1.5F;
static volatile double wide = -2.25;
static bool flag = true;
static Direction direction = BACKWARDS;
static int16_t table[2][3] = {{1, 2, 3}, {4, 5, -6}};
static struct {
  unsigned low : 3;
  signed middle : 9;
  union {
    uint16_t word;
    uint8_t bytes[2];
  };
} packed = {5, -100, {0x1234}};
static uint32_t only_written;
int daylight = 7;  // libc has one too

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  static int calls;
  io.core.mode = (uint32_t)++calls;
  only_written = (uint32_t)(time_ns / 1000000);
  if (kind + channel < 100) return;

  // Never reached, but the compiler cannot know, and so keeps the variables.
  tiny++, large++, narrow++, wide++, flag = !flag, packed.low++, table[kind][channel]++, daylight++;
  direction = direction == FORWARDS ? BACKWARDS : FORWARDS;
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};

HAL_IMAGE(io, peripherals, on_event);
