// Waves the hip of a scenario or a model, such as models/bench/hip.xml, through its firmware.
#include <jcbsim_run.h>
#include <math.h>
#include <stdio.h>

static const char* const TARGET[] = {"hip/ctrl"};
static const char* const ANGLE[] = {"hip/angle"};

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("Usage: wave SCENARIO|MODEL\n", stderr);
    return JCBSIM_BAD_INPUT;
  }
  JcbsimRun* run = jcbsim_run_new();
  JcbsimStatus status = jcbsim_run_load(run, argv[1], NULL, NULL);
  for (int i = 0; i < 20 && !status; i++) {
    const double target = 0.3 * sin(0.3 * i);
    double angle = 0;
    status = jcbsim_run_write(run, TARGET, 1, &target);
    if (!status) status = jcbsim_run_advance(run, 0.1);
    if (!status) status = jcbsim_run_read(run, ANGLE, 1, &angle);
    if (!status) printf("%.1f s: %6.3f rad for %6.3f\n", jcbsim_run_time(run), angle, target);
  }
  if (!status) status = jcbsim_run_finish(run);
  if (status) fprintf(stderr, "%s\n", jcbsim_run_error(run));
  jcbsim_run_free(run);
  return (int)status;
}
