// The layout, and the bars above and below the 3D view.
#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

#include "runner/result/result.h"
#include "viewer/input.h"
#include "viewer/ui/ui.h"

enum { HEADER = 42, TIMELINE = 38, SIDE = 350, LEAST_FOR_PLOTS = 340, LEAST_VIEW = 280 };

static void draw_bar(Canvas* canvas, Box box) {
  canvas_fill(canvas, box, 0, BAR);
  canvas_hit(canvas, box, HIT_PANEL, 0);
}

//---------------------------------- Header --------------------------------------------------------

static void draw_button(Canvas* canvas, Box* bar, const char* label, int chord) {
  const Box box = box_inset(cut_right(bar, canvas_measure(canvas, TEXT, label) + 28), 3, 8);
  canvas_fill(canvas, box, 5, canvas_hit(canvas, box, HIT_KEY, chord) ? RULE : RAISED);
  canvas_text(canvas, box, TEXT | CENTRE, INK, "%s", label);
}

static void draw_badge(Canvas* canvas, Box* bar, const char* label, Colour colour) {
  const Box box = box_inset(cut_right(bar, canvas_measure(canvas, BOLD, label) + 34), 6, 10);
  canvas_fill(canvas, box, 11, faded(colour, 0x30));
  canvas_text(canvas, box, BOLD | CENTRE, colour, "%s", label);
}

static void draw_verdict(Canvas* canvas, Box* bar, const Playback* playback, const char* build) {
  const json_t* verdict = playback_verdict(playback);
  const bool passed = verdict && result_outcome(verdict) == OUTCOME_PASSED;
  if (!playback->stopped && !(verdict && playback->run.scenario.checks.count)) return;
  char label[32];
  snprintf(label, sizeof label, "%s%s", build,
           playback->stopped ? "STOPPED" : (passed ? "PASSED" : "FAILED"));
  draw_badge(canvas, bar, label, passed && !playback->stopped ? GREEN : RED);
}

static void ui_header(App* app, Box box) {
  Canvas* canvas = &app->canvas;
  const Session* session = app->session;
  const bool ghosted = session->build_count > 1;
  draw_bar(canvas, box);
  box = box_inset(box, MARGIN, 0);
  if (!app->request->offscreen) {
    draw_button(canvas, &box, "Help", GLFW_KEY_F1);
    draw_button(canvas, &box, "Save", CHORD(GLFW_KEY_S, GLFW_MOD_CONTROL));
    draw_button(canvas, &box, "Plot…", CHORD(GLFW_KEY_F, GLFW_MOD_CONTROL));
    if (session->playbacks[BUILD_A].run.network.bus_count) {
      draw_button(canvas, &box, "Buses", CHORD(GLFW_KEY_B, GLFW_MOD_CONTROL));
    }
    draw_button(canvas, &box, "Reset", GLFW_KEY_BACKSPACE);
  }
  if (ghosted) draw_verdict(canvas, &box, &session->playbacks[BUILD_B], "B ");
  draw_verdict(canvas, &box, &session->playbacks[BUILD_A], ghosted ? "A " : "");
  if (ghosted) {
    char label[64];
    const size_t length = strlen(app->request->ghost);
    snprintf(label, sizeof label, "ghost B: %s%s", length > 28 ? "…" : "",
             app->request->ghost + (length > 28 ? length - 28 : 0));
    draw_badge(canvas, &box, label, PINK);
  }

  const Run* run = &session->playbacks[BUILD_A].run;
  const char* description = run->scenario.description.text;
  cut_left(&box, canvas_text(canvas, box, TITLE, INK, "%s", basename(app->request->path)));
  box = box_inset(box, MARGIN, 0);
  canvas_text(canvas, box, TEXT, DIM, "%s", description ? description : run->model.m->names);
}

//---------------------------------- Timeline ------------------------------------------------------

int64_t ui_timeline_ns(const Session* session) {
  const Playback* playback = &session->playbacks[BUILD_A];
  const int64_t least = playback_is_bare(playback) ? INT64_C(10000000000) : playback->end_ns;
  return session->reached_ns > least ? session->reached_ns : least;
}

static void draw_play_button(App* app, Box box) {
  static const double triangle[] = {-4, -7, 8, 0, -4, 7};
  Canvas* canvas = &app->canvas;
  const Colour colour = canvas_hit(canvas, box, HIT_KEY, GLFW_KEY_SPACE) ? BLUE : INK;
  const double x = box.x + box.width / 2;
  const double y = box.y + box.height / 2;
  if (app->paused) canvas_path(canvas, x, y, triangle, 3, 0, colour);
  for (int i = 0; i < 2 && !app->paused; i++) {
    canvas_fill(canvas, (Box){x - 5 + 7 * i, y - 6, 4, 12}, 1, colour);
  }
}

