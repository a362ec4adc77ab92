#include "jcb/pid.h"

static PidGains capped(const JcbConfig* config, Q16 p, Q16 i) {
  PidGains gains;
  gains.p = fixed_min(p, fixed_scale(config->kp_max, 12));
  gains.i = fixed_min(i, fixed_scale(config->ki_max, 12));
  gains.d = fixed_mul(gains.p, config->kpd, 16);
  return gains;
}

PidGains pid_single_gains(const JcbConfig* config, uint8_t ks, Q16 torque) {
  const Q16 base = fixed_scale(ks * config->kpp, 4);
  const Q16 loaded = fixed_mul(ks * config->kpf, fixed_abs(torque), 12);
  return capped(config, fixed_add(base, loaded), fixed_scale(ks * config->ki, 6));
}

PidGains pid_dual_gains(const JcbConfig* config, uint8_t ks) {
  return capped(config, fixed_add(fixed_scale(config->mkpp, 12), fixed_scale(ks * config->bkpp, 6)),
                0);
}

// Without a dead band the integral would hunt across the backlash.
static Q24 outside_dead_band(Q24 error, const JcbConfig* config) {
  const Q24 band = fixed_scale(config->dead_band, 24 - JCB_POSITION_BITS);
  return error - fixed_clamp(error, -band, band);
}

Q16 pid_update(Pid* pid, const PidFeedback* feedback, const JcbConfig* config, int32_t rate_hz) {
  const Q16 limit = config->duty_limit * 2;

  // D acts on the measurement, so a step in the request gives no kick.
  pid->proportional = fixed_mul(pid->gains.p, fixed_sub(pid->request, feedback->encoder), 24);
  pid->derivative = -fixed_mul(pid->gains.d, feedback->speed, 16);
  const Q16 wanted =
      fixed_add(fixed_add(pid->proportional, pid->derivative), fixed_round(pid->integral, 8));
  pid->duty = fixed_clamp(wanted, -limit, limit);

  // The integral rests while it would push a saturated output further.
  const Q24 error = outside_dead_band(fixed_sub(pid->request, feedback->potentiometer), config);
  if (wanted == pid->duty || (wanted > 0) != (error > 0)) {
    const Q24 most = fixed_scale(config->integral_limit, 9);
    const Q24 growth = fixed_mul(pid->gains.i, error, 16) / rate_hz;
    pid->integral = fixed_clamp(fixed_add(pid->integral, growth), -most, most);
  }
  return pid->duty;
}
