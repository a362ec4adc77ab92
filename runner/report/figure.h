// A plot of a report, as the JSON that report.js draws.
//
//   title, unit, x_label, x_unit   text; figures of a section with equal x_label zoom together
//   log_x, log_y                   optional
//   window                         optional [from, to], which is shaded
//   limits, end_limits             optional [{at, label}]: lines across the window, and at its end
//   marks                          optional [{at, label}]: upright lines
//   names                          optional [{at, label}]: for the values, in place of numbers
//   minor                          optional; it is the first to go if the page is too large
//   curves                         [{name, y, and either x or start and step}]
//
// x and y are base64 of little-endian floats. With start and step, y holds the lowest and the
// highest sample of each step, so no peak is lost however long the steps are. NaN is a gap.
#ifndef JCBSIM_RUNNER_REPORT_FIGURE_H_
#define JCBSIM_RUNNER_REPORT_FIGURE_H_

#include <jansson.h>

json_t* figure_new(const char* title, const char* unit, const char* x_label, const char* x_unit);

// A curve through points.
void figure_add_points(json_t* figure, const char* name, const double* x, const double* y,
                       size_t count);

// A curve of `count` pairs of lowest and highest.
void figure_add_ranges(json_t* figure, const char* name, double start, double step,
                       const float* ranges, size_t count);

// Two kinds of figure are no plots. One has a `picture`: base64 of a PNG, or "" if its title says
// why there is none. The other has a `timeline` of {at, kind, label, text}, which it takes over;
// the page lists it, and marks it in each of the section's plots against time.
json_t* figure_of_picture(const char* title, const void* png, size_t size);
json_t* figure_of_timeline(json_t* marks);

// `list` is one of those of {at, label}. A NaN adds nothing.
void figure_add_line(json_t* figure, const char* list, double at, const char* label);

// Roughly the bytes that it takes in a page.
size_t figure_size(const json_t* figure);

// Merges the steps of its longer curves, `factor` into one.
void figure_thin(json_t* figure, size_t factor);

#endif  // JCBSIM_RUNNER_REPORT_FIGURE_H_
