#include "plugin/drives/gear.h"

#include <math.h>

double gear_torque(const Gear* gear, double twist, double twist_rate) {
  const double damper = gear->damping * twist_rate;
  if (gear->backlash == 0) return gear->stiffness * twist + damper;
  const double depth = fabs(twist) - gear->backlash / 2;
  if (depth <= 0) return 0;
  const double side = twist > 0 ? 1 : -1;
  const double push = gear->stiffness * depth + side * damper;
  return push > 0 ? side * push : 0;
}

Drag friction_varied(const Friction* friction, double speed, double output, double direction) {
  double sliding = friction->coulomb;
  if (friction->stribeck_speed > 0) {
    const double ratio = fmax(speed * direction, 0) / friction->stribeck_speed;
    sliding += (friction->breakaway - friction->coulomb) * exp(-ratio * ratio);
  }
  const double loaded = friction->load * fabs(output);
  const double side = 1 + direction * friction->asymmetry;
  return (Drag){side * (sliding + loaded), side * (friction->breakaway + loaded),
                friction->viscous * (1 + direction * friction->viscous_asymmetry)};
}

double friction_from_output(const Friction* friction, double output, double direction) {
  const double share =
      output * direction > 0 ? 1 / friction->efficiency - 1 : 1 - friction->back_efficiency;
  return share * fabs(output);
}

double friction_from_input(const Friction* friction, double input, double direction) {
  const double share =
      input * direction > 0 ? 1 - friction->efficiency : 1 / friction->back_efficiency - 1;
  return share * fabs(input);
}

double ripple_at(const Ripple* ripple, double position) {
  return ripple->amplitude * sin(ripple->rate * position + ripple->phase);
}

double ripple_leverage(const Ripple* ripple, double position) {
  return 1 + ripple->amplitude * ripple->rate * cos(ripple->rate * position + ripple->phase);
}

double ripple_mean(const Ripple* ripple, double position, double travel) {
  const double half = ripple->rate * travel / 2;
  return ripple_at(ripple, position) * (fabs(half) > 1e-9 ? sin(half) / half : 1);
}

// Newton's method.
double rotor_behind(const Ripple* error, double position) {
  double twist = -ripple_at(error, position);
  for (int i = 0; i < 8; i++) {
    const double rotor = position + twist;
    const double change = (twist + ripple_at(error, rotor)) / ripple_leverage(error, rotor);
    twist -= change;
    if (fabs(change) <= 1e-6 * error->amplitude) break;
  }
  return position + twist;
}
