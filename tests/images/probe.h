// A board with every kind of peripheral and no behaviour. A test finds this struct in the board's
// RAM, writes the outputs as firmware would, and reads the log of events.
#ifndef JCBSIM_TESTS_IMAGES_PROBE_H_
#define JCBSIM_TESTS_IMAGES_PROBE_H_

#include "hal/hal.h"

#define PROBE_MARK UINT64_C(0x70726F6265212121)

enum { PROBE_BUFFER = 32, PROBE_LOG = 64 };

typedef struct {
  HalCore core;
  HalTimer tick, fast;
  HalWatchdog watchdog;
  HalEncoder encoder;
  HalAdc adc;
  HalWrench wrench;
  HalSetpoint setpoint;
  HalBridge bridge;
  HAL_PORT(PROBE_BUFFER) i2c, fieldbus, console;  // masters in `probe`, slaves in `probe_slave`
  HAL_PORT(PROBE_BUFFER) spi;
  HalCan can;
  HalInput input;
  HalOutput output;
  uint8_t storage[5];
} ProbeIo;

typedef struct {
  uint32_t kind, channel;
  uint64_t time_ns;
  uint64_t count;  // of the encoder then
} ProbeEvent;

typedef struct {
  uint64_t mark;
  ProbeIo io;
  uint64_t logged;  // events other than `tick`; the log keeps the first
  ProbeEvent log[PROBE_LOG];
} Probe;

#endif  // JCBSIM_TESTS_IMAGES_PROBE_H_
