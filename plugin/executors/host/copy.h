// Private copies of an image in this process, and calls into them.
#ifndef JCBSIM_PLUGIN_EXECUTORS_HOST_COPY_H_
#define JCBSIM_PLUGIN_EXECUTORS_HOST_COPY_H_

#include <string.h>

#include "plugin/executors/host/crash_guard.h"
#include "plugin/executors/host/foreign.h"

typedef struct KeptPages KeptPages;

typedef struct Copy {
  const Image* image;
  void* library;
  int file;  // stays open: dlopen knows a library by its path, which holds this number
  char path[40];
  uint8_t *base, *ram;
  Guarded code;  // its entry point, for the thread that keeps it
  Foreign foreign;
  char* long_log;        // of LONG_LOG_SIZE bytes, if the image can use one
  int64_t error_number;  // its errno, while it serves a processor outside any model

  // The board that it serves or last served, by its place in the state.
  uint8_t* board_ram;
  Notes* board_notes;
  bool holds;  // that RAM is in this copy
  uint64_t last_step, steps;
  KeptPages* kept;
  struct Copy* next;
} Copy;

// Loads the image's bytes as a new library, and runs its constructors. NULL with an error.
Copy* copy_open(const Image* image, Error* error);
void copy_close(Copy* copy);

// The first gives a copy to whoever will call its image. The second takes such a one, or else opens
// another, and is NULL with an error.
void copy_share(Copy* copy);
Copy* copy_take(const Image* image, Error* error);

static inline Entry copy_function(const Copy* copy, uint64_t address) {
  Entry function = NULL;
  const uint8_t* start = copy->base + address;
  memcpy((void*)&function, (const void*)&start, sizeof function);
  return function;
}

// The entry point, for calls from this thread.
static inline Guarded copy_code(const Copy* copy) {
  const Image* image = copy->image;
  return (Guarded){copy->base, image->layout.span, copy_function(copy, image->entry_address),
                   guard_watch()};
}

// Runs the entry point on the RAM that the copy has. False, with `crash` filled in, if it crashes.
bool copy_call(const Copy* copy, int64_t* error_number, Call* call, Crash* crash);

// Adds what the firmware knows of a crash in the last call.
void copy_explain(Crash* crash, const Copy* copy);

// For an image that has a log: what the last call printed.
Printed copy_printed(const Copy* copy);

#endif  // JCBSIM_PLUGIN_EXECUTORS_HOST_COPY_H_
