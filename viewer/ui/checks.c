// The scenario's checks as they stand: a ring while one is being measured, a mark once it is
// decided.
#include <math.h>

#include "runner/result/result.h"
#include "runner/util/json.h"
#include "viewer/ui/ui.h"

typedef struct {
  double value;  // so far; or NAN
  bool passes, decided;
} CheckState;

static CheckState standing_of(const Playback* playback, int index) {
  const json_t* result = playback_verdict(playback);
  if (result) {
    const json_t* check = json_array_get(json_object_get(result, "checks"), (size_t)index);
    return (CheckState){number_of(check, "value"), flag_of(check, "passed"), true};
  }

  // A spectrum is too slow to take every frame.
  const Check* check = &playback->run.checks[index];
  if (!check->series.count || check->metric->needs_samples) return (CheckState){.value = NAN};
  const Verdict so_far = check_verdict(check, INT64_MAX, true);
  const Verdict sure = check_verdict(check, playback->run.sampled_ns, false);
  return (CheckState){so_far.value, so_far.passed, sure.passed || sure.failed_ns != NOT_YET};
}

void ui_count_checks(const Playback* playback, int* passed, int* failed) {
  for (int i = 0; i < playback->run.scenario.checks.count; i++) {
    const CheckState standing = standing_of(playback, i);
    *(standing.passes ? passed : failed) += standing.decided;
  }
}

static void draw_mark(Canvas* canvas, Box box, CheckState standing) {
  static const double tick[] = {-3.2, 0, -1, 2.4, 3.2, -2.4};
  static const double cross[] = {-2.6, -2.6, 2.6, 2.6, 0, 0, 2.6, -2.6, -2.6, 2.6};
  const double x = box.x + 6;
  const double y = box.y + box.height / 2;
  if (standing.decided) {
    canvas_dot(canvas, x, y, 6.5, standing.passes ? GREEN : RED);
    canvas_path(canvas, x, y, standing.passes ? tick : cross, standing.passes ? 3 : 5, 1.7, BAR);
  } else {
    canvas_dot(canvas, x, y, 6, isnan(standing.value) ? RULE : (standing.passes ? GREEN : AMBER));
    canvas_dot(canvas, x, y, 4.3, PANEL);
  }
}

// By name if it has one. The caller frees it.
static char* value_text(const Enumeration* names, double value, double scale, int digits) {
  char* name = enumeration_text(names, value, true);
  return name ? name : format_text("%.*g", digits, value / scale);
}

// As in "< 2 deg".
static void describe_limit(char* text, size_t size, const Check* check, const Enumeration* names,
                           double scale) {
  const char* unit = check->shown.text;
  const char* space = *unit ? " " : "";
  if (!isnan(check->equals)) {
    AUTO_FREE char* limit = value_text(names, check->equals, scale, 4);
    snprintf(text, size, "%s %s%s%s", check->within > 0 ? "≈" : "=", limit, space, unit);
  } else if (!isnan(check->below) && !isnan(check->above)) {
    snprintf(text, size, "in %.4g…%.4g%s%s", check->above / scale, check->below / scale, space,
             unit);
  } else {
    const bool below = !isnan(check->below);
    AUTO_FREE char* limit = value_text(names, below ? check->below : check->above, scale, 4);
    snprintf(text, size, "%s %s%s%s", below ? "<" : ">", limit, space, unit);
  }
}

static void draw_check(App* app, Box row, int index) {
  Canvas* canvas = &app->canvas;
  const Session* session = app->session;
  const Check* check = &session->playbacks[BUILD_A].run.checks[index];
  const CheckSpec* spec = check->spec;
  const CheckState standing = standing_of(&session->playbacks[BUILD_A], index);
  const bool pointed = canvas_hit(canvas, row, HIT_CHECK, index);
  if (pointed) canvas_fill(canvas, row, 0, RAISED);
  row = box_inset(row, MARGIN, 0);
  for (int build = 0; build < session->build_count; build++) {
    draw_mark(canvas, cut_left(&row, 18), standing_of(&session->playbacks[build], index));
  }

  // Under the mouse, a long name has the row to itself.
  const char* name = spec->name.text ? spec->name.text : spec->signal.text;
  const double scale = check->shown.known ? check->shown.scale : 1;
  char limit[96];
  const Enumeration names = check_value_names(check);
  describe_limit(limit, sizeof limit, check, &names, scale);
  if (!pointed || canvas_measure(canvas, TEXT, name) < row.width / 2) {
    // Values with long names leave the check's own some room, and share the rest.
    Box figures = row;
    if (names.count)
      cut_left(&figures, fmin(canvas_measure(canvas, TEXT, name) + 7, 0.4 * row.width));
    Box half = figures;
    cut_left(&half, names.count ? figures.width / 2 : 0);
    const double taken = canvas_text(canvas, half, SMALL | RIGHT, DIM, "%s", limit) + 4;
    cut_right(&row, taken);
    cut_right(&figures, taken);
    const double value = standing.value / scale;
    const Colour colour = standing.decided && !standing.passes ? RED : INK;
    const int digits = fabs(value) >= 100 || !isnan(check->equals) ? 4 : 2 + (fabs(value) >= 1);
    if (!isnan(value)) {
      AUTO_FREE char* text = value_text(&names, standing.value, scale, digits);
      cut_right(&row, canvas_text(canvas, figures, SMALL | RIGHT, colour, "%s", text) + 6);
    }
  }
  canvas_text(canvas, row, TEXT, INK, "%s", name);
}

void ui_checks(App* app, Box* rest) {
  const int count = session_run(app->session)->scenario.checks.count;
  for (int i = 0; i < count; i++) draw_check(app, cut_top(rest, ROW), i);
}
