// Jobs in words, for the terminal.
#ifndef JCBSIM_RUNNER_BATCH_SUMMARY_H_
#define JCBSIM_RUNNER_BATCH_SUMMARY_H_

#include "runner/batch/job.h"
#include "runner/result/result_text.h"

// The scenario, and the seed if the job has its own.
char* job_name(const Job* job);

// One line for the run, and what went wrong in it.
void summary_print_brief(FILE* out, const Job* job);

#endif  // JCBSIM_RUNNER_BATCH_SUMMARY_H_
