#include "runner/batch/batch.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "runner/batch/reproduce.h"
#include "runner/batch/run_report.h"
#include "runner/batch/worker.h"
#include "runner/result/result.h"
#include "runner/util/file.h"
#include "runner/util/json.h"

// How long before a failure its snapshot is taken.
static const double SNAPSHOT_LEAD = 0.25;

typedef struct {
  pid_t pid;  // 0 unless it is running
  int file;   // where it leaves its result
  double started;
  bool saving;  // the job has failed, and runs again up to its snapshot
  bool done;
} Process;

typedef struct {
  const Batch* batch;
  Job* jobs;
  Process* processes;
  Progress* progress;
  int count, started, running, done, reported;
} Pool;

static double wall_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void fail_job(Job* job, Outcome outcome, const Error* error) {
  json_decref(job->result);
  job->result = result_without_run(job->scenario, outcome, error->text);
}

static const RunOptions* options_of(const Pool* pool, const Job* job) {
  return job->options ? job->options : &pool->batch->options;
}

// Runs repeat, so a snapshot costs nothing until a failure shows where it is wanted. That also
// serves a failure which took the whole process with it.
static Job snapshot_job(const Job* failed) {
  const double until = fmax(0, number_of(failed->result, "failed_at") - SNAPSHOT_LEAD);
  return (Job){.scenario = failed->scenario,
               .has_seed = failed->has_seed,
               .seed = failed->seed,
               .has_until = true,
               .until_ns = llround(until * 1e9),
               .save = failed->failure_snapshot};
}

