// Field-oriented control: the current loops and the modulator, which run in each PWM period.
//
// It reads the phases, less the offsets that it learns while it is off, and runs a PI loop on each
// of d and q, with feedforward of the back-EMF and the cross-coupling. The voltage stays within
// supply/√3, d first, and the integrals rest at that limit. Space-vector modulation, with the dead
// time added back, gives duties that act in the next period. The gains allow for that delay.
#ifndef JCBSIM_JCB_FOC_H_
#define JCBSIM_JCB_FOC_H_

#include "jcb/parameters.h"
#include "jcb/vector.h"

typedef enum {
  FOC_OFF,       // all switches open
  FOC_REGULATE,  // the currents follow `request`
  FOC_FORCE,     // the voltage that gives `request` at rest, at the angle `forced`
} FocMode;

typedef struct {
  // From the parameters.
  Q16 gain, integral_gain;  // V/A; the second for each period
  Q16 resistance;
  Q16 span, trip;      // A
  uint16_t per_count;  // electrical angle of an encoder count
  uint16_t zero;       // the count at which d lies along phase a
  uint16_t dead_counts;

  // From the slower loops.
  uint8_t mode;
  Turn forced;
  Turn lead;       // by which the rotor turns until a new voltage is half over
  Vector request;  // A
  Q16 excitation;  // A, added to the q request; only a test writes it
  Q16 reactance;   // Ω
  Q16 back_emf;    // V
  Q16 most_volts;
  int32_t counts_a_volt;  // Q8

  int32_t offset[3];  // Q8: the ADC codes without current
  uint16_t idle_periods;
  bool tripped;
  Turn angle;
  Vector current, integral, voltage;
} Foc;

void foc_init(Foc* foc);

// Designs the loops for current_bandwidth. False while a parameter that they need is still 0.
bool foc_configure(Foc* foc, const JcbConfig* config);

// Takes what changes slowly: the supply's voltage, and the speed of the motor at the joint.
void foc_follow(Foc* foc, Q16 supply, Q16 speed, const JcbConfig* config);

// One period: reads the phases and the encoder, and sets the inverter. A phase current beyond the
// trip level, or at the end of its ADC's range, stops it and sets `tripped`.
void foc_period(Foc* foc);

// Opens all switches at once.
void foc_stop(Foc* foc);

#endif  // JCBSIM_JCB_FOC_H_
