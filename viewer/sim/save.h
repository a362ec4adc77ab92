// Writes a session as a scenario that repeats it without a window.
#ifndef JCBSIM_VIEWER_SIM_SAVE_H_
#define JCBSIM_VIEWER_SIM_SAVE_H_

#include "viewer/sim/session.h"

// The file is the session's scenario with the command line's changes, and with what was done by
// hand up to now as its first events. It lasts until now, or to the scenario's end if that is
// later.
bool session_save(Session* session, const char* path, Error* error);

#endif  // JCBSIM_VIEWER_SIM_SAVE_H_
