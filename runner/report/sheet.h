// An analysis in words, tables and plots. A sheet is a report that is filled from top to bottom,
// with printf's formats, and that can be printed on the terminal too.
#ifndef JCBSIM_RUNNER_REPORT_SHEET_H_
#define JCBSIM_RUNNER_REPORT_SHEET_H_

#include "runner/report/report.h"

#define SHEET_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

json_t* sheet_new(const char* format, ...) SHEET_FORMAT(1);

// Starts a section, which has room for one table.
void sheet_heading(json_t* sheet, const char* format, ...) SHEET_FORMAT(2);

// A sentence, and a line for the user to copy.
void sheet_text(json_t* sheet, const char* format, ...) SHEET_FORMAT(2);
void sheet_code(json_t* sheet, const char* purpose, const char* format, ...) SHEET_FORMAT(3);

// A section's first row has the headings. A tab in the text separates cells.
void sheet_row(json_t* sheet, const char* format, ...) SHEET_FORMAT(2);
void sheet_cell(json_t* sheet, const char* format, ...) SHEET_FORMAT(2);

// A cell with that many significant digits, or a dash for a NaN.
void sheet_number(json_t* sheet, double value, int digits);

// Adds a figure to the section, and returns it. Only the HTML page shows figures.
json_t* sheet_plot(json_t* sheet, const char* title, const char* unit, const char* x_label,
                   const char* x_unit);

// From JSON arrays of numbers, in which null is a gap.
void sheet_curve(json_t* plot, const char* name, const json_t* x, const json_t* y);

// Ends the sheet with a sentence, and with `verdict` unless the array has warnings.
void sheet_conclude(json_t* sheet, const json_t* warnings, const char* verdict, const char* format,
                    ...) SHEET_FORMAT(4);

#endif  // JCBSIM_RUNNER_REPORT_SHEET_H_
