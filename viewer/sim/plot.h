// The signals being plotted, with their latest samples.
#ifndef JCBSIM_VIEWER_SIM_PLOT_H_
#define JCBSIM_VIEWER_SIM_PLOT_H_

#include "runner/run/run.h"

enum { BUILD_A, BUILD_B, BUILDS };
enum { MOST_PLOTS = 16, MOST_CURVES = 6, CURVE_STEPS = 1 << 17 };

typedef struct {
  char* text;
  Expression expressions[BUILDS];  // B's is empty without a ghost, or if that lacks the signal
  float* samples[BUILDS];          // rings of CURVE_STEPS, or NULL
} PlotCurve;

// Against time, against the last of the curves, or against frequency.
typedef enum { PLOT_TIME, PLOT_XY, PLOT_SPECTRUM, PLOT_KINDS } PlotKind;

typedef struct {
  char* text;
  PlotKind kind;
  double weight;  // its share of a row's width, against its neighbours'
  PlotCurve curves[MOST_CURVES];
  int count;
} Plot;

// Reads "Y; Z", "Y; Z vs X" or "spectrum of Y; Z", in which each letter is an expression. B's run
// may be NULL. Call plot_free even on failure.
bool plot_bind(Plot* plot, const Source* source, Run* const runs[BUILDS], Error* error);
void plot_free(Plot* plot);

// Its text follows.
void plot_set_kind(Plot* plot, PlotKind kind);

// Where the last expression of a plot's text starts.
const char* plot_last_term(const char* text);

void plot_sample(Plot* plot, int build, int64_t step);

// What plots a check's signal against its target. The caller frees it.
char* plot_text_of_check(const CheckSpec* check);

#endif  // JCBSIM_VIEWER_SIM_PLOT_H_
