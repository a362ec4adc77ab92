// Notices when the files that a session was made from change: images, the scenario and the model.
#ifndef JCBSIM_VIEWER_SIM_WATCH_H_
#define JCBSIM_VIEWER_SIM_WATCH_H_

#include "viewer/sim/session.h"

typedef struct {
  char* path;
  bool needed;  // it was there at the start
} Watched;

typedef struct {
  Watched* files;
  int count;
  uint64_t handled, seen;  // hashes of all the files' dates and sizes
} Watch;

void watch_open(Watch* watch, const Session* session);
void watch_close(Watch* watch);

// True once for each change, when two calls in a row have found the files the same.
bool watch_changed(Watch* watch);

// Fails if a file has gone, as after a failed link. Loading would then quietly take another image.
bool watch_complete(const Watch* watch, Error* error);

#endif  // JCBSIM_VIEWER_SIM_WATCH_H_
