// The firmware's enum constants, as limits and in expressions.
//
// A name is first sought among those of the signal that it is held against, which may be NULL. Then
// it is sought in that signal's firmware, or in every board's if the signal has no board.
#ifndef JCBSIM_RUNNER_SIGNALS_CONSTANTS_H_
#define JCBSIM_RUNNER_SIGNALS_CONSTANTS_H_

#include "runner/signals/signals.h"

// The enum that has the constant; none if there is no such constant, or if it has several values.
Enumeration constant_enum(Signals* signals, const Signal* signal, const char* name);

// If that is why it was not found, sets the error.
bool constant_is_ambiguous(Signals* signals, const Signal* signal, const char* name, Error* error);

// Appends the constant that was probably meant, if the signal's values can have names.
void constant_suggest(Signals* signals, const Signal* signal, const char* name, Error* error);

#endif  // JCBSIM_RUNNER_SIGNALS_CONSTANTS_H_
