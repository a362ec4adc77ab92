#include "runner/batch.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "plugin/base/memory.h"
#include "runner/output/result.h"
#include "runner/output/text.h"
#include "runner/worker.h"

typedef struct {
  pid_t pid;  // 0 unless it is running
  int file;   // where it leaves its result
  double started;
} Process;

typedef struct {
  const Batch* batch;
  Job* jobs;
  Process* processes;
  Progress* progress;
  int count, started, running, reported;
} Pool;

static double wall_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

char* job_name(const Job* job) {
  const char* scenario = text_of(job->result, "scenario");
  return job->has_seed ? format_text("%s, seed %" PRId64, scenario, job->seed)
                       : format_text("%s", scenario);
}

static void fail_job(Job* job, Outcome outcome, const Error* error) {
  json_decref(job->result);
  job->result = result_without_run(job->scenario, outcome, error->text);
}

static _Noreturn void work(const Pool* pool, int index) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // what firmware prints must not get into a report
  json_t* result = worker_run(&pool->jobs[index], &pool->batch->options, &pool->progress[index]);
  const int failed = json_dumpfd(result, pool->processes[index].file, JSON_COMPACT);
  json_decref(result);
  exit(failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

static void start(Pool* pool, int index) {
  Process* process = &pool->processes[index];
  fflush(NULL);
  process->started = wall_clock();
  process->file = pool->progress == MAP_FAILED ? -1 : memfd_create("result", MFD_CLOEXEC);
  const pid_t pid = process->file < 0 ? -1 : fork();
  if (pid == 0) work(pool, index);
  if (pid > 0) {
    process->pid = pid;
    pool->running++;
    return;
  }
  Error error;
  error_set(&error, "cannot start a process: %s; try fewer --jobs", strerror(errno));
  fail_job(&pool->jobs[index], OUTCOME_ERROR, &error);
  if (process->file >= 0) close(process->file);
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
}

static void save_result(Job* job) {
  char* path = format_text("%s/result.json", job->out);
  OutputFile file;
  Error error;
  bool ok = output_open(&file, path, &error);
  if (ok) {
    result_print(file.stream, job->result);
    ok = output_commit(&file, &error);
  }
  if (!ok) fail_job(job, OUTCOME_ERROR, &error);
  free(path);
}

static void finish(Pool* pool, int index, int status) {
  Process* process = &pool->processes[index];
  Job* job = &pool->jobs[index];
  job->seconds = wall_clock() - process->started;
  FILE* stream = lseek(process->file, 0, SEEK_SET) == 0 ? fdopen(process->file, "r") : NULL;
  if (stream) {
    job->result = json_loadf(stream, 0, NULL);
    fclose(stream);
  }
  const bool crashed = status != 0 || !job->result;
  if (crashed) explain_crash(job, &pool->progress[index], status);
  if (job->has_seed) json_object_set_new(job->result, "seed", json_integer(job->seed));
  if (job->out && (crashed || pool->progress[index].duration_ns)) save_result(job);
  process->pid = 0;
  pool->running--;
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
  if (pool->count > 1)
    fprintf(stderr, "  %d of %d scenarios", pool->started - pool->running, pool->count);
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
    while (pool.started < count && pool.running < batch->workers) start(&pool, pool.started++);
    if (pool.running) collect(&pool, &child_ended);
    for (; pool.reported < pool.started && jobs[pool.reported].result; pool.reported++) {
      if (batch->report) batch->report(&jobs[pool.reported]);
    }
  }

  sigprocmask(SIG_SETMASK, &before, NULL);
  if (pool.progress != MAP_FAILED) munmap(pool.progress, shared_size);
  free(pool.processes);
}
