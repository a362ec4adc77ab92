#include "bench/trial.h"

#include <stdio.h>
#include <string.h>

#include "bench/clock.h"
#include "bench/twin.h"

enum { JOINTS = 6, STEPS_A_CYCLE = 4, LAW_CYCLE = 250, MOVE_CYCLE = 1000, MOST_CYCLES = 2000 };
#define SMOOTHING 10

static const double DEGREE = PI / 180;
static const VecN START = {{0, -90, 90, -90, -90, 0}};
static const VecN GOAL = {{20, -60, 60, -70, -70, 20}};
static const double PAN_LIMIT = 9;  // N·m

const char* const law_names[] = {"pid", "pd", "computed_torque", "lqr", "mpc", "adaptive"};

typedef struct {
  Case kind;
  mjModel* m;
  mjData* d;
  Score score;
  double pan[SMOOTHING];
} Trial;

static double duration_of(Case kind) {
  return kind == CASE_LIMITED ? 0.7 : 4;
}

static int cycles_of(Case kind) {
  return MOVE_CYCLE + (int)lround(duration_of(kind) * ARM_RATE_HZ);
}

static const char* model_of(Case kind) {
  return kind == CASE_PAYLOAD ? "scenes/ur5e/loaded.xml" : "models/ur5e/ur5e.xml";
}

static Trial begin(Case kind, mjModel* m) {
  const Trial trial = {.kind = kind, .m = m, .d = mj_makeData(m)};
  mju_scl(trial.d->qpos, START.at, DEGREE, JOINTS);
  return trial;
}

static void step_cycle(const Trial* trial, int cycle) {
  const int since = cycle - MOVE_CYCLE;
  trial->d->qfrc_applied[1] = trial->kind == CASE_PULSE && since >= 1000 && since < 1100 ? 20 : 0;
  for (int i = 0; i < STEPS_A_CYCLE; i++) mj_step(trial->m, trial->d);
}

// At the end of a cycle. The reference is worked out here, and not taken from the controller.
static void score(Trial* trial, int cycle, VecN torque, double pan_torque) {
  if (cycle < MOVE_CYCLE) return;
  const double t = (cycle + 1 - MOVE_CYCLE) * ARM_PERIOD / duration_of(trial->kind);
  const double share = t * t * t * (10 + t * (6 * t - 15));
  Score* score = &trial->score;
  for (int i = 0; i < JOINTS; i++) {
    const double error =
        trial->d->qpos[i] - DEGREE * (START.at[i] + share * (GOAL.at[i] - START.at[i]));
    score->rms_error += error * error;
    score->peak_error = fmax(score->peak_error, fabs(error));
    score->effort += torque.at[i] * torque.at[i];
  }
  trial->pan[cycle % SMOOTHING] = pan_torque;
  score->pan_torque = fmax(score->pan_torque, fabs(mju_sum(trial->pan, SMOOTHING)) / SMOOTHING);
}

static Score end(Trial* trial) {
  const int samples = cycles_of(trial->kind) - MOVE_CYCLE;
  trial->score.rms_error = sqrt(trial->score.rms_error / (samples * JOINTS));
  trial->score.effort = sqrt(trial->score.effort / samples);
  mj_deleteData(trial->d);
  mj_deleteModel(trial->m);
  return trial->score;
}

//---------------------------------- The ideal arm -------------------------------------------------

static void sense(Senses* senses, const mjData* d) {
  mju_copy(senses->feedback.at, d->qpos, JOINTS);
  mju_copy(senses->speed.at, d->qvel, JOINTS);
  for (int i = 0; i < JOINTS; i++) {
    senses->acceleration.at[i] = d->qacc[i];
    senses->torque.at[i] = d->ctrl[i] - ur5e.drives[i].rotor_inertia * d->qacc[i];
  }
  posture_at(&senses->posture, senses->feedback, &senses->tool);
}

static void plan(Motion* motion, Case kind) {
  Trajectory trajectory;
  VecN knots[PATH_KNOTS] = {vecn_scale(START, DEGREE)};
  const Move move = {.goal = vecn_scale(GOAL, DEGREE), .duration = duration_of(kind)};
  move_plan(&trajectory, &move, knots, 1, &(Tool){0}, move.goal);
  motion_begin(motion, &trajectory, 0, 0);
}

