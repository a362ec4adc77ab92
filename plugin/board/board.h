// A board: one firmware image with its own RAM, clock and wiring.
#ifndef JCBSIM_PLUGIN_BOARD_BOARD_H_
#define JCBSIM_PLUGIN_BOARD_BOARD_H_

#include "plugin/board/console.h"
#include "plugin/board/pins.h"
#include "plugin/board/storage.h"
#include "plugin/buses/bus.h"

// The shortest period and wake-up delay, so that simulated time always moves on.
enum { SHORTEST_WAIT_NS = 1000 };

enum { FAULT_TORN_WRITE = JCBSIM_FAULT_OWN };

// A pin, and what is plugged into it.
struct Wire {
  uint32_t offset;  // in the I/O block
  int device;       // or NONE
  const Pin* pin;
  const JcbsimConnector* connector;  // the device's, unless that is a bus
  void (*take)(const Running* r, const Wire* wire, uint32_t event, int64_t time_ns);  // its kind's
};

typedef struct {
  JcbsimPart device;
  const Firmware* image;
  const Pinout* pinout;
  Target target;
  double clock_phase, clock_drift;  // attributes
  int console_pin;                  // or NONE
  int storage_pin;                  // likewise
  uint32_t timers[MAX_TIMERS];      // offsets in the I/O block
  uint32_t watchdog;                // likewise, or 0
  size_t notes_offset;              // from the start of RAM
  size_t io_spare;                  // see Call
  bool numbered;                    // a fieldbus has given it its address
  bool drifts;                      // clock_drift is not 0
  bool plain;                       // its code takes no time, and no debugger is to see it
  int input_count, output_count;
  Wire inputs[MAX_PINS], outputs[MAX_PINS];  // those that each call has to serve
  Wire wires[MAX_PINS];

  // The other attributes: see docs/mjcf.md.
  char firmware[64];
  char console[CONSOLE_SIZE];
  char send[CONSOLE_SIZE];
  char description[8 * CONSOLE_SIZE];
  char storage[];
} Board;

// The image's RAM follows it in the state, then the Console if the board prints, and then the
// executor's notes.
typedef struct {
  double ticks, frames, resets, mode, fault;  // channels
  int64_t due_ns;                             // when board_run is next needed
  int64_t boot_ns;                            // when it booted, or will
  int64_t origin_ns;                          // what its clock read then
  int64_t interrupt_ns;                       // when it has been told to look around, or NEVER
  int64_t clock_ns;                           // the board's clock at its last event
  int64_t timer_ns[MAX_TIMERS];               // these three are by the board's clock, or NEVER
  int64_t wake_ns;
  int64_t watchdog_ns;
  uint32_t reset_cause;
  bool up, hung;
  uint8_t levels[MAX_PINS / 8];  // of the inputs that raise events, as last seen
  Crash crash;
  int64_t crashed_ns;
  int64_t stored;   // bytes of storage that have changed since a torn_write fault began
  bool power_lost;  // by that fault, and it has not restarted yet
} BoardState;

static inline uint8_t* board_ram(void* state) {
  return (uint8_t*)state + sizeof(BoardState);
}

static inline bool board_prints(const Board* board) {
  return board->console_pin != NONE || board->image->prints;
}

static inline Processor board_processor(const Board* board, void* state) {
  uint8_t* memory = board_ram(state);
  return (Processor){board->image, memory, NULL, memory + board->notes_offset};
}

// NULL unless the board prints.
Console* board_console(const Board* board, void* state);

Storage board_storage(const Board* board, void* state);

// JcbsimDeviceType.reset and JcbsimDeviceType.run.
void board_reset(const JcbsimPart* device, void* state);
void board_run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns);

// JcbsimDeviceType.all_begin, all_finish and all_draw.
void boards_begin(const JcbsimStep* step);
void boards_finish(const JcbsimStep* step);
void board_draw_lamps(mjvScene* scene, const JcbsimStep* step, const mjvOption* option);

// JcbsimDeviceType.run_ahead. It leaves the report of a crash to board_run.
void board_run_ahead(const JcbsimPart* device, const JcbsimStep* step, int64_t horizon_ns);

// Has the board look at its console, its inputs and its faults at `time_ns`.
void board_interrupt(void* state, int64_t time_ns);

//---------------------------------- For peripheral kinds ------------------------------------------

// A board within a step.
struct Running {
  const Board* board;
  const Pinout* pinout;
  const JcbsimStep* step;
  BoardState* state;
  uint8_t* io;  // the I/O block, in the state
};

static inline int64_t earlier(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t later(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline void* wire_registers(const Running* r, const Wire* wire) {
  return r->io + wire->offset;
}

static inline const JcbsimPart* wire_device(const Running* r, const Wire* wire) {
  return r->step->system->devices[wire->device];
}

// A pin on a bus is a node, whose port is the pin's number.
JcbsimNode wire_node(const Running* r, const Wire* wire, int64_t time_ns);
const Pin* node_pin(const JcbsimNode* node);
const Bus* node_bus(const JcbsimNode* node);
void* node_registers(const JcbsimNode* node);
bool board_is_up(const JcbsimNode* node);

// Calls the firmware with an event of the node's pin. `frame` counts it as one that was received.
void board_raise(const JcbsimNode* node, uint32_t event, bool frame);

// Puts bytes into the rx buffer of a HalPort.
void port_fill(HalPort* port, const Pin* pin, uint16_t status, const void* data, int length);

// Shows text on the console.
void board_print(const Running* r, Printed text);

#endif  // JCBSIM_PLUGIN_BOARD_BOARD_H_
