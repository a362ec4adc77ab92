// The plots, in rows, each with its legend and buttons.
#include "base/clamp.h"
#include "viewer/ui/curves.h"
#include "viewer/ui/ui.h"

// In points.
static const double LEGEND_ROW = 16, NARROWEST = 225, USUAL_CHART = 122, LOWEST_CHART = 70,
                    GRIP = 3;

//---------------------------------- One plot ------------------------------------------------------

// The caller frees it.
static char* reading_text(const Plot* plot, const Readings* readings, int index, int build) {
  const PlotCurve* curve = &plot->curves[index];
  const double value = readings->values[index][build];
  const Unit* unit = &curve->expressions[BUILD_A].unit;
  const char* symbol = unit->known && unit->scale == 1 ? unit->text : "";
  const char* space = *symbol ? " " : "";
  if (isnan(value)) return format_text("%s", "");
  if (plot->kind == PLOT_SPECTRUM) {
    return format_text("%.3g%s%s at %.4g Hz", value, space, symbol,
                       readings->frequencies[index][build]);
  }
  const Enumeration names = curve_names(curve, build);
  char* name = enumeration_text(&names, value, true);
  return name ? name : format_text("%.5g%s%s", value, space, symbol);
}

static int legend_rows(const App* app, const Plot* plot) {
  return plot->count * curves_build_count(app);
}

// The ghost has a row below each of A's.
static void draw_legend(App* app, Box box, const Plot* plot, const Readings* readings) {
  Canvas* canvas = &app->canvas;
  const int builds = curves_build_count(app);
  for (int i = 0; i < legend_rows(app, plot) && box.height >= LEGEND_ROW; i++) {
    const int index = i / builds;
    const int build = i % builds;
    const PlotCurve* curve = &plot->curves[index];
    const bool is_x = plot->kind == PLOT_XY && index == plot->count - 1;
    const Colour colour = is_x ? DIM : curve_colour(build, index);
    Box row = box_inset(cut_top(&box, LEGEND_ROW), 4, 0);
    cut_right(&row, 16);
    const Box swatch = cut_left(&row, 16);
    if (is_x) {
      canvas_text(canvas, swatch, SMALL | CENTRE, DIM, "x:");
    } else {
      canvas_fill(canvas, box_inset(swatch, 3, build == BUILD_B ? 6.5 : 7), 1, colour);
    }
    AUTO_FREE char* text = reading_text(plot, readings, index, build);
    const char* prefix = build == BUILD_B ? "B  " : "A  ";
    AUTO_FREE char* name = format_text("%s%s", builds > 1 ? prefix : "", curve->text);
    Box reading = row;
    cut_left(&reading, fmin(canvas_measure(canvas, SMALL, name) + 9, 0.35 * row.width));
    cut_right(&row, 8 + canvas_text(canvas, reading, SMALL | RIGHT, INK, "%s",
                                    curve->samples[build] ? text : "B lacks it"));
    canvas_text(canvas, row, SMALL, colour, "%s", name);
  }
}

// They show under the mouse.
static void draw_buttons(App* app, Box box, Box chart, int index, bool is_pointed_at) {
  static const double cross[] = {-3, -3, 3, 3, 0, 0, 3, -3, -3, 3};
  static const char* const kinds[PLOT_KINDS] = {"time", "x–y", "spectrum"};
  Canvas* canvas = &app->canvas;
  const Plot* plot = &app->session->plots[index];
  const Box closer = {box.x + box.width - 22, box.y + 4, 20, 20};
  const bool closing = canvas_hit(canvas, closer, HIT_CLOSE_PLOT, index);
  if (!is_pointed_at) return;
  canvas_path(canvas, closer.x + 10, closer.y + 10, cross, 5, 1.4, closing ? INK : DIM);
  Box bar = {chart.x, chart.y - 6, chart.width - 8, 18};
  for (int kind = PLOT_KINDS - 1; kind >= 0; kind--) {
    if (kind == PLOT_XY && plot->count < 2) continue;
    canvas_chip(canvas, &bar, RIGHT, kinds[kind], kind == (int)plot->kind, HIT_PLOT_KIND,
                index * PLOT_KINDS + kind);
  }
}

