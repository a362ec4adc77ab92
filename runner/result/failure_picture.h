// A picture of the robot at the moment at which a run is first sure to fail.
//
// A forked process draws it. So it has the state of that instant while the run goes on, and an
// OpenGL driver that is missing, crashes or hangs costs only the picture.
#ifndef JCBSIM_RUNNER_RESULT_FAILURE_PICTURE_H_
#define JCBSIM_RUNNER_RESULT_FAILURE_PICTURE_H_

#include <jansson.h>
#include <sys/types.h>

#include "runner/run/run.h"

// The viewer's jcbsim_viewer_picture: writes the robot, as it is now, as a PNG. It needs no
// display.
typedef bool ViewerPicture(FILE* out, Run* run, Error* error);

// All zero takes none.
typedef struct {
  Run* run;
  mjtNum* qpos;  // of the last sample, for a run whose next step diverges or crashes
  bool is_taken;
  int64_t time_ns;
  pid_t painter;  // or -1
  int file;       // in which that leaves a PNG, or why there is none
} FailurePicture;

// It stays all zero if JCBSIM_NO_PICTURES is set.
void failure_picture_open(FailurePicture* picture, Run* run);

// Call it from Run.observe.
void failure_picture_sample(FailurePicture* picture);

// Adds a figure to the list if the run's result is a failure, and releases the rest.
void failure_picture_finish(FailurePicture* picture, json_t* figures, const json_t* result);

#endif  // JCBSIM_RUNNER_RESULT_FAILURE_PICTURE_H_
