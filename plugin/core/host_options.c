#include "plugin/core/host_options.h"

#include "plugin/core/device_library.h"

static _Thread_local const JcbsimOptions* current;

void jcbsim_set_options(const JcbsimOptions* options) {
  current = options;
  if (options) libraries_load();
}

bool options_are_set(void) {
  return current;
}

const JcbsimOptions* options_current(void) {
  static const JcbsimOptions none;
  return current ? current : &none;
}
