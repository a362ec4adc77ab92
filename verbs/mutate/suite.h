// The scenarios that mutants must get past, and what the unchanged firmware does in each.
#ifndef JCBSIM_VERBS_MUTATE_SUITE_H_
#define JCBSIM_VERBS_MUTATE_SUITE_H_

#include "runner/batch/batch.h"
#include "runner/util/discover.h"
#include "verbs/mutate/cmake_build.h"

typedef struct {
  const char* path;
  int* images;  // those of its images that the build makes, by their steps
  int image_count;
  double cost;  // a guess that is the same on every machine

  // Firmware whose outputs are as recorded must pass, since the checks see no more than those. They
  // do see more if they read its variables or what it prints, measure a frequency response, or have
  // a host program.
  bool replay_decides;
  char* recording;  // NULL if it does not repeat, or with a target binary, whose cycles count too
  json_t* result;
  double seconds;  // of CPU
  json_t* reach;   // see line_reach.h; NULL if it is not known
} SuiteScenario;

typedef struct {
  CmakeBuild build;
  Batch batch;  // its options have the build's folders of images after the user's
  const char* scratch;
  const char* base;          // the copy of the build without a mutant
  SuiteScenario* scenarios;  // the cheapest first; each runs an image of the build
  int count;
  int* images;  // of them all
  int image_count;
  json_t* warnings;
  Pile kept;
} Suite;

// Finds the images that the scenarios run, and scans their sources. `suite` must not move
// afterwards. Call suite_close even on failure.
bool suite_open(Suite* suite, const char* build, const PathList* paths, const Batch* batch,
                const char* scratch, Error* error);
void suite_close(Suite* suite);

// Builds the images into a folder, or for gcov only those that run on the host.
bool suite_build(const Suite* suite, const char* folder, bool counts_lines, Error* error);

// Runs and records each scenario on the base. Any outcome but a pass comes with an error.
Outcome suite_record(Suite* suite, Error* error);

// Each of these takes the images in `folder` before the base's, and needs a process of its own.
// The first gives a result, and stops once that has failed. The second gives the JSON of a replay.
json_t* suite_simulate(const Suite* suite, const SuiteScenario* scenario, const char* folder);
json_t* suite_replay(const Suite* suite, const SuiteScenario* scenario, const char* folder);

// Why a result is no pass, on one line. The caller frees it.
char* suite_failure(const json_t* result);

// What a task of suite_for_each is given.
typedef struct {
  const Suite* suite;
  const void* context;
  int index;
} SuiteTask;

// Runs a task for each index below `count`, each in a process of its own, and gives the array of
// what they return. An entry with a "problem" has failed.
json_t* suite_for_each(const Suite* suite, int count, json_t* (*task)(const SuiteTask*),
                       const void* context);

#endif  // JCBSIM_VERBS_MUTATE_SUITE_H_
