// The cost of a step, beside plain MuJoCo twins in the same pose and contacts.
#include <stdio.h>

#include "bench/clock.h"
#include "bench/speed.h"
#include "bench/twin.h"
#include "plugin/jcbsim.h"

enum { TURNS = 201, STEPS_A_TURN = 200, SETTLING_STEPS = 4000 };

static const char BIPED[] = "scenes/biped/flat.xml";
static const char ARM[] = "models/ur5e/ur5e.xml";

typedef struct {
  mjModel* m;
  mjData* d;
  double seconds[TURNS];  // a step
} Runner;

static double step(const Runner* runner, int steps) {
  const double began = seconds_by(CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < steps; i++) mj_step(runner->m, runner->d);
  return (seconds_by(CLOCK_THREAD_CPUTIME_ID) - began) / steps;
}

static Runner settled(mjModel* m) {
  Runner runner = {.m = m, .d = mj_makeData(m)};
  if (m->nkey) mj_resetDataKeyframe(m, runner.d, 0);
  step(&runner, SETTLING_STEPS);
  return runner;
}

static Runner settled_twin(const Runner* original, const char* path, TwinKind kind) {
  Runner twin = {.m = compile(twin_of(path, kind))};
  twin.d = mj_makeData(twin.m);
  twin_adopt(twin.m, twin.d, original->m, original->d);
  step(&twin, SETTLING_STEPS);
  return twin;
}

static void take_turns(Runner* runners, int count) {
  for (int turn = 0; turn < TURNS; turn++) {
    for (int i = 0; i < count; i++) runners[i].seconds[turn] = step(&runners[i], STEPS_A_TURN);
  }
}

static double cost(const Runner* runner) {
  Runner sorted = *runner;
  return 1e6 * quantile(sorted.seconds, TURNS, 0.5);
}

// Turn by turn, since a shared machine's speed changes from one second to the next.
static double ratio_of(const Runner* ours, const Runner* twin) {
  double ratios[TURNS];
  for (int i = 0; i < TURNS; i++) ratios[i] = ours->seconds[i] / twin->seconds[i];
  return quantile(ratios, TURNS, 0.5);
}

static void subtract(Runner* ours, const Runner* twin) {
  for (int i = 0; i < TURNS; i++) ours->seconds[i] -= twin->seconds[i];
}

static void release(const Runner* runner) {
  mj_deleteData(runner->d);
  mj_deleteModel(runner->m);
}

// A twin that has fallen or lifted a foot would be no measure.
static void print_ratio(const char* what, const char* target, const Runner* ours,
                        const Runner* twin) {
  const double apart = twin_distance(twin->m, twin->d, ours->m, ours->d);
  if (apart > 0.01 || ours->d->ncon != twin->d->ncon) {
    fprintf(stderr, "%s: the twin is %g m away, with %d contacts for %d\n", what, apart,
            twin->d->ncon, ours->d->ncon);
    exit(1);
  }
  print_row(what, target, "%.3f× (%.1f µs for %.1f)", ratio_of(ours, twin), cost(ours), cost(twin));
}

void bench_steps(void) {
  Runner all[5] = {settled(compile(load_spec(BIPED))), settled(compile(load_spec(ARM)))};
  all[2] = settled_twin(&all[0], BIPED, TWIN_SERVOS);
  all[3] = settled_twin(&all[0], BIPED, TWIN_ROTORS);
  all[4] = settled_twin(&all[1], ARM, TWIN_SERVOS);
  take_turns(all, 5);
  print_ratio("biped's step, against a rigid twin", "1.07× or less", &all[0], &all[2]);
  print_ratio("against a twin with rotor joints", "0.8× or less", &all[0], &all[3]);
  print_ratio("UR5e's step, against a rigid twin", "1.5× or less", &all[1], &all[4]);
  for (int i = 0; i < 5; i++) release(&all[i]);
}

