#include "controllers/arm/program.h"

#include <string.h>

#include "controllers/arm/control.h"

#define TARE_CYCLES 100

bool program_append(Program* program, const Step* step) {
  if (program->count >= PROGRAM_STEPS) return false;
  program->steps[program->count++] = *step;
  return true;
}

void program_clear(Program* program) {
  program->count = program->taring = 0;
  program->guard = 0;
  program->seeking = false;
}

// The waypoints at the head of the queue.
static int leading_vias(const Program* program) {
  int count = 0;
  while (count < program->count && program->steps[count].kind == STEP_VIA) count++;
  return count;
}

bool program_is_busy(const Program* program) {
  return leading_vias(program) < program->count || program->taring || program->seeking;
}

const char* program_try(double* duration, const Program* program, const Move* move,
                        const VecN* start, const Tool* tool) {
  Trajectory trajectory;
  VecN knots[PATH_KNOTS] = {start ? *start : (VecN){{0}}};
  bool known = start != NULL;
  int count = 1;
  VecN rest = program->rest;
  *duration = 0;
  for (const Step* step = program->steps; step < program->steps + program->count; step++) {
    if (step->kind == STEP_VIA && count + 1 == PATH_KNOTS) return "it has over 8 waypoints";
    if (step->kind == STEP_VIA) knots[count++] = step->move.goal;
    if (step->kind != STEP_MOVE) continue;
    if (step->move.kind == MOVE_JOINTS) {
      knots[0] = rest = step->move.goal;
      known = true;
    } else if (known) {
      known = !move_plan(&trajectory, &step->move, knots, count, tool, rest);
      knots[0] = trajectory.path.to;
    }
    count = 1;
  }
  if (!known) return NULL;

  const char* problem = move_plan(&trajectory, move, knots, count, tool, rest);
  if (!problem) *duration = trajectory.profile.duration;
  return problem;
}

static void drop(Program* program, int count) {
  program->count -= count;
  memmove(program->steps, program->steps + count, (size_t)program->count * sizeof(Step));
}

// The move ends where the joints really are. The plan is ahead of that by the flex of the gears,
// which the servos would go on to press into the surface.
static bool guard_move(Program* program, const Machine* machine, double time) {
  const Vec3 change = vec_sub(vec6_linear(machine->control->wrench), program->guard_zero);
  if (motion_is_idle(machine->motion)) program->guard = 0;
  if (program->guard == 0 || vec_length(change) <= program->guard) return false;

  program->guard = 0;
  motion_halt(machine->motion, &machine->motion->now);
  memmove(program->steps + 1, program->steps, (size_t)program->count++ * sizeof(Step));
  program->steps[0] = (Step){.queued_at = time,
                             .move = {.goal = machine->senses->position, .duration = RETURN_TIME}};
  return true;
}

static void tare(Program* program, Senses* senses) {
  program->tare_sum = vec6_add(program->tare_sum, senses->external);
  if (--program->taring) return;
  senses->bias = vec6_step(senses->bias, program->tare_sum, 1.0 / TARE_CYCLES);
}

// Under hybrid control the moves that follow start from where the tool has touched.
static bool seek(Program* program, const Machine* machine) {
  const Control* control = machine->control;
  if (control->hybrid.phase != HYBRID_PRESSING) return false;
  program->seeking = false;
  motion_halt(machine->motion, &(Course){.position = control->command.position});
  return true;
}

static const char* begin_move(Program* program, const Move* move, int vias, const Machine* machine,
                              double time) {
  const Step* step = &program->steps[vias];
  Trajectory trajectory;
  VecN knots[PATH_KNOTS] = {motion_destination(machine->motion)};
  if (vias + 2 > PATH_KNOTS) return "a move has over 8 waypoints";
  for (int i = 0; i < vias; i++) knots[i + 1] = program->steps[i].move.goal;
  Move paced = *move;
  paced.pace = law_pace(machine->control->law);
  if (machine->control->law == LAW_HYBRID) hybrid_ease(&paced);
  const char* problem =
      move_plan(&trajectory, &paced, knots, vias + 1, &machine->senses->tool, program->rest);
  if (problem) return problem;
  if (move->kind == MOVE_JOINTS) program->rest = move->goal;

  motion_begin(machine->motion, &trajectory, move->zone, time - step->queued_at);
  motion_sample(machine->motion);
  program->guard = step->guard;
  program->guard_zero = vec6_linear(machine->control->wrench);
  return NULL;
}

// Any step but a move. The motion is idle.
static const char* begin_other(Program* program, const Machine* machine, double time) {
  const Step* step = &program->steps[0];
  if (step->kind == STEP_WAIT) {
    motion_pause(machine->motion, step->move.duration, time - step->queued_at);
  } else if (step->kind == STEP_TARE) {
    program->taring = TARE_CYCLES;
    program->tare_sum = (Vec6){{0}};
  } else if (step->kind == STEP_HYBRID) {
    Hybrid* hybrid = &machine->control->hybrid;
    control_switch(machine->control, LAW_HYBRID, machine->motion);
    hybrid_begin(hybrid, &step->task);
    program->pressed = hybrid_direction(hybrid);
    program->seeking = hybrid->phase == HYBRID_APPROACHING;
  } else {
    Move back = step->move;
    back.goal = goal_at(vec_scale(program->pressed, -back.goal.at[0]));
    return begin_move(program, &back, 0, machine, time);
  }
  return NULL;
}

// A move needs a law that follows the plan, and the contact steps start from rest under position
// control.
static bool needs_halt(const Step* step, Law law) {
  if (step->kind == STEP_HYBRID || step->kind == STEP_RETREAT) return law != LAW_POSITION;
  return step->kind == STEP_MOVE && law == LAW_GUIDE;
}

const char* program_run(Program* program, bool* touched, const Machine* machine, double time) {
  Motion* motion = machine->motion;
  *touched = program->seeking ? seek(program, machine) : guard_move(program, machine, time);
  if (program->seeking && machine->control->hybrid.phase == HYBRID_LOST) {
    return "no surface within reach";
  }
  if (program->taring) tare(program, machine->senses);
  if (program->taring || program->seeking || !program_is_busy(program)) return NULL;

  const int vias = leading_vias(program);
  const Step* step = &program->steps[vias];
  motion_unfollow(motion);
  if (motion_is_idle(motion) && needs_halt(step, machine->control->law)) {
    control_halt(machine->control, motion);
  }
  if (step->kind == STEP_MOVE ? !motion_takes_move(motion) : !motion_is_idle(motion)) return NULL;
  const Control* control = machine->control;
  if (step->kind == STEP_MOVE && control->law == LAW_HYBRID && !hybrid_is_ready(&control->hybrid)) {
    program->steps[vias].queued_at = time;  // or it would make up for the wait
    return NULL;
  }
  if (step->kind != STEP_MOVE && vias) return "waypoints need a move after them";

  const char* problem = step->kind == STEP_MOVE
                            ? begin_move(program, &step->move, vias, machine, time)
                            : begin_other(program, machine, time);
  drop(program, vias + 1);
  return problem;
}
