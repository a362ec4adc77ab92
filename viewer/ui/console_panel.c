// The two prompts: the console with what was said on it, and the finder of signals.
#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

#include "runner/signals/status.h"
#include "viewer/ui/ui.h"

enum { LINE = 17, QUIET_LINES = 3, OPEN_LINES = 14, HELP_LINES = 8 };

static void draw_typing(App* app, Box box, const char* hint) {
  Canvas* canvas = &app->canvas;
  const Prompt* prompt = &app->prompt;
  char before[PROMPT_SIZE];
  snprintf(before, sizeof before, "%.*s", prompt->cursor, prompt->text);
  const double cursor = canvas_measure(canvas, MONO, before);
  const double shift = fmax(cursor + 4 - box.width, 0);
  canvas_clip(canvas, box);
  canvas_text(canvas, (Box){box.x - shift, box.y, 1e4, box.height}, MONO, INK, "%s", prompt->text);
  canvas_fill(canvas, (Box){box.x + cursor - shift, box.y + box.height / 2 - 7, 1.5, 15}, 0, BLUE);
  if (!*prompt->text) canvas_text(canvas, box_inset(box, 6, 0), TEXT, DIM, "%s", hint);
  canvas_unclip(canvas);
}

//---------------------------------- Console -------------------------------------------------------

typedef struct {
  int64_t time_ns;
  const char* board;
  const char* text;
  Colour colour;
} Line;

// The latest lines, in time order.
typedef struct {
  Line lines[OPEN_LINES];
  int count, most;
  Pile kept;
} Log;

static void offer(Log* log, Line line) {
  int at = log->count;
  while (at > 0 && log->lines[at - 1].time_ns > line.time_ns) at--;
  if (log->count < log->most) {
    for (int i = log->count++; i > at; i--) log->lines[i] = log->lines[i - 1];
    log->lines[at] = line;
  } else if (at > 0) {
    for (int i = 0; i < at - 1; i++) log->lines[i] = log->lines[i + 1];
    log->lines[at - 1] = line;
  }
}

// Of a slider's many lines only the last of a row is shown.
static void gather(Log* log, const Session* session) {
  const Run* run = &session->playbacks[BUILD_A].run;
  const Model* model = &run->model;
  const int count = manual_count_until(&session->manual, run->time_ns);
  for (int i = 0; i < count; i++) {
    const Action* action = &session->manual.items[i];
    const bool followed =
        action->slider >= 0 && i + 1 < count && action[1].slider == action->slider;
    if (!*action->text || followed) continue;
    const char* board = jcbsim_device(model->m, model->d, action->target).name;
    offer(log, (Line){action->time_ns, board, action->text, AMBER});
  }
  for (const Event* event = run->events.items; event < run->events.items + run->events.count;
       event++) {
    const EventSpec* spec = event->spec;
    if (event->fired_ns == NOT_YET) continue;
    if (spec->send.text)
      offer(log, (Line){event->fired_ns, spec->board.text, spec->send.text, BLUE});
    if (!spec->text.text) continue;
    char* first_line = format_text("%.*s", (int)strcspn(spec->text.text, "\r\n"), spec->text.text);
    offer(log, (Line){event->fired_ns, spec->bus.text, pile_keep(&log->kept, first_line), BLUE});
  }
  for (int i = 0; i < run->transcript.count; i++) {
    const PrintedLine* line = &run->transcript.lines[i];
    offer(log, (Line){line->time_ns, line->board, line->text, INK});
  }

  // A menu's prompt does not end its line.
  for (int i = 0; i < run->transcript.reader_count; i++) {
    const ConsoleReader* reader = &run->transcript.readers[i];
    if (reader->uart < 0 || !reader->length || !transcript_is_text(reader)) continue;
    char* text = pile_keep(&log->kept, format_text("%.*s", (int)reader->length, reader->line));
    offer(log, (Line){run->time_ns, reader->name, text, INK});
  }
  if (*session->refusal.text && session->refused_ns <= run->time_ns) {
    const char* board = jcbsim_device(model->m, model->d, session->refuser).name;
    offer(log, (Line){session->refused_ns, board, session->refusal.text, RED});
  }
}

