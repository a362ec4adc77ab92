// An arm's torques are linear in its parameters: torque = Y(q, speed, acceleration) · parameters.
//
// The parameters are ten for each link, in its body's frame and about that frame's origin; nine
// for each drive; and ten for a payload, in the tip's frame. A drive's last four are not linear: Y
// has zeros for them, and equation_torque adds their part.
#ifndef JCBSIM_VERBS_ANALYSIS_REGRESSOR_H_
#define JCBSIM_VERBS_ANALYSIS_REGRESSOR_H_

#include "verbs/analysis/arm.h"

// Of a body: Ixx, Iyy, Izz, Ixy, Ixz, Iyz; mass times centre; mass.
enum { BODY_MOMENT = 6, BODY_MASS = 9, BODY_SIZE = 10 };
enum {
  DRIVE_ROTOR,
  DRIVE_COULOMB,
  DRIVE_VISCOUS,
  DRIVE_OFFSET,  // which is also Coulomb friction by direction
  DRIVE_ASYMMETRY,
  DRIVE_LOAD,
  DRIVE_LOAD_ASYMMETRY,
  DRIVE_STRIBECK,
  DRIVE_STRIBECK_SPEED,
  DRIVE_SIZE,
  DRIVE_OPTIONAL = DRIVE_ASYMMETRY,  // from here on, a term is fitted only where it shows
};

// Where the parameters of a drive and of the payload start, and how many there are in all.
static inline int regressor_drive(const Arm* arm, int joint) {
  return arm->count * BODY_SIZE + joint * DRIVE_SIZE;
}
static inline int regressor_payload(const Arm* arm) {
  return regressor_drive(arm, arm->count);
}
static inline int regressor_size(const Arm* arm) {
  return regressor_payload(arm) + BODY_SIZE;
}

// Which of a drive's terms a parameter is, or -1 for a body's.
static inline int regressor_term(const Arm* arm, int index) {
  const int first = regressor_drive(arm, 0);
  return index >= first && index < regressor_payload(arm) ? (index - first) % DRIVE_SIZE : -1;
}

// Y, with a row for each joint.
void regressor_at(double* y, const Arm* arm, const double* q, const double* speed,
                  const double* acceleration);

// What the model says, with no payload. A link includes all that it carries besides the next link.
void regressor_model(double* parameters, const Arm* arm);

// For each parameter, a size that no arm like this one exceeds.
void regressor_bounds(double* bounds, const Arm* arm);

// As in "elbow.mx", which the caller frees; and the unit.
char* regressor_name(const Arm* arm, int index);
const char* regressor_unit(const Arm* arm, int index);

#endif  // JCBSIM_VERBS_ANALYSIS_REGRESSOR_H_
