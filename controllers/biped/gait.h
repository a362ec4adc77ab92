// The constants of a gait, and the console's `gait` command, which changes them.
#ifndef JCBSIM_CONTROLLERS_BIPED_GAIT_H_
#define JCBSIM_CONTROLLERS_BIPED_GAIT_H_

#include "controllers/common/line.h"

// X(name, unit, lowest, highest). docs/biped.md says what each does.
// clang-format off
#define GAIT_CONSTANTS(X) \
  X(step_time,       "s",     0.3,    2) \
  X(transfer,        "",      0.1,  0.6) \
  X(height,          "m",    0.35, 0.42) \
  X(lift,            "m",       0, 0.06) \
  X(hover,           "",        0,  0.5) \
  X(apex,            "",      0.2,  0.8) \
  X(reach,           "m",   -0.02, 0.02) \
  X(zmp_ahead,       "m",   -0.05, 0.07) \
  X(zmp_inside,      "m",   -0.04, 0.04) \
  X(hip_roll,        "rad",  -0.1,  0.1) \
  X(pitch_gain,      "",       -2,    2) \
  X(pitch_rate_gain, "s",    -0.5,  0.5) \
  X(roll_gain,       "",       -2,    2) \
  X(roll_rate_gain,  "s",    -0.5,  0.5) \
  X(level_gain,      "",        0,   20) \
  X(swing_ks,        "",        1,  255) \
  X(swing_damping,   "",        1,  255) \
  X(landing_damping, "",        1,  255) \
  X(ankle_ks,        "",        1,  255) \
  X(ankle_damping,   "",        1,  255) \
  X(stance_ks,       "",       64,  255) \
  X(stance_damping,  "",        1,  255) \
  X(leg_firm,        "",        0,    1) \
  X(ankle_firm,      "",        0,    1) \
  X(adapt,           "",        0,    1) \
  X(rise_gain,       "",        0,   20) \
  X(hit_force,       "N",     0.1, 1000) \
  X(hit_time,        "s",       0,  0.2)
// clang-format on

typedef struct {
#define GAIT_MEMBER(name, ...) double name;
  GAIT_CONSTANTS(GAIT_MEMBER)
#undef GAIT_MEMBER
} Gait;

// The compliant gait, with which the RCU powers up.
Gait gait_default(void);

// `gait [name=NAME] [CONSTANT=VALUE ...]` loads a built-in gait, if it names one, and then changes
// constants. Changes nothing unless all of it is accepted.
void gait_change(Gait* gait, Line* line);

#endif  // JCBSIM_CONTROLLERS_BIPED_GAIT_H_
