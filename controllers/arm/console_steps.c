// The console's commands that queue steps. What the arm cannot do is refused before it moves.
#include "controllers/arm/console.h"

#include "controllers/arm/controller.h"

static const double WIPE_SETTLING = 0.4;  // s
static const double RETREAT = 0.02;       // m

// The force of an impact grows with the root of the mass, and then with the gears' stiffness. Slow
// servos give way more than their gears, and add an integral of their own; the power is by trial.
static Task usual_task(void) {
  const Scale* scale = &arm.scale;
  const double gentle = fmin(scale->force / sqrt(scale->mass), scale->deflection);
  return (Task){.gain = 0.5e-3 * scale->compliance * pow(scale->slowness, 0.6),
                .turn_gain = 0.05 / scale->inertia,
                .integral = 1 / scale->slowness,
                .approach = 0.005 * fmin(gentle, scale->length),
                .reach = 0.05 * scale->length};
}

// A stopped arm drops what it is told: the stop is the news, not a queue that is full.
static bool is_running(void) {
  return state.mode != MODE_OFF && state.mode != MODE_STOPPED;
}

// Before the loops close the start is unknown; then a move that is too fast is slowed instead.
static void check_move(Line* line, const Move* move) {
  const VecN start = motion_destination(&motion);
  double duration = 0;
  const char* problem = program_try(&duration, &program, move,
                                    state.mode == MODE_STARTING ? NULL : &start, &senses.tool);
  if (problem) line_refuse(line, "%s; choose another goal, or get there with move", problem);
  if (move->duration > 0 && duration > move->duration) {
    line_refuse(line, "that is too fast for the joints; give time=%.2f or more", duration + 0.005);
  }
}

static void queue(Line* line, Step step) {
  if (!line_ok(line) || !is_running()) return;
  if (step.kind == STEP_MOVE) {
    step.move.pace = law_pace(state.orders.switches ? state.orders.law : control.law);
    check_move(line, &step.move);
  }
  step.queued_at = state.time;
  if (line_ok(line) && !program_append(&program, &step)) {
    line_refuse(line, "%d steps are waiting already; send this one later", PROGRAM_STEPS);
  }
  if (line_ok(line)) state.orders.follow = false;
}

//---------------------------------- Moves ---------------------------------------------------------

static double fastest_joint(void) {
  double fastest = 0;
  for (int i = 0; i < arm.count; i++) fastest = fmax(fastest, arm.drives[i].speed_limit);
  return fastest;
}

// The keys that all moves share.
static void read_pace(Step* step, Line* line, ProfileKind usual) {
  Move* move = &step->move;
  const bool joints = move->kind == MOVE_JOINTS;
  move->duration = line_number(line, "time", "s", 0, 0.02, 3600);
  step->guard = line_number(line, "until", "N", 0, arm.scale.force, 45 * arm.scale.force);
  move->profile = (ProfileKind)line_choice(line, "profile",
                                           "quintic cubic trapezoid s_curve optimal", (int)usual);
  move->limits.speed =
      line_number(line, "speed", joints ? "rad/s" : "m/s", 0, 1e-5, joints ? fastest_joint() : 5);
  move->limits.acceleration = line_number(line, "acceleration", joints ? "rad/s2" : "m/s2", 0, 1e-3,
                                          2 * ACCELERATION_LIMIT);
  move->limits.jerk = line_number(line, "jerk", joints ? "rad/s3" : "m/s3", 0, 1e-3, 1e5);
  move->effort = line_number(line, "effort", "", 0, 0.01, 1);
  move->zone = line_number(line, "zone", "m", 0, 0, 1);
  move->shaper = state.shaper;

  const bool paced = move->duration > 0 || move->limits.acceleration > 0 || move->limits.jerk > 0;
  if (move->profile == PROFILE_OPTIMAL ? paced || move->zone > 0 : move->effort > 0) {
    line_refuse(line, "profile=optimal takes speed and effort, and no other profile takes effort");
  }
  if (step->guard > 0 && move->zone > 0)
    line_refuse(line, "a move with until cannot blend; drop zone");
}

static void check_angles(Line* line, bool given, VecN angles) {
  if (line_ok(line) && !given)
    line_refuse(line, "give the %d joints' positions as to=A,B,...", arm.count);
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    if (angles.at[i] >= drive->min && angles.at[i] <= drive->max) continue;
    if (arm.links[i].slides) {
      line_refuse(line, "%s slides only from %.4g to %.4g m", drive->name, drive->min, drive->max);
    }
    line_refuse(line, "%s turns only from %.4g to %.4g rad; add deg to an angle in degrees",
                drive->name, drive->min, drive->max);
  }
}

void on_move(Line* line) {
  Step step = {.kind = STEP_MOVE};
  const bool aimed = line_numbers(line, "to", step.move.goal.at, arm.count, "rad");
  read_pace(&step, line, PROFILE_QUINTIC);
  check_angles(line, aimed, step.move.goal);
  queue(line, step);
}

void on_via(Line* line) {
  Step step = {.kind = STEP_VIA};
  const bool aimed = line_numbers(line, "to", step.move.goal.at, arm.count, "rad");
  check_angles(line, aimed, step.move.goal);
  queue(line, step);
}

