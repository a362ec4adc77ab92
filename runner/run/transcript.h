// What the boards print during a run, as lines with their times.
#ifndef JCBSIM_RUNNER_RUN_TRANSCRIPT_H_
#define JCBSIM_RUNNER_RUN_TRANSCRIPT_H_

#include "runner/run/events.h"

typedef struct {
  int device;
  const char* name;
  uint64_t cursor;
  char line[256];  // not ended yet
  size_t length;
} Speaker;

typedef struct {
  int64_t time_ns;
  const char* board;
  char* text;
} Utterance;

// Keeps the first thousand lines.
typedef struct {
  const mjModel* m;
  mjData* d;
  Speaker* speakers;
  int speaker_count;
  Utterance* lines;
  int count;
  int64_t dropped;
} Transcript;

void transcript_open(Transcript* transcript, const mjModel* m, mjData* d);
void transcript_close(Transcript* transcript);

// Collects the last step's output. Fails if a board has refused a line, and says who sent it.
bool transcript_update(Transcript* transcript, const Events* events, const char* model_path,
                       int64_t time_ns, Error* error);

// Collects what a crash has kept from transcript_update, and ends the lines that the boards left
// open.
void transcript_flush(Transcript* transcript, int64_t time_ns);

#endif  // JCBSIM_RUNNER_RUN_TRANSCRIPT_H_
