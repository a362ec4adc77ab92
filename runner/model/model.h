// Loads a model with the user's changes, and finds what the user names in it.
#ifndef JCBSIM_RUNNER_MODEL_MODEL_H_
#define JCBSIM_RUNNER_MODEL_MODEL_H_

#include "base/memory.h"
#include "plugin/jcbsim.h"
#include "runner/input/source.h"
#include "runner/model/mujoco_errors.h"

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
  bool borrowed;  // those two are another's to free
  JcbsimOptions options;
  JcbsimOverride* overrides;
  Source* written;         // each override's value, as the user gave it
  Pile kept;               // that the overrides point to
  uint64_t files_hash;     // of the MJCF, its includes and its assets
  uint64_t settings_hash;  // of what the request sets in it
} Model;

// `model` must not move afterwards. Call model_close even on failure.
bool model_open(Model* model, const ModelRequest* request, Error* error);
void model_close(Model* model);

// Whether a force sensor carries the body; and whether one does, or a joint lets the body move.
bool model_weighs(const mjModel* m, int body);
bool model_feels_load(const mjModel* m, int body);

// The id of a named body, joint, actuator or keyframe, or -1 with an error that suggests another.
int model_find(const mjModel* m, int type, const Source* name, Error* error);

// The same for where an actuator's only ctrl is in mjData.ctrl, and for a board among the devices.
int model_find_ctrl(const mjModel* m, const Source* name, Error* error);
int model_find_board(const mjModel* m, mjData* d, const Source* name, bool with_console,
                     Error* error);

// The device that is an actuator's jcbsim.drive, or -1.
int model_find_drive(JcbsimDrive* drive, const mjModel* m, mjData* d, int actuator);

bool model_has_board(const Model* model);

#endif  // JCBSIM_RUNNER_MODEL_MODEL_H_
