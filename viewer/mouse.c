// The mouse, in the 3D view and on the panels.
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>

#include "base/clamp.h"
#include "viewer/input.h"
#include "viewer/ui/ui.h"

static const double DOUBLE_CLICK_SECONDS = 0.3;
static const double SLIDE_SECONDS = 0.05;  // between the lines that a dragged slider sends

//---------------------------------- The 3D view ---------------------------------------------------

static int pick(App* app, mjtNum point[3]) {
  const Box view = app->view;
  return view3d_pick(&app->view3d, &session_run(app->session)->model, view.width / view.height,
                     (app->canvas.mouse_x - view.x) / view.width,
                     1 - (app->canvas.mouse_y - view.y) / view.height, point);
}

static void double_click(App* app, int button, int modifiers) {
  mjvCamera* camera = &app->view3d.camera;
  mjtNum point[3];
  const int body = pick(app, point);
  if (button == GLFW_MOUSE_BUTTON_LEFT) {
    view3d_select(&app->view3d, &session_run(app->session)->model, body, point);
  } else if (body >= 0) {
    mju_copy3(camera->lookat, point);
    camera->type = modifiers & GLFW_MOD_CONTROL && body ? mjCAMERA_TRACKING : mjCAMERA_FREE;
    camera->trackbodyid = body;
  }
}

// With no body selected, it takes the one under the mouse, for this drag only.
static void take_hold(App* app, int button) {
  View3d* view3d = &app->view3d;
  const Model* model = &session_run(app->session)->model;
  mjtNum point[3];
  app->grab.borrowed = !view3d->perturb.select;
  if (app->grab.borrowed) view3d_select(view3d, model, pick(app, point), point);
  if (!model->m->body_weldid[view3d->perturb.select]) return;
  mjv_initPerturb(model->m, model->d, &view3d->scene, &view3d->perturb);
  view3d->perturb.active = button == GLFW_MOUSE_BUTTON_RIGHT ? mjPERT_TRANSLATE : mjPERT_ROTATE;
  if (!view3d_push(&(Action){0}, view3d, model)) {
    view3d->perturb.active = 0;
    app_notify(app, "This body has no name; give it one in the model to push it");
  }
}

static void drag_view(App* app, double dx, double dy, int modifiers) {
  View3d* view3d = &app->view3d;
  const Model* model = &session_run(app->session)->model;
  const bool level = modifiers & GLFW_MOD_SHIFT;
  int action = mjMOUSE_ZOOM;
  if (app->grab.button == GLFW_MOUSE_BUTTON_RIGHT) action = level ? mjMOUSE_MOVE_H : mjMOUSE_MOVE_V;
  if (app->grab.button == GLFW_MOUSE_BUTTON_LEFT) {
    action = level ? mjMOUSE_ROTATE_H : mjMOUSE_ROTATE_V;
  }
  dx /= app->view.height;
  dy /= app->view.height;
  if (view3d->perturb.active) {
    mjv_movePerturb(model->m, model->d, action, dx, dy, &view3d->scene, &view3d->perturb);
  } else {
    mjv_moveCamera(model->m, action, dx, dy, &view3d->camera);
  }
}

//---------------------------------- Panels --------------------------------------------------------

// Takes over `text`.
static void show_plot(App* app, char* text) {
  Error error;
  app->hides_plots = false;
  app->enlarged_plot = 0;
  if (!session_add_plot(app->session, &(Source){.text = text, .file = "plot"}, &error)) {
    app_notify(app, "%s", error.text);
  }
  free(text);
}

static void click(App* app, Hit hit, bool again) {
  Session* session = app->session;
  const Run* run = session_run(session);
  if (hit.kind == HIT_KEY) input_key(app, hit.index, false);
  if (hit.kind == HIT_SECTION) app->folded[hit.index] = !app->folded[hit.index];
  if (hit.kind == HIT_CHECK) show_plot(app, plot_text_of_check(run->checks[hit.index].spec));
  if (hit.kind == HIT_DEVICE) show_plot(app, ui_plot_text_of_device(&run->model, hit.index));
  if (hit.kind == HIT_CLOSE_PLOT && hit.index < session->plot_count) {
    session_remove_plot(session, hit.index);
    app->enlarged_plot = 0;
  }
  if (hit.kind == HIT_PLOT && again && hit.index < session->plot_count) {
    app->enlarged_plot = app->enlarged_plot ? 0 : hit.index + 1;
  }
  if (hit.kind == HIT_PLOT_KIND && hit.index / PLOT_KINDS < session->plot_count) {
    Plot* plot = &session->plots[hit.index / PLOT_KINDS];
    const PlotKind kind = (PlotKind)(hit.index % PLOT_KINDS);
    if (kind != PLOT_XY || plot->count > 1) plot_set_kind(plot, kind);
  }
  if (hit.kind == HIT_TRAFFIC_ORDER) app->traffic_in_order = hit.index;
  if (hit.kind == HIT_BUS && hit.index < run->network.bus_count) session->shown_bus = hit.index;
  if (hit.kind == HIT_TRAFFIC_ORDER || hit.kind == HIT_BUS) app->traffic_scroll = 0;
}

