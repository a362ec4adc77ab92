#include "runner/result/failure_picture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/report/figure.h"
#include "runner/result/result.h"
#include "runner/util/json.h"
#include "runner/util/viewer_module.h"

enum { PATIENCE_SECONDS = 60 };

void failure_picture_open(FailurePicture* picture, Run* run) {
  const char* unwanted = getenv("JCBSIM_NO_PICTURES");
  if (unwanted && *unwanted) return;
  const mjModel* m = run->model.m;
  *picture = (FailurePicture){.run = run, .qpos = allocate((size_t)m->nq, sizeof(mjtNum))};
  mju_copy(picture->qpos, run->model.d->qpos, (int)m->nq);
}

// What a driver prints must not get into the user's terminal.
static _Noreturn void paint(const FailurePicture* picture, bool has_stopped) {
  const Model* model = &picture->run->model;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGALRM, SIG_DFL);
  alarm(PATIENCE_SECONDS);
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  FILE* out = fdopen(picture->file, "w");
  if (nowhere < 0 || !out) _exit(EXIT_FAILURE);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  if (has_stopped) {
    mju_copy(model->d->qpos, picture->qpos, (int)model->m->nq);
    mj_fwdKinematics(model->m, model->d);
  }
  Error error;
  ViewerPicture* draw = NULL;
  const bool ok = viewer_module_find((void*)&draw, "jcbsim_viewer_picture", &error) &&
                  draw(out, picture->run, &error);
  if (!ok) fputs(error.text, out);
  _exit(fclose(out) || !ok ? EXIT_FAILURE : EXIT_SUCCESS);
}

static void take(FailurePicture* picture, bool has_stopped) {
  picture->is_taken = true;
  picture->file = memfd_create("picture", MFD_CLOEXEC);
  picture->painter = picture->file < 0 ? -1 : fork();
  if (picture->painter == 0) paint(picture, has_stopped);
}

// A verdict is too dear for every step. It can turn only at a limit, or at the end of the window.
static bool has_failed(const Check* check, const Run* run) {
  const int64_t origin_ns = check->after ? check->after->fired_ns : 0;
  const int64_t elapsed_ns = run->time_ns - origin_ns;
  const bool closes = elapsed_ns >= check->to_ns && elapsed_ns - run->step_ns < check->to_ns;
  return (closes || check->crossed_ns != NOT_YET || check->bad_ns != NOT_YET) &&
         check_verdict(check, run->time_ns, false).failed_ns != NOT_YET;
}

void failure_picture_sample(FailurePicture* picture) {
  const Run* run = picture->run;
  if (!run || picture->is_taken) return;
  picture->time_ns = run->time_ns;
  mju_copy(picture->qpos, run->model.d->qpos, (int)run->model.m->nq);
  for (int i = 0; i < run->scenario.checks.count && !picture->is_taken; i++) {
    if (has_failed(&run->checks[i], run)) take(picture, false);
  }
}

static json_t* collect(const FailurePicture* picture) {
  int status = -1;
  if (picture->painter > 0) waitpid(picture->painter, &status, 0);
  const off_t size = picture->file < 0 ? 0 : lseek(picture->file, 0, SEEK_END);
  AUTO_FREE char* bytes = allocate((size_t)size + 1, 1);
  if (picture->file >= 0) {
    if (pread(picture->file, bytes, (size_t)size, 0) != size) status = -1;
    close(picture->file);
  }
  AUTO_FREE char* title =
      status
          ? format_text("There is no picture of the robot: %s.",
                        WIFEXITED(status) && size ? bytes : "the renderer failed")
          : format_text("The robot at %.6g s, when the run fails", (double)picture->time_ns / 1e9);
  return figure_of_picture(title, bytes, status ? 0 : (size_t)size);
}

void failure_picture_finish(FailurePicture* picture, json_t* figures, const json_t* result) {
  const bool failed = result_outcome(result) == OUTCOME_FAILED;
  if (picture->run && failed && !picture->is_taken) take(picture, *text_of(result, "problem"));
  json_auto_t* figure = picture->is_taken ? collect(picture) : NULL;
  if (figure && failed) json_array_append(figures, figure);
  free(picture->qpos);
  *picture = (FailurePicture){0};
}
