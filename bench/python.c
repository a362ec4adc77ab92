// Has python_step.py print its rows.
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/speed.h"

void bench_python(void) {
  char of_ci[] = SOURCE_DIR "/.env-ci/bin/python";
  char on_path[] = "python3";
  char script[] = SOURCE_DIR "/bench/python_step.py";
  setenv("PYTHONPATH", SOURCE_DIR "/python", 1);
  setenv("JCBSIM_BUILD", BUILD_DIR, 1);
  char* python = getenv("PYTHON");
  if (!python) python = access(of_ci, X_OK) ? on_path : of_ci;
  pid_t pid = 0;
  int status = 1;
  fflush(stdout);
  if (!posix_spawnp(&pid, python, NULL, NULL, (char*[]){python, script, NULL}, environ)) {
    waitpid(pid, &status, 0);
  }
  if (status) print_row("a step from Python", "1.1× or less", "set PYTHON to one that has mujoco");
}
