// All that changes in a run, saved between two steps. Going on from it repeats the run bit for bit.
#ifndef JCBSIM_RUNNER_RUN_SNAPSHOT_H_
#define JCBSIM_RUNNER_RUN_SNAPSHOT_H_

#include <jansson.h>

#include "runner/run/run.h"

// Format 3 has each device's state under its name, with its type's version.
enum { SNAPSHOT_FORMAT = 3 };

// All zero is empty. It holds no pointers into the run.
typedef struct {
  uint8_t* bytes;
  size_t size, capacity;
} Snapshot;

// Reuses the snapshot's memory. The run does not change.
void snapshot_save(Snapshot* snapshot, Run* run);

// The same with all the turns of its host, which only another run needs.
void snapshot_save_whole(Snapshot* snapshot, Run* run);

// Into the run that it came from, even one that has failed, or into another with the same scenario
// and firmware. Signals are valid afterwards. False if it does not fit, and then the run is of no
// more use. Call it within model_guard.
bool snapshot_restore(Run* run, const Snapshot* snapshot);

// The same for one that was saved in this format, which may be an earlier one.
bool snapshot_restore_format(Run* run, const Snapshot* snapshot, int format);

void snapshot_free(Snapshot* snapshot);

// The header keeps `changes`, the log of modes and faults, which the run itself does not need.
bool snapshot_write(Run* run, json_t* changes, const char* path, Error* error);

// Moves a run that has just been opened to the file's moment. Fails if the file was made with other
// firmware, another seed or other inputs, or lies past the end of the run. Call it within
// model_guard. The caller releases `changes`, which is NULL if the file has none.
bool snapshot_read(Run* run, json_t** changes, const char* path, Error* error);

#endif  // JCBSIM_RUNNER_RUN_SNAPSHOT_H_
