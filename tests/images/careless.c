// Bugs that only a sanitizer sees, chosen by the board's address. Tests find lines by comments.
#include "hal/main.h"

typedef struct {
  HalCore core;
  HalTimer tick;
} Io;

static Io io;
static int table[4];
static volatile int ticks, sum = INT32_MAX;

__attribute__((noinline)) static void store(int* volatile array, int index) {
  array[index] = 1;  // store
}

static void tick(void) {
  ticks++;                                                      // every tick
  if (io.core.address == 1) store(table, ticks / 25);           // global
  if (io.core.address == 2 && ticks == 100) sum = sum + ticks;  // overflow
  if (io.core.address == 99) {
    ticks = 0;  // never
  }
}

__attribute__((noinline)) static void use_stack(void) {
  int local[4];
  store(local, io.core.address == 3 ? ticks / 25 : 0);  // local
}

static int run(void) {
  for (;;) {
    hal_idle();
    use_stack();
  }
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_TIMER) tick();
  hal_main_run();
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};

HAL_MAIN(run, 16384);
HAL_IMAGE(io, peripherals, on_event);