static _Noreturn void work(const Pool* pool, int index) {
  const Process* process = &pool->processes[index];
  const Job* job = &pool->jobs[index];
  const Job own = process->saving ? snapshot_job(job) : *job;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  output_divert_printing();
  Progress unseen = {0};
  Progress* progress = process->saving ? &unseen : &pool->progress[index];
  json_t* result = job->task ? job->task(job) : worker_run(&own, options_of(pool, job), progress);
  FILE* out = fdopen(process->file, "w");
  const bool failed = !out || json_dumpf(result, out, JSON_COMPACT) || fclose(out);
  json_decref(result);  // exit() ends no scope
  (job->skips_exit_handlers ? _exit : exit)(failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

// False, with errno set, if there is no process.
static bool start(Pool* pool, int index) {
  Process* process = &pool->processes[index];
  fflush(NULL);
  process->started = wall_clock();
  process->file = pool->progress == MAP_FAILED ? -1 : memfd_create("result", MFD_CLOEXEC);
  const pid_t pid = process->file < 0 ? -1 : fork();
  if (pid == 0) work(pool, index);
  if (pid < 0 && process->file >= 0) close(process->file);
  process->pid = pid > 0 ? pid : 0;
  pool->running += pid > 0;
  return pid > 0;
}

static void start_next(Pool* pool) {
  const int index = pool->started++;
  if (start(pool, index)) return;
  Error error;
  error_set(&error, "cannot start a process: %s; try fewer --jobs", strerror(errno));
  fail_job(&pool->jobs[index], OUTCOME_ERROR, &error);
  pool->processes[index].done = true;
  pool->done++;
}

static void explain_crash(Job* job, const Progress* progress, int status) {
  Error error;
  if (WIFSIGNALED(status)) {
    error_set(&error, "the run crashed (%s)", strsignal(WTERMSIG(status)));
  } else {
    error_set(&error, "the run's process ended by itself (status %d)", WEXITSTATUS(status));
  }
  if (progress->duration_ns) {
    error_append(&error, " in the step from %g s", (double)progress->time_ns / 1e9);
  } else {
    error_append(&error, " while the model was loading, which boots the firmware once");
  }
  error_append(&error, "; to find the line, run it under gdb with 'set follow-fork-mode child'");
  fail_job(job, OUTCOME_FAILED, &error);
  if (progress->duration_ns) {
    json_object_set_new(job->result, "failed_at", json_real((double)progress->time_ns / 1e9));
  }
}

static void fill_folder(Job* job) {
  AUTO_FREE char* data = format_text("%s/result.json", job->out);
  AUTO_FREE char* page = format_text("%s/report.html", job->out);
  json_auto_t* report = report_of_jobs("jcbsim run", job, 1);
  Error error;
  if (!report_save(data, json_print, job->result, &error) ||
      !report_save(page, report_print_html, report, &error)) {
    fail_job(job, OUTCOME_ERROR, &error);
  }
}

static bool failed_at_known_time(const Job* job) {
  return result_outcome(job->result) == OUTCOME_FAILED &&
         !isnan(number_of(job->result, "failed_at"));
}

// A host would write its files again, and nobody would be at a port.
static bool may_run_again(const RunOptions* options) {
  return !options->host.command && !options->ports;
}

static void conclude(Pool* pool, int index, const json_t* snapshot) {
  Job* job = &pool->jobs[index];
  const Outcome outcome = result_outcome(job->result);
  if (failed_at_known_time(job)) reproduce_describe(job, options_of(pool, job), snapshot);
  if (job->out && (outcome != OUTCOME_ERROR || pool->progress[index].duration_ns)) fill_folder(job);
  if (job->keeps_figures < (outcome == OUTCOME_PASSED ? FIGURES_ALWAYS : FIGURES_IF_FAILED)) {
    json_decref(job->figures);
    job->figures = NULL;
  }
  pool->processes[index].done = true;
  pool->done++;
}

// NULL if the process left none.
static json_t* take_result(Pool* pool, Process* process) {
  FILE* stream = lseek(process->file, 0, SEEK_SET) == 0 ? fdopen(process->file, "r") : NULL;
  json_t* result = stream ? json_loadf(stream, 0, NULL) : NULL;
  if (stream) fclose(stream);
  process->pid = 0;
  pool->running--;
  return result;
}

static void finish(Pool* pool, int index, int status) {
  Process* process = &pool->processes[index];
  Job* job = &pool->jobs[index];
  if (process->saving) {
    json_auto_t* snapshot = take_result(pool, process);
    conclude(pool, index, snapshot);
    return;
  }
  job->seconds = wall_clock() - process->started;
  job->result = take_result(pool, process);
  if (status != 0 || !job->result) explain_crash(job, &pool->progress[index], status);
  job->figures = json_incref(json_object_get(job->result, "figures"));
  json_object_del(job->result, "figures");
  if (job->has_seed) json_object_set_new(job->result, "seed", json_integer(job->seed));
  process->saving =
      job->failure_snapshot && failed_at_known_time(job) && may_run_again(options_of(pool, job));
  if (!process->saving || !start(pool, index)) conclude(pool, index, NULL);
}

static void show_progress(const Pool* pool) {
  double done = 0;
  for (int i = 0; i < pool->started; i++) {
    const Progress* progress = &pool->progress[i];
    if (pool->jobs[i].result) {
      done += 1;
    } else if (progress->duration_ns) {
      done += (double)progress->time_ns / (double)progress->duration_ns;
    }
  }
  static const int BAR = 30;
  const int filled = (int)(done / pool->count * BAR);
  fprintf(stderr, "\r[%.*s%*s] %3.0f%%", filled, "##############################", BAR - filled, "",
          100 * done / pool->count);
  if (pool->count > 1) fprintf(stderr, "  %d of %d runs", pool->done, pool->count);
}

// Waits a tenth of a second at most, and collects the workers that have ended.
static void collect(Pool* pool, const sigset_t* child_ended) {
  const bool shows = pool->batch->shows_progress;
  if (shows) show_progress(pool);
  sigtimedwait(child_ended, NULL, &(struct timespec){.tv_nsec = 100000000});
  if (shows) fputs("\r\033[K", stderr);
  for (int i = pool->reported; i < pool->started; i++) {
    const pid_t pid = pool->processes[i].pid;
    int status = 0;
    if (pid && waitpid(pid, &status, WNOHANG) != 0) finish(pool, i, status);
  }
}

void batch_run(const Batch* batch, Job* jobs, int count) {
  const size_t shared_size = (size_t)count * sizeof(Progress);
  Pool pool = {.batch = batch, .jobs = jobs, .count = count};
  pool.processes = allocate((size_t)count, sizeof(Process));
  pool.progress =
      mmap(NULL, shared_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sigset_t child_ended;
  sigset_t before;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, &before);

  while (pool.reported < count) {
    while (pool.started < count && pool.running < batch->workers) start_next(&pool);
    if (pool.running) collect(&pool, &child_ended);
    for (; pool.reported < pool.started && pool.processes[pool.reported].done; pool.reported++) {
      if (batch->report) batch->report(&jobs[pool.reported]);
    }
  }

  sigprocmask(SIG_SETMASK, &before, NULL);
  if (pool.progress != MAP_FAILED) munmap(pool.progress, shared_size);
  free(pool.processes);
}

void job_free(Job* job) {
  json_decref(job->result);
  json_decref(job->figures);
  free(job->out);
  free(job->failure_snapshot);
  *job = (Job){0};
}
