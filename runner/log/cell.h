// What the text of one cell means: a number, a time of day, or a heading with a unit.
#ifndef JCBSIM_RUNNER_LOG_CELL_H_
#define JCBSIM_RUNNER_LOG_CELL_H_

#include "runner/input/units.h"

// Reads a finite number whose decimal mark is `decimal`. The other mark, a space or an apostrophe
// may group its thousands.
bool cell_number(double* value, const char* text, char decimal);

// Reads 12:03:04.5, with or without an ISO date before it, as seconds.
bool cell_clock(double* seconds, const char* text);

// Empty, NaN, N/A and the like.
bool cell_is_missing(const char* text);

// Reads a unit as headings spell them: in brackets or not, and common ones in any case.
bool cell_unit(Unit* unit, const char* text);

// The length of a heading's name. What follows is its unit, as in "angle [deg]" or "time (ms)".
size_t cell_name_length(const char* heading);

// The unit that ends a name such as "time_ms", or the unknown one.
Unit cell_suffix_unit(const char* name);

// Whether a name such as "speed_dps" or "angleDeg" ends in what may be a unit other than SI.
bool cell_hints_at_unit(const char* name);

#endif  // JCBSIM_RUNNER_LOG_CELL_H_
