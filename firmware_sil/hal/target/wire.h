// How `jcbsim avr` talks to an image on a simulated chip. Numbers go low byte first.
//
// simulator.c joins its standard input and output to a register of the chip, on which harness.c
// obeys the orders below. A block is the HalCore and then each peripheral, at the chip's sizes.
//
//                                   the chip answers
//   (at the start)                  WireStart
//   WIRE_TABLE                      for each peripheral its kind (1) and size (2); then a zero
//   WIRE_CALL event channel block   the cycles taken (4), and the block
//   WIRE_RESTART                    nothing; RAM is as at power-up
//   (at the end)                    the bytes of stack used (4)
#ifndef JCBSIM_HAL_TARGET_WIRE_H_
#define JCBSIM_HAL_TARGET_WIRE_H_

#include <stdint.h>

enum { WIRE_VERSION = 1 };
enum { WIRE_TABLE = 'T', WIRE_CALL = 'C', WIRE_RESTART = 'R' };

// GPIOR1 and GPIOR2 of the ATmega1284P. The second is written 1 before a call and 0 after it.
enum { WIRE_DATA_REGISTER = 0x4A, WIRE_CALL_REGISTER = 0x4B };

typedef struct {
  uint32_t version;
  uint32_t flash, ram;  // bytes; the RAM is that of variables
} WireStart;

#endif  // JCBSIM_HAL_TARGET_WIRE_H_
