// The window: GLFW's events in, frames out, and the simulation kept in time with the wall clock.
// One thread does it all. The clock only decides how many steps a frame gets, never what they do.
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/app.h"
#include "viewer/input.h"

static const double LONGEST_STEPPING = 0.04;  // seconds a frame, unless drawing takes longer
static const double LONGEST_FRAME = 0.5;      // what a slower frame loses is not made up
static const double SHORTEST_FRAME = 0.008;   // where the driver does not wait for the screen
static const double FACTOR_SECONDS = 0.5;

typedef struct {
  App* app;
  GLFWwindow* glfw;
  bool stale;               // something may look different
  int x, y, width, height;  // while it is not full screen
  char title[512];
  double drawing;  // seconds that the last frame took
  double stepped_at, measured_at, measured_ns;
} Window;

//---------------------------------- Events --------------------------------------------------------

static App* touch(GLFWwindow* glfw) {
  Window* window = glfwGetWindowUserPointer(glfw);
  window->stale = true;
  window->app->clock = glfwGetTime();
  return window->app;
}

// GLFW numbers keys by their place on a US keyboard, and a shortcut goes by what the key says.
static int key_by_label(int key, int scancode) {
  const char* label = key >= GLFW_KEY_0 && key <= GLFW_KEY_9 ? NULL : glfwGetKeyName(key, scancode);
  if (!label || label[1] || key >= GLFW_KEY_KP_0) return key;
  if (*label == '+') return GLFW_KEY_EQUAL;
  return *label >= 'a' && *label <= 'z' ? *label - 'a' + GLFW_KEY_A : *label;
}

static void on_key(GLFWwindow* glfw, int key, int scancode, int action, int modifiers) {
  App* app = touch(glfw);
  if (action == GLFW_RELEASE || key == GLFW_KEY_UNKNOWN) return;
  const int chord =
      CHORD(key_by_label(key, scancode), modifiers & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL));
  if (chord == CHORD(GLFW_KEY_V, GLFW_MOD_CONTROL) && app->prompt.kind != PROMPT_CLOSED) {
    const char* text = glfwGetClipboardString(glfw);
    prompt_type(&app->prompt, app->session, text ? text : "");
  } else if (!(modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))) {
    input_key(app, chord, action == GLFW_REPEAT);
  }
}

static void on_character(GLFWwindow* glfw, unsigned code) {
  static const unsigned leads[] = {0x00, 0xC0, 0xE0, 0xF0};
  App* app = touch(glfw);
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  char text[5] = {(char)(leads[more] | code >> 6 * more)};
  for (int i = 1; i <= more; i++) text[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3F));
  if (app->prompt.kind != PROMPT_CLOSED) prompt_type(&app->prompt, app->session, text);
}

static void on_button(GLFWwindow* glfw, int button, int action, int modifiers) {
  if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
  if (action == GLFW_PRESS) {
    input_press(touch(glfw), button, modifiers);
  } else {
    input_release(touch(glfw), button);
  }
}

static void on_move(GLFWwindow* glfw, double x, double y) {
  App* app = touch(glfw);
  int width = 0;
  glfwGetWindowSize(glfw, &width, NULL);
  const double points = app->canvas.width / mjMAX(width, 1);
  const bool shift =
      glfwGetKey(glfw, GLFW_KEY_LEFT_SHIFT) || glfwGetKey(glfw, GLFW_KEY_RIGHT_SHIFT);
  input_move(app, x * points, y * points, shift ? GLFW_MOD_SHIFT : 0);
}

static void on_scroll(GLFWwindow* glfw, double x, double y) {
  (void)x;
  input_scroll(touch(glfw), y);
}

static void on_refresh(GLFWwindow* glfw) {
  touch(glfw);
}

//---------------------------------- Frames --------------------------------------------------------

static void keep_pace(Window* window) {
  App* app = window->app;
  const double step_ns = (double)session_run(app->session)->step_ns;
  const double elapsed = fmin(app->clock - window->stepped_at, LONGEST_FRAME);
  window->stepped_at = app->clock;
  if (app->paused) {
    window->measured_at = app->clock;
    window->measured_ns = 0;
    return;
  }
  window->stale = true;
  for (app->owed_ns += 1e9 * app->speed * elapsed; app->owed_ns >= step_ns && app_step(app);) {
    app->owed_ns -= step_ns;
    window->measured_ns += step_ns;
    if (glfwGetTime() > app->clock + fmax(LONGEST_STEPPING, window->drawing)) app->owed_ns = 0;
  }
  if (app->clock >= window->measured_at + FACTOR_SECONDS) {
    app->factor = window->measured_ns / 1e9 / (app->clock - window->measured_at);
    window->measured_at = app->clock;
    window->measured_ns = 0;
  }
}

