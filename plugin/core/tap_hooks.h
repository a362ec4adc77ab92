// Where boards and buses report to the host's tap. Each does nothing if there is none.
#ifndef JCBSIM_PLUGIN_CORE_TAP_HOOKS_H_
#define JCBSIM_PLUGIN_CORE_TAP_HOOKS_H_

#include "plugin/tap.h"

// Says whether the tap watches calls. Its times count from `origin_ns`. Of a warm start it gets the
// calls and the levels, all at time 0, and no frame.
bool tap_begin_step(int64_t origin_ns);

void tap_before_call(const JcbsimCall* call);
void tap_after_call(const JcbsimCall* call);
void tap_frame(const JcbsimFrame* frame);
void tap_level(int line, bool level, int64_t time_ns);

#endif  // JCBSIM_PLUGIN_CORE_TAP_HOOKS_H_
