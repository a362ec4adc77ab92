#include "controllers/joints/law.h"

#include "controllers/common/maths.h"

// A spring or damper whose rest point is further off than these is centred on the reply instead.
static const double FURTHEST = 64;   // rad
static const double FASTEST = 8192;  // rad/s

double law_start(const HalAxis* axis, const LinkMotion* measured) {
  const HalCtrlLaw* law = &axis->nameplate.law;
  if (law->dynamics == HAL_CTRL_FILTERED) return axis->ctrl;
  const double gain = law->gain[0] + law->gain[1] * measured->position;
  return gain == 0 ? 0 : -(law->bias[0] + law->bias[1] * measured->position) / gain;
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

Impedance law_command(double* activation, const HalAxis* axis, const LinkMotion* measured,
                      double period) {
  const HalCtrlLaw* law = &axis->nameplate.law;
  if (law->type == HAL_CTRL_LEGGED) {
    return (Impedance){{axis->position, axis->speed, axis->ctrl}, axis->kp, axis->kd};
  }
  const double u = *activation =
      limit(activate(*activation, axis->ctrl, law, period), law->least, law->most);
  return from_affine(law->gain[0] * u + law->bias[0], -(law->gain[1] * u + law->bias[1]),
                     -(law->gain[2] * u + law->bias[2]), measured);
}
