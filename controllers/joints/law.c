#include "controllers/joints/law.h"

#include "controllers/common/maths.h"

// A spring or damper whose rest point is further off than these is centred on the reply instead.
static const double FURTHEST = 64;   // rad
static const double FASTEST = 8192;  // rad/s

LawState law_start(const HalAxis* axis, const LinkMotion* measured, bool at_power_up) {
  const HalCtrlLaw* law = &axis->nameplate.law;
  if (at_power_up && !isnan(axis->activation)) return (LawState){axis->activation, 0};
  if (law->dynamics != HAL_CTRL_INTEGRATED) return (LawState){axis->ctrl, 0};
  const double gain = law->gain[0] + law->gain[1] * measured->position;
  return (LawState){gain == 0 ? 0 : -(law->bias[0] + law->bias[1] * measured->position) / gain, 0};
}

static double activate(double before, double ctrl, const HalCtrlLaw* law, double period) {
  if (law->dynamics == HAL_CTRL_INTEGRATED) return before + ctrl * period;
  if (law->dynamics == HAL_CTRL_DIRECT || law->time_constant == 0) return ctrl;
  return ctrl + (before - ctrl) * exp(-period / law->time_constant);
}

// The torque is constant − kp·position − kd·speed. The board takes no negative gain, so such a term
// is worked out here, from the last reply.
static Impedance from_affine(double constant, double kp, double kd, const LinkMotion* measured) {
  Impedance out = {{measured->position, 0, 0}, fmax(kp, 0), fmax(kd, 0)};
  const double rest = constant - kp * measured->position - (kd - out.kd) * measured->speed;
  if (kp > 0 && fabs(rest) < kp * FURTHEST) {
    out.motion.position += rest / kp;
  } else if (kd > 0 && fabs(rest) < kd * FASTEST) {
    out.motion.speed = rest / kd;
  } else {
    out.motion.torque = rest;
  }
  return out;
}

Impedance law_command(LawState* state, const HalAxis* axis, const LinkMotion* measured,
                      double period) {
  const HalCtrlLaw* law = &axis->nameplate.law;
  if (law->type == HAL_CTRL_LEGGED) {
    return (Impedance){{axis->position, axis->speed, axis->ctrl}, axis->kp, axis->kd};
  }
  const double before = state->activation;
  double u = limit(activate(before, axis->ctrl, law, period), law->least, law->most);
  if (law->slewmax > 0)
    u = limit(u, before - law->slewmax * period, before + law->slewmax * period);
  state->activation = u;
  const double constant = law->gain[0] * u + law->bias[0];
  const double kp = -(law->gain[1] * u + law->bias[1]);
  if (law->ki > 0 && kp > 0) {
    state->integral += law->ki * period * (constant / kp - measured->position);
    if (law->imax > 0) state->integral = limit(state->integral, -law->imax, law->imax);
  }
  return from_affine(constant + state->integral, kp, -(law->gain[2] * u + law->bias[2]), measured);
}
