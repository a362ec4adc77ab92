#include "viewer/sim/plot.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char SPECTRUM[] = "spectrum of ";
static const char AGAINST[] = " vs ";

static bool starts_with(const char* text, const char* start) {
  return !strncmp(text, start, strlen(start));
}

// Up to the next semicolon or AGAINST that is not in a quoted name.
static size_t term_length(const char* text) {
  const char* at = text;
  while (*at && *at != ';' && !starts_with(at, AGAINST)) {
    const char* closing = *at == '\'' ? strchr(at + 1, '\'') : NULL;
    at = (closing ? closing : at) + 1;
  }
  return (size_t)(at - text);
}

const char* plot_last_term(const char* text) {
  if (starts_with(text, SPECTRUM)) text += strlen(SPECTRUM);
  while (text[term_length(text)]) {
    text += term_length(text);
    text += *text == ';' ? 1 : strlen(AGAINST);
  }
  return text + strspn(text, " ");
}

static bool bind_curve(PlotCurve* curve, const Source* source, Run* const runs[BUILDS],
                       Error* error) {
  for (int build = 0; build < BUILDS && runs[build]; build++) {
    Expression* expression = &curve->expressions[build];
    if (expression_compile(expression, source, &runs[build]->signals, error)) {
      curve->samples[build] = allocate(CURVE_STEPS, sizeof(float));
    } else if (build == BUILD_A) {
      return false;
    }
  }
  return true;
}

bool plot_bind(Plot* plot, const Source* source, Run* const runs[BUILDS], Error* error) {
  *plot = (Plot){.text = format_text("%s", source->text), .weight = 1};
  const char* at = source->text;
  if (starts_with(at, SPECTRUM)) plot->kind = PLOT_SPECTRUM;
  int x = -1;
  for (at += plot->kind ? strlen(SPECTRUM) : 0; *(at += strspn(at, "; "));) {
    if (plot->count == MOST_CURVES) {
      return FAIL_AT(error, source, "a plot holds %d curves; split it", MOST_CURVES);
    }
    const size_t length = term_length(at);
    PlotCurve* curve = &plot->curves[plot->count++];
    Source part = *source;
    part.text = curve->text = format_text("%.*s", (int)length, at);
    if (!bind_curve(curve, &part, runs, error)) return false;
    at += length;
    if (!starts_with(at, AGAINST)) continue;
    at += strlen(AGAINST);
    if (x < 0) x = plot->count;
  }
  if (x >= 0 && (x != plot->count - 1 || plot->kind == PLOT_SPECTRUM)) {
    return FAIL_AT(
        error, source,
        "one signal follows 'vs', as in 'knee/torque vs knee/angle', and a spectrum has none");
  }
  if (x >= 0) plot->kind = PLOT_XY;
  return plot->count || FAIL_AT(error, source, "the plot is empty; name a signal");
}

void plot_set_kind(Plot* plot, PlotKind kind) {
  plot->kind = kind;
  free(plot->text);
  plot->text = format_text("%s%s", kind == PLOT_SPECTRUM ? SPECTRUM : "", plot->curves->text);
  for (int i = 1; i < plot->count; i++) {
    AUTO_FREE char* start = plot->text;
    plot->text =
        format_text("%s%s%s", start, kind == PLOT_XY && i == plot->count - 1 ? AGAINST : "; ",
                    plot->curves[i].text);
  }
}

void plot_free(Plot* plot) {
  for (PlotCurve* curve = plot->curves; curve < plot->curves + plot->count; curve++) {
    for (int build = 0; build < BUILDS; build++) {
      expression_free(&curve->expressions[build]);
      free(curve->samples[build]);
    }
    free(curve->text);
  }
  free(plot->text);
  *plot = (Plot){0};
}

void plot_sample(Plot* plot, int build, int64_t step) {
  for (PlotCurve* curve = plot->curves; curve < plot->curves + plot->count; curve++) {
    if (!curve->samples[build]) continue;
    curve->samples[build][step % CURVE_STEPS] = (float)expression_value(&curve->expressions[build]);
  }
}

char* plot_text_of_check(const CheckSpec* check) {
  const char* target = check->target.text;
  return format_text("%s%s%s", check->signal.text, target ? "; " : "", target ? target : "");
}
