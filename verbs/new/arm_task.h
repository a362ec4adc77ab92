// Chooses where an arm does its scenarios, and with what forces.
#ifndef JCBSIM_VERBS_NEW_ARM_TASK_H_
#define JCBSIM_VERBS_NEW_ARM_TASK_H_

#include "verbs/new/arm_chain.h"

enum { MOST_OVERLAPS = 16 };

typedef struct {
  // Pairs of bodies whose shapes overlap in nearly every pose, as a base's and the first link's
  // often do. MuJoCo lets those two rub if the base is fixed.
  int overlaps[MOST_OVERLAPS][2];
  int overlap_count;

  double* qpos;   // the work pose; it lasts as long as the plan
  double tip[3];  // the probe's centre there

  // Unit vectors: the surface's normal, the stroke, and the third. The tip can move along the first
  // `freedoms` of them.
  double axes[3][3];
  int freedoms;

  double stroke;                     // m that it can go from there; 0 if it has no room to wipe
  double speed;                      // of the tip, that its joints can easily give on the way
  double mass;                       // as the tip shows it to a push, rotors included
  double force_range, torque_range;  // of a wrist sensor that suits it
} ArmTask;

void arm_task_choose(ArmTask* task, const ArmChain* arm, Plan* plan);

#endif  // JCBSIM_VERBS_NEW_ARM_TASK_H_