static void on_tip_move(Line* line, MoveKind kind) {
  Step step = {.kind = STEP_MOVE, .move = {.kind = kind}};
  Move* move = &step.move;
  Vec6 via = {{0}};
  const bool placed = line_vector(line, "to", move->goal.at, 3, "m", -10, 10);
  const bool shifted = line_vector(line, "by", move->goal.at, 3, "m", -10, 10);
  const bool bent = kind == MOVE_ARC && line_vector(line, "via", via.at, 3, "m", -10, 10);
  move->oriented = line_vector(line, "angles", move->goal.at + 3, 3, "rad", -2 * PI, 2 * PI);
  const bool turned = line_vector(line, "turn", move->goal.at + 3, 3, "rad", -PI, PI);
  move->relative = !placed;
  move->via = vec6_linear(via);
  read_pace(&step, line, PROFILE_S_CURVE);

  if (!line_ok(line)) return;
  if ((placed && shifted) || (turned && move->oriented)) {
    line_refuse(line, "give either to or by, and either angles or turn");
  }
  if (!placed && !shifted && !turned && !move->oriented) {
    line_refuse(line, "give the tip's goal as to=X,Y,Z or by=X,Y,Z");
  }
  if (kind == MOVE_ARC && !bent) line_refuse(line, "give a point on the arc as via=X,Y,Z");
  queue(line, step);
}

void on_line(Line* line) {
  on_tip_move(line, MOVE_LINE);
}

void on_arc(Line* line) {
  on_tip_move(line, MOVE_ARC);
}

void on_wait(Line* line) {
  queue(line,
        (Step){.kind = STEP_WAIT, .move.duration = line_number(line, "time", "s", 1, 0.02, 3600)});
}

//---------------------------------- Contact -------------------------------------------------------

void on_tare(Line* line) {
  queue(line, (Step){.kind = STEP_TARE});
}

static Step shift(StepKind kind, Vec3 by, double speed) {
  return (Step){.kind = kind,
                .move = {.kind = MOVE_LINE,
                         .profile = PROFILE_S_CURVE,
                         .relative = true,
                         .goal = goal_at(by),
                         .limits.speed = speed}};
}

static void read_force_loop(Task* task, Line* line) {
  Vec6 frame = {{0}};
  line_vector(line, "frame", frame.at, 3, "rad", -2 * PI, 2 * PI);
  task->frame = vec6_linear(frame);
  task->gain = line_number(line, "gain", "m/s/N", task->gain, 1e-7, 0.1);
  task->integral = line_number(line, "integral", "", task->integral, 0, 100);
  task->approach = line_number(line, "approach", "m/s", task->approach, 0, 0.1);
  task->reach = line_number(line, "reach", "m", task->reach, 0, 1);
}

void on_hybrid(Line* line) {
  Step step = {.kind = STEP_HYBRID, .task = usual_task()};
  Task* task = &step.task;
  Vec6 select = {{0}};
  line_vector(line, "force", task->wrench.at, 3, "N", -40 * arm.scale.force, 40 * arm.scale.force);
  line_vector(line, "torque", task->wrench.at + 3, 3, "Nm", -8 * arm.scale.torque,
              8 * arm.scale.torque);
  const bool selected = line_vector(line, "select", select.at, 6, "", 0, 1);
  task->turn_gain = line_number(line, "turn_gain", "", task->turn_gain, 1e-6, 10);
  read_force_loop(task, line);

  for (int i = 0; i < 6; i++) {
    const bool loaded = task->wrench.at[i] != 0;
    if (selected ? select.at[i] == 1 : loaded) task->selected |= 1U << i;
    if (selected && select.at[i] != 1 && (loaded || select.at[i] != 0)) {
      line_refuse(line, "select takes 1 for each axis with a force or torque, and else 0 or 1");
    }
  }
  if (line_ok(line) && !task->selected) line_refuse(line, "give a force, as in force=0,0,-10");
  queue(line, step);
}

void on_retreat(Line* line) {
  const double distance = line_number(line, "distance", "m", RETREAT * arm.scale.length, 0, 0.5);
  queue(line,
        shift(STEP_RETREAT, (Vec3){distance, 0, 0}, line_number(line, "speed", "m/s", 0, 1e-4, 1)));
}

// Presses along the task frame's −z, and strokes along its y.
void on_wipe(Line* line) {
  Step press = {.kind = STEP_HYBRID, .task = usual_task()};
  press.task.selected = 1U << 2;
  const Scale* scale = &arm.scale;
  press.task.wrench.at[2] =
      -line_number(line, "force", "N", 10 * scale->force, 3 * scale->force, 40 * scale->force);
  const double length = line_number(line, "length", "m", 0.2 * scale->length, -2, 2);
  const double speed = line_number(line, "speed", "m/s", 0.1 * scale->length, 1e-4, 1);
  const int strokes = line_count(line, "strokes", 1, 1, PROGRAM_STEPS - 3);
  read_force_loop(&press.task, line);

  const Mat3 frame = rotation_from_angles(press.task.frame);
  const int before = program.count;
  queue(line, press);
  queue(line, (Step){.kind = STEP_WAIT, .move.duration = WIPE_SETTLING});
  for (int i = 0; i < strokes; i++) {
    queue(line, shift(STEP_MOVE, vec_scale(frame.y, i % 2 ? -length : length), speed));
  }
  queue(line, shift(STEP_RETREAT, (Vec3){RETREAT * arm.scale.length, 0, 0}, 0));
  if (!line_ok(line)) program.count = before;
}