static void draw_pace(const App* app, Canvas* canvas, Box box) {
  const bool lags = app->factor > 0 && app->factor < 0.9 * app->speed;
  if (app->request->offscreen || app->paused || app->factor == 0) {
    canvas_text(canvas, box, TEXT | RIGHT, DIM, "%g× real time", app->speed);
  } else if (lags) {
    canvas_text(canvas, box, TEXT | RIGHT, AMBER, "%.2g× of %g×", app->factor, app->speed);
  } else {
    canvas_text(canvas, box, TEXT | RIGHT, DIM, "%.*f× real time", app->speed < 0.1 ? 3 : 2,
                app->factor);
  }
}

// The scenario's events stand above the track, and what was done by hand below it.
static void draw_track(App* app, Box box) {
  Canvas* canvas = &app->canvas;
  const Session* session = app->session;
  const Playback* playback = &session->playbacks[BUILD_A];
  const double per_ns = box.width / (double)ui_timeline_ns(session);
  const double now = per_ns * (double)playback->run.time_ns;
  const double y = box.y + box.height / 2;
  canvas_hit(canvas, box, HIT_TIMELINE, 0);
  canvas_fill(canvas, (Box){box.x, y - 2, box.width, 4}, 2, RAISED);
  canvas_fill(canvas, (Box){box.x, y - 2, per_ns * (double)session->reached_ns, 4}, 2,
              faded(BLUE, 0x50));
  canvas_fill(canvas, (Box){box.x, y - 2, now, 4}, 2, BLUE);
  for (int i = 0; i < playback->run.events.count; i++) {
    const Event* event = &playback->run.events.items[i];
    const bool timed = !event->after && !event->when.count;
    const int64_t time_ns = event->fired_ns == NOT_YET && timed ? event->at_ns : event->fired_ns;
    if (time_ns == NOT_YET || per_ns * (double)time_ns > box.width) continue;
    canvas_fill(canvas, (Box){round(box.x + per_ns * (double)time_ns) - 1, y - 10, 2, 5}, 0, DIM);
  }
  double last = -1;
  for (int i = 0; i < session->manual.count; i++) {
    const double x = round(per_ns * (double)session->manual.items[i].time_ns);
    if (x != last && x <= box.width)
      canvas_fill(canvas, (Box){box.x + x - 1, y + 5, 3, 5}, 0, AMBER);
    last = x;
  }
  if (!playback_is_bare(playback)) {
    canvas_fill(canvas, (Box){round(box.x + per_ns * (double)playback->end_ns), y - 8, 1, 16}, 0,
                INK);
  }
  canvas_dot(canvas, box.x + now, y, 6, INK);
}

static void ui_timeline(App* app, Box box) {
  Canvas* canvas = &app->canvas;
  draw_bar(canvas, box);
  cut_right(&box, MARGIN);
  if (!app->request->offscreen) draw_play_button(app, cut_left(&box, 40));
  canvas_text(canvas, cut_left(&box, 72), TEXT | RIGHT, INK, "%.*f s", app->paused ? 4 : 2,
              (double)session_time(app->session) / 1e9);
  draw_pace(app, canvas, cut_right(&box, 100));
  if (box.width > 60) draw_track(app, box_inset(box, 18, 0));
}

void ui_draw(App* app) {
  Canvas* canvas = &app->canvas;
  Box rest = {0, 0, canvas->width, canvas->height};
  const bool framed = !app->hides_side || !app->hides_plots;
  if (framed) ui_header(app, cut_top(&rest, HEADER));
  if (!app->hides_side && rest.width > SIDE + LEAST_VIEW) ui_side(app, cut_right(&rest, SIDE));
  if (framed) ui_timeline(app, cut_bottom(&rest, TIMELINE));
  if (!app->hides_plots && app->session->plot_count && (int)rest.height > LEAST_FOR_PLOTS) {
    ui_plots(app, cut_bottom(&rest, ui_plots_height(app, rest)));
  }
  app->view = rest;
  Box above = rest;
  if (framed || app->prompt.kind == PROMPT_CONSOLE) cut_bottom(&above, ui_console(app, rest));
  if (app->session->traffic.rings) ui_traffic(app, above);
  ui_messages(app, rest);
  if (app->prompt.kind == PROMPT_FINDER) ui_finder(app, rest);
  if (app->helps) ui_help(app, (Box){0, 0, canvas->width, canvas->height});
}
