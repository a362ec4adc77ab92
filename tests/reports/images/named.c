// Goes through its phases, one each 10 ms, and then trips. Nothing tells jcbsim which of its enums
// are the mode and the fault, and several are there to mislead it.
#include "hal/hal.h"

typedef enum { PHASE_BOOT, PHASE_ALIGN, PHASE_RUN, PHASE_HALT = 200 } Phase;
enum { ERR_NONE = 0, ERR_HOT = 1, ERR_STALL = 2, ERR_BUS = 4 };
typedef enum { PIN_MODE_IN, PIN_MODE_OUT, PIN_MODE_PWM } PinMode;
enum Direction { BACK = -1, STILL, FORTH };

typedef struct {
  HalCore core;
  HalTimer tick;
} Io;

static Io io;
static volatile Phase phase;
static volatile PinMode pin_mode;
static volatile struct {
  enum Direction direction : 2;
  uint8_t tripped;
} motor;
static uint32_t ticks;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  (void)time_ns;
  ticks += kind == HAL_EVENT_TIMER;
  phase = ticks < 30 ? (Phase)(ticks / 10) : PHASE_HALT;
  pin_mode = ticks < 10 ? PIN_MODE_IN : PIN_MODE_OUT;
  motor.direction = ticks < 20 ? STILL : BACK;
  motor.tripped = ticks < 30 ? ERR_NONE : ERR_HOT | ERR_BUS;

  io.core.mode = SHOWN;
  io.core.fault = motor.tripped;
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};

HAL_IMAGE(io, peripherals, on_event);
