// The files that MuJoCo reads for a model: its MJCF, includes and assets. MuJoCo reads them through
// this, which hashes them, and looks for pitfalls in them.
#ifndef JCBSIM_RUNNER_MODEL_FILES_H_
#define JCBSIM_RUNNER_MODEL_FILES_H_

#include <mujoco/mujoco.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "runner/model/pitfalls.h"

typedef struct {
  mjVFS vfs;  // for mj_parseXML and mj_compile
  mjpResourceProvider provider;
  pthread_mutex_t lock;  // MuJoCo reads meshes on several threads
  uint64_t hash;         // of the contents, whatever their folders
  Pile paths;            // of the files that were read
  Pitfalls pitfalls;
  Error problem;  // the first, or empty
} ModelFiles;

// `files` must not move in between. It sees only absolute paths.
void model_files_open(ModelFiles* files);
void model_files_close(ModelFiles* files);

#endif  // JCBSIM_RUNNER_MODEL_FILES_H_
