// Loads a model with the user's changes, and catches what MuJoCo reports while it runs.
#ifndef JCBSIM_RUNNER_MODEL_MODEL_H_
#define JCBSIM_RUNNER_MODEL_MODEL_H_

#include "plugin/jcbsim.h"
#include "runner/input/source.h"

typedef struct {
  const char* path;
  Source named_at;    // for a missing file; may be left out
  Source timestep;    // may be left out
  SourceMap sets[2];  // INSTANCE.ATTRIBUTE values, from the scenario and then the command line
  const char* const* firmware_dirs;
  int firmware_dir_count;
} ModelRequest;

typedef struct {
  mjModel* m;
  mjData* d;
  JcbsimOptions options;
  JcbsimOverride* overrides;
  char** texts;  // that the overrides point to
  int text_count;
} Model;

// `model` must not move afterwards. Call model_close even on failure.
bool model_open(Model* model, const ModelRequest* request, Error* error);
void model_close(Model* model);

// The id of a named body, joint, actuator or keyframe, or -1 with an error that suggests another.
int model_find(const mjModel* m, int type, const Source* name, Error* error);

// Runs `work`, and turns an mju_error in it into false. MuJoCo prints and logs nothing meanwhile.
bool model_guard(bool (*work)(void* argument, Error* error), void* argument, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_MODEL_H_
