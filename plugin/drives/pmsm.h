// A three-phase permanent-magnet motor in star behind three half-bridges, averaged over the PWM
// period. The transforms keep amplitudes: a q current of 1 A is a phase current of 1 A peak.
//
// With ω the electrical speed, p the pole pairs and λ = torque_constant / (1.5·p):
//   vd     = R·id + Ld·did/dt − ω·Lq·iq
//   vq     = R·iq + Lq·diq/dt + ω·(Ld·id + λ)
//   torque = 1.5·p·(λ·iq + (Ld − Lq)·id·iq)
#ifndef JCBSIM_PLUGIN_DRIVES_PMSM_H_
#define JCBSIM_PLUGIN_DRIVES_PMSM_H_

enum { PHASES = 3 };

// In the rotor's frame: d lies along the magnets' field.
typedef struct {
  double d, q;
} Dq;

// The electrical angle of d from the axis of phase a.
typedef struct {
  double cos, sin;
} Angle;

// Each phase, from its terminal to the star point.
typedef struct {
  double resistance;  // Ω
  Dq inductance;      // H
  double flux;        // V·s/rad, of electrical angle
} Pmsm;

// The voltage of a half-bridge is `low` while current leaves it and `high` while current enters it.
// In between no current flows. Dead time and diodes part the two.
typedef struct {
  double low, high;
} Leg;

typedef struct {
  Leg legs[PHASES];
  double q_volts;  // added along q, wherever the rotor is
} PmsmSource;

// Means over an interval.
typedef struct {
  Dq current, voltage;
  double asked;  // the q voltage with every leg in the middle of its range
} PmsmMeans;

// Advances `current` and `angle` by `time` at an electrical `speed`, by the trapezoid rule. It is
// always stable, and accurate while `time` is short against both L/R and a turn.
PmsmMeans pmsm_advance(Dq* current, Angle* angle, const Pmsm* motor, const PmsmSource* source,
                       double speed, double time);

void pmsm_phases(double phases[PHASES], Dq vector, Angle angle);

// The q current that alone would give the same torque. The reluctance torque makes the difference.
double pmsm_torque_current(const Pmsm* motor, Dq current);

#endif  // JCBSIM_PLUGIN_DRIVES_PMSM_H_
