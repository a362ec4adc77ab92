// The peripherals within a board: its core, timers, watchdog, warm start and storage. board.c
// serves them.
#include "plugin/board/board.h"

const PeripheralKind core_kinds[] = {
    {.info = {0, "core",
              REGISTERS(HalCore, INPUT(HalCore, time_ns, ), OUTPUT(HalCore, mode, ),
                        OUTPUT(HalCore, fault, ), OUTPUT(HalCore, wake_at_ns, )),
              .events = {{HAL_EVENT_BOOT, "boot"}, {HAL_EVENT_WAKE, "wake-up"}}}},
    {{HAL_TIMER, "timer", REGISTERS(HalTimer, OUTPUT(HalTimer, period_ns, )),
      .events = {{HAL_EVENT_TIMER, "timer"}}},
     .most = MAX_TIMERS},
    {{HAL_WATCHDOG, "watchdog", REGISTERS(HalWatchdog, OUTPUT(HalWatchdog, timeout_us, ))},
     .most = 1},
    {{HAL_WARM_START, "warm start", REGISTERS(HalWarmStart, INPUT(HalWarmStart, release_ns, ))},
     .most = 1,
     .alignment = 8},
    {{HAL_NVM, "storage", .buffers = 1}, .most = 1, .alignment = 1},
    {.info = {0}}};
