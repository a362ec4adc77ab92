// What the jcbsim command costs, as a user runs it.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/clock.h"
#include "bench/speed.h"

enum { TURNS = 5, REPLAYS = 81, FOC_RUNS = 41, JOB_TURNS = 31, RECORDINGS = 21, MOST_WORDS = 10 };

// Eight single boards, two dual ones and the RCU.
static const double BIPED_TICKS_A_SECOND = 8 * 2000 + 2 * 1000 + 80;

typedef struct {
  double wall, cpu, megabytes;
} Usage;

static double seconds_in(struct timeval time) {
  return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

typedef struct {
  pid_t pid;
  const char* verb;
  double began;
} Child;

static Child start(const char* const given[MOST_WORDS]) {
  char* words[MOST_WORDS];
  memcpy((void*)words, (const void*)given, sizeof words);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  Child child = {.verb = given[1], .began = seconds_by(CLOCK_MONOTONIC)};
  if (posix_spawn(&child.pid, JCBSIM_COMMAND, &quiet, NULL, words, environ)) child.pid = 0;
  posix_spawn_file_actions_destroy(&quiet);
  return child;
}

static Usage finish(Child child) {
  int status = 1;
  struct rusage usage = {0};
  if (child.pid) wait4(child.pid, &status, 0, &usage);
  const double wall = seconds_by(CLOCK_MONOTONIC) - child.began;
  if (status) {
    fprintf(stderr, "jcbsim %s failed\n", child.verb);
    exit(1);
  }
  return (Usage){wall, seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                 (double)usage.ru_maxrss / 1e3};
}

#define START(...) start((const char* [MOST_WORDS]){"jcbsim", __VA_ARGS__})
#define JCBSIM(...) finish(START(__VA_ARGS__))

// One that an earlier run has left is brought up to date.
void new_project(const char* folder, const char* model) {
  if (access(folder, F_OK) == 0) {
    JCBSIM("new", folder, "--update");
  } else {
    JCBSIM("new", folder, "--from", model);
  }
}

static FILE* begin_scenario(const char* path, const char* model, const char* rest) {
  FILE* file = fopen(path, "w");
  if (!file) abort();
  fprintf(file, "model: '%s/%s'\n%s", SOURCE_DIR, model, rest);
  return file;
}

// The biped stands, with 50 signals to record.
static void write_standing(void) {
  static const char* const drives[] = {"z1", "x2", "y3", "y4", "screw_a", "screw_b"};
  static const char* const quantities[] = {"current", "power", "twist", "rotor_position"};
  FILE* file = begin_scenario("stand.yaml", "scenes/biped/flat.xml",
                              "duration: 60 s\n"
                              "checks: [{signal: trunk/tilt, metric: max, below: 3 deg}]\n"
                              "record: [trunk/z, trunk/tilt");
  for (int i = 0; i < 48; i++) {
    fprintf(file, ", %s_%s/%s", i < 24 ? "left" : "right", drives[i / 4 % 6], quantities[i % 4]);
  }
  fputs("]\n", file);
  fclose(file);
}

void bench_recording(void) {
  double ratios[RECORDINGS];
  write_standing();
  for (int i = 0; i < RECORDINGS; i++) {
    const double plain = JCBSIM("run", "stand.yaml").cpu;
    ratios[i] = JCBSIM("run", "stand.yaml", "--out", "out").cpu / plain;
  }
  print_row("recording 50 of the biped's signals at 2 kHz", "25% more or less",
            "%.0f%% more (%+.0f to %+.0f)", 100 * (quantile(ratios, RECORDINGS, 0.5) - 1),
            100 * (quantile(ratios, RECORDINGS, 0) - 1),
            100 * (quantile(ratios, RECORDINGS, 1) - 1));
}

void bench_replay(void) {
  double all[REPLAYS];
  double one[REPLAYS];
  write_standing();
  JCBSIM("run", "stand.yaml", "--record", "stand.recording");
  for (int i = 0; i < REPLAYS; i++) {
    all[i] = JCBSIM("replay", "stand.recording").wall;
    one[i] = JCBSIM("replay", "stand.recording", "--jobs", "1").wall;
  }
  const double millions = 60 * BIPED_TICKS_A_SECOND / 1e6;
  print_row("replay of the biped, in board ticks a second", "5 million or more",
            "%.1f million (%.1f to %.1f); %.1f on one core", millions / quantile(all, REPLAYS, 0.5),
            millions / quantile(all, REPLAYS, 1), millions / quantile(all, REPLAYS, 0),
            millions / quantile(one, REPLAYS, 0.5));
}

void bench_start(void) {
  double seconds[TURNS];
  write_standing();
  for (int i = 0; i < TURNS; i++) {
    seconds[i] = JCBSIM("run", "stand.yaml", "--set", "duration=0.5ms").wall;
  }
  print_row("start, the biped's first step, and exit", "under 100 ms", "%.0f ms",
            1e3 * quantile(seconds, TURNS, 0.5));
}

// The time takes in the start of both programs.
void bench_host(void) {
  static const char HOST[] = "python3 '" SOURCE_DIR "/bench/arm_host.py'";
  double seconds[TURNS];
  fclose(begin_scenario("hosted.yaml", "models/ur5e/ur5e.xml",
                        "keyframe: nominal\nduration: 20 s\nhost: arm_host.py\n"
                        "checks: [{signal: elbow/speed, metric: rms, above: 0.1 rad/s}]\n"));
  for (int i = 0; i < TURNS; i++) {
    seconds[i] = JCBSIM("run", "hosted.yaml", "--host", HOST).wall;
  }
  print_row("the UR5e under a Python host in lockstep at 500 Hz", "5× real time or more",
            "%.1f× (%.1f to %.1f)", 20 / quantile(seconds, TURNS, 0.5),
            20 / quantile(seconds, TURNS, 1), 20 / quantile(seconds, TURNS, 0));
}

static Child start_seeds(const char* seeds, const char* jobs) {
  return START("test", "stand.yaml", "--set", "duration=2s", "--seeds", seeds, "--jobs", jobs);
}

// Many runs, so that the wait for the last one counts for little. Two commands side by side show
// how much the machine gives.
void bench_jobs(void) {
  double jobs[JOB_TURNS];
  double commands[JOB_TURNS];
  write_standing();
  for (int i = 0; i < JOB_TURNS; i++) {
    const double two = finish(start_seeds("1..20", "2")).wall;
    const double one = finish(start_seeds("1..20", "1")).wall;
    const Child first = start_seeds("1..10", "1");
    finish(start_seeds("11..20", "1"));
    commands[i] = one / finish(first).wall;
    jobs[i] = one / two;
  }
  print_row("throughput of two jobs against one", "1.8× or more",
            "%.2f× (%.2f to %.2f); two separate commands give %.2f×",
            quantile(jobs, JOB_TURNS, 0.5), quantile(jobs, JOB_TURNS, 0),
            quantile(jobs, JOB_TURNS, 1), quantile(commands, JOB_TURNS, 0.5));
}

// With checks, a trace and a report.
void bench_memory(void) {
  fclose(begin_scenario(
      "long.yaml", "models/ur5e/ur5e.xml",
      "keyframe: nominal\nduration: 1 h\nrecord_every: 0.1 s\n"
      "events: [{at: 1 s, ctrl: {shoulder_pan: 0.3 * sin(time)}}]\n"
      "checks:\n"
      "  - {signal: shoulder_pan/angle, metric: peak, equals: 0.3, within: 5%}\n"
      "  - {signal: elbow/angle, target: 90 deg, metric: settling_time, band: 1 deg, below: 1 "
      "s}\n"));
  const double minutes =
      JCBSIM("run", "long.yaml", "--out", "out", "--set", "duration=10min").megabytes;
  const double hour = JCBSIM("run", "long.yaml", "--out", "out").megabytes;
  print_row("memory for an hour of the UR5e", "flat, under 200 MB",
            "%.0f MB; %.0f MB for 10 minutes", hour, minutes);
}

// Whole runs, with their start and their checks.
void bench_foc(void) {
  static const struct {
    const char *what, *path;
    double seconds;
  } runs[] = {
      {"the UR5e's benchmark on six FOC boards", SOURCE_DIR "/scenes/ur5e/benchmark_foc.yaml", 5.5},
      {"its wipe on them", SOURCE_DIR "/scenes/ur5e/wipe_foc.yaml", 8}};
  for (size_t i = 0; i < sizeof runs / sizeof runs[0]; i++) {
    double seconds[FOC_RUNS];
    for (int turn = 0; turn < FOC_RUNS; turn++) seconds[turn] = JCBSIM("run", runs[i].path).cpu;
    print_row(runs[i].what, "10× real time or more", "%.1f× real time (%.1f to %.1f)",
              runs[i].seconds / quantile(seconds, FOC_RUNS, 0.5),
              runs[i].seconds / quantile(seconds, FOC_RUNS, 1),
              runs[i].seconds / quantile(seconds, FOC_RUNS, 0));
  }
}

static void print_speed(const char* what, const char* target, double simulated,
                        const char* const words[MOST_WORDS]) {
  double seconds[TURNS];
  for (int turn = 0; turn < TURNS; turn++) seconds[turn] = finish(start(words)).cpu;
  print_row(what, target, "%.1f× real time (%.1f to %.1f)",
            simulated / quantile(seconds, TURNS, 0.5), simulated / quantile(seconds, TURNS, 1),
            simulated / quantile(seconds, TURNS, 0));
}

#define RUN(...) ((const char* [MOST_WORDS]){"jcbsim", "run", __VA_ARGS__})
#define LOOP(name) \
  RUN(SOURCE_DIR "/bench/binary.yaml", "--firmware=" BINARIES, "--set=board.firmware=" name)

void bench_binaries(void) {
  if (access(BINARIES "/loop_busy.elf", F_OK)) {
    print_row("target binaries", "", "left out: there is no arm-none-eabi-gcc");
    return;
  }
  print_speed("a binary's 20 kHz current loop, asleep between ticks", "10× real time or more", 5,
              LOOP("loop_sleeps"));
  print_speed("polling between them", "none", 5, LOOP("loop_polls"));
  print_speed("a fully busy core at 168 MHz", "real time or more", 5, LOOP("loop_busy"));
  print_speed("the JCB's FOC binary, with its peripherals and its motor", "10× real time or more",
              7, RUN(SOURCE_DIR "/scenes/target/foc_modes.yaml"));
}
