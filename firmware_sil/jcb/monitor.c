#include "jcb/monitor.h"

#include "jcb/jcb.h"

// Long enough to ride out a spike on a wire.
#define APART_TICKS (JCB_RATE_HZ / 200)

// A motor that gets this far at full output is working hard, and not jammed: 1/64 rad.
#define STALL_TRAVEL (INT32_C(1) << 18)

static bool further_than(Q24 angle, Q24 from, const Health* health) {
  return fixed_abs(fixed_wrap_sub(health->encoder, from)) > fixed_mul(angle, health->lever, 16);
}

uint8_t monitor_check(Monitor* monitor, const Health* health, const JcbConfig* config) {
  if (config->sensor_limit) {
    const Q24 limit = fixed_scale(config->sensor_limit, 24 - JCB_POSITION_BITS);
    if (!further_than(limit, health->absolute, health)) monitor->apart_ticks = 0;
    if (++monitor->apart_ticks > APART_TICKS) return JCB_FAULT_SENSOR;
  }
  if (config->stall_time) {
    if (!health->saturated || further_than(STALL_TRAVEL, monitor->stalled_at, health)) {
      monitor->stalled_ticks = 0;
      monitor->stalled_at = health->encoder;
    }
    if (monitor->stalled_ticks++ >= config->stall_time * (JCB_RATE_HZ / 1000)) {
      return JCB_FAULT_STALL;
    }
  }
  return JCB_FAULT_NONE;
}
