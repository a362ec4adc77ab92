// The curves of one plot: against time, against another signal, or as spectra.
#ifndef JCBSIM_VIEWER_UI_CURVES_H_
#define JCBSIM_VIEWER_UI_CURVES_H_

#include "viewer/app.h"

// What the legend shows: each curve's value under the mouse, or else now or at its peak.
typedef struct {
  double values[MOST_CURVES][BUILDS];       // NAN where there is none
  double frequencies[MOST_CURVES][BUILDS];  // in a spectrum
} Readings;

// How many builds the plots show.
int curves_build_count(const App* app);

Colour curve_colour(int build, int curve);

// The names of a curve's values, if it is one signal that has any.
Enumeration curve_names(const PlotCurve* curve, int build);

void curves_draw(Readings* readings, App* app, const Plot* plot, Box box);

#endif  // JCBSIM_VIEWER_UI_CURVES_H_
