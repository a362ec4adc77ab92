// Plain MuJoCo twins of a model: the same file with the plugin's elements taken out or replaced.
#ifndef JCBSIM_BENCH_TWIN_H_
#define JCBSIM_BENCH_TWIN_H_

#include "plugin/jcbsim.h"

typedef enum {
  TWIN_MOTORS,   // each drive is a source of torque, with its rotor as armature
  TWIN_SERVOS,   // each is a position servo, likewise
  TWIN_RUBBING,  // as that, with the drive's friction as its joint's frictionloss
  TWIN_ROTORS,   // a servo turns a rotor joint with frictionloss, on a spring to the link
} TwinKind;

// These end the program if a model does not load. Paths are from the source tree unless they start
// with a dot, and compile frees the spec.
mjSpec* load_spec(const char* path);
mjSpec* twin_of(const char* path, TwinKind kind);
mjModel* compile(mjSpec* spec);

// Puts a twin where the original is, with its servos holding the loads that the drives carry there.
void twin_adopt(const mjModel* twin, mjData* data, const mjModel* m, const mjData* d);

// In metres, of the joint that is furthest from the original's.
double twin_distance(const mjModel* twin, const mjData* data, const mjModel* m, const mjData* d);

#endif  // JCBSIM_BENCH_TWIN_H_
