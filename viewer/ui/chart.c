#include "viewer/ui/chart.h"

#include <math.h>
#include <stdio.h>

enum { MOST_TICKS = 40 };

static const double LABEL_HEIGHT = 14, GAP = 6;

typedef struct {
  double at[MOST_TICKS];
  char labels[MOST_TICKS][128];
  int count;
  double widest;
} Ticks;

// One, two or five times a power of ten, and no less than asked.
static double round_step(double least) {
  const double decade = pow(10, floor(log10(least)));
  if (least <= decade) return decade;
  return least <= 2 * decade ? 2 * decade : (least <= 5 * decade ? 5 : 10) * decade;
}

void axis_widen(Axis* axis, double value) {
  if (!isfinite(value)) return;
  if (value < axis->low) axis->low = value;
  if (value > axis->high) axis->high = value;
}

void axis_round(Axis* axis) {
  if (axis->low > axis->high) axis->low = axis->high = 0;
  const double size = fmax(fabs(axis->low), fabs(axis->high));
  const double pad = axis->low == axis->high ? fmax(size / 10, size > 0 ? 0 : 1) : size * 1e-6;
  const double part = round_step((axis->high - axis->low + 2 * pad) / 5) / 4;
  axis->low = floor((axis->low - pad) / part) * part;
  axis->high = ceil((axis->high + pad) / part) * part;
}

static double share_of(const Axis* axis, double value) {
  return axis->is_log ? log(value / axis->low) / log(axis->high / axis->low)
                      : (value - axis->low) / (axis->high - axis->low);
}

double chart_x(const Chart* chart, double value) {
  return chart->area.x + chart->area.width * share_of(&chart->x, value);
}

double chart_y(const Chart* chart, double value) {
  return chart->area.y + chart->area.height * (1 - share_of(&chart->y, value));
}

double chart_value_at(const Chart* chart, double x) {
  const Axis* axis = &chart->x;
  const double share = (x - chart->area.x) / chart->area.width;
  return axis->is_log ? axis->low * pow(axis->high / axis->low, share)
                      : axis->low + share * (axis->high - axis->low);
}

//---------------------------------- Ticks ---------------------------------------------------------

static void add_tick(Ticks* ticks, Canvas* canvas, const Axis* axis, double at, const char* name) {
  if (ticks->count == MOST_TICKS || at < axis->low || at > axis->high) return;
  char* label = ticks->labels[ticks->count];
  ticks->at[ticks->count++] = at;
  if (name) {
    snprintf(label, sizeof *ticks->labels, "%s", name);
  } else {
    snprintf(label, sizeof *ticks->labels, "%.10g%s%s", at + 0.0, axis->unit ? " " : "",
             axis->unit ? axis->unit : "");
  }
  ticks->widest = fmax(ticks->widest, canvas_measure(canvas, SMALL, label));
}

// No more than `most` of them, unless they are names.
static void find_ticks(Ticks* ticks, Canvas* canvas, const Axis* axis, double most) {
  ticks->count = 0;
  ticks->widest = 0;
  const size_t prefix = enumeration_prefix(&axis->names);
  for (int i = 0; i < axis->names.count; i++) {
    add_tick(ticks, canvas, axis, axis->names.values[i].value, axis->names.values[i].name + prefix);
  }
  if (ticks->count) return;
  const bool by_decades = axis->is_log && axis->high >= 10 * axis->low;
  const double low = by_decades ? log10(axis->low) : axis->low;
  const double high = by_decades ? log10(axis->high) : axis->high;
  const double step = round_step(fmax((high - low) / fmax(most, 2), by_decades));
  for (int i = 0; i < MOST_TICKS; i++) {
    const double at = (ceil(low / step) + i) * step;
    add_tick(ticks, canvas, axis, by_decades ? pow(10, at) : at, NULL);
  }
}

// Names may lie close together, and then the first gets the place.
static void draw_rows(const Chart* chart, Canvas* canvas, const Ticks* ticks, Box box) {
  const Box area = chart->area;
  double taken[MOST_TICKS];
  int count = 0;
  for (int i = 0; i < ticks->count; i++) {
    const double y = round(chart_y(chart, ticks->at[i]));
    bool is_free = true;
    for (int j = 0; j < count; j++) is_free &= fabs(y - taken[j]) >= LABEL_HEIGHT - 2;
    if (!is_free) continue;
    taken[count++] = y;
    canvas_fill(canvas, (Box){area.x, y, area.width, 1}, 0, ticks->at[i] == 0 ? RULE : RAISED);
    canvas_text(canvas, (Box){box.x, y - 8, area.x - box.x - GAP + 1, 16}, SMALL | RIGHT, DIM, "%s",
                ticks->labels[i]);
  }
}

// A label at an end moves inwards to stay whole.
static void draw_columns(const Chart* chart, Canvas* canvas, const Ticks* ticks, Box box) {
  const Box area = chart->area;
  double free_from = box.x;
  for (int i = 0; i < ticks->count; i++) {
    const double x = round(chart_x(chart, ticks->at[i]));
    const double width = fmin(canvas_measure(canvas, SMALL, ticks->labels[i]) + 1, box.width);
    const double left = fmin(x - width / 2, box.x + box.width - width);
    canvas_fill(canvas, (Box){x, area.y, 1, area.height}, 0, RAISED);
    if (left < free_from) continue;
    canvas_text(canvas, (Box){left, area.y + area.height + 4, width, 16}, SMALL, DIM, "%s",
                ticks->labels[i]);
    free_from = left + width + GAP;
  }
}

bool chart_begin(Chart* chart, Canvas* canvas, Box box) {
  Box* area = &chart->area;
  Ticks rows;
  Ticks columns;
  *area = box;
  cut_bottom(area, 22);
  cut_right(area, 10);
  if (area->height < 12) return false;
  find_ticks(&rows, canvas, &chart->y,
             fmin(area->height / LABEL_HEIGHT / 1.2, 5 + area->height / 90));

  // The margin grows in steps, so that the curves keep still as the labels change. A long name is
  // cut short before it crowds them out.
  const double widest = chart->y.names.count ? fmin(rows.widest, 0.45 * box.width) : rows.widest;
  cut_left(area, fmax(40, 10 * ceil((widest + GAP) / 10)));
  if (area->width < 20) return false;
  find_ticks(&columns, canvas, &chart->x, area->width / 40);
  find_ticks(&columns, canvas, &chart->x, fmin(area->width / fmax(columns.widest + 12, 40), 10));
  draw_rows(chart, canvas, &rows, box);
  draw_columns(chart, canvas, &columns, box);
  return true;
}
