// When a table's rows were taken.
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

// The column called time, t or the like; or -1 with an error.
int timeline_column(const CsvTable* table, Error* error);

// `unit` is what a cell of 1 stands for; if it is unknown, the cells must look like seconds. Adds
// to `notes` a sentence on each thing that is out of the ordinary. Call timeline_free even on
// failure.
bool timeline_read(Timeline* timeline, json_t* notes, const CsvTable* table, int column,
                   const Unit* unit, Error* error);
void timeline_free(Timeline* timeline);

// Between successive times that differ. Of two in the middle, the shorter.
double median_interval(const double* times, int count);

#endif  // JCBSIM_RUNNER_LOG_TIMELINE_H_
