// A blocking main loop. The board's address chooses what it does, and `mode` shows how far it is.
#include <assert.h>
#include <stdio.h>

#include "hal/main.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  HAL_PORT(8) i2c;
} Io;

static Io io;
static volatile uint32_t ticks;

// Locals, and pointers to them, must outlast every wait.
static void count(volatile uint32_t* total, double share) {
  for (uint32_t i = 1; i <= 1000; i++) {
    hal_delay_us(250);
    *total += i;
    io.core.mode = *total;
    io.core.fault = (uint32_t)(share * i);
    if (i % 100 == 0) printf("%u at %.2f ms\n", i, (double)io.core.time_ns / 1e6);
  }
}

static void read_chip(void) {
  for (;;) {
    uint8_t angle[2] = {0};
    io.core.fault = hal_i2c_transfer(io.i2c, 0x40, "\xFE", 1, angle, 2, 1000);
    io.core.mode = hal_micros(&io.core);
  }
}

static void poll(bool idles) {
  for (;;) {
    const uint32_t seen = ticks;
    while (ticks == seen) {
      if (idles) hal_idle();
    }
    io.core.mode++;
  }
}

// Counts the interrupts that come between two reads of `ticks`.
static void race(bool locked) {
  for (;;) {
    if (locked) hal_interrupts_off();
    const uint32_t seen = ticks;
    for (volatile int i = 0; i < 1000; i++) continue;
    io.core.fault += ticks != seen;
    if (locked) hal_interrupts_on();
    io.core.mode++;
  }
}

__attribute__((noinline)) static void use_too_much_stack(void) {
  volatile uint8_t large[20000 + HAL_STACK_EXTRA];
  large[ticks] = 1;
  io.core.mode = large[0];
}

static int run(void) {
  volatile uint32_t total = 0;
  const uint32_t way = io.core.address;
  if (way == 0) count(&total, 0.5);
  if (way == 1) read_chip();
  if (way == 2 || way == 3) poll(way == 2);
  if (way == 4 || way == 5) race(way == 5);
  hal_delay_us(5000);
  if (way == 6) use_too_much_stack();
  if (way == 7) fputs("last words", stderr);
  assert(way != 7);
  return 0;
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  ticks += kind == HAL_EVENT_TIMER;
  if (ticks == 3 && io.core.address == 8) hal_delay_us(1);
  hal_main_run();
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, tick, 1000, 0), HAL_PERIPHERAL(Io, i2c, HAL_I2C_MASTER, 1, HAL_OPTIONAL, 8)};

HAL_MAIN(run, 16384);
HAL_IMAGE(io, peripherals, on_event);