Score trial_ideal(TrackerKind law, Case kind) {
  Trial trial = begin(kind, compile(twin_of(model_of(kind), TWIN_MOTORS)));
  TrackerConfig config = {.kind = law};
  for (int i = 0; i < JOINTS; i++) config.torque_limit.at[i] = ur5e.drives[i].torque_limit;
  if (kind == CASE_LIMITED) config.torque_limit.at[0] = PAN_LIMIT;

  arm = ur5e;
  Senses senses = {0};
  Motion motion;
  Tracker tracker;
  double times[MOST_CYCLES];
  sense(&senses, trial.d);
  motion_init(&motion, senses.feedback);
  tracker_begin(&tracker, &config, &senses, course_torque(&motion.now, &senses.tool));
  for (int cycle = LAW_CYCLE; cycle < cycles_of(kind); cycle++) {
    motion_advance(&motion, (VecN){{0}}, ARM_PERIOD);
    if (cycle == MOVE_CYCLE) plan(&motion, kind);
    motion_sample(&motion);
    sense(&senses, trial.d);

    const double began = seconds_by(CLOCK_THREAD_CPUTIME_ID);
    const VecN torque = tracker_torque(&tracker, &motion, &senses);
    if (cycle >= MOVE_CYCLE)
      times[cycle - MOVE_CYCLE] = seconds_by(CLOCK_THREAD_CPUTIME_ID) - began;
    mju_copy(trial.d->ctrl, torque.at, JOINTS);
    step_cycle(&trial, cycle);
    score(&trial, cycle, torque, torque.at[0]);
  }
  trial.score.usual_time = quantile(times, cycles_of(kind) - MOVE_CYCLE, 0.5);
  trial.score.long_time = quantile(times, cycles_of(kind) - MOVE_CYCLE, 1);
  return end(&trial);
}

//---------------------------------- The full plant ------------------------------------------------

// Drives come first, and boards last.
static int device_named(const Trial* trial, const char* name, bool board) {
  const int count = jcbsim_device_count(trial->m, trial->d);
  for (int i = 0; i < count; i++) {
    const int device = board ? count - 1 - i : i;
    if (!strcmp(jcbsim_device(trial->m, trial->d, device).name, name)) return device;
  }
  abort();
}

Score trial_full(TrackerKind law, Case kind) {
  Trial trial = begin(kind, compile(load_spec(model_of(kind))));
  const int board = device_named(&trial, "arm", true);
  const double* currents[JOINTS];
  for (int i = 0; i < JOINTS; i++) {
    const int drive = device_named(&trial, ur5e.drives[i].name, false);
    currents[i] = jcbsim_device(trial.m, trial.d, drive).channels;
  }

  char choice[100];
  char move[100];
  snprintf(choice, sizeof choice, "position law=%s limit=%g,150,150,28,28,28", law_names[law],
           kind == CASE_LIMITED ? PAN_LIMIT : 150);
  snprintf(move, sizeof move, "move to=20deg,-60deg,60deg,-70deg,-70deg,20deg time=%g",
           duration_of(kind));
  for (int cycle = 0; cycle < cycles_of(kind); cycle++) {
    // Brakes and stiction let the arm sag a little before the loops close.
    if (cycle == 0)
      jcbsim_console_send(trial.m, trial.d, board,
                          "move to=0,-90deg,90deg,-90deg,-90deg,0 time=0.3");
    if (cycle == LAW_CYCLE) jcbsim_console_send(trial.m, trial.d, board, choice);
    if (cycle == MOVE_CYCLE) jcbsim_console_send(trial.m, trial.d, board, move);

    const double rotor_speed = trial.d->act[1];
    step_cycle(&trial, cycle);
    VecN torque = {{0}};
    for (int i = 0; i < JOINTS; i++) torque.at[i] = *currents[i] * ur5e.drives[i].torque_constant;
    const double rotor =
        ur5e.drives[0].rotor_inertia * (trial.d->act[1] - rotor_speed) / ARM_PERIOD;
    score(&trial, cycle, torque, trial.d->actuator_force[0] + rotor);
  }
  return end(&trial);
}
