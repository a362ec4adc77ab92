// The constants of a gait, and the console's `gait` command, which changes them.
#ifndef JCBSIM_CONTROLLERS_BIPED_GAIT_H_
#define JCBSIM_CONTROLLERS_BIPED_GAIT_H_

#include "controllers/common/line.h"

// X(name, unit, lowest, highest). One step of Ks is 0.25 N·m/rad at hip and knee, and one of
// damping 1/32 N·m·s/rad; at the ankle both are twice that. Ks = 255 is rigid.
//
//   step_time        s for one step
//   transfer         the share of it on both feet
//   height           m, of the hips
//   lift             m, of the swinging foot
//   hover            the last share of the swing, in which the foot only descends
//   apex             the share of the swing at which the foot is highest
//   reach            m below the expected ground at which it aims
//   zmp_ahead        m from the ankle forward to the ZMP
//   zmp_inside       m from the ankle inward to the ZMP
//   hip_roll         rad added to the loaded hip, against its sag
//   pitch_gain       the loaded ankle's pitch for each rad of the trunk's
//   pitch_rate_gain  s; the same for the rate
//   roll_gain        as pitch_gain, in roll
//   roll_rate_gain   s; the same for the rate
//   level_gain       1/s; how fast the loaded ankle integrates the tilt
//   swing_ks         Ks of the swinging hip and knee
//   swing_damping    their damping in the air
//   landing_damping  their damping from the last fifth of the swing
//   ankle_ks         Ks of the swinging and landing ankle
//   ankle_damping    its damping
//   stance_ks        Ks of the loaded ankle
//   stance_damping   its damping
//   leg_firm         the share of the transfer after which hip and knee stiffen
//   ankle_firm       the same for the ankle
//   adapt            the share of the pose found that becomes the target
//   rise_gain        1/s; how fast the hips regain their height over new ground
//   hit_force        N of drag that count as an obstacle
//   hit_time         s for which the drag must last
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
