// The variables of the boards' firmware as signals, named BOARD:variable. A board's debug
// information is read when a name first asks for it, and a variable becomes a signal likewise.
#ifndef JCBSIM_RUNNER_SIGNALS_FIRMWARE_VARIABLES_H_
#define JCBSIM_RUNNER_SIGNALS_FIRMWARE_VARIABLES_H_

#include "runner/signals/signals.h"
#include "runner/signals/variable_tree.h"

void firmware_signals_open(Signals* signals);
void firmware_signals_close(Signals* signals);

// NULL if the name is no number's, or several's. Then `cause`, unless NULL, says why, or is "".
const Signal* firmware_signal(Signals* signals, const char* name, Error* cause);

const VariableTree* firmware_variables_of(const Signals* signals, int board);
const uint8_t* firmware_ram_of(const Signals* signals, int board);

// The board whose variable the signal is, or -1.
int firmware_board_of(const Signal* signal);

// Adds those that match a pattern to `signals->matches`.
void firmware_signals_match(Signals* signals, const char* pattern);

#endif  // JCBSIM_RUNNER_SIGNALS_FIRMWARE_VARIABLES_H_