// Two neighbours share out anew the width that they have together.
static void drag_plot_edge(App* app, int index) {
  const Box left = canvas_find(&app->canvas, HIT_PLOT, index);
  const Box right = canvas_find(&app->canvas, HIT_PLOT, index + 1);
  if (index + 1 >= app->session->plot_count || left.width == 0 || right.width == 0) return;
  Plot* plots = app->session->plots + index;
  const double both = plots[0].weight + plots[1].weight;
  const double width = left.width + right.width;
  const double least = fmin(120 / width, 0.5);
  plots[0].weight = both * clamp((app->canvas.mouse_x - left.x) / width, least, 1 - least);
  plots[1].weight = both - plots[0].weight;
}

// The panel's foot stays where it is.
static void drag_plots_top(App* app) {
  double foot = 0;
  for (int i = 0; i < app->session->plot_count; i++) {
    const Box box = canvas_find(&app->canvas, HIT_PLOT, i);
    foot = fmax(foot, box.y + box.height);
  }
  app->plots_height = fmax(foot - app->canvas.mouse_y, 1);
}

void input_follow(App* app) {
  Drag* grab = &app->grab;
  const Box box = grab->hit.box;
  const double share = clamp((app->canvas.mouse_x - box.x) / box.width, 0, 1);
  if (!grab->active || !grab->moved) return;
  if (grab->hit.kind == HIT_TIMELINE) {
    app_seek(app, llround(share * (double)ui_timeline_ns(app->session)));
  } else if (grab->hit.kind == HIT_SLIDER) {
    if (app->clock < app->slid_at + SLIDE_SECONDS) return;
    app->slid_at = app->clock;
    session_act(app->session, slider_action(&app->session->sliders, grab->hit.index, share));
  }
  grab->moved = false;
}

//---------------------------------- Events --------------------------------------------------------

void input_press(App* app, int button, int modifiers) {
  const Hit hit = canvas_under_mouse(&app->canvas);
  if (app->grab.active) return;
  if (hit.kind == HIT_MATCH && app->prompt.kind == PROMPT_FINDER) {
    app->prompt.choice = mjMIN(hit.index, mjMAX(app->prompt.match_count - 1, 0));
    prompt_key(&app->prompt, app->session, GLFW_KEY_ENTER);
    return;
  }
  app->prompt.kind = PROMPT_CLOSED;

  // Alt swaps the buttons, for a touchpad.
  const int pressed = button;
  if (modifiers & GLFW_MOD_ALT && button != GLFW_MOUSE_BUTTON_MIDDLE) button = !button;
  const bool again =
      app->clock < app->clicked_at + DOUBLE_CLICK_SECONDS && button == app->grab.button;
  app->grab =
      (Drag){.active = true, .pressed = pressed, .button = button, .hit = hit, .moved = true};
  app->clicked_at = again ? -1 : app->clock;
  if (hit.kind != HIT_NONE) {
    click(app, hit, again);
  } else if (again) {
    double_click(app, button, modifiers);
  } else if (modifiers & GLFW_MOD_CONTROL && button != GLFW_MOUSE_BUTTON_MIDDLE) {
    take_hold(app, button);
  }
}

void input_release(App* app, int button) {
  if (!app->grab.active || button != app->grab.pressed) return;
  app->slid_at = -1;
  input_follow(app);
  app->grab.active = false;
  app->view3d.perturb.active = 0;
  if (app->grab.borrowed) app->view3d.perturb.select = 0;
}

void input_move(App* app, double x, double y, int modifiers) {
  Canvas* canvas = &app->canvas;
  const double dx = x - canvas->mouse_x;
  const double dy = y - canvas->mouse_y;
  canvas->mouse_x = x;
  canvas->mouse_y = y;
  if (hypot(dx, dy) > 3) app->clicked_at = -1;
  app->grab.moved = true;
  if (!app->grab.active) return;
  if (app->grab.hit.kind == HIT_NONE) drag_view(app, dx, dy, modifiers);
  if (app->grab.hit.kind == HIT_PLOT_EDGE) drag_plot_edge(app, app->grab.hit.index);
  if (app->grab.hit.kind == HIT_PLOTS_TOP) drag_plots_top(app);
}

void input_scroll(App* app, double turns) {
  Session* session = app->session;
  const HitKind kind = canvas_under_mouse(&app->canvas).kind;
  if (kind == HIT_NONE) {
    mjv_moveCamera(session_run(session)->model.m, mjMOUSE_ZOOM, 0, 0.02 * turns,
                   &app->view3d.camera);
  } else if (kind == HIT_PLOT) {
    session_set_span(session, llround((double)session->span_ns * pow(2, -turns / 2)));
  } else if (kind == HIT_TRAFFIC) {
    app->traffic_scroll -= (int)copysign(ceil(fabs(turns)), turns);
  } else if (app->canvas.mouse_x > app->view.width) {
    app->scroll -= 40 * turns;
  }
}
