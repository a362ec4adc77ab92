// Firmware without a timer, whose mode goes wrong at 10 ms for the cause that FLAW names.
#include "hal/hal.h"

enum { NONE, FAR, LOW_BIT, POINTER, ADDED, CODE };

typedef struct {
  HalCore core;
  HalOutput lamp;
} Io;

static uint32_t idle(void) {
  return 0;
}

static uint32_t busy(void) {
  return 1;
}

static Io io;
static volatile uint8_t table[80000];
static volatile uint64_t large = UINT64_C(1) << 60;
static uint32_t (*volatile law)(void) = idle;
static const char* volatile title = "waking";
#ifdef HAS_ADDED
static volatile uint32_t added;
#endif

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  const int flaw = (time_ns == 5000000) * FLAW;
  (void)kind, (void)channel;
  io.core.wake_at_ns = time_ns + 1000000;
  if (flaw == FAR) table[70000] = 1;
  if (flaw == LOW_BIT) large++;
  if (flaw == POINTER) law = busy;
  if (time_ns < 10000000) return;
  io.core.mode = table[70000] + (uint32_t)large + law() + (uint32_t)title[6] + (FLAW == CODE);
#ifdef HAS_ADDED
  io.core.mode += ++added;
#endif
}

static const HalPeripheral peripherals[] = {HAL_PINS(Io, lamp, HAL_OUTPUT, 1)};

HAL_IMAGE(io, peripherals, on_event);
