// Metrics: one number from the evenly spaced samples of a signal less its target.
#ifndef JCBSIM_RUNNER_RUN_METRIC_H_
#define JCBSIM_RUNNER_RUN_METRIC_H_

#include <stdbool.h>
#include <stdint.h>

#include "runner/util/spectrum.h"

// Running totals. Set the first block and zero the rest.
typedef struct {
  double period;       // between samples
  double band;         // for the settling time
  bool band_is_share;  // of the first sample's size
  bool keeps_samples;

  int64_t count;
  int64_t unsettled;  // samples up to and including the last one outside the band
  double first, last, min, max, sum, sum_of_squares;
  double* samples;         // up to SPECTRUM_BLOCK of them
  LongSpectrum* spectrum;  // in their place, once there are more
} Series;

void series_add(Series* series, double value);
void series_free(Series* series);

typedef struct {
  const char* name;
  double (*value)(const Series* series);  // of at least one sample; NAN where it has none
  const char* unit;                       // NULL for the signal's own, "" for an unknown one
  const char* undefined;                  // why the value may be NAN
  bool needs_target, needs_samples;
  int quantity;  // not 0 for one that reads a frequency response, whose only sample that reading is
  const char* help;  // NULL where the name says it all
} Metric;

// Ends with a zero entry.
extern const Metric metrics[];

#endif  // JCBSIM_RUNNER_RUN_METRIC_H_
