// What `jcbsim view` asks of the viewer. The viewer is a module that the command loads, so that the
// other commands need none of its libraries.
#ifndef JCBSIM_VIEWER_VIEWER_H_
#define JCBSIM_VIEWER_VIEWER_H_

#include "runner/result/failure_picture.h"

typedef struct {
  const char* path;  // of a scenario or a model
  RunOptions run;
  const char* ghost;  // the folder of the second build, or NULL
  SourceList plots;   // in place of the scenario's
  Source bus;         // whose traffic is shown; may be left out
  Source camera;      // may be left out
  double orbit[3];    // the camera's azimuth, elevation and distance, as MuJoCo has them
  int orbit_count;    // how many of them are given
  bool contacts;
  int width, height;
  bool bare;  // without the panels
  bool paused;
  double speed;
  int64_t from_ns;
  const char* out;  // the folder for saved scenarios and screenshots
  bool json;

  const char* offscreen;  // the picture or video to write in place of opening a window, or NULL
  int64_t to_ns;          // or NOT_YET for the scenario's end
  int fps;
} ViewRequest;

// Sets `error` if there is something to tell the user, as there always is with OUTCOME_ERROR.
typedef Outcome ViewerMain(const ViewRequest* request, Error* error);

// All that the module exports.
JCBSIM_API ViewerMain jcbsim_viewer_main;
JCBSIM_API ViewerPicture jcbsim_viewer_picture;

#endif  // JCBSIM_VIEWER_VIEWER_H_
