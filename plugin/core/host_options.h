// The host's options for the calling thread.
#ifndef JCBSIM_PLUGIN_CORE_HOST_OPTIONS_H_
#define JCBSIM_PLUGIN_CORE_HOST_OPTIONS_H_

#include "plugin/jcbsim.h"

// Never NULL.
const JcbsimOptions* options_current(void);
bool options_are_set(void);

#endif  // JCBSIM_PLUGIN_CORE_HOST_OPTIONS_H_
