// One run of a joint-space controller on the UR5e's benchmark move.
#ifndef JCBSIM_BENCH_TRIAL_H_
#define JCBSIM_BENCH_TRIAL_H_

#include "controllers/arm/tracker.h"

typedef enum {
  CASE_NOMINAL,
  CASE_PAYLOAD,  // 2 kg at 0.1 m along the tool's axis, unknown to the controller
  CASE_PULSE,    // 20 N·m on the second joint, from 2.0 to 2.2 s
  CASE_LIMITED,  // in 0.7 s, with less torque on the first joint than that takes
  CASE_COUNT,
} Case;

// Over the move and all six joints, from the physics' truth.
typedef struct {
  double rms_error, peak_error;  // rad
  double effort;                 // N·m: the RMS length of the vector of motor torques
  double pan_torque;             // the highest on the first joint's gear and rotor, over 20 ms
  double usual_time, long_time;  // CPU s in the law a cycle: median and most; ideal only
} Score;

extern const char* const law_names[TRACKER_COUNT];

// The ideal arm has the same links and rotors, but no friction, flex, noise or delay, and takes the
// law's torques directly. The other runs the firmware on the full plant.
Score trial_ideal(TrackerKind law, Case kind);
Score trial_full(TrackerKind law, Case kind);

#endif  // JCBSIM_BENCH_TRIAL_H_
