// What runs a board's firmware. This is the whole contract between the board and an executor.
//
// Firmware meets the board in an I/O block, laid out as in hal/abi.h. For each call the board fills
// the inputs, has the executor run, and takes the outputs as those of that instant.
#ifndef JCBSIM_PLUGIN_EXECUTORS_EXECUTOR_H_
#define JCBSIM_PLUGIN_EXECUTORS_EXECUTOR_H_

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "hal/abi.h"
#include "plugin/tap.h"

#define DEBUG_VARIABLE "JCBSIM_DEBUG_BOARD"

enum { CRASH_FRAMES = 8, MAX_REGIONS = 4 };

// Holds no host address, so it can be kept in the state.
typedef struct {
  char what[208];                 // completes "the board crashed: ..."; empty if it has not
  uint32_t frames[CRASH_FRAMES];  // addresses in the file, innermost first; 0 past the last
} Crash;

typedef struct {
  const char* text;
  uint64_t kept, length;  // the second counts what did not fit, too
} Printed;

// Where the variables at the file's addresses are in a processor's memory.
typedef struct {
  uint64_t address;
  size_t offset, size;
} Region;

// A double in a processor's memory that shows as the signal BOARD:NAME, such as the CPU's load.
typedef struct {
  const char *name, *unit;
  size_t offset;
  bool unlisted;  // see JcbsimGauge
} Gauge;

typedef JcbsimTarget Target;

// For code that takes time, the board adds this to HalCore.reset_cause once a fault hangs the core.
// The chip's peripherals go on. As an input it is recorded.
enum { CORE_HANGS = 1 << 30 };

// A loaded file. It is immutable, shared between threads and never freed.
typedef struct Firmware {
  const struct Executor* executor;
  char* path;
  uint8_t* file;
  size_t file_size;
  Target target;
  bool debugged;  // DEBUG_VARIABLE names the one board that has this Firmware
  struct Firmware* next;

  // Executor.load sets the rest.
  void* own;
  uint64_t hash;                     // of what runs, without debug information and paths
  size_t memory_size;                // of all that a processor keeps: a multiple of 8
  uint8_t* initial_memory;           // as a fresh reset leaves it
  size_t notes_size;                 // see Processor.notes; a multiple of 8
  size_t io_offset, io_size;         // in that memory
  Region regions[MAX_REGIONS];       // the first is the main RAM, at offset 0
  const HalPeripheral* peripherals;  // the board checks them
  const Gauge* gauges;
  Region* stacks;  // their frames have gaps, whose bytes may differ from process to process
  int peripheral_count, gauge_count, stack_count;
  bool prints;        // other than through a console port
  bool takes_seed;    // the channel of HAL_EVENT_BOOT is then 31 random bits
  Printed boot_text;  // what shows before each boot, as from constructors
} Firmware;

// One running instance. A board's memory is in MuJoCo's state: it holds no host address, and may be
// copied or replaced between steps.
typedef struct {
  const Firmware* firmware;
  uint8_t* memory;
  void* own;    // NULL unless Executor.open has set it
  void* notes;  // more of a board's state, which older snapshots lack: all zero must be valid
} Processor;

// Times are by the board's clock.
typedef struct {
  uint32_t event, channel;
  int64_t clock_ns;
  int64_t until_ns;  // if code takes time: the end of the physics step
  size_t io_spare;   // bytes at the end of the I/O block that the firmware leaves alone
  bool watched;      // large storage too must be up to date in the memory after the call
  Printed printed;   // out, from zero: lasts until this thread's next call
  bool debugged;     // a debugger is to see this call
  bool restarts;     // out, if code takes time: the chip asks to be reset, and keeps the cause

  // For an executor with flash, or NULL: each byte that changes there takes one off this count.
  // The byte that makes it negative does not change, nor does any later one.
  int64_t* may_store;
} Call;

typedef struct Executor {
  const char* suffix;  // of its files

  // Code takes time. `run` then goes on from the event towards `until_ns`, but stops before it
  // changes an output or needs a fresh input. It sets HalCore.wake_at_ns to where it stopped, or to
  // when it will wake from sleep, and does that part in the HAL_EVENT_WAKE which comes just then.
  // Another event may come first; the processor is then ahead of it, and takes it where it is.
  bool takes_time;

  // Fails on what it cannot run. One thread loads at a time.
  bool (*load)(Firmware* firmware, Error* error);

  // Makes it ready for HAL_EVENT_BOOT. Unless `fresh`, flash and HAL_NVM keep their contents.
  void (*reset)(const Processor* processor, bool fresh);

  // Handles an event. False, with `crash` filled in, if the firmware cannot go on.
  bool (*run)(const Processor* processor, Call* call, Crash* crash);

  // The rest is NULL in an executor that works in the memory itself. Another may work on a copy,
  // but for the I/O block less any large HAL_NVM, from `restore` to `save`. Both act on all the
  // boards of this thread. An error may abandon a step, so `restore` can come again without a
  // `save`.
  void (*restore)(void);
  void (*save)(void);

  // Whoever else writes the memory, other than registers, does so after `save` and then says so.
  void (*touch)(const Processor* processor, size_t offset, size_t size);

  // For a chip with flash, in place of a HAL_NVM peripheral. The first returns the size, and
  // `bytes` may be NULL. The second changes nothing if it fails.
  size_t (*read_flash)(uint8_t* bytes, const Processor* processor);
  bool (*write_flash)(const Processor* processor, const uint8_t* bytes, size_t size, Error* error);

  // For a chip with a pin map. Fails if what the firmware has done so far does not fit the map.
  bool (*check_wiring)(const Processor* processor, Error* error);

  // A processor outside any model, whose memory is where the executor works.
  bool (*open)(Processor* processor, Error* error);
  void (*close)(const Processor* processor);
} Executor;

extern const Executor host_executor, cortex_m_executor;

// The executor for a target. NULL with an error if there is none.
const Executor* executor_for(const Target* target, Error* error);

// A file and target that have not changed give the same Firmware again. NULL with an error.
const Firmware* firmware_load(const char* path, const Target* target, Error* error);

// The same for a board of this name: a second Firmware if a debugger is to see that board alone.
const Firmware* firmware_for_board(const Firmware* firmware, const char* board, Error* error);

// Around the boards' part of each step: `restore` and `save` of every executor.
void executors_restore(void);
void executors_save(void);

// A fresh processor outside any model, as for a replay. It needs no restore and no save.
bool processor_open(Processor* processor, const Firmware* firmware, Error* error);
void processor_close(const Processor* processor);

// What happened and where: source lines if the host has set a locator, else addresses.
void crash_describe(Error* error, const Crash* crash, const Firmware* firmware);

#endif  // JCBSIM_PLUGIN_EXECUTORS_EXECUTOR_H_
