#include "viewer/ui/curves.h"

#include "runner/signals/status.h"
#include "runner/util/spectrum.h"
#include "viewer/ui/chart.h"

// cairo is slow to stroke a long path that crosses itself.
enum { MOST_POINTS = 5000, POINTS_A_STROKE = 50 };

// How far a spectrum's axis reaches below its peak.
static const double SPECTRUM_DEPTH = 1e-5;

// One build's samples of a curve, for the steps from `first` up to `end`.
typedef struct {
  const float* samples;
  int64_t first, end;
  int curve, build;
} Stretch;

typedef struct {
  Canvas* canvas;
  Readings* readings;
  const Plot* plot;
  Chart chart;
  Box box;
  double step_seconds;
  Stretch stretches[MOST_CURVES * BUILDS];  // B lies under A, and the first curve on top of all
  int count;
} Drawing;

int curves_build_count(const App* app) {
  return app->view3d.hides_ghost ? 1 : app->session->build_count;
}

// A's colours are cold, and the ghost's warm.
Colour curve_colour(int build, int curve) {
  static const Colour colours[BUILDS][MOST_CURVES] = {
      {BLUE, 0x7ee0a0ffU, 0xc9a8ffffU, INK, 0x2fd4d4ffU, 0x8b95a5ffU},
      {PINK, 0xff9440ffU, 0xf2e24affU, 0xf0453cffU, 0xffc9b0ffU, 0xb08040ffU}};
  return colours[build][curve];
}

Enumeration curve_names(const PlotCurve* curve, int build) {
  const Expression* expression = &curve->expressions[build];
  const Signal* signal = curve->samples[build] ? expression_sole_signal(expression) : NULL;
  return signal ? signal_names(expression->signals, signal) : (Enumeration){0};
}

static double sample_at(const Stretch* stretch, int64_t step) {
  return step >= stretch->first && step < stretch->end ? stretch->samples[step % CURVE_STEPS] : NAN;
}

static void widen(Axis* axis, const Stretch* stretch, int64_t from, int64_t to) {
  for (int64_t step = from; step < to; step++)
    axis_widen(axis, stretch->samples[step % CURVE_STEPS]);
}

// The ghost's line is wider, so that it shows as a rim where the builds agree.
static void stroke(const Drawing* drawing, const Stretch* stretch) {
  canvas_colour(drawing->canvas, curve_colour(stretch->build, stretch->curve));
  cairo_set_line_width(drawing->canvas->pen, stretch->build == BUILD_B ? 2.4 : 1.3);
  cairo_stroke(drawing->canvas->pen);
}

static bool is_pointed_at(const Drawing* drawing) {
  return box_holds(drawing->chart.area, drawing->canvas->mouse_x, drawing->canvas->mouse_y);
}

static void draw_cursor(const Drawing* drawing, double value) {
  const Box area = drawing->chart.area;
  canvas_fill(drawing->canvas,
              (Box){round(chart_x(&drawing->chart, value)), area.y, 1, area.height}, 0, DIM);
}

static void read_at(const Drawing* drawing, int64_t step) {
  for (const Stretch* own = drawing->stretches; own < drawing->stretches + drawing->count; own++) {
    drawing->readings->values[own->curve][own->build] = sample_at(own, step);
  }
}

// Those of the first `count` curves, if they all have the same.
static Enumeration shared_names(const Plot* plot, int count) {
  const Enumeration names = curve_names(plot->curves, BUILD_A);
  for (int i = 1; i < count; i++) {
    const Enumeration other = curve_names(&plot->curves[i], BUILD_A);
    if (!enumerations_equal(&names, &other)) return (Enumeration){0};
  }
  return names;
}

//---------------------------------- Against time --------------------------------------------------

// Each column of pixels shows the least and the most of its samples, so that a spike of one step is
// never lost. Columns are fixed in time, so that a curve does not shimmer as it scrolls.
static void trace_columns(const Drawing* drawing, const Stretch* stretch, int64_t steps) {
  const Chart* chart = &drawing->chart;
  cairo_t* pen = drawing->canvas->pen;
  const int64_t each = (int64_t)ceil((double)steps / chart->area.width / drawing->canvas->scale);
  for (int64_t step = stretch->first, next = 0; step < stretch->end; step = next) {
    Axis column = EMPTY_AXIS;
    next = mjMIN((step / each + 1) * each, stretch->end);
    widen(&column, stretch, step, next);
    if (column.low > column.high) {
      cairo_new_sub_path(pen);
      continue;
    }
    const bool rises = sample_at(stretch, step) < sample_at(stretch, next - 1);
    cairo_line_to(pen, chart_x(chart, (double)step * drawing->step_seconds),
                  chart_y(chart, rises ? column.low : column.high));
    cairo_line_to(pen, chart_x(chart, (double)(next - 1) * drawing->step_seconds),
                  chart_y(chart, rises ? column.high : column.low));
  }
  stroke(drawing, stretch);
}