static double indent_of(Canvas* canvas, const Line* line) {
  return 67 + canvas_measure(canvas, MONO, line->board) + canvas_measure(canvas, MONO, ">");
}

// A long line wraps, since its end may say why the robot stopped.
static double height_of(Canvas* canvas, double width, const Line* line) {
  const Box text = {0, 0, fmax(width - indent_of(canvas, line), 100), LINE};
  return fmax(canvas_paragraph(canvas, text, MONO, 0, line->text), LINE);
}

static void draw_line(Canvas* canvas, Box box, const Line* line) {
  const double indent = indent_of(canvas, line);
  Box row = {box.x, box.y, box.width, LINE};
  canvas_text(canvas, cut_left(&row, 50), MONO | RIGHT, DIM, "%.3f", (double)line->time_ns / 1e9);
  cut_left(&row, 10);
  const bool heard = line->colour == INK || line->colour == RED;
  canvas_text(canvas, row, MONO, DIM, "%s%s", line->board, heard ? ":" : ">");
  canvas_paragraph(canvas, (Box){box.x + indent, box.y, fmax(box.width - indent, 100), LINE}, MONO,
                   line->colour, line->text);
}

static void draw_input(App* app, Box row) {
  const Run* run = session_run(app->session);
  const char* board = jcbsim_device(run->model.m, run->model.d, app->prompt.board).name;
  cut_left(&row, 60);
  cut_left(&row, 7 + canvas_text(&app->canvas, row, MONO, AMBER, "%s>", board));
  if (app->prompt.kind == PROMPT_CONSOLE) {
    const bool others = prompt_next_console(app->session, app->prompt.board) != app->prompt.board;
    if (prompt_is_for_uart(&app->prompt, app->session)) {
      cut_right(&row, 8 + canvas_text(&app->canvas, row, SMALL | RIGHT, DIM, "%s (Shift+Tab)",
                                      line_endings[app->prompt.ending].name));
    }
    draw_typing(app, row, others ? "Tab now for another board or UART" : "");
  } else {
    canvas_text(&app->canvas, row, TEXT, DIM, "Enter to type a line");
  }
}

// What the board says of the line so far, the words that may come next, and the keys. Returns
// the height.
static double draw_hints(App* app, Box box, bool measures) {
  Canvas* canvas = &app->canvas;
  const Completion* completion = &app->prompt.completion;
  Error words = {""};
  for (int i = 0; i < completion->count; i++) {
    error_append(&words, "%s%s", i ? "   " : "", completion->words[i]);
  }
  const char* end = completion->help.text;
  for (int i = 0; i < HELP_LINES && *end; i++) end += strcspn(end + 1, "\n") + 1;
  AUTO_FREE char* help = format_text("%.*s%s", (int)(end - completion->help.text),
                                     completion->help.text, *end ? " …" : "");
  Box line = {box.x, box.y + 9, fmax(box.width, 100), LINE};
  line.y += canvas_paragraph(canvas, line, MONO, measures ? 0 : DIM, help);
  line.y += canvas_paragraph(canvas, line, MONO, measures ? 0 : GREEN, words.text);
  if (measures) return line.y + line.height - box.y;
  canvas_fill(canvas, (Box){box.x, box.y + 4, box.width, 1}, 0, RULE);
  canvas_text(canvas, line, SMALL, DIM, "%sEnter sends, Up recalls, Esc closes.",
              completion->count ? "Tab completes, " : "");
  return line.y + line.height - box.y;
}

