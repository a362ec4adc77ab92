// What floats over the 3D view: problems, notices, the size of a push, and the help.
#include <GLFW/glfw3.h>
#include <math.h>

#include "viewer/input.h"
#include "viewer/ui/ui.h"

enum { LINE = 18 };

// Takes its room off the top of `rest`. The heading may be NULL.
static void draw_message(Canvas* canvas, Box* rest, const char* heading, const char* text,
                         Colour colour) {
  const double most = fmin(620, rest->width - 60);
  const double width = heading ? most : fmin(canvas_measure(canvas, TEXT, text) + 1, most);
  const double height = canvas_paragraph(canvas, (Box){0, 0, width, LINE}, TEXT, 0, text);
  cut_top(rest, 12);
  Box box = cut_top(rest, height + (heading ? 44 : 14));
  box = box_inset(box, round((box.width - width) / 2) - 16, 0);
  canvas_fill(canvas, box, 6, heading ? faded(BAR, 0xf0) : GLASS);
  if (heading) canvas_fill(canvas, (Box){box.x, box.y, 4, box.height}, 2, colour);
  box = box_inset(box, 15, heading ? 10 : 7);
  if (heading) canvas_text(canvas, cut_top(&box, 22), TITLE, colour, "%s", heading);
  canvas_paragraph(canvas, (Box){box.x, box.y, width, LINE}, TEXT, INK, text);
}

static void draw_push(App* app, Box view) {
  Canvas* canvas = &app->canvas;
  const Run* run = session_run(app->session);
  const Action* push = manual_push_at(&app->session->manual, run->time_ns - 1);
  if (!push) return;
  char text[160];
  snprintf(text, sizeof text, "%s: %.3g N, %.2g N·m",
           mj_id2name(run->model.m, mjOBJ_BODY, push->target), mju_norm3(push->values),
           mju_norm3(push->values + 3));
  Box box = {view.x + 10, view.y + 10, canvas_measure(canvas, TEXT, text) + 24, 28};
  canvas_fill(canvas, box, 6, GLASS);
  canvas_text(canvas, box, TEXT | CENTRE, AMBER, "%s", text);
}

void ui_messages(App* app, Box view) {
  Canvas* canvas = &app->canvas;
  const Session* session = app->session;
  draw_push(app, view);
  if (*app->trouble.text) {
    draw_message(canvas, &view, "Cannot reload; this is still the last good build",
                 app->trouble.text, AMBER);
  }
  for (int build = 0; build < session->build_count; build++) {
    if (!session->playbacks[build].stopped) continue;
    draw_message(canvas, &view,
                 build == BUILD_A ? "The run has stopped; rewind, reset or rebuild"
                                  : "The ghost has stopped",
                 session->playbacks[build].problem.text, build == BUILD_A ? RED : PINK);
  }
  if (app->clock < app->notice_until) draw_message(canvas, &view, NULL, app->notice.text, INK);
}

// The right column starts with the mouse.
void ui_help(App* app, Box view) {
  enum { WIDTH = 740, HEIGHT = 424, KEYS = 128 };
  Canvas* canvas = &app->canvas;
  Box box = box_inset(view, round(fmax(view.width - (double)WIDTH, 0) / 2),
                      round(fmax(view.height - (double)HEIGHT, 0) / 2));
  canvas_fill(canvas, view, 0, faded(BAR, 0x80));
  canvas_hit(canvas, view, HIT_KEY, GLFW_KEY_F1);
  canvas_fill(canvas, box_inset(box, -1, -1), 11, RULE);
  canvas_fill(canvas, box, 10, PANEL);
  box = box_inset(box, 26, 20);
  Box columns[2] = {cut_left(&box, round(box.width / 2)), box};
  canvas_text(canvas, cut_top(&columns[0], 30), TITLE, INK, "Running");
  canvas_text(canvas, cut_top(&columns[1], 30), TITLE, INK, "Looking and pushing");
  Box* column = columns;
  for (const Binding* binding = bindings; binding->chord || binding->keys; binding++) {
    if (!binding->chord) column = &columns[1];
    if (!binding->keys) continue;
    Box row = cut_top(column, ROW + 2);
    canvas_text(canvas, cut_left(&row, KEYS), TEXT, BLUE, "%s", binding->keys);
    canvas_text(canvas, row, TEXT, INK, "%s", binding->help);
  }
}
