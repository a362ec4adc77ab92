// What the boards print during a run, on their consoles and on UARTs, as lines with their times.
#ifndef JCBSIM_RUNNER_RUN_TRANSCRIPT_H_
#define JCBSIM_RUNNER_RUN_TRANSCRIPT_H_

#include <mujoco/mujoco.h>
#include <stdint.h>

#include "runner/util/file.h"

typedef struct {
  int device;        // or JCBSIM_HOST
  int uart;          // on which it sends, or -1 for its console
  const char* name;  // the UART's, or else the board's
  uint64_t cursor;
  char line[256];  // not ended yet
  size_t length;
} ConsoleReader;

typedef struct {
  int64_t time_ns;
  const char* board;
  char* text;
} PrintedLine;

// Keeps the first thousand lines, and writes all to its file.
typedef struct {
  const mjModel* m;
  mjData* d;
  ConsoleReader* readers;
  int reader_count;
  PrintedLine* lines;
  int count;
  int64_t dropped;
  OutputFile file;
  const ConsoleReader* unfinished;                         // whose line the file ends in, or NULL
  void (*observe)(void* observer, int reader, char byte);  // may be NULL
  void* observer;
} Transcript;

void transcript_open(Transcript* transcript, const mjModel* m, mjData* d);
void transcript_close(Transcript* transcript);

// Adds a reader named "host", for what transcript_hear gets from JCBSIM_HOST on no UART.
void transcript_add_host(Transcript* transcript);

// From now on every line goes to this file too. The caller commits it.
bool transcript_open_file(Transcript* transcript, const char* path, Error* error);

// Collects the last step's output. Fails if some of it is lost.
bool transcript_update(Transcript* transcript, int64_t time_ns, Error* error);

// False if its open line is a UART's and has control characters. Such a line is a binary packet,
// and is not kept.
bool transcript_is_text(const ConsoleReader* reader);

// Takes a byte from a UART.
void transcript_hear(Transcript* transcript, int uart, int sender, char byte, int64_t time_ns);

// Collects what a crash has kept from transcript_update, and ends the lines that the boards left
// open.
void transcript_flush(Transcript* transcript, int64_t time_ns);

#endif  // JCBSIM_RUNNER_RUN_TRANSCRIPT_H_
