// Judges one scenario from the results of two builds on the same seeds.
// docs/comparing.md gives the rules and the JSON.
#ifndef JCBSIM_RUNNER_COMPARE_JUDGE_H_
#define JCBSIM_RUNNER_COMPARE_JUDGE_H_

#include <jansson.h>
#include <stdbool.h>

// Of several, the last in this order stands for all.
typedef enum {
  CHANGE_IDENTICAL,
  CHANGE_EQUIVALENT,
  CHANGE_BETTER,
  CHANGE_INCONCLUSIVE,
  CHANGE_WORSE,
} Change;

const char* change_name(Change change);

// The "verdict" of a metric, a scenario or a comparison.
Change change_of(const json_t* judged);

// With fewer seeds only "identical" and a crash are decided.
enum { FEWEST_SEEDS = 4 };

// The chance that a whole comparison calls a change worse which is within every tolerance.
#define FALSE_ALARM_RATE 0.05

// All the tests among which that chance is shared.
typedef struct {
  int scenarios, metrics;
  int looks;  // how often they may be judged, as seeds are added
} Family;

// `a` and `b` are equally long lists of results, by seed.
bool judge_identical(const json_t* a, const json_t* b);
json_t* judge_scenario(const json_t* a, const json_t* b, const Family* family);

#endif  // JCBSIM_RUNNER_COMPARE_JUDGE_H_
