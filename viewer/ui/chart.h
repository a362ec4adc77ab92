// A pair of axes in a box, with a grid and labels that never touch. Only a long name is cut.
#ifndef JCBSIM_VIEWER_UI_CHART_H_
#define JCBSIM_VIEWER_UI_CHART_H_

#include "runner/signals/enumeration.h"
#include "viewer/ui/canvas.h"

typedef struct {
  double low, high;
  bool is_log;
  const char* unit;   // after each label; or NULL
  Enumeration names;  // in place of the numbers, if any of them is in range
} Axis;

typedef struct {
  Axis x, y;
  Box area;  // of the curves
} Chart;

// Before any value.
#define EMPTY_AXIS ((Axis){.low = INFINITY, .high = -INFINITY})

// Takes in a value, if it is finite.
void axis_widen(Axis* axis, double value);

// Gives it a little room. It moves by parts of the grid, and so keeps still as the values change.
void axis_round(Axis* axis);

// Sets the area to what the labels leave of the box, and draws them and the grid. False if that is
// too small.
bool chart_begin(Chart* chart, Canvas* canvas, Box box);

double chart_x(const Chart* chart, double value);
double chart_y(const Chart* chart, double value);

// The value on the x axis at a place on the canvas.
double chart_value_at(const Chart* chart, double x);

#endif  // JCBSIM_VIEWER_UI_CHART_H_
