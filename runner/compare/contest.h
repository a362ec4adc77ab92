// One scenario of a comparison, and how the list of them is made and checked before any long run.
#ifndef JCBSIM_RUNNER_COMPARE_CONTEST_H_
#define JCBSIM_RUNNER_COMPARE_CONTEST_H_

#include "runner/compare/compare.h"

typedef struct {
  char* name;              // its path within a tree
  char* paths[SIDES];      // NULL where the side has no such scenario
  json_t* loaded[SIDES];   // the result of its first step
  json_t* results[SIDES];  // by seed
  json_t* figures[SIDES];
  int recording;   // a file in memory for A's first seed, or -1
  json_t* replay;  // of that, by B
  json_t* judged;
  bool settled;
} Contest;

typedef struct {
  Contest* items;
  int count;
} Contests;

// Finds the scenarios and loads each on both sides. Fails on bad input, on an image from neither
// side's folders, and if there is nothing to compare. Call contests_free even on failure.
bool contests_open(Contests* contests, const CompareRequest* request, Error* error);
void contests_free(Contests* contests);

// Whether the two sides run any image that is not the same file, byte for byte.
bool contest_images_differ(const Contest* contest);

#endif  // JCBSIM_RUNNER_COMPARE_CONTEST_H_
