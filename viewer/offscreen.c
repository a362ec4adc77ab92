// Pictures and video, through an OpenGL context that has no display.
#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "viewer/app.h"
#include "viewer/media.h"

// A model has no end of its own.
static const int64_t MODEL_DURATION_NS = 5000000000;

static bool try_context(int platform, int api) {
  glfwInitHint(GLFW_PLATFORM, platform);
  if (!glfwInit()) return false;
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
  GLFWwindow* window = glfwCreateWindow(16, 16, "jcbsim", NULL, NULL);
  if (window) {
    glfwMakeContextCurrent(window);
  } else {
    glfwTerminate();
  }
  return window;
}

static bool open_context(Error* error) {
  return try_context(GLFW_PLATFORM_NULL, GLFW_EGL_CONTEXT_API) ||
         try_context(GLFW_PLATFORM_NULL, GLFW_OSMESA_CONTEXT_API) ||
         try_context(GLFW_ANY_PLATFORM, GLFW_NATIVE_CONTEXT_API) ||
         FAIL(error,
              "found no OpenGL; install Mesa's EGL (on Debian, libegl1 and "
              "libgl1-mesa-dri) or OSMesa");
}

// The panels keep their layout at any size.
static cairo_surface_t* picture_at(App* app, int64_t time_ns) {
  const ViewRequest* request = app->request;
  while (session_time(app->session) < time_ns && app_step(app)) continue;
  app_draw(app, request->width, request->height,
           fmin(fmax(request->width / 1280.0, 0.75), fmax(request->height / 720.0, 0.75)));
  return app_picture(app);
}

static bool write_still(App* app, int64_t time_ns, Error* error) {
  cairo_surface_t* picture = picture_at(app, time_ns);
  const bool ok = write_png(picture, app->request->offscreen, error);
  cairo_surface_destroy(picture);
  return ok;
}

static bool write_video(App* app, int64_t to_ns, Error* error) {
  const ViewRequest* request = app->request;
  const double period_ns = 1e9 * request->speed / request->fps;
  const int64_t last = (int64_t)ceil((double)(to_ns - request->from_ns) / period_ns - 1e-3);
  const bool shows_progress = isatty(STDERR_FILENO);
  Video video;
  bool going =
      video_open(&video, request->offscreen, request->width, request->height, request->fps, error);
  for (int64_t frame = 0; going && frame <= last; frame++) {
    cairo_surface_t* picture = picture_at(
        app, frame < last ? request->from_ns + llround((double)frame * period_ns) : to_ns);
    going = video_add(&video, picture) && !app->session->playbacks[BUILD_A].stopped;
    cairo_surface_destroy(picture);
    if (shows_progress) fprintf(stderr, "\rframe %ld of %ld", (long)frame + 1, (long)last + 1);
  }
  if (shows_progress) fputs("\r\033[K", stderr);
  return video_close(&video, error);
}

// By default it ends one step past the scenario, where the verdict is in.
bool show_offscreen(App* app, Error* error) {
  const ViewRequest* request = app->request;
  const Playback* playback = &app->session->playbacks[BUILD_A];
  int64_t to_ns = playback_is_bare(playback) ? MODEL_DURATION_NS : playback->end_ns + 1;
  if (request->to_ns != NOT_YET) to_ns = request->to_ns;
  if (request->from_ns > to_ns) {
    return FAIL(error, "--from is after the end, at %.6g s; give a later --to",
                (double)to_ns / 1e9);
  }
  if (!open_context(error)) {
    Error cause = *error;
    return FAIL(error, "--offscreen %s", cause.text);
  }
  const bool still = !strcasecmp(strrchr(request->offscreen, '.'), ".png");
  const bool ok = view3d_load(&app->view3d, session_run(app->session)->model.m, error) &&
                  (still ? write_still : write_video)(app, to_ns, error);
  view3d_close(&app->view3d);
  glfwTerminate();
  return ok;
}

bool jcbsim_viewer_picture(FILE* out, Run* run, Error* error) {
  enum { WIDTH = 440, HEIGHT = 360 };
  View3d view3d = {.hides_labels = true};
  run->model.m->vis.quality.shadowsize = mjMIN(run->model.m->vis.quality.shadowsize, 2048);
  if (!open_context(error)) return false;
  const bool ok = view3d_open(&view3d, run->model.m, &(ViewRequest){0}, error) &&
                  view3d_load(&view3d, run->model.m, error);
  if (ok) {
    cairo_surface_t* picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    view3d_frame(&view3d, &run->model);
    view3d_render(&view3d, &run->signals, NULL, WIDTH, HEIGHT);
    view3d_read(&view3d, picture, 0);
    print_png(out, picture);
    cairo_surface_destroy(picture);
  }
  view3d_close(&view3d);
  glfwTerminate();
  return ok;
}
