#include "hal/main.h"

#include <stdbool.h>
#include <string.h>

#include "hal/runtime/runtime.h"

// With PREEMPT, this many basic blocks without a wait take this long: a chip of about 100 MHz.
enum { SLICE_BLOCKS = 400, SLICE_US = 20 };

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void* start, size_t size);
void __sanitizer_cov_trace_pc(void);
// NOLINTEND(bugprone-reserved-identifier)

static struct {
  void* event_stack;  // NULL while the main loop is not running
  uint64_t not_before_ns;
  void (*errand)(void*);
  void* argument;
  uint16_t blocks;
  uint8_t locks;
} hal_loop;

static HalCore* core(void) {
  return jcbsim_image.io;
}

static void** stack_pointer(void) {
  return (void**)(jcbsim_main.stack + jcbsim_main.stack_size) - 1;
}

static void leave(void) {
  if (!hal_loop.event_stack)
    hal_stop("it waited outside the main loop, as in an interrupt handler");
  hal_switch(stack_pointer(), hal_loop.event_stack);
}

static void start(void) {
  jcbsim_main.function();
  hal_loop.not_before_ns = UINT64_MAX;
  leave();
}

// What other boards and other runs left on the stack must not show in the gaps of new frames. The
// pattern is gcc's for an uninitialised local, since zero would hide that bug.
static void fill_unused_stack(uint8_t byte) {
#ifdef __linux__
  uint8_t* bottom = jcbsim_main.stack + HAL_STACK_GUARD;
  uint8_t* used = *stack_pointer() ? *stack_pointer() : (void*)stack_pointer();
  if (__asan_unpoison_memory_region) {
    __asan_unpoison_memory_region(bottom, jcbsim_main.stack_size - HAL_STACK_GUARD);
  }
  memset(bottom, byte, (size_t)(used - bottom));
#else
  (void)byte;
#endif
}

void hal_main_run(void) {
  if (core()->time_ns < hal_loop.not_before_ns) return;
  if (!*stack_pointer()) {
    fill_unused_stack(0);
    *stack_pointer() = hal_first_frame((void*)(stack_pointer() - 1), start);
  }
  fill_unused_stack(0xFE);
  core()->wake_at_ns = 0;
  hal_loop.blocks = 0;
  for (;;) {
    hal_switch(&hal_loop.event_stack, *stack_pointer());
    hal_loop.event_stack = NULL;
    if (!hal_loop.errand) return;
    hal_loop.errand(hal_loop.argument);
    hal_loop.errand = NULL;
  }
}

void hal_outside(void (*work)(void*), void* argument) {
  if (!hal_loop.event_stack) {
    work(argument);
    return;
  }
  hal_loop.errand = work;
  hal_loop.argument = argument;
  leave();
}

void hal_delay_us(uint32_t microseconds) {
  hal_wake_in(core(), microseconds);
  hal_loop.not_before_ns = core()->wake_at_ns;
  leave();
}

void hal_idle(void) {
  leave();
}

void hal_interrupts_off(void) {
  hal_loop.locks++;
}

void hal_interrupts_on(void) {
  if (hal_loop.locks) hal_loop.locks--;
}

// PREEMPT has the compiler call this in every basic block.
void __sanitizer_cov_trace_pc(void) {  // NOLINT(bugprone-reserved-identifier)
  if (!hal_loop.event_stack) return;
  if (hal_loop.blocks < SLICE_BLOCKS) hal_loop.blocks++;
  if (hal_loop.blocks < SLICE_BLOCKS || hal_loop.locks) return;
  hal_wake_in(core(), SLICE_US);
  leave();
}

uint16_t hal_wait(HalPort* port, uint32_t timeout_us) {
  const uint64_t deadline_ns = timeout_us ? core()->time_ns + timeout_us * UINT64_C(1000) : 0;

  // While the command stands, a status is that of an earlier transfer, which was given up.
  while (port->command || port->status == HAL_BUSY) {
    if (deadline_ns && core()->time_ns >= deadline_ns) {
      port->command = 0;
      return HAL_TIMEOUT;
    }
    port->status = HAL_BUSY;
    core()->wake_at_ns = deadline_ns;
    leave();
  }
  return port->status;
}

uint16_t hal_transfer(HalPort* port, uint16_t capacity, const void* write, void* read,
                      uint32_t timeout_us) {
  uint8_t* rx = (uint8_t*)(port + 1);
  if (write && port->tx_length <= capacity) memcpy(rx + capacity, write, port->tx_length);
  const uint16_t status = hal_wait(port, timeout_us);
  if (read && status == HAL_OK) memcpy(read, rx, port->rx_length);
  return status;
}
