// What an image needs on a chip, where the host has runtime/log.c and the C++ library.
#include "hal/runtime/runtime.h"

_Noreturn void hal_stop(const char* reason) {
  (void)reason;
  for (;;) continue;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the compiler's name
__attribute__((weak)) void __cxa_pure_virtual(void) {
  hal_stop("");
}
