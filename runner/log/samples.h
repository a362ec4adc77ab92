// A table's column as a function of time: its samples, at rising times.
#ifndef JCBSIM_RUNNER_LOG_SAMPLES_H_
#define JCBSIM_RUNNER_LOG_SAMPLES_H_

#include "runner/log/timeline.h"

typedef struct {
  double *times, *values;
  int count;
} Samples;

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

#endif  // JCBSIM_RUNNER_LOG_SAMPLES_H_
