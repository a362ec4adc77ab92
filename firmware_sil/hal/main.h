// A main loop that blocks. It runs on a stack in the image's RAM, so it rewinds like any variable.
//
// Code takes no simulated time, and events interrupt the loop only where it waits. Only the main
// loop may wait. It takes over HalCore.wake_at_ns.
#ifndef JCBSIM_HAL_MAIN_H_
#define JCBSIM_HAL_MAIN_H_

#include "hal/hal.h"

#ifdef __cplusplus
extern "C" {
#endif

// Sanitizers need room for their reports.
#ifndef HAL_STACK_EXTRA
#define HAL_STACK_EXTRA 0
#endif

// Stack frames on a small chip are a fraction of the host's.
#ifdef __AVR__
#define HAL_STACK(bytes) uint8_t hal_stack[(bytes) / 8]
#elif !defined(__linux__)
#define HAL_STACK(bytes) uint8_t hal_stack[(bytes) / 16 * 8] __attribute__((aligned(8)))
#else
#define HAL_STACK(bytes)                                                          \
  uint8_t hal_stack[HAL_STACK_GUARD + ((bytes) + HAL_STACK_EXTRA + 15) / 16 * 16] \
      __attribute__((aligned(HAL_STACK_GUARD)))
#endif

extern __attribute__((visibility("default"))) const HalMain jcbsim_main;

// Names the main loop, an `int function(void)`, and gives it a stack. 16384 bytes suit most.
#define HAL_MAIN(function, bytes) \
  static HAL_STACK(bytes);        \
  const HalMain jcbsim_main = {function, hal_stack, sizeof hal_stack}

// Call it in every event, after the interrupt handlers. It runs the main loop, if that has no more
// to wait for, until it waits again or returns.
void hal_main_run(void);

void hal_delay_us(uint32_t microseconds);

// Waits for the next event, as a WFI instruction does: `while (!flag) hal_idle();`.
void hal_idle(void);

// In an image built with PREEMPT, no event interrupts the main loop between these two, unless it
// waits. They nest.
void hal_interrupts_off(void);
void hal_interrupts_on(void);

// Waits for the transfer that was just started on a master's port, and returns its status:
// HAL_TIMEOUT after `timeout_us`, which is 0 for no limit.
uint16_t hal_wait(HalPort* port, uint32_t timeout_us);

// For the two macros below: fills tx, waits and empties rx. Either pointer may be NULL.
uint16_t hal_transfer(HalPort* port, uint16_t capacity, const void* write, void* read,
                      uint32_t timeout_us);

// Whole transfers on a HAL_PORT member. Each returns the status, and fills `read` if that is
// HAL_OK.
#define hal_i2c_transfer(member, address, write, write_length, read, read_length, timeout_us) \
  (hal_i2c_start(&(member).port, address, write_length, read_length),                         \
   hal_transfer(&(member).port, sizeof(member).tx, write, read, timeout_us))
#define hal_spi_transfer(member, select, write, read, length) \
  (hal_spi_start(&(member).port, select, length),             \
   hal_transfer(&(member).port, sizeof(member).tx, write, read, 0))

#ifdef __cplusplus
}
#endif

#endif  // JCBSIM_HAL_MAIN_H_
