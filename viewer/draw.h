// Puts the panels and the 3D view together.
#ifndef JCBSIM_VIEWER_DRAW_H_
#define JCBSIM_VIEWER_DRAW_H_

#include "viewer/app.h"

// Draws the panels into the canvas and the 3D view into the stage, for this many pixels in all.
// Returns where the 3D view belongs, from the bottom left.
mjrRect app_draw(App* app, int width, int height, double scale);

// The last drawing as one opaque picture, which the caller destroys.
cairo_surface_t* app_picture(App* app);

#endif  // JCBSIM_VIEWER_DRAW_H_
