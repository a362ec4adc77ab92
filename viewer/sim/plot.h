// The signals being plotted, with their latest samples.
#ifndef JCBSIM_VIEWER_SIM_PLOT_H_
#define JCBSIM_VIEWER_SIM_PLOT_H_

#include "runner/run/run.h"

enum { BUILD_A, BUILD_B, BUILDS };
enum { MOST_PLOTS = 4, MOST_CURVES = 4, CURVE_STEPS = 1 << 17 };

typedef struct {
  char* text;
  Expression expressions[BUILDS];  // B's is empty without a ghost, or if that lacks the signal
  float* samples[BUILDS];          // rings of CURVE_STEPS, or NULL
} PlotCurve;

typedef struct {
  char* text;
  PlotCurve curves[MOST_CURVES];
  int count;
} Plot;

// Reads expressions that are parted by semicolons. B's run may be NULL. Call plot_free even on
// failure.
bool plot_bind(Plot* plot, const Source* source, Run* const runs[BUILDS], Error* error);
void plot_free(Plot* plot);

void plot_sample(Plot* plot, int build, int64_t step);

// What plots a check's signal against its target. The caller frees it.
char* plot_text_of_check(const CheckSpec* check);

#endif  // JCBSIM_VIEWER_SIM_PLOT_H_