static void draw(Window* window) {
  App* app = window->app;
  int width = 0;
  int height = 0;
  float scale = 1;
  glfwGetFramebufferSize(window->glfw, &width, &height);
  glfwGetWindowContentScale(window->glfw, &scale, NULL);
  if (width < 1 || height < 1) return;
  const mjrRect view = app_draw(app, width, height, fmax(scale, 1));
  mjr_blitBuffer((mjrRect){0, 0, view.width, view.height}, view, 1, 0, &app->view3d.context);
  mjr_setBuffer(mjFB_WINDOW, &app->view3d.context);

  // cairo's rows run from the top, and its colours are premultiplied.
  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_TEXTURE_2D);
  glDisable(GL_FOG);
  glDisable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glViewport(0, 0, width, height);
  glWindowPos2i(0, height);
  glPixelZoom(1, -1);
  glDrawPixels(width, height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
               cairo_image_surface_get_data(app->canvas.surface));
  glPopAttrib();
  glfwSwapBuffers(window->glfw);
}

// It tells a task bar, and a script, what the window shows.
static void update_title(Window* window) {
  const App* app = window->app;
  const Playback* playback = &app->session->playbacks[BUILD_A];
  char state[64] = "running";
  if (app->paused) {
    snprintf(state, sizeof state, "%s at %.4f s", playback->stopped ? "stopped" : "paused",
             (double)playback->run.time_ns / 1e9);
  }
  char title[sizeof window->title];
  snprintf(title, sizeof title, "%.300s, %s%s - jcbsim", basename(app->request->path), state,
           *app->trouble.text ? ", cannot reload" : "");
  if (strcmp(title, window->title) != 0) glfwSetWindowTitle(window->glfw, title);
  memcpy(window->title, title, sizeof title);
}

static void follow_fullscreen(Window* window) {
  GLFWwindow* glfw = window->glfw;
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (!monitor || window->app->fullscreen == (glfwGetWindowMonitor(glfw) != NULL)) return;
  if (window->app->fullscreen) {
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    glfwGetWindowPos(glfw, &window->x, &window->y);
    glfwGetWindowSize(glfw, &window->width, &window->height);
    glfwSetWindowMonitor(glfw, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  } else {
    glfwSetWindowMonitor(glfw, NULL, window->x, window->y, window->width, window->height, 0);
  }
}

// A paused window draws only when something has changed.
static void run(Window* window) {
  App* app = window->app;
  window->stepped_at = window->measured_at = glfwGetTime();
  while (!app->quits && !glfwWindowShouldClose(window->glfw)) {
    const bool noticed = app->clock < app->notice_until;
    const double start = app->clock = glfwGetTime();
    input_follow(app);
    keep_pace(window);
    if (app_watch(app) || window->stale || (noticed && app->clock >= app->notice_until)) {
      follow_fullscreen(window);
      const double before = glfwGetTime();
      draw(window);
      window->drawing = glfwGetTime() - before;
      update_title(window);
    }
    window->stale = app->grab.active && app->grab.moved;
    const double spare = start + (app->paused ? 0.1 : SHORTEST_FRAME) - glfwGetTime();
    glfwWaitEventsTimeout(fmax(spare, 1e-6));
  }
}

//---------------------------------- Opening -------------------------------------------------------

static bool cannot_open(Error* error) {
  const char* complaint = NULL;
  glfwGetError(&complaint);
  const bool named = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY");
  return FAIL(error,
              "there is no display for a window (%s); use --offscreen FILE to write a .png, .mp4 "
              "or .gif without one",
              named && complaint ? complaint : "neither DISPLAY nor WAYLAND_DISPLAY is set");
}

static bool open_window(Window* window, Error* error) {
  const ViewRequest* request = window->app->request;

  // X11 comes first where both are there, since MuJoCo looks for OpenGL through GLX.
  if (getenv("DISPLAY")) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if ((!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY")) || !glfwInit()) return cannot_open(error);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  GLFWwindow* glfw = glfwCreateWindow(request->width, request->height, "jcbsim", NULL, NULL);
  if (!glfw) return cannot_open(error);
  window->glfw = glfw;
  glfwMakeContextCurrent(glfw);
  glfwSwapInterval(1);
  glfwSetWindowSizeLimits(glfw, 320, 240, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(glfw, window);
  glfwSetKeyCallback(glfw, on_key);
  glfwSetCharCallback(glfw, on_character);
  glfwSetMouseButtonCallback(glfw, on_button);
  glfwSetCursorPosCallback(glfw, on_move);
  glfwSetScrollCallback(glfw, on_scroll);
  glfwSetWindowRefreshCallback(glfw, on_refresh);
  const char* renderer = (const char*)glGetString(GL_RENDERER);
  window->app->view3d.frugal = renderer && strstr(renderer, "llvmpipe");
  return true;
}

bool show_in_window(App* app, Error* error) {
  Window window = {.app = app, .stale = true};
  const bool ok = open_window(&window, error) &&
                  view3d_load(&app->view3d, session_run(app->session)->model.m, error);
  if (ok) {
    session_seek(app->session, app->request->from_ns);
    run(&window);
  }
  if (window.glfw) view3d_close(&app->view3d);
  glfwTerminate();
  return ok;
}
