// Hybrid control. Along the selected axes of a task frame the tip moves so as to keep a wrench,
//
//     speed = gain·(error + integral·∫error),    error = wanted wrench − exerted wrench
//
// and along the others it follows the plan. It first approaches along the wanted force until it
// touches.
//
// Where one axis is selected for a force, the tool follows a surface that it learns on the way. The
// force then counts along that surface's normal, the slope is fed forward, and the gain grows with
// the surface's compliance. Its strokes start gently (breakaway.h), and are damped (chatter.h).
#ifndef JCBSIM_CONTROLLERS_ARM_HYBRID_H_
#define JCBSIM_CONTROLLERS_ARM_HYBRID_H_

#include "controllers/arm/breakaway.h"
#include "controllers/arm/chatter.h"
#include "controllers/arm/contour.h"
#include "controllers/arm/move.h"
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
  double last_touch;  // N against the approach, a cycle ago
  double pressed;     // s since it touched
  Vec6 error;         // in the task frame; its force is filtered
  Vec6 integral;      // as a speed, so that the gain may change

  // To be fed forward.
  VecN steady;  // the joints' speeds for the plan and the learnt slope, without the loop's ripple
  VecN catching_up;  // their acceleration beyond the plan's
  VecN torque;       // against the tool's friction and chatter

  // While it follows a surface.
  int normal_axis;  // −1 if it does not
  Contour contour;
  Breakaway breakaway;
  Chatter chatter;
  bool has_slid;
  bool has_stroked;  // in a move, and not just in the halt that it began with
  double rest;       // from 0 in motion to 1 at rest
  VecN lean;         // `steady` at rest
  double wanted;     // N, on its way to the task's
  Vec6 first_force;  // in the task frame; the servos already hold it
  Vec6 drag;         // the friction on the tool since then
  Vec3 last_force;   // in the contour's axes; it is as old as the joints' replies
  double swings;     // of late, of the force about its filtered value
  bool swung_up;
  double lagging;  // s for which the error has been large
} Hybrid;

void hybrid_begin(Hybrid* hybrid, const Task* task);

// The unit vector along the wanted force, in base axes; zero if there is none.
Vec3 hybrid_direction(const Hybrid* hybrid);

// Whether the force has had its time to build up. A move must wait for that.
bool hybrid_is_ready(const Hybrid* hybrid);

// Gives a move of the tip that names neither a time nor a jerk a gentle start and end.
void hybrid_ease(Move* move);

// The joints' speeds, when they are commanded to be at `position`.
VecN hybrid_speed(Hybrid* hybrid, VecN position, const Course* plan, const Senses* senses);

#endif  // JCBSIM_CONTROLLERS_ARM_HYBRID_H_
