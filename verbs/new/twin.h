// The robot with MuJoCo's own position actuators, at the plan's gains and limits. It has no
// firmware, bus or encoder, so what it does is the reference for the scenarios' checks.
#ifndef JCBSIM_VERBS_NEW_TWIN_H_
#define JCBSIM_VERBS_NEW_TWIN_H_

#include "verbs/new/plan.h"

typedef struct {
  const Plan* plan;
  mjModel* m;
  mjData* d;
} Twin;

// Of one quantity, over a time.
typedef struct {
  double min, max, mean;
  int count;
} Seen;

void seen_add(Seen* seen, double value);

// `scene` is MJCF to go after the robot. Call twin_close even on failure.
bool twin_open(Twin* twin, Plan* plan, const char* scene, Error* error);
void twin_close(Twin* twin);

// At rest in that pose of the robot, with each axis sent to its target. Other bodies are as the
// scene has them.
void twin_reset(const Twin* twin, const double* qpos, const double* targets);
void twin_aim(const Twin* twin, const double* targets);

// `seen` gets each axis's position over that time, unless it is NULL.
void twin_run(Seen* seen, const Twin* twin, double seconds);

// Whether the physics has diverged since the reset.
bool twin_failed(const Twin* twin);

// The scene of a test stand: a free base is held where it starts, and nothing collides unless
// `contacts` says so.
const char* twin_stand(Plan* plan, bool contacts);

// The contype and conaffinity of a geom that touches all the model's own.
int scene_contact_kinds(const mjModel* m);

// Writes model/NAME.xml: the robot that the scenarios use, in that scene. The caller may add
// sections, and ends it with scene_close.
FILE* scene_open(Plan* plan, const char* name, const char* purpose, const char* scene);
void scene_close(FILE* out);

#endif  // JCBSIM_VERBS_NEW_TWIN_H_
