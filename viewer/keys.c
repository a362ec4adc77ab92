// The keyboard.
#include <GLFW/glfw3.h>
#include <stdlib.h>

#include "base/memory.h"
#include "viewer/app.h"
#include "viewer/input.h"
#include "viewer/media.h"
#include "viewer/sim/save.h"

#define KEY(name) GLFW_KEY_##name
#define CTRL(name) CHORD(GLFW_KEY_##name, GLFW_MOD_CONTROL)
#define SHIFT(name) CHORD(GLFW_KEY_##name, GLFW_MOD_SHIFT)

static const mjModel* model_of(const App* app) {
  return session_run(app->session)->model.m;
}

static void flip(App* app, int offset) {
  bool* flag = (bool*)((char*)app + offset);
  *flag = !*flag;
}

static void pause_or_go(App* app, int unused) {
  (void)unused;
  app_pause(app, !app->paused);
}

static void change_speed(App* app, int direction) {
  static const double speeds[] = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,
                                  0.25,  0.5,   1,     2,    4,    8,    16};
  for (int i = 0; i < COUNT_OF(speeds); i++) {
    const double speed = speeds[direction > 0 ? i : COUNT_OF(speeds) - 1 - i];
    if ((speed - app->speed) * direction <= 0) continue;
    app->speed = speed;
    app->factor = 0;
    return;
  }
}

// Stepping forward after a rewind shows what happened, and forgets nothing.
static void step(App* app, int direction) {
  app->paused = true;
  if (direction > 0) {
    app_step(app);
  } else {
    app_seek(app, session_time(app->session) - session_run(app->session)->step_ns);
  }
}

static void jump(App* app, int seconds) {
  app_seek(app, session_time(app->session) + seconds * INT64_C(1000000000));
}

static void reset(App* app, int unused) {
  (void)unused;
  if (app->session->playbacks[BUILD_A].stopped) app->paused = false;
  session_reset(app->session);
}

static void reload(App* app, int unused) {
  (void)unused;
  app_reload(app);
}

static void open_prompt(App* app, int kind) {
  app->helps = false;
  if (kind == PROMPT_FINDER) app->enlarged_plot = 0;
  if (kind == PROMPT_CONSOLE && app->prompt.board < 0) {
    app_notify(app, "This model has no UART, and no board with a console");
  } else {
    prompt_open(&app->prompt, app->session, (PromptKind)kind);
  }
}

static void flip_traffic(App* app, int unused) {
  (void)unused;
  if (session_run(app->session)->network.bus_count) {
    session_show_traffic(app->session, !app->session->traffic.rings);
  } else {
    app_notify(app, "This model has no bus");
  }
}

static void save(App* app, int picture) {
  char* path = app_new_file(app, picture ? "png" : "yaml");
  cairo_surface_t* surface = picture ? app_picture(app) : NULL;
  Error error;
  if (surface ? write_png(surface, path, &error) : session_save(app->session, path, &error)) {
    app_notify(app, "Saved %s", path);
    fprintf(stderr, "saved %s\n", path);
  } else {
    app_notify(app, "Not saved: %s", error.text);
  }
  if (surface) cairo_surface_destroy(surface);
  free(path);
}

static void escape(App* app, int unused) {
  (void)unused;
  if (!app->helps) app->view3d.camera.type = mjCAMERA_FREE;
  app->helps = false;
}

static void align_camera(App* app, int unused) {
  (void)unused;
  mjv_defaultFreeCamera(model_of(app), &app->view3d.camera);
}

static void next_camera(App* app, int direction) {
  mjvCamera* camera = &app->view3d.camera;
  const int count = (int)model_of(app)->ncam;
  const int now = camera->type == mjCAMERA_FIXED ? camera->fixedcamid + 1 : 0;
  camera->fixedcamid = (now + direction + count + 1) % (count + 1) - 1;
  camera->type = camera->fixedcamid < 0 ? mjCAMERA_FREE : mjCAMERA_FIXED;
}

static void select_parent(App* app, int unused) {
  const Model* model = &session_run(app->session)->model;
  const int parent = model->m->body_parentid[app->view3d.perturb.select];
  (void)unused;
  view3d_select(&app->view3d, model, parent, model->d->xipos + 3 * (ptrdiff_t)parent);
}

static void next_marking(App* app, int labels) {
  mjvOption* option = &app->view3d.option;
  if (labels) {
    option->label = (option->label + 1) % mjNLABEL;
    app_notify(app, "Labels: %s", mjLABELSTRING[option->label]);
  } else {
    option->frame = (option->frame + 1) % mjNFRAME;
    app_notify(app, "Frames: %s", mjFRAMESTRING[option->frame]);
  }
}

#define FLIP(member) flip, offsetof(App, member), false
#define NOTE(keys, help) {0, keys, help, NULL, 0, false}

