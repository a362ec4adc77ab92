// Puts the panels and the 3D view together.
#include "viewer/app.h"

#include <math.h>

#include "viewer/ui/ui.h"

// The 3D view's pixels, from the top left.
static mjrRect view_pixels(const App* app) {
  const double scale = app->canvas.scale;
  const int top = (int)floor(app->view.y * scale);
  const int bottom = (int)ceil((app->view.y + app->view.height) * scale - 1e-6);
  const int width = (int)ceil(app->view.width * scale - 1e-6);
  return (mjrRect){0, top, mjMAX(width, 1), mjMAX(bottom - top, 1)};
}

mjrRect app_draw(App* app, int width, int height, double scale) {
  canvas_begin(&app->canvas, width, height, scale);
  ui_draw(app);
  cairo_surface_flush(app->canvas.surface);
  mjrRect view = view_pixels(app);
  Session* session = app->session;
  const Model* ghost = session->build_count > 1 ? &session->playbacks[BUILD_B].run.model : NULL;
  view3d_render(&app->view3d, &session_run(session)->signals, ghost, view.width, view.height);
  view.bottom = height - view.bottom - view.height;
  return view;
}

cairo_surface_t* app_picture(App* app) {
  cairo_surface_t* panels = app->canvas.surface;
  const int width = cairo_image_surface_get_width(panels);
  const int height = cairo_image_surface_get_height(panels);
  cairo_surface_t* picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  view3d_read(&app->view3d, picture, view_pixels(app).bottom);
  cairo_t* pen = cairo_create(picture);
  cairo_set_source_surface(pen, panels, 0, 0);
  cairo_paint(pen);
  cairo_destroy(pen);
  cairo_surface_flush(picture);
  return picture;
}
