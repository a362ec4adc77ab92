// The kinematic and dynamic figures of a serial arm. docs/analysis.md lists them.
#ifndef JCBSIM_VERBS_ANALYSIS_CHARACTERIZE_H_
#define JCBSIM_VERBS_ANALYSIS_CHARACTERIZE_H_

#include <jansson.h>

#include "verbs/analysis/arm.h"

enum { CHARACTERIZE_FORMAT = 1, MOST_POSES = 64 };

typedef struct {
  char name[64];
  Joints q;
} NamedPose;

typedef struct {
  bool rotors;
  int task_rows;  // of the Jacobian: 3 for the tip's position, 6 for its pose
  NamedPose poses[MOST_POSES];
  int pose_count;
  Joints speed;    // for c and the skew residual
  double damping;  // λ
  bool has_singular;
  Joints singular;
  Joints goal;  // of the move from the first pose
  double move_time;
  Joints torque_limit, speed_limit;
} ArmStudy;

// Takes the model's own settings, and then `options`. Their keys are the command's options without
// the dashes.
bool study_read(ArmStudy* study, const Arm* arm, const SourceMap* options, Error* error);

json_t* characterize(const Arm* arm, const ArmStudy* study);

// A report of what characterize gave.
json_t* characterize_report(const json_t* result);

#endif  // JCBSIM_VERBS_ANALYSIS_CHARACTERIZE_H_
