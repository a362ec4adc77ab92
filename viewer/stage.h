// The 3D view: MuJoCo's camera, scene and renderer, and the mouse's hold on a body.
// It draws into MuJoCo's offscreen buffer, with or without a window.
#ifndef JCBSIM_VIEWER_STAGE_H_
#define JCBSIM_VIEWER_STAGE_H_

#include "viewer/sim/session.h"

typedef struct {
  mjvCamera camera;
  mjvOption option;
  mjvPerturb perturb;
  mjvScene scene;
  mjrContext context;
  bool hides_ghost;
  bool frugal;  // for a renderer without a graphics card: no multisampling, coarser shadows
} Stage;

// Needs no OpenGL. Unless the request says otherwise, the camera follows a robot that can roam.
bool stage_open(Stage* stage, Session* session, Error* error);

// These three need a current OpenGL context. Load again for each new session.
bool stage_load(Stage* stage, Session* session, Error* error);
void stage_render(Stage* stage, Session* session, int width, int height);
void stage_close(Stage* stage);

// The body at a place in the view, from its bottom left as shares of its size; or -1.
int stage_pick(const Stage* stage, const Model* model, double aspect, double x, double y,
               mjtNum point[3]);

// Selects a body, or the world for none, by a point on it.
void stage_select(Stage* stage, const Model* model, int body, const mjtNum point[3]);

// The push of the mouse's spring now, if it has hold of a body. That body, or one that it is welded
// to, must have a name.
bool stage_push(Action* push, const Stage* stage, const Model* model);

#endif  // JCBSIM_VIEWER_STAGE_H_
