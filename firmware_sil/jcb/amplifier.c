// The brushless servo's amplifier, at the rate of the tick: alignment, protection and the request.
#include "jcb/amplifier.h"

#include <string.h>

#include "jcb/alignment.h"
#include "jcb/foc.h"

typedef struct {
  int64_t heat;  // A² above the rated current's, summed over the ticks; Q16
  bool aligned;
} Motor;

static Foc foc;
static Motor motor;
static Alignment alignment;

void jcb_pwm_period(void) {
  foc_period(&foc);
}

void amplifier_init(void) {
  foc_init(&foc);
  memset(&motor, 0, sizeof motor);
}

// What alignment found outlasts other parameters, but no change in how angles are counted.
bool amplifier_configure(const JcbConfig* config) {
  const uint16_t per_count = foc.per_count;
  const bool complete = foc_configure(&foc, config);
  if (!config->align_current || foc.per_count != per_count) motor.aligned = false;
  if (!motor.aligned) foc.zero = (uint16_t)config->motor_zero;
  return complete;
}

static int64_t square(Q16 value) {
  return (int64_t)value * value >> 16;
}

void amplifier_sense(const Measured* measured, const JcbConfig* config) {
  foc_follow(&foc, fixed_narrow(port_supply_mv() * (int64_t)Q16_ONE / 1000), measured->speed,
             config);
  motor.heat += square(foc.current.x) + square(foc.current.y) - square(config->rated_current);
  if (motor.heat < 0 || !config->rated_current) motor.heat = 0;
}

bool amplifier_ready(const JcbConfig* config) {
  return motor.aligned || !config->align_current;
}

static uint8_t align(const JcbConfig* config) {
  const AlignmentState state = alignment_tick(&alignment, foc.angle);
  if (state == ALIGNMENT_FAILED) return JCB_FAULT_ALIGNMENT;
  foc.mode = FOC_FORCE;
  foc.forced = alignment.field;
  foc.request = (Vector){fixed_min(config->align_current, foc.span), 0};
  if (state == ALIGNMENT_DONE) {
    const int32_t per_count = config->pole_pairs << (16 - config->motor_bits);
    const int32_t counts = (alignment.mean + per_count / 2) / per_count;
    foc.zero = (uint16_t)(config->encoder_counts < 0 ? foc.zero - counts : foc.zero + counts);
    motor.aligned = true;
  }
  return JCB_FAULT_NONE;
}

uint8_t amplifier_run(Q16 torque, const JcbConfig* config) {
  if (foc.tripped) return JCB_FAULT_OVER_CURRENT;
  if (motor.heat > config->overload * INT64_C(256) * JCB_RATE_HZ) return JCB_FAULT_OVERLOAD;
  if (!amplifier_ready(config)) return align(config);
  foc.mode = FOC_REGULATE;
  foc.request = (Vector){0, fixed_narrow(torque * (int64_t)Q16_ONE / config->torque_constant)};
  return JCB_FAULT_NONE;
}

void amplifier_stop(void) {
  foc_stop(&foc);
  foc.tripped = false;
  memset(&alignment, 0, sizeof alignment);
}

Q16 amplifier_torque(Q16 requested, const JcbConfig* config) {
  (void)requested;
  return fixed_mul(foc.current.y, config->torque_constant, 16);
}
