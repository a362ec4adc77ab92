// The queue of steps that the console has asked for, and their execution, one after the other.
#ifndef JCBSIM_CONTROLLERS_ARM_PROGRAM_H_
#define JCBSIM_CONTROLLERS_ARM_PROGRAM_H_

#include "controllers/arm/control.h"

enum { PROGRAM_STEPS = 16 };

typedef enum { STEP_MOVE, STEP_VIA, STEP_WAIT, STEP_TARE, STEP_HYBRID, STEP_RETREAT } StepKind;

// A waypoint has only a move's goal, a wait its duration, and a retreat its limits, with the
// distance as the goal's first number.
typedef struct {
  StepKind kind;
  double queued_at;
  double guard;  // N: a change in the force on the tool that ends the move; 0 for none
  union {
    Move move;
    Task task;
  };
} Step;

typedef struct {
  int count;
  Step steps[PROGRAM_STEPS + 1];  // and a return in front, after a guarded move

  double guard;     // of the running move
  Vec3 guard_zero;  // the force when it began
  int taring;       // cycles to go
  Vec6 tare_sum;
  Vec3 pressed;  // the direction of the last hybrid step
  bool seeking;  // that step has not touched yet
  VecN rest;     // the posture of path.h: where the arm was last put joint by joint
} Program;

// What a program acts on.
typedef struct {
  Motion* motion;
  Control* control;
  Senses* senses;
} Machine;

// False if the queue is full.
bool program_append(Program* program, const Step* step);

void program_clear(Program* program);

// Whether a step is waiting, other than waypoints whose move has not come.
bool program_is_busy(const Program* program);

// Plans the queued moves and then `move`, from `start`, which may be NULL if it is not known yet.
// Returns NULL or why the arm cannot do it. `*duration` is 0 if there is no telling where it will
// start.
const char* program_try(double* duration, const Program* program, const Move* move,
                        const VecN* start, const Tool* tool);

// Begins what is due. Returns NULL, or why it cannot go on. Sets `*touched` when a guarded move or
// an approach has met a surface.
const char* program_run(Program* program, bool* touched, const Machine* machine, double time);

#endif  // JCBSIM_CONTROLLERS_ARM_PROGRAM_H_
