// Keeps its mode in an integer, beside a driver's enum that is called a mode too. Both name its
// first mode, but only its own the second.
#include "hal/hal.h"

enum { MODE_OFF, MODE_READY, MODE_SPEED = 7 };
enum { PIN_MODE_IN, PIN_MODE_OUT, PIN_MODE_PWM };

typedef struct {
  HalCore core;
  HalTimer tick;
} Io;

static Io io;
static uint32_t ticks;
static volatile uint8_t pin;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  (void)time_ns;
  ticks += kind == HAL_EVENT_TIMER;
  pin = PIN_MODE_PWM;
  if (ticks == 10) io.core.mode = MODE_READY;
  if (ticks == 20) io.core.mode = MODE_SPEED;
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};

HAL_IMAGE(io, peripherals, on_event);
