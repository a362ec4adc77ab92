// Hybrid control. Along the selected axes of a task frame the tip moves so as to keep a wrench,
//
//     speed = gain·(error + integral·∫error),    error = wanted wrench − exerted wrench
//
// and along the others it follows the plan. It first approaches along the wanted force until it
// touches.
#ifndef JCBSIM_CONTROLLERS_ARM_HYBRID_H_
#define JCBSIM_CONTROLLERS_ARM_HYBRID_H_

#include "controllers/arm/senses.h"

typedef struct {
  Vec3 frame;         // roll, pitch and yaw of the task frame
  unsigned selected;  // a bit for each axis that is under force control
  Vec6 wrench;        // for the tool to exert, in the task frame
  double gain, turn_gain, integral;
  double approach;  // speed; 0 if it is in contact already
  double reach;     // the longest approach
} Task;

typedef enum { HYBRID_APPROACHING, HYBRID_PRESSING, HYBRID_LOST } HybridPhase;

typedef struct {
  Task task;
  Mat3 frame;
  HybridPhase phase;
  double approach_speed, travelled;
  Vec6 error, integral;  // in the task frame
  Vec6 steady;  // the joints' speeds for the plan and the learnt slope, without the loop's ripple
} Hybrid;

void hybrid_begin(Hybrid* hybrid, const Task* task);

// The unit vector along the wanted force, in base axes; zero if there is none.
Vec3 hybrid_direction(const Hybrid* hybrid);

// The joints' speeds, when they are commanded to be at `position`.
Vec6 hybrid_speed(Hybrid* hybrid, Vec6 position, const Course* plan, const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_HYBRID_H_
