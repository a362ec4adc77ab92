// One run of a scenario: its model, signals, events and checks, step by step.
#ifndef JCBSIM_RUNNER_RUN_RUN_H_
#define JCBSIM_RUNNER_RUN_RUN_H_

#include "runner/host/bus_input.h"
#include "runner/host/lockstep.h"
#include "runner/log/log.h"
#include "runner/model/model.h"
#include "runner/model/scatter.h"
#include "runner/run/printed.h"
#include "runner/run/sizing.h"
#include "runner/run/trace.h"
#include "runner/run/transcript.h"

// What the command line adds to every scenario.
typedef struct {
  SourceMap overrides;
  const char* const* firmware_dirs;
  int firmware_dir_count;
  HostOptions host;
  Ports* ports;  // or NULL

  // May be NULL. It gets the model once that has loaded, and may put copies in its place.
  bool (*keep)(void* keeper, Model* model, Error* error);
  void* keeper;
} RunOptions;

// A copy to which source_map_add can add. The caller frees its overrides' items.
RunOptions run_options_copy(const RunOptions* options);

// The numbers are the exit statuses. Only a comparison can be undecided.
typedef enum {
  OUTCOME_PASSED = 0,
  OUTCOME_FAILED = 1,
  OUTCOME_ERROR = 2,
  OUTCOME_UNDECIDED = 3
} Outcome;

// A signal that the scenario defines.
typedef struct {
  Expression expression;
  double value;
} Derived;

typedef struct {
  Scenario scenario;
  char* model_path;
  Model model;
  Scatter scatter;
  Signals signals;
  Network network;
  Derived* derived;
  Events events;
  Response* responses;
  Check* checks;
  RobotLog log;
  Sizing sizing;
  Trace trace;
  Transcript transcript;
  Printed printed;
  Host host;
  BusInput bus_input;
  bool needs_host;
  bool outlasts_duration;  // as in a window, so its host is not told of the end
  uint64_t seed;
  uint64_t storage_hash;  // of the scenario's storage file, or 0
  int64_t step_ns, duration_ns;
  int64_t warm_ns;  // of its warm start, or 0

  // Called where the checks take their samples: the one place where all signals are of one instant.
  void (*observe)(void* observer);  // may be NULL
  void* observer;

  int64_t time_ns;
  int64_t sampled_ns;        // of the last sample
  uint64_t trajectory_hash;  // of the motion and the sensors at every sample so far
  bool complete;             // it has reached its duration
  Outcome stopped_as;        // why run_step failed
} Run;

// Makes the warm start, if the scenario or the model asks for one that has not been made. The first
// step calls it. It may raise a MuJoCo error, as a step may.
void run_warm_start(Run* run);

// Loads everything and checks all input that can be checked without running. `run` must not move
// afterwards. Call run_close even on failure.
bool run_open(Run* run, const char* path, const RunOptions* options, Error* error);
void run_close(Run* run);

// The first part of that: the model, and the signals that the scenario's expressions may read.
bool run_open_signals(Run* run, const char* path, const RunOptions* options, Error* error);

// run_open for a scenario or a model, which runs as in a scenario of one second and no more keys.
bool run_open_either(Run* run, const char* path, const RunOptions* options, Error* error);

// Samples the present and, unless that completes the run, steps once. Fails if the physics
// diverges, a board refuses a line, or the run ends before all its events have acted. Call it
// within model_guard.
bool run_step(Run* run, Error* error);

// Makes all signals those of the present, with the inputs of the last step. The run goes on as it
// would have. Call it within model_guard.
void run_refresh(Run* run);

// Steps until the run is complete, but measures no response. It needs no model_guard.
bool run_to_its_end(Run* run, Error* error);

// What an experiment does in a step. Either function may be NULL.
typedef struct {
  void (*excite)(void* context);   // once the events have set ctrl and the pushes
  void (*observe)(void* context);  // where the checks would take their samples
  void* context;
} ExperimentHooks;

// A step of an experiment: no event fires, nothing is checked or recorded, and there is no end.
bool run_step_experiment(Run* run, const ExperimentHooks* hooks, Error* error);

#endif  // JCBSIM_RUNNER_RUN_RUN_H_
