// The latest frames on each bus of a run that can be rewound, and what they say.
#ifndef JCBSIM_VIEWER_SIM_BUS_HISTORY_H_
#define JCBSIM_VIEWER_SIM_BUS_HISTORY_H_

#include "runner/run/run.h"

enum { KEPT_FRAMES = 4096, KEPT_BYTES = 64 };

// A frame, one record of a fieldbus's frame, or bytes that followed each other on a UART.
typedef struct {
  JcbsimFrame frame;  // its length may exceed KEPT_BYTES
  uint8_t bytes[KEPT_BYTES];
} PastFrame;

typedef struct {
  PastFrame* frames;   // a ring, or NULL
  int64_t first, end;  // it holds those with the numbers from the one up to the other
} FrameRing;

// All zero is closed.
typedef struct {
  const Network* network;
  FrameRing* rings;           // for each of its buses
  int64_t from_ns, until_ns;  // it has heard the steps between these times
  JcbsimTap tap;
} BusHistory;

// `history` must not move afterwards.
void bus_history_open(BusHistory* history, const Network* network);
void bus_history_close(BusHistory* history);

// The run is at this time now. That forgets what is later, or everything if it has skipped ahead.
void bus_history_seek(BusHistory* history, int64_t time_ns);

// From the latest, which is 0, backwards; NULL past the oldest.
const PastFrame* bus_history_frame(const BusHistory* history, int bus, int age);

// The one message of the bus's DBC file or of the scenario that fits the frame, or NULL.
const Heard* frame_message(const NetworkBus* bus, const PastFrame* past);

// As in "position=1.5 rad  mode=RUN". The caller frees it.
char* frame_fields(const Heard* heard, const PastFrame* past);

#endif  // JCBSIM_VIEWER_SIM_BUS_HISTORY_H_