static void draw_in_time(Drawing* drawing, int64_t left, int64_t steps, int64_t last) {
  Chart* chart = &drawing->chart;
  chart->x = (Axis){.low = (double)left * drawing->step_seconds,
                    .high = (double)(left + steps) * drawing->step_seconds,
                    .unit = "s"};
  chart->y.names = shared_names(drawing->plot, drawing->plot->count);
  for (const Stretch* own = drawing->stretches; own < drawing->stretches + drawing->count; own++) {
    widen(&chart->y, own, own->first, own->end);
  }
  axis_round(&chart->y);
  if (!chart_begin(chart, drawing->canvas, drawing->box)) return;
  for (int i = 0; i < drawing->count; i++) trace_columns(drawing, &drawing->stretches[i], steps);
  if (!is_pointed_at(drawing)) return;
  const double time = chart_value_at(chart, drawing->canvas->mouse_x);
  const int64_t step = mjMIN(llround(time / drawing->step_seconds), last);
  draw_cursor(drawing, (double)step * drawing->step_seconds);
  read_at(drawing, step);
}

//---------------------------------- Against a signal ----------------------------------------------

// It ends in a dot, at the present.
static void trace_path(const Drawing* drawing, const Stretch* x, const Stretch* y) {
  const Chart* chart = &drawing->chart;
  cairo_t* pen = drawing->canvas->pen;
  const int64_t each = (y->end - y->first) / MOST_POINTS + 1;
  double across = NAN;
  double down = NAN;
  for (int64_t step = y->first / each * each, count = 1; step < y->end + each; step += each) {
    across = chart_x(chart, sample_at(x, mjMIN(step, y->end - 1)));
    down = chart_y(chart, sample_at(y, mjMIN(step, y->end - 1)));
    if (!isfinite(across + down)) {
      cairo_new_sub_path(pen);
      continue;
    }
    cairo_line_to(pen, across, down);
    if (count++ % POINTS_A_STROKE) continue;
    stroke(drawing, y);
    cairo_move_to(pen, across, down);
  }
  stroke(drawing, y);
  if (!isfinite(across + down)) return;
  canvas_dot(drawing->canvas, across, down, 4.5, PANEL);
  canvas_dot(drawing->canvas, across, down, 3, curve_colour(y->build, y->curve));
}

// The last curve is x.
static void draw_against(Drawing* drawing) {
  Chart* chart = &drawing->chart;
  const int last = drawing->plot->count - 1;
  const Stretch* x[BUILDS] = {0};
  for (const Stretch* own = drawing->stretches; own < drawing->stretches + drawing->count; own++) {
    widen(own->curve == last ? &chart->x : &chart->y, own, own->first, own->end);
    if (own->curve == last) x[own->build] = own;
  }
  chart->y.names = shared_names(drawing->plot, last);
  axis_round(&chart->x);
  axis_round(&chart->y);
  if (!chart_begin(chart, drawing->canvas, drawing->box)) return;
  for (const Stretch* own = drawing->stretches; own < drawing->stretches + drawing->count; own++) {
    if (own->curve != last && x[own->build]) trace_path(drawing, x[own->build], own);
  }
}

//---------------------------------- Spectra -------------------------------------------------------

typedef struct {
  double* amplitudes;  // or NULL
  size_t count;
  double hz;  // between them
} Spectrum;

// Of the samples since the last gap.
static Spectrum spectrum_of(const Stretch* stretch, double step_seconds) {
  int64_t first = stretch->end;
  while (isfinite(sample_at(stretch, first - 1))) first--;
  const size_t count = (size_t)(stretch->end - first);
  AUTO_FREE double* samples = allocate(count, sizeof *samples);
  for (size_t i = 0; i < count; i++) samples[i] = sample_at(stretch, first + (int64_t)i);
  Spectrum spectrum = {0};
  spectrum.amplitudes = spectrum_amplitudes(&spectrum.count, samples, count);
  spectrum.hz = 0.5 / step_seconds / ((double)spectrum.count - 1);
  return spectrum;
}