double ui_console(App* app, Box view) {
  Canvas* canvas = &app->canvas;
  const bool open = app->prompt.kind == PROMPT_CONSOLE;
  const bool typable = !app->request->offscreen && app->prompt.board >= 0;
  Log log = {.most = open ? mjMIN(OPEN_LINES, (int)view.height / LINE / 2 + 1) : QUIET_LINES};
  gather(&log, app->session);
  if (!log.count && !typable) return 0;

  // It is as wide as its lines need, up to a limit.
  double width = open ? 640 : (typable ? 250 : 0);
  for (const Line* line = log.lines; line < log.lines + log.count; line++) {
    width = fmax(width, 100 + canvas_measure(canvas, MONO, line->board) +
                            canvas_measure(canvas, MONO, line->text));
  }
  width = fmin(fmin(width, open ? 640 : 520), view.width - 20);
  const double hints = open ? draw_hints(app, (Box){0, 0, width - 20, 0}, true) : 0;
  double height = LINE * typable + 12 + hints;
  for (int i = 0; i < log.count; i++) height += height_of(canvas, width - 20, &log.lines[i]);
  Box box = {view.x + 10, view.y + view.height - height - 10, width, height};
  canvas_fill(canvas, box, 6, open ? faded(BAR, 0xf4) : GLASS);
  canvas_hit(canvas, box, HIT_KEY, GLFW_KEY_ENTER);
  box = box_inset(box, 10, 6);
  for (const Line* line = log.lines; line < log.lines + log.count; line++) {
    draw_line(canvas, cut_top(&box, height_of(canvas, width - 20, line)), line);
  }
  if (open) draw_hints(app, cut_top(&box, hints), false);
  if (typable) draw_input(app, cut_bottom(&box, LINE));
  pile_free(&log.kept);
  return height + 10;
}

//---------------------------------- Finder --------------------------------------------------------

static void draw_match(App* app, Box row, int index) {
  Canvas* canvas = &app->canvas;
  const Signal* signal = app->prompt.matches[index];
  if (canvas_hit(canvas, row, HIT_MATCH, index) || index == app->prompt.choice) {
    canvas_fill(canvas, row, 4, index == app->prompt.choice ? faded(BLUE, 0x48) : RAISED);
  }
  row = box_inset(row, 8, 0);
  const Enumeration names = signal_names(&session_run(app->session)->signals, signal);
  AUTO_FREE char* value = enumeration_text(&names, signal_value(signal), false);
  if (!value)
    value = format_text("%.5g %s", signal_value(signal), signal->unit ? signal->unit : "");
  Box half = row;
  cut_left(&half, row.width / 2);
  cut_right(&row, 10 + canvas_text(canvas, half, SMALL | RIGHT, DIM, "%s", value));
  canvas_text(canvas, row, MONO, INK, "%s", signal->name);
}

void ui_finder(App* app, Box view) {
  Canvas* canvas = &app->canvas;
  const Prompt* prompt = &app->prompt;
  const int shown = mjMIN(prompt->match_count, MOST_MATCHES);
  const double width = fmin(560, view.width - 20);
  const Box line = {0, 0, width - 32, LINE};
  const double failure = canvas_paragraph(canvas, line, TEXT, 0, prompt->error.text);
  Box box = {view.x + round((view.width - width) / 2), view.y + 16, width,
             92 + ROW * mjMAX(shown, 1) + failure};
  canvas_fill(canvas, box_inset(box, -1, -1), 9, RULE);
  canvas_fill(canvas, box, 8, PANEL);
  box = box_inset(box, 8, 8);
  const Box input = cut_top(&box, 30);
  canvas_fill(canvas, input, 5, BAR);
  draw_typing(app, box_inset(input, 8, 0), "Words of a signal's name, or an expression");
  cut_top(&box, 6);
  for (int i = 0; i < shown; i++) draw_match(app, cut_top(&box, ROW), i);
  box = box_inset(box, 8, 0);
  if (!shown) {
    canvas_text(canvas, cut_top(&box, ROW), TEXT, AMBER, "No signal matches '%s'.",
                plot_last_term(prompt->text));
  }
  canvas_paragraph(canvas, (Box){box.x, box.y, line.width, LINE}, TEXT, RED, prompt->error.text);
  canvas_text(canvas, cut_bottom(&box, 18), SMALL, DIM,
              "Write Y; Z for two curves, Y vs X for one against another, or spectrum of Y.");
  const Box footer = cut_bottom(&box, 18);
  if (shown) {
    canvas_text(canvas, footer, SMALL, DIM, "%d match%s. Enter plots, Tab completes, Esc closes.",
                prompt->match_count, prompt->match_count == 1 ? "" : "es");
  } else {
    canvas_text(canvas, footer, SMALL, DIM, "Enter tries it as an expression, Esc closes.");
  }
}
