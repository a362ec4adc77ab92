// Keeps every kind of pointer in RAM, and folds what each leads to into `sum`.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hal/main.h"

typedef struct {
  HalCore core;
  HalTimer tick;
} Io;

// Its 25 bytes put the pointers of an array at every alignment, and across every boundary.
typedef struct __attribute__((packed)) {
  uint8_t tag;
  volatile uint32_t* count;
  double (*own)(double);
  double (*library)(double);
} Record;

enum { RECORDS = 200 };

static Io io;
static volatile uint32_t ticks, uninitialised;
static volatile Record records[RECORDS];
static volatile double sum;
static float (*volatile from_the_start)(float) = tanhf;
static size_t (*volatile length_of)(const char*);
static FILE* volatile stream;

// One pointer among zeros, which moves on by a byte in each tick.
static uint8_t queue[2048];

static double half(double value) {
  return value / 2;
}

static void tick(void) {
  const volatile Record* record = &records[ticks % RECORDS];
  sum += record->library(record->own(*record->count)) + from_the_start(0.5F);
  sum += (double)length_of("four");

  const volatile uint32_t* queued = &ticks;
  if (ticks) memcpy((void*)&queued, queue + ticks % 2000, sizeof queued);
  memset(queue, 0, sizeof queue);
  ticks = *queued + 1;
  memcpy(queue + ticks % 2000, (const void*)&queued, sizeof queued);
  if (ticks % 500 == 0) fputs("alive\n", stream);
}

// The compiler looks up errno and the character table once, before the loop.
static int run(void) {
  for (;;) {
    hal_idle();
    errno = 0;
    sum += (double)(strtol("99999999999999999999", NULL, 10) > 0 && errno == ERANGE);
    sum += isdigit((int)(ticks % 128)) != 0;
  }
}

__attribute__((noinline)) static void read_uninitialised(void) {
  uint32_t local[2];
  const uint32_t* volatile place = local;
  uninitialised = *place;  // NOLINT(clang-analyzer-core.uninitialized.Assign): the bug in question
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_BOOT) {
    for (int i = 0; i < RECORDS; i++) records[i] = (Record){1, &ticks, half, i % 2 ? sin : cos};
    length_of = strlen;
    stream = stderr;
    read_uninitialised();
  } else {
    tick();
    hal_main_run();
  }
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 2000, 0)};

HAL_MAIN(run, 16384);
HAL_IMAGE(io, peripherals, on_event);