// The robot that `jcbsim new` writes, on a floor. It stands under a command from the console, or
// under the same through the 48 actuators of the legged model, which no twin has. The plain model
// has frictionloss in its joints, which `new` moves into the drives: the second twin has it back.
void bench_quadruped(void) {
  static const char MODEL[] = "./quadruped/model/standing.xml";
  new_project("quadruped", SOURCE_DIR "/models/plain/quadruped.xml");
  FILE* file = fopen(MODEL, "w");
  if (!file) abort();
  fputs(
      "<mujoco><include file='robot.xml'/><worldbody><geom type='plane' size='0 0 1' contype='1' "
      "conaffinity='1'/></worldbody><custom><text name='supervisor' data='command kp=300 kd=5;"
      "command joint=hip position=0.8; command joint=knee position=-1.6'/></custom></mujoco>",
      file);
  fclose(file);

  Runner all[4] = {settled(compile(load_spec(MODEL))),
                   {.m = compile(load_spec("./quadruped/model/floor.xml"))}};
  all[1].d = mj_makeData(all[1].m);
  mj_resetDataKeyframe(all[1].m, all[1].d, mj_name2id(all[1].m, mjOBJ_KEY, "on_floor"));
  step(&all[1], SETTLING_STEPS);
  all[2] = settled_twin(&all[0], MODEL, TWIN_SERVOS);
  all[3] = settled_twin(&all[0], MODEL, TWIN_RUBBING);
  take_turns(all, 4);
  print_ratio("quadruped's step, against a rigid twin", "1.3× or less", &all[0], &all[2]);
  print_ratio("against one with the drives' friction", "none", &all[0], &all[3]);
  print_ratio("with the legged command in ctrl", "none", &all[1], &all[2]);
  for (int i = 0; i < 4; i++) release(&all[i]);
}

//---------------------------------- Many robots ---------------------------------------------------

static mjModel* row_of(const char* path, int count, bool twins) {
  mjSpec* scene = mj_makeSpec();
  mjSpec* arms[12];
  scene->option.timestep = 0.0005;
  scene->option.integrator = mjINT_IMPLICITFAST;
  for (int i = 0; i < count; i++) {
    char prefix[16];
    snprintf(prefix, sizeof prefix, "arm%d_", i);
    arms[i] = twins ? twin_of(path, TWIN_SERVOS) : load_spec(path);
    mjsFrame* place = mjs_addFrame(mjs_findBody(scene, "world"), NULL);
    place->pos[1] = 2.0 * i;
    mjs_attach(place->element, arms[i]->element, prefix, "");
  }
  mjModel* m = compile(scene);
  for (int i = 0; i < count; i++) mj_deleteSpec(arms[i]);
  return m;
}

// The plugin's share is what a step costs beyond the twins'.
void bench_scaling(void) {
  Runner all[4];
  for (int i = 0; i < 4; i++) all[i] = settled(row_of(ARM, i < 2 ? 1 : 10, i % 2));
  take_turns(all, 4);
  subtract(&all[0], &all[1]);
  subtract(&all[2], &all[3]);
  print_row("plugin's share, ten UR5e against one", "about 10×", "%.1f× (%.1f µs for %.1f)",
            ratio_of(&all[2], &all[0]), cost(&all[2]), cost(&all[0]));
  for (int i = 0; i < 4; i++) release(&all[i]);
}

//---------------------------------- Large RAM -----------------------------------------------------

// The robot of `jcbsim new`, with an image of ram_image.c. Each has a target of its own.
static Runner settled_boards(int count, const char* folder) {
  jcbsim_set_options(&(JcbsimOptions){.firmware_dirs = &folder, .firmware_dir_count = 1});
  Runner runner = {.m = row_of("examples/starter/robot.xml", count, false)};
  runner.d = mj_makeData(runner.m);
  for (int i = 0; i < count; i++) runner.d->ctrl[i] = 0.1 * (i + 1);
  step(&runner, SETTLING_STEPS);
  jcbsim_set_options(NULL);
  return runner;
}

void bench_ram(void) {
  Runner all[5] = {settled_boards(1, IMAGE_DIR "/large"), settled_boards(1, IMAGE_DIR "/small"),
                   settled_boards(12, IMAGE_DIR "/large"), settled_boards(12, IMAGE_DIR "/small"),
                   settled_boards(1, IMAGE_DIR "/busy")};
  take_turns(all, 5);
  print_row("a mostly idle board of 256 KB, against a small one", "1.5× or less",
            "%.2f× (%.1f µs for %.1f)", ratio_of(&all[0], &all[1]), cost(&all[0]), cost(&all[1]));
  const double twelve = cost(&all[2]);
  subtract(&all[2], &all[3]);
  print_row("twelve of them, against twelve small ones", "at most 20 µs more",
            "%.1f µs more (%.1f µs for %.1f)", cost(&all[2]), twelve, cost(&all[3]));
  print_row("one that writes all its pages in each step", "none", "%.1f µs", cost(&all[4]));
  for (int i = 0; i < 5; i++) release(&all[i]);
}
