// Reads a recording: every call of every board in a run, with the I/O block before and after it.
//
// The header of its container has "scenario", "seed" and "boards", each with its image's hash,
// "io_size", its peripherals, and for a target binary its "chip". The body has each board's I/O
// block as it is before boot, and then the calls in their order. Numbers are unsigned LEB128. A
// call is:
//
//   tag             twice the board's number, plus 1 if the call never returned
//   event, channel  as in hal/abi.h
//   time            nanoseconds since the call before
//   inputs          changes to the block since the board's last call, or for a boot since its start
//   outputs         changes that the call made, if it returned
//
// Changes are stretches, each its length, the gap since the last and its bytes, and end with a
// length of 0. A stretch may hold bytes that did not change.
#ifndef JCBSIM_RUNNER_REPLAY_RECORDING_H_
#define JCBSIM_RUNNER_REPLAY_RECORDING_H_

#include "plugin/tap.h"
#include "runner/util/container.h"

extern const ContainerType recording_type;

typedef struct {
  const char* name;
  const char* firmware;
  const char* hash;  // of the image, as in result.json
  JcbsimTarget target;
  JcbsimPeripheral* peripherals;
  int peripheral_count;
  size_t io_size;
  const uint8_t* initial;  // the I/O block before boot

  bool keeps_left;  // for its reader to set: see RecordedCall.left

  // The last call's blocks and event, and the counts up to it.
  uint8_t *block, *left;
  uint32_t event, channel;
  int64_t ticks, calls;
} RecordedBoard;

// The blocks are aligned to 8 bytes, and last until the board's next call.
typedef struct {
  int board;
  uint32_t event, channel;  // HAL_EVENT_BOOT means that all RAM has its initial values
  int64_t time_ns;          // of the simulation
  uint64_t clock_ns;        // of the board
  int64_t tick;             // periods of the board's first timer that have ended
  int64_t number;           // among the board's calls, from 1
  bool returned;            // the firmware did not crash
  const uint8_t* io;        // as the call finds it; from recording_finish on, as the call leaves it
  const uint8_t* left;  // before the plugin wrote its inputs. Only for a boot, or with keeps_left.
} RecordedCall;

typedef struct {
  Container file;  // its header has "scenario" and "seed"
  RecordedBoard* boards;
  int board_count;

  // Copies of the struct may read apart from each other, each the calls of other boards.
  int first_board, end_board;
  size_t at;
  int64_t time_ns;
  bool broken;
} Recording;

// Checks the whole file against its hash. Call recording_close even on failure.
bool recording_open(Recording* recording, const char* path, Error* error);
void recording_close(Recording* recording);

// The next call of a board from `first_board` to before `end_board`, in the order of the run. False
// at the end, or with `broken` set.
bool recording_next(Recording* recording, RecordedCall* call);

// Takes in that call's outputs, as each call must before the next. False with `broken` set.
bool recording_finish(Recording* recording, const RecordedCall* call);

#endif  // JCBSIM_RUNNER_REPLAY_RECORDING_H_
