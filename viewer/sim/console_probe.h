// Asks a board's firmware what it takes, in a copy of the simulation that is then thrown away.
#ifndef JCBSIM_VIEWER_SIM_CONSOLE_PROBE_H_
#define JCBSIM_VIEWER_SIM_CONSOLE_PROBE_H_

#include "runner/run/run.h"

// What a board's console, or the boards on a UART, would print in answer to a line: "" for nothing,
// and for a crash. On a UART the line needs its ending. The caller frees the answer.
char* probe_answer(const Model* model, int device, const char* line);

#endif  // JCBSIM_VIEWER_SIM_CONSOLE_PROBE_H_
