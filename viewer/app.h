// The viewer's state, which input changes and the panels show. A window and a video share it.
#ifndef JCBSIM_VIEWER_APP_H_
#define JCBSIM_VIEWER_APP_H_

#include "viewer/prompt.h"
#include "viewer/sim/watch.h"
#include "viewer/ui/canvas.h"
#include "viewer/view3d.h"

typedef enum { SECTION_SLIDERS, SECTION_CHECKS, SECTION_BOARDS, SECTION_CTRL, SECTIONS } Section;

// What the mouse has hold of, from a press to its release.
typedef struct {
  bool active;
  int pressed, button;  // the real one, and the one that it stands for
  Hit hit;              // HIT_NONE in the 3D view
  bool moved;           // a slider or the timeline has yet to follow
  bool borrowed;        // the selection ends with the drag
} Drag;

typedef struct {
  const ViewRequest* request;
  Session* session;
  Watch watch;
  View3d view3d;
  Canvas canvas;
  Box view;  // where the 3D view is

  double clock;  // seconds by the wall
  bool paused;
  double speed;    // asked for
  double factor;   // reached; 0 until it is known
  double owed_ns;  // simulated time that is due

  bool hides_side, hides_plots, helps, fullscreen, quits;
  bool folded[SECTIONS];
  double scroll, side_height;  // of the side panel and all its rows
  double plots_height;         // as the user has dragged it; or 0
  int enlarged_plot;           // from 1; or 0
  bool traffic_in_order;
  int traffic_scroll;  // in rows
  Prompt prompt;
  Drag grab;
  double slid_at, clicked_at, watched_at;  // by the clock
  Error trouble;  // why the files as they are now cannot be loaded; or empty
  Error notice;   // shown for a moment
  double notice_until;
} App;

// Needs no OpenGL. Call app_close even on failure.
bool app_open(App* app, const ViewRequest* request, Error* error);
void app_close(App* app);

void app_notify(App* app, const char* format, ...) __attribute__((format(printf, 2, 3)));

// One step, with the mouse's push if it has one. Pauses if the run stops.
bool app_step(App* app);

// Pauses at that time, within what has been run.
void app_seek(App* app, int64_t time_ns);

// Going on forgets what came after the present.
void app_pause(App* app, bool paused);

// Starts again on the files as they are now, or says why not and stays as it is.
void app_reload(App* app);

// Reloads if the files have changed, and then returns true. It looks a few times a second.
bool app_watch(App* app);

// The caller frees it: the first of OUT/NAME-1.SUFFIX, OUT/NAME-2.SUFFIX... that is not taken.
char* app_new_file(const App* app, const char* suffix);

// Until the user closes the window.
bool show_in_window(App* app, Error* error);

// Writes the picture or video that the request names. It needs no display.
bool show_offscreen(App* app, Error* error);

// Draws the panels into the canvas and the 3D view into the stage, for this many pixels in all.
// Returns where the 3D view belongs, from the bottom left.
mjrRect app_draw(App* app, int width, int height, double scale);

// The last drawing as one opaque picture, which the caller destroys.
cairo_surface_t* app_picture(App* app);

#endif  // JCBSIM_VIEWER_APP_H_
