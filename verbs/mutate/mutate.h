// Mutation testing: which small bugs in a build's firmware its scenarios miss.
#ifndef JCBSIM_VERBS_MUTATE_MUTATE_H_
#define JCBSIM_VERBS_MUTATE_MUTATE_H_

#include "runner/batch/batch.h"
#include "runner/util/discover.h"

enum { MUTATION_FORMAT = 1 };

typedef struct {
  const char* build;
  PathList scenarios;
  Batch batch;
  int count;
  int64_t seed;
  PathList only, except;  // files or folders of sources; an empty `only` means all
  const char* since;      // a git revision, or NULL
} MutationRequest;

// Gives the JSON that docs/mutation.md describes. Any outcome but a pass has an error in its place:
// OUTCOME_FAILED is a scenario that fails without a mutant.
Outcome mutation_run(json_t** result, const MutationRequest* request, Error* error);

// `least` is the percentage that must be killed.
bool mutation_passes(const json_t* result, int least);
json_t* mutation_report(const json_t* result, int least);

#endif  // JCBSIM_VERBS_MUTATE_MUTATE_H_
