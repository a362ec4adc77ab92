// Gathers a run's figures as it goes: one for each check, and one for each recorded signal.
#include "runner/result/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/report/figure.h"
#include "runner/result/marks.h"
#include "runner/result/response_output.h"
#include "runner/signals/status.h"
#include "runner/util/json.h"

// All steps together fill 3.8 MB of a page.
enum { MOST_SIGNALS = 300, MOST_NAMES = 64, ALL_STEPS = 360000 };

void plots_open(Plots* plots, Run* run, int64_t end_ns) {
  const int signals = run->trace.count < MOST_SIGNALS ? run->trace.count : MOST_SIGNALS;
  *plots = (Plots){run, run->scenario.checks.count + signals, run->time_ns, 0, 0, 0, NULL};
  const int64_t samples = (end_ns > run->time_ns ? end_ns - run->time_ns : 0) / run->step_ns + 2;
  plots->stride = samples * plots->count / ALL_STEPS + 1;
  plots->steps = (size_t)(samples / plots->stride + 1);
  plots->ranges = allocate(plots->steps * (size_t)plots->count, 2 * sizeof(float));
}

void plots_free(Plots* plots) {
  free(plots->ranges);
  *plots = (Plots){0};
}

static float* ranges_of(const Plots* plots, int figure) {
  return plots->ranges + 2 * plots->steps * (size_t)figure;
}

// A check is drawn in the unit of its limits, if that is a unit of its signal.
static bool limits_apply(const Check* check) {
  return !check->metric->unit;
}

static double scale_of(const Check* check) {
  return limits_apply(check) && check->shown.known ? check->shown.scale : 1;
}

void plots_sample(Plots* plots) {
  const Run* run = plots->run;
  if (!run) return;
  const int checks = run->scenario.checks.count;
  const size_t step = (size_t)(plots->samples / plots->stride);
  if (step >= plots->steps) return;
  const bool first = plots->samples++ % plots->stride == 0;
  for (int i = 0; i < plots->count; i++) {
    const double wide = i < checks ? check_value(&run->checks[i]) / scale_of(&run->checks[i])
                                   : signal_value(run->trace.columns[i - checks]);
    const float value = fabs(wide) < 1e38 ? (float)wide : NAN;
    float* range = ranges_of(plots, i) + 2 * step;
    if (first || value < range[0] || isnan(value)) range[0] = value;
    if (first || value > range[1] || isnan(value)) range[1] = value;
  }
}

// On both sides of zero if the limit is on the size of the samples.
static void add_limit(json_t* figure, const char* list, const Check* check, double limit,
                      const char* relation) {
  const char* metric = check->metric->name;
  const double shown = limit / scale_of(check);
  AUTO_FREE char* label = format_text("%s %s %.4g", metric, relation, shown);
  figure_add_line(figure, list, shown, label);
  if (!strcmp(metric, "peak") && shown > 0) figure_add_line(figure, list, -shown, "");
}

// A span or a change is drawn from where it is counted.
static void add_relative_limits(json_t* figure, const char* list, const Check* check, double from) {
  const double limits[] = {check->below, check->above, check->equals};
  figure_add_line(figure, "limits", from / scale_of(check), "from here");
  for (int i = 0; i < COUNT_OF(limits); i++) {
    figure_add_line(figure, list, (from + limits[i]) / scale_of(check),
                    limits[i] != 0 ? "limit" : "");
  }
}

// A limit is drawn only where a sample can be held against it: across the window, or at its end. So
// a mean, an RMS, an integral and a frequency have none.
static void add_limits(json_t* figure, const Check* check) {
  const Series* series = &check->series;
  const double first = series->count ? series->first : NAN;
  const char* metric = check->metric->name;
  const bool is_final = !strcmp(metric, "final");
  if (!strcmp(metric, "peak_to_peak")) {
    add_relative_limits(figure, "limits", check, series->count ? series->min : NAN);
  } else if (!strcmp(metric, "change")) {
    add_relative_limits(figure, "end_limits", check, first);
  } else if (!strcmp(metric, "settling_time")) {
    const double band = series->band * (series->band_is_share ? fabs(first) : 1);
    figure_add_line(figure, "limits", band, "band");
    figure_add_line(figure, "limits", -band, "");
  } else if (!strcmp(metric, "overshoot")) {
    figure_add_line(figure, "limits", -first * check->below, "most overshoot");
  } else if (is_final || !strcmp(metric, "min") || !strcmp(metric, "max") ||
             !strcmp(metric, "peak")) {
    const char* list = is_final ? "end_limits" : "limits";
    add_limit(figure, list, check, check->below, "<");
    add_limit(figure, list, check, check->above, ">");
    add_limit(figure, list, check, check->equals + check->within, check->within > 0 ? "≤" : "=");
    if (check->within > 0) add_limit(figure, list, check, check->equals - check->within, "≥");
  }
}

static void add_names(json_t* figure, Enumeration names, double scale) {
  const size_t prefix = enumeration_prefix(&names);
  for (int i = 0; i < names.count && i < MOST_NAMES; i++) {
    figure_add_line(figure, "names", names.values[i].value / scale, names.values[i].name + prefix);
  }
}

static json_t* check_figure(const Check* check, const json_t* described) {
  const CheckSpec* spec = check->spec;
  const Unit* own = check->signal.unit.known ? &check->signal.unit : &check->target.unit;
  const char* unit = own->known && own->scale == 1 ? own->text : "";
  json_t* figure = figure_new(text_of(described, "name"),
                              limits_apply(check) ? check->shown.text : unit, "time", "s");
  json_object_set_new(
      figure, "subtitle",
      json_owned(spec->target.text ? format_text("%s − (%s)", spec->signal.text, spec->target.text)
                                   : format_text("%s", spec->signal.text)));
  json_object_set(figure, "window", json_object_get(described, "window"));
  figure_add_line(figure, "marks", number_of(described, "failed_at"), "fails");
  add_limits(figure, check);
  add_names(figure, check_names(check), scale_of(check));
  return figure;
}

static json_t* signal_figure(Run* run, const Signal* signal) {
  json_t* figure = figure_new(signal->name, signal->unit, "time", "s");
  json_object_set_new(figure, "minor", json_true());
  add_names(figure, signal_names(&run->signals, signal), 1);
  return figure;
}

json_t* plots_figures(const Plots* plots, const json_t* result) {
  Run* run = plots->run;
  const json_t* checks = json_object_get(result, "checks");
  const int check_count = run->scenario.checks.count;
  json_t* figures = json_array();
  for (int i = 0; i < run->scenario.responses.count; i++) {
    response_add_figures(figures, &run->responses[i]);
  }
  for (int i = 0; i < plots->count; i++) {
    if (i < check_count && run->checks[i].response) continue;
    json_t* figure = i < check_count
                         ? check_figure(&run->checks[i], json_array_get(checks, (size_t)i))
                         : signal_figure(run, run->trace.columns[i - check_count]);
    figure_add_ranges(figure, "", (double)plots->start_ns / 1e9,
                      (double)(plots->stride * run->step_ns) / 1e9, ranges_of(plots, i),
                      (size_t)((plots->samples + plots->stride - 1) / plots->stride));
    json_array_append_new(figures, figure);
  }
  log_add_figures(figures, &run->log);
  json_array_append_new(figures, figure_of_timeline(marks_of_run(run, result)));
  return figures;
}
