// A board: one firmware image with its own RAM, clock and wiring.
#ifndef JCBSIM_PLUGIN_DEVICES_BOARD_H_
#define JCBSIM_PLUGIN_DEVICES_BOARD_H_

#include "plugin/devices/bus.h"
#include "plugin/devices/console.h"
#include "plugin/loader/image.h"

typedef struct {
  Device device;

  // Attributes: see docs/mjcf.md.
  char firmware[64];
  char console[CONSOLE_SIZE];
  double clock_phase, clock_drift;

  const Image* image;
  int console_pin;      // or NONE
  int wires[MAX_PINS];  // the device on each of the image's pins, or NONE
} Board;

// The image's RAM follows it in the state, and then the Console if the image has one.
typedef struct {
  double ticks, frames, resets, mode, fault;  // channels
  int64_t due_ns;                             // when board_run is next needed
  int64_t boot_ns;                            // when the board's clock read 0
  int64_t clock_ns;                           // the board's clock at its last event
  int64_t timer_ns[MAX_TIMERS];               // these three are by the board's clock, or NEVER
  int64_t wake_ns;
  int64_t watchdog_ns;
  uint32_t reset_cause;
  bool up;
  Crash crash;
  int64_t crashed_ns;
} BoardState;

static inline uint8_t* board_ram(void* state) {
  return (uint8_t*)state + sizeof(BoardState);
}

// NULL if the image has no console.
Console* board_console(const Board* board, void* state);

// DeviceType.reset and DeviceType.run.
void board_reset(const Device* device, void* state);
void board_run(const Device* device, const Step* step, int64_t time_ns);

// Has the board look at its console at `time_ns`.
void board_interrupt(void* state, int64_t time_ns);

// A bus event for a board, with the bytes for its port's rx buffer.
typedef struct {
  uint32_t event;
  uint16_t status;
  const uint8_t* data;
  int length;
} Delivery;

bool board_is_up(Node node, const Step* step);
void board_deliver(Node node, const Step* step, const Delivery* delivery, int64_t time_ns);

// Copies what a slave port has ready to send, up to `length` bytes.
void board_take(uint8_t* data, int length, Node node, const Step* step);

#endif  // JCBSIM_PLUGIN_DEVICES_BOARD_H_
