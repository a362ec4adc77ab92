// When a table's rows were taken, and any of its columns as a function of that time.
#ifndef JCBSIM_RUNNER_LOG_TIMELINE_H_
#define JCBSIM_RUNNER_LOG_TIMELINE_H_

#include <jansson.h>

#include "runner/log/table.h"

// Rows further apart than this many usual intervals have a gap between them.
#define GAP_INTERVALS 2.5

typedef struct {
  double* times;    // by row, in seconds from the first; never falling
  double origin;    // the first row's own time
  double length;    // to the last row
  double interval;  // the median
} Timeline;

// A column's samples at rising times.
typedef struct {
  double *times, *values;
  int count;
} Samples;

// The column called time, t or the like; or -1 with an error.
int timeline_column(const CsvTable* table, Error* error);

// `unit` is what a cell of 1 stands for; if it is unknown, the cells must look like seconds. Adds
// to `notes` a sentence on each thing that is out of the ordinary. Call timeline_free even on
// failure.
bool timeline_read(Timeline* timeline, json_t* notes, const CsvTable* table, int column,
                   const Unit* unit, Error* error);
void timeline_free(Timeline* timeline);

// Leaves out empty cells, with a note, and keeps the last of rows with one time. Fails unless two
// samples remain. Call samples_free even on failure.
bool samples_read(Samples* samples, json_t* notes, const CsvTable* table, int column,
                  const Timeline* timeline, Error* error);
void samples_free(Samples* samples);

// The last sample at or before a time, or -1.
int samples_before(const Samples* samples, double time);

// On the straight line between two samples. Beyond an end, the value at that end.
double samples_at(const Samples* samples, double time);

// Adds a curve to a figure, later by `delay` and in units of `scale`. A gap in the times stays one.
void samples_draw(json_t* figure, const char* name, const Samples* samples, double delay,
                  double scale);

// Adds a sentence to a JSON array.
void notes_add(json_t* notes, const char* format, ...) __attribute__((format(printf, 2, 3)));

#endif  // JCBSIM_RUNNER_LOG_TIMELINE_H_