const Binding bindings[] = {
    {KEY(SPACE), "Space", "pause, or carry on from here", pause_or_go, 0, false},
    {KEY(LEFT), "Left, Right", "one step back or forward", step, -1, true},
    {KEY(RIGHT), NULL, NULL, step, 1, true},
    {SHIFT(LEFT), "Shift+Left, Right", "one second back or forward", jump, -1, true},
    {SHIFT(RIGHT), NULL, NULL, jump, 1, true},
    {KEY(MINUS), "-, +", "slower, faster", change_speed, -1, true},
    {KEY(EQUAL), NULL, NULL, change_speed, 1, true},
    {SHIFT(EQUAL), NULL, NULL, change_speed, 1, true},
    {KEY(KP_SUBTRACT), NULL, NULL, change_speed, -1, true},
    {KEY(KP_ADD), NULL, NULL, change_speed, 1, true},
    {KEY(BACKSPACE), "Backspace", "start again, untouched", reset, 0, false},
    {CTRL(L), "Ctrl+L", "reload the files", reload, 0, false},
    {KEY(ENTER), "Enter", "type a line to a board or a UART", open_prompt, PROMPT_CONSOLE, false},
    {CTRL(F), "Ctrl+F", "find a signal to plot", open_prompt, PROMPT_FINDER, false},
    {CTRL(B), "Ctrl+B", "show or hide the buses' traffic", flip_traffic, 0, false},
    {CTRL(S), "Ctrl+S", "save all this as a scenario", save, false, false},
    {CTRL(P), "Ctrl+P", "save a screenshot", save, true, false},
    {CTRL(G), "Ctrl+G", "hide or show the ghost", FLIP(view3d.hides_ghost)},
    {KEY(TAB), "Tab, Shift+Tab", "hide or show the plots, the side", FLIP(hides_plots)},
    {SHIFT(TAB), NULL, NULL, FLIP(hides_side)},
    {KEY(F1), "F1", "this help", FLIP(helps)},
    {KEY(F5), "F5", "full screen", FLIP(fullscreen)},
    {CTRL(Q), "Ctrl+Q", "quit", FLIP(quits)},
    NOTE("Drag", "orbit"),
    NOTE("Right drag", "pan; with Shift, over the floor"),
    NOTE("Scroll", "zoom the view, or a plot's time"),
    NOTE("Double click", "select a body, or enlarge a plot"),
    NOTE("Ctrl+right drag", "pull it; with Shift, over the floor"),
    NOTE("Ctrl+drag", "twist it"),
    {KEY(PAGE_UP), "Page Up", "select its parent", select_parent, 0, false},
    NOTE("Right double click", "look there; with Ctrl, follow it"),
    {KEY(ESCAPE), "Esc", "free the camera", escape, 0, false},
    {CTRL(A), "Ctrl+A", "put the camera back", align_camera, 0, false},
    {KEY(LEFT_BRACKET), "[, ]", "the model's cameras", next_camera, -1, false},
    {KEY(RIGHT_BRACKET), NULL, NULL, next_camera, 1, false},
    NOTE("C, F", "contact points, contact forces"),
    NOTE("T, J, M, ...", "MuJoCo's other flags"),
    NOTE("0 to 5", "geom groups"),
    {KEY(F6), "F6, F7", "frames, labels", next_marking, false, false},
    {KEY(F7), NULL, NULL, next_marking, true, false},
    {0},
};

// MuJoCo lists a key with each of its flags.
static bool flip_flag(App* app, mjtByte* flags, const char* (*names)[3], int count, int key) {
  for (int i = 0; i < count; i++) {
    if (names[i][2][0] != key) continue;
    flags[i] = !flags[i];
    app_notify(app, "%s: %s", names[i][0], flags[i] ? "on" : "off");
    return true;
  }
  return false;
}

void input_key(App* app, int chord, bool repeated) {
  View3d* view3d = &app->view3d;
  if (chord == KEY(KP_ENTER)) chord = KEY(ENTER);
  if (chord <= 0 || (repeated && chord == KEY(ENTER))) return;
  if (app->prompt.kind == PROMPT_CONSOLE && chord == SHIFT(TAB)) {
    prompt_next_ending(&app->prompt, app->session);
    return;
  }
  if (app->prompt.kind != PROMPT_CLOSED && !(chord & CHORD(0, GLFW_MOD_CONTROL))) {
    prompt_key(&app->prompt, app->session, chord & 0xffff);
    return;
  }
  for (const Binding* binding = bindings; binding->chord || binding->keys; binding++) {
    if (binding->chord != chord) continue;
    if (!repeated || binding->repeats) binding->run(app, binding->argument);
    return;
  }
  if (repeated) return;
  if (chord >= KEY(0) && chord < KEY(0) + mjNGROUP) view3d->option.geomgroup[chord - KEY(0)] ^= 1;
  if (!flip_flag(app, view3d->option.flags, mjVISSTRING, mjNVISFLAG, chord)) {
    flip_flag(app, view3d->scene.flags, mjRNDSTRING, mjNRNDFLAG, chord);
  }
}
