#include "jcb/compliance.h"

// A joint made rigid gives up its deflection with a time constant of this many ticks.
enum { RECOVERY_TICKS = 64 };

void compliance_tune(Compliance* compliance, uint8_t ks, uint8_t damping, const JcbConfig* config,
                     int32_t rate_hz) {
  compliance->rigid = ks == JCB_RIGID;
  compliance->stiffness = ks * config->stiffness_unit;

  // Backward Euler, so that the model itself is stable for any K and C. Both are Q8 here.
  const int64_t damper = (int64_t)damping * config->damping_unit * rate_hz / 4;
  const int64_t total = compliance->stiffness + damper;
  compliance->yield = total ? fixed_narrow((INT64_C(1) << 36) / total) : INT32_MAX;
}

Q24 compliance_limit(Q24 position, const JcbConfig* config) {
  return fixed_clamp(position, fixed_scale(config->position_min, 24 - JCB_POSITION_BITS),
                     fixed_scale(config->position_max, 24 - JCB_POSITION_BITS));
}

Q24 compliance_request(Compliance* compliance, Q24 target, Q16 torque, const JcbConfig* config) {
  Q24 deflection = compliance->deflection;
  if (compliance->rigid) {
    deflection = deflection / RECOVERY_TICKS * (RECOVERY_TICKS - 1);
  } else {
    const Q16 unbalanced = fixed_add(torque, fixed_mul(compliance->stiffness, deflection, 16));
    deflection = fixed_sub(deflection, fixed_mul(unbalanced, compliance->yield, 20));
  }
  target = compliance_limit(target, config);
  const Q24 request = compliance_limit(fixed_add(target, deflection), config);
  compliance->deflection = fixed_sub(request, target);
  return request;
}
