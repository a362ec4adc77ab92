// Judges one scenario from the runs of two builds on the same seeds, and says whether to add more.
//
// Contact is chaotic, so traces that part count for nothing. On one seed both builds meet the same
// noise and scatter, and each metric gives one difference, B - A. To pass, the upper bound of its
// mean loss (Student's t, at the round's share of the risk) must lie within the tolerance. It is
// worse if the lower bound lies beyond. Half the risk of a false alarm goes to the metrics, and
// half to sign tests on the seeds where just one build fails a check or a scenario.
//
// Failures count even within a tolerance. B must pass on every seed if A does. If it alone fails on
// some seed, or is near a limit, its rate must be shown to be under 25 points above A's. An excess
// of over 5% of the seeds must be one that chance gives once in 5 comparisons, or in the last round
// once in 50. docs/comparing.md has the JSON.
#ifndef JCBSIM_VERBS_COMPARE_JUDGE_H_
#define JCBSIM_VERBS_COMPARE_JUDGE_H_

#include "verbs/compare/failures.h"
#include "verbs/compare/matching.h"
#include "verbs/compare/seed_runs.h"
#include "verbs/compare/verdict.h"

// The chance that a whole comparison calls a change worse which is within every tolerance, and the
// chance that it passes one which is beyond a tolerance.
#define ERROR_RATE 0.05

enum { USUAL_MOST_SEEDS = 1024 };

typedef struct {
  int most;    // 0 for USUAL_MOST_SEEDS, or fewer in a long scenario
  bool fixed;  // all of them run, and are judged once
} SeedBudget;

// How many seeds the round after `done` of them ends with.
int budget_next(const SeedBudget* budget, int done);

// The tests of a whole comparison that could raise a false alarm, and so share its risk.
typedef struct {
  int metrics, failures;
} TestFamily;

// Here and below, both sides have as many runs.
void family_add(TestFamily* family, const SeedRuns sides[SIDES]);

// Sets `wants_seeds` if the budget has another round, and that may change the verdict.
json_t* judge_scenario(bool* wants_seeds, const SeedRuns sides[SIDES], const TestFamily* family,
                       const SeedBudget* budget);

// A scenario that only one side has. If that is B, the runs are B's.
json_t* judge_one_sided(const SeedRuns sides[SIDES]);

// Whether the runs agree bit for bit, and in every check that both have.
bool judge_identical(const SeedRuns sides[SIDES]);

// Of both sides, under B's limits.
Failures metric_failures(const SeedRuns sides[SIDES], const Match* match);

// Adds the metric's JSON, which docs/comparing.md describes, to the list.
Finding metric_judge(json_t* list, const SeedRuns sides[SIDES], const Match* match,
                     const InterimTest* look);

#endif  // JCBSIM_VERBS_COMPARE_JUDGE_H_
