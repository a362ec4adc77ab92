// Writes a recording from the calls that the plugin's tap reports.
#ifndef JCBSIM_RUNNER_REPLAY_RECORDER_H_
#define JCBSIM_RUNNER_REPLAY_RECORDER_H_

#include "runner/replay/recording.h"
#include "runner/run/run.h"

typedef struct {
  int number;  // among the boards
  JcbsimFirmware firmware;
  uint8_t* io;  // as it was last seen
} Track;

// All zero records nothing.
typedef struct {
  ContainerWriter writer;
  Track* tracks;  // by device
  int track_count;
  int64_t time_ns;
  uint8_t* record;  // of the call under way, which is written once it is known to have returned
  size_t length;
} Recorder;

// For a run that has not stepped. Call recorder_free even on failure.
bool recorder_open(Recorder* recorder, const Run* run, const char* path, Error* error);
void recorder_free(Recorder* recorder);

void recorder_before_call(Recorder* recorder, const JcbsimCall* call);
void recorder_after_call(Recorder* recorder, const JcbsimCall* call);

// A call that has not returned is kept as a crash.
bool recorder_commit(Recorder* recorder, Error* error);

#endif  // JCBSIM_RUNNER_REPLAY_RECORDER_H_
