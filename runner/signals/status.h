// The names of signals' values, and above all of each board's mode and fault.
//
// HalCore.mode and .fault are plain integers, and debug information does not say what the firmware
// copies into them. So the enum is inferred from two kinds of evidence: what the firmware calls its
// variables and enums, and which variables have held the same value whenever the board's changed.
// Where two enums fit equally well there are no names, since a wrong name is worse than a number.
#ifndef JCBSIM_RUNNER_SIGNALS_STATUS_H_
#define JCBSIM_RUNNER_SIGNALS_STATUS_H_

#include "runner/signals/signals.h"

typedef struct StatusSource StatusSource;

// BOARD/mode or BOARD/fault.
struct Status {
  const Signal* signal;
  int device;
  bool is_fault;
  double value;           // when it was last watched
  double counted_until;   // s
  int changes;            // so far, to anything but 0
  bool is_read;           // the sources have been listed
  StatusSource* sources;  // that may have its names
  int source_count;
  NamedValue* joined;  // of several enums
};

void status_add(Signals* signals, const Signal* signal, int device, bool is_fault);
void status_close(Signals* signals);

// True if the value differs from when it was last watched. Call it every step for the best names.
bool status_watch(Signals* signals, Status* status);

// The board of an enum variable that is called a mode, a fault or the like; else -1.
int status_board_of_variable(bool* is_fault, const Signal* variable);

// A board's, or NULL if the device is no board.
Status* status_of(const Signals* signals, int device, bool is_fault);

bool signal_may_have_names(const Signals* signals, const Signal* signal);

// As far as they are known by now.
Enumeration signal_names(Signals* signals, const Signal* signal);

// Positive if the signal is a mode or a fault, and the enum's own names say that it is one too.
int signal_enum_fit(const Signals* signals, const Signal* signal, const Enumeration* names);

// The board of a mode, a fault or a variable; else -1.
int signal_board(const Signals* signals, const Signal* signal);

#endif  // JCBSIM_RUNNER_SIGNALS_STATUS_H_