// Each column of pixels shows its highest amplitude. The reading is that of the mouse's column, or
// else the highest of all.
static void trace_spectrum(const Drawing* drawing, const Stretch* stretch, const Spectrum* own) {
  const Chart* chart = &drawing->chart;
  double* value = &drawing->readings->values[stretch->curve][stretch->build];
  double* frequency = &drawing->readings->frequencies[stretch->curve][stretch->build];
  double nearest = INFINITY;
  for (size_t i = (size_t)ceil(chart->x.low / own->hz); i < own->count;) {
    const double end = chart_value_at(chart, chart_x(chart, (double)i * own->hz) + 1) / own->hz;
    size_t top = i;
    for (i++; i < own->count && (double)i < end; i++) {
      if (own->amplitudes[i] > own->amplitudes[top]) top = i;
    }
    const double x = chart_x(chart, (double)top * own->hz);
    const double amplitude = own->amplitudes[top];
    cairo_line_to(drawing->canvas->pen, x, chart_y(chart, fmax(amplitude, chart->y.low)));
    const double distance =
        is_pointed_at(drawing) ? fabs(x - drawing->canvas->mouse_x) : -amplitude;
    if (distance >= nearest) continue;
    nearest = distance;
    *value = amplitude;
    *frequency = (double)top * own->hz;
  }
  stroke(drawing, stretch);
}

// From the frequency of which the time shown holds one cycle.
static void draw_spectra(Drawing* drawing, int64_t steps) {
  Chart* chart = &drawing->chart;
  Spectrum spectra[MOST_CURVES * BUILDS] = {0};
  double peak = 0;
  read_at(drawing, -1);
  for (int i = 0; i < drawing->count; i++) {
    spectra[i] = spectrum_of(&drawing->stretches[i], drawing->step_seconds);
    for (size_t j = 0; j < spectra[i].count; j++) peak = fmax(peak, spectra[i].amplitudes[j]);
  }
  const double top = peak > 0 ? pow(10, ceil(2 * log10(peak)) / 2) : 1;
  chart->x = (Axis){
      1 / drawing->step_seconds / (double)steps, 0.5 / drawing->step_seconds, true, "Hz", {0}};
  chart->y = (Axis){.low = top * SPECTRUM_DEPTH, .high = top, .is_log = true};
  const bool has_room = chart_begin(chart, drawing->canvas, drawing->box);
  for (int i = 0; i < drawing->count; i++) {
    if (has_room && spectra[i].count) trace_spectrum(drawing, &drawing->stretches[i], &spectra[i]);
    free(spectra[i].amplitudes);
  }
  if (has_room && is_pointed_at(drawing)) {
    draw_cursor(drawing, chart_value_at(chart, drawing->canvas->mouse_x));
  }
}

void curves_draw(Readings* readings, App* app, const Plot* plot, Box box) {
  const Session* session = app->session;
  const int64_t step_ns = session->playbacks[BUILD_A].run.step_ns;
  const int64_t steps = session->span_ns / step_ns;
  const int64_t now = session_time(session) / step_ns;
  const int64_t left = mjMAX(now - steps, 0);
  Drawing drawing = {.canvas = &app->canvas,
                     .readings = readings,
                     .plot = plot,
                     .chart = {.x = EMPTY_AXIS, .y = EMPTY_AXIS},
                     .box = box,
                     .step_seconds = (double)step_ns / 1e9};
  for (int build = curves_build_count(app) - 1; build >= 0; build--) {
    const int64_t end = mjMIN(session->playbacks[build].run.time_ns / step_ns, session->end_step);
    for (int i = plot->count - 1; i >= 0; i--) {
      const float* samples = plot->curves[i].samples[build];
      readings->values[i][build] = readings->frequencies[i][build] = NAN;
      if (!samples) continue;
      const int64_t first = mjMAX(left, session->first_step);
      drawing.stretches[drawing.count++] = (Stretch){samples, first, mjMAX(end, first), i, build};
    }
  }
  const int64_t last = mjMIN(now, session->end_step) - 1;
  read_at(&drawing, last);
  if (plot->kind == PLOT_TIME) draw_in_time(&drawing, left, steps, last);
  if (plot->kind == PLOT_XY) draw_against(&drawing);
  if (plot->kind == PLOT_SPECTRUM) draw_spectra(&drawing, steps);
}
