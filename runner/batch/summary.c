#include "runner/batch/summary.h"

#include <inttypes.h>

#include "base/memory.h"
#include "runner/util/json.h"

char* job_name(const Job* job) {
  const char* scenario = text_of(job->result, "scenario");
  return job->has_seed ? format_text("%s, seed %" PRId64, scenario, job->seed)
                       : format_text("%s", scenario);
}

void summary_print_brief(FILE* out, const Job* job) {
  AUTO_FREE char* name = job_name(job);
  summary_print_outcome(out, job->result, name, job->seconds);
}