// Where there is little room, the legend gives up its last rows.
static void draw_plot(App* app, Box box, int index, int rows) {
  Canvas* canvas = &app->canvas;
  const Plot* plot = &app->session->plots[index];
  const bool is_pointed_at = canvas_hit(canvas, box, HIT_PLOT, index);
  Box chart = box_inset(box, 4, 0);
  cut_top(&chart, 6);
  const double fitting = fmax(floor((box.height - LOWEST_CHART) / LEGEND_ROW), 1);
  const Box legend = cut_top(&chart, LEGEND_ROW * fmin(rows, fitting));
  cut_top(&chart, 10);
  Readings readings;
  canvas_clip(canvas, box);
  curves_draw(&readings, app, plot, chart);
  draw_legend(app, box_inset(legend, -4, 0), plot, &readings);
  draw_buttons(app, box, chart, index, is_pointed_at);
  canvas_unclip(canvas);
}

//---------------------------------- Layout --------------------------------------------------------

static void draw_grip(App* app, Box line, HitKind kind, int index) {
  Canvas* canvas = &app->canvas;
  const Drag* grab = &app->grab;
  const bool is_held = grab->active && grab->hit.kind == kind && grab->hit.index == index;
  const bool is_lit = canvas_hit(canvas, box_inset(line, -GRIP, -GRIP), kind, index) || is_held;
  canvas_fill(canvas, is_lit ? box_inset(line, -1, -1) : line, 0, is_lit ? BLUE : BAR);
}

static int most_legend_rows(const App* app, int first, int end) {
  int rows = 1;
  for (int i = first; i < end; i++) rows = mjMAX(rows, legend_rows(app, &app->session->plots[i]));
  return rows;
}

static void draw_row(App* app, Box box, int first, int end) {
  const Plot* plots = app->session->plots;
  double weight = 0;
  double edges[MOST_PLOTS];
  for (int i = first; i < end; i++) weight += plots[i].weight;
  Box rest = box;
  for (int i = first; i < end; i++) {
    const double width = i + 1 < end ? round(box.width * plots[i].weight / weight) : rest.width;
    draw_plot(app, cut_left(&rest, width), i, most_legend_rows(app, first, end));
    edges[i] = rest.x;
  }
  for (int i = first; i + 1 < end; i++) {
    draw_grip(app, (Box){edges[i] - 1, box.y + GRIP, 1, box.height - 2 * GRIP}, HIT_PLOT_EDGE, i);
  }
  canvas_fill(&app->canvas, (Box){box.x, box.y + box.height - 1, box.width, 1}, 0, BAR);
}

static int rows_needed(const App* app, double width) {
  return (int)ceil(app->session->plot_count / fmax(floor(width / NARROWEST), 1));
}

double ui_plots_height(const App* app, Box room) {
  const int count = app->session->plot_count;
  const double row = USUAL_CHART + LEGEND_ROW * (1 + fmax(most_legend_rows(app, 0, count), 2));
  double height =
      fmin(fmax(row * rows_needed(app, room.width), room.height / 4), 0.7 * room.height);
  if (app->plots_height > 0) height = app->plots_height;
  if (app->enlarged_plot) height = fmax(height, 0.7 * room.height);
  return round(clamp(height, LOWEST_CHART + LEGEND_ROW, room.height - 40));
}

// A tall panel stacks its plots, since a plot against time needs width most.
void ui_plots(App* app, Box box) {
  const int count = app->session->plot_count;
  const int needed = mjMAX(rows_needed(app, box.width), (int)(box.height / 190));
  const int rows = mjMAX(mjMIN(mjMIN(needed, count), (int)(box.height / (LOWEST_CHART + 30))), 1);
  canvas_fill(&app->canvas, box, 0, PANEL);
  if (app->enlarged_plot) draw_row(app, box, app->enlarged_plot - 1, app->enlarged_plot);
  Box rest = box;
  for (int row = 0; row < rows && !app->enlarged_plot; row++) {
    draw_row(app, cut_top(&rest, round(rest.height / (rows - row))),
             (row * count + rows - 1) / rows, ((row + 1) * count + rows - 1) / rows);
  }
  draw_grip(app, (Box){box.x, box.y, box.width, 1}, HIT_PLOTS_TOP, 0);
}
