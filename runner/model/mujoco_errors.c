#include "runner/model/mujoco_errors.h"

#include <mujoco/mujoco.h>
#include <setjmp.h>

#include "plugin/tap.h"

// mju_setLogHandler is for the whole process, so threads would undo each other's. MuJoCo exports
// this one for its own Python bindings.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
mjfLogHandler _mjPRIVATE_setTlsLogHandler(mjfLogHandler handler);

typedef struct {
  jmp_buf exit;
  Error* error;
} Guard;

static _Thread_local Guard* guard;

// Warnings about a step are read from mjData instead.
static void on_message(const mjLogMessage* message) {
  if (message->level != mjLOG_ERROR || !guard) return;
  error_set(guard->error, "%s", message->subject);
  longjmp(guard->exit, 1);
}

bool model_guard(bool (*work)(void* argument, Error* error), void* argument, Error* error) {
  Guard own = {.error = error};
  Guard* const outer = guard;
  const mjfLogHandler previous = _mjPRIVATE_setTlsLogHandler(on_message);
  volatile bool ok = false;
  guard = &own;
  const JcbsimTap* tap = jcbsim_set_tap(NULL);
  jcbsim_set_tap(tap);
  if (setjmp(own.exit) == 0) {
    ok = work(argument, error);
  } else {
    jcbsim_set_tap(tap);  // the work had no chance to take back one of its own
  }
  guard = outer;
  _mjPRIVATE_setTlsLogHandler(previous);
  return ok;
}
