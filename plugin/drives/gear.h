// The gearbox between a rotor and its joint. All quantities are at the joint, and stand in metres
// and newtons where the joint is a slide or a tendon.
#ifndef JCBSIM_PLUGIN_DRIVES_GEAR_H_
#define JCBSIM_PLUGIN_DRIVES_GEAR_H_

#include <stdbool.h>

typedef struct {
  double stiffness;  // N·m/rad; 0 for a rigid gear
  double damping;    // N·m·s/rad
  double backlash;   // rad, the whole dead band
} Gear;

// Losses, which all act on the rotor.
typedef struct {
  double coulomb;          // N·m, while sliding
  double breakaway;        // N·m, at rest; no less than coulomb
  double viscous;          // N·m·s/rad
  double efficiency;       // motor driving the load
  double back_efficiency;  // load driving the motor; at 0 or less the gear locks
  double load;             // the share of the gear's output that adds to the dry friction
  double stribeck_speed;   // rad/s, over which breakaway fades to coulomb; 0 for at once
  double asymmetry, viscous_asymmetry;  // the shares more forwards, and less backwards
  bool varies;                          // one of the last four is not 0
} Friction;

// Friction at one instant, without that of the efficiency.
typedef struct {
  double sliding, breakaway;  // N·m
  double viscous;             // N·m·s/rad
} Drag;

// amplitude · sin(rate · θ + phase), where θ is the rotor's position.
typedef struct {
  double amplitude, cycles, phase;  // the cycles are in a motor turn
  double rate;                      // derived: the cycles times the gear ratio
} Ripple;

// Torque on the joint for a given twist. Zero inside the dead band, and teeth never pull.
double gear_torque(const Gear* gear, double twist, double twist_rate);

// When the rotor turns or is pushed in `direction` (±1), and the gear puts `output` on the joint.
Drag friction_varied(const Friction* friction, double speed, double output, double direction);
static inline Drag friction_drag(const Friction* friction, double speed, double output,
                                 double direction) {
  if (friction->varies) return friction_varied(friction, speed, output, direction);
  return (Drag){friction->coulomb, friction->breakaway, friction->viscous};
}

// Friction that the efficiency causes when the rotor turns in `direction` (±1) and the gear puts
// `output` on the joint.
double friction_from_output(const Friction* friction, double output, double direction);

// The same loss in steady motion, from the motor's torque. Needs a back efficiency above 0.
double friction_from_input(const Friction* friction, double input, double direction);

// A ripple's value at a position; that plus the position, differentiated; and its mean over a
// stretch of `travel` about the position, which a ripple too fast for the step cannot alias.
double ripple_at(const Ripple* ripple, double position);
double ripple_leverage(const Ripple* ripple, double position);
double ripple_mean(const Ripple* ripple, double position, double travel);

// The rotor's position at which a rigid gear with this transmission error has its joint at
// `position`. The error's slope must stay below a half.
double rotor_behind(const Ripple* error, double position);

#endif  // JCBSIM_PLUGIN_DRIVES_GEAR_H_
