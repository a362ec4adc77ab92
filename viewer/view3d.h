// The 3D view: MuJoCo's camera, scene and renderer, and the mouse's hold on a body.
// It draws into MuJoCo's offscreen buffer, with or without a window.
#ifndef JCBSIM_VIEWER_VIEW3D_H_
#define JCBSIM_VIEWER_VIEW3D_H_

#include <cairo/cairo.h>

#include "viewer/sim/session.h"

typedef struct {
  mjvCamera camera;
  mjvOption option;
  mjvPerturb perturb;
  mjvScene scene;
  mjrContext context;
  bool hides_ghost;
  bool hides_labels;    // of the lamps, which would cover each other in a small picture
  bool carries_lights;  // as it does anyway while the camera follows a body
  bool frugal;          // for a renderer without a graphics card: no multisampling, coarser shadows
} View3d;

// Needs no OpenGL. Unless the request says otherwise, the camera follows a robot that can roam.
bool view3d_open(View3d* view3d, const mjModel* m, const ViewRequest* request, Error* error);

// Frees the camera, and moves it so that all that can move fills the view.
void view3d_frame(View3d* view3d, const Model* model);

// These need a current OpenGL context. Load again for each new model. The ghost may be NULL.
bool view3d_load(View3d* view3d, mjModel* m, Error* error);
void view3d_render(View3d* view3d, Signals* signals, const Model* ghost, int width, int height);
void view3d_close(View3d* view3d);

// Takes its label from each lamp that would print over an earlier one's, in a view of this height.
void view3d_thin_labels(mjvScene* scene, const mjrContext* context, int height);

// Copies the last rendering into a picture, at its left edge and this many rows from its top.
void view3d_read(View3d* view3d, cairo_surface_t* picture, int top);

// The body at a place in the view, from its bottom left as shares of its size; or -1.
int view3d_pick(const View3d* view3d, const Model* model, double aspect, double x, double y,
                mjtNum point[3]);

// Selects a body, or the world for none, by a point on it.
void view3d_select(View3d* view3d, const Model* model, int body, const mjtNum point[3]);

// The push of the mouse's spring now, if it has hold of a body. That body, or one that it is welded
// to, must have a name.
bool view3d_push(Action* push, const View3d* view3d, const Model* model);

#endif  // JCBSIM_VIEWER_VIEW3D_H_
