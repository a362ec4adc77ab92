#include "runner/run/metric.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/run/response/curve.h"

static void keep_sample(Series* series, double value) {
  if (series->count < SPECTRUM_BLOCK) {
    series->samples = grow(series->samples, (int)series->count, sizeof value);
    series->samples[series->count] = value;
    return;
  }
  if (!series->spectrum) {
    series->spectrum = allocate(1, sizeof *series->spectrum);
    for (int i = 0; i < SPECTRUM_BLOCK; i++)
      long_spectrum_add(series->spectrum, series->samples[i]);
    free(series->samples);
    series->samples = NULL;
  }
  long_spectrum_add(series->spectrum, value);
}

void series_add(Series* series, double value) {
  if (series->count == 0) series->first = series->min = series->max = value;
  if (series->keeps_samples) keep_sample(series, value);
  series->count++;
  series->last = value;
  if (value < series->min) series->min = value;
  if (value > series->max) series->max = value;
  series->sum += value;
  series->sum_of_squares += value * value;
  const double band = series->band * (series->band_is_share ? fabs(series->first) : 1);
  if (fabs(value) > band) series->unsettled = series->count;
}

void series_free(Series* series) {
  free(series->samples);
  free(series->spectrum);
  series->samples = NULL;
  series->spectrum = NULL;
}

// clang-format off
static double least(const Series* s) { return s->min; }
static double greatest(const Series* s) { return s->max; }
static double peak(const Series* s) { return fmax(fabs(s->min), fabs(s->max)); }
static double mean(const Series* s) { return s->sum / (double)s->count; }
static double rms(const Series* s) { return sqrt(s->sum_of_squares / (double)s->count); }
static double final(const Series* s) { return s->last; }
static double change(const Series* s) { return s->count < 2 ? NAN : s->last - s->first; }
static double peak_to_peak(const Series* s) { return s->count < 2 ? NAN : s->max - s->min; }
// clang-format on

// By the trapezoid rule.
static double integral(const Series* s) {
  return s->count < 2 ? NAN : s->period * (s->sum - (s->first + s->last) / 2);
}

// The step is the distance from the target at the first sample.
static double overshoot(const Series* s) {
  if (s->first == 0) return NAN;
  return fmax(0, (s->first < 0 ? s->max : -s->min) / fabs(s->first));
}

// A band that is a share of no step is no band.
static double settling_time(const Series* s) {
  return s->unsettled == s->count || (s->band_is_share && s->first == 0)
             ? NAN
             : (double)s->unsettled * s->period;
}

static double dominant_frequency(const Series* s) {
  if (!s->spectrum) return spectrum_peak(s->samples, (size_t)s->count) / s->period;
  const bool whole = s->spectrum->count == s->count && s->count <= SPECTRUM_LONGEST;
  return whole ? long_spectrum_peak(s->spectrum) / s->period : NAN;
}

static const char ONE_SAMPLE[] = "its window has one sample, and it needs two; or it overflows";

const Metric metrics[] = {
    {.name = "min", .value = least},
    {.name = "max", .value = greatest},
    {.name = "peak", .value = peak, .help = "the greatest magnitude"},
    {.name = "mean", .value = mean},
    {.name = "rms", .value = rms},
    {.name = "final", .value = final},
    {.name = "change",
     .value = change,
     .undefined = ONE_SAMPLE,
     .help = "the last sample less the first"},
    {.name = "peak_to_peak", .value = peak_to_peak, .undefined = ONE_SAMPLE},
    {.name = "integral", .value = integral, .unit = "", .undefined = ONE_SAMPLE},
    {.name = "overshoot",
     .value = overshoot,
     .unit = "%",
     .undefined = "the window starts on the target, so there is no step",
     .needs_target = true,
     .help = "how far it passes the target, as a share of its distance at the window's start"},
    {.name = "settling_time",
     .value = settling_time,
     .unit = "s",
     .undefined = "it has not settled when the window ends, or there is no step",
     .needs_target = true,
     .help = "from the window's start until it stays within `band`"},
    {.name = "dominant_frequency",
     .value = dominant_frequency,
     .unit = "Hz",
     .undefined = "no oscillation with two cycles in a window of up to a billion samples",
     .needs_samples = true,
     .help = "of the highest peak in the detrended spectrum; needs two cycles"},
    {.name = "bandwidth",
     .value = final,
     .unit = "Hz",
     .quantity = QUANTITY_BANDWIDTH,
     .help = "where the gain is first 3 dB below that at `from`; of a loop, when closed"},
    {.name = "peak_gain",
     .value = final,
     .unit = "dB",
     .quantity = QUANTITY_PEAK_GAIN,
     .help = "in dB; of a loop, when closed"},
    {.name = "resonance", .value = final, .unit = "Hz", .quantity = QUANTITY_RESONANCE},
    {.name = "antiresonance", .value = final, .unit = "Hz", .quantity = QUANTITY_ANTIRESONANCE},
    {.name = "crossover",
     .value = final,
     .unit = "Hz",
     .quantity = QUANTITY_CROSSOVER,
     .help = "where a loop has 0 dB; of several, the one with the least margin"},
    {.name = "phase_margin",
     .value = final,
     .unit = "deg",
     .quantity = QUANTITY_PHASE_MARGIN,
     .help = "the least shift, either way, that makes a loop unstable"},
    {.name = "phase_crossover", .value = final, .unit = "Hz", .quantity = QUANTITY_PHASE_CROSSOVER},
    {.name = "gain_margin",
     .value = final,
     .unit = "dB",
     .quantity = QUANTITY_GAIN_MARGIN,
     .help = "the least rise in gain that does, in dB"},
    {.name = "low_gain_margin",
     .value = final,
     .unit = "dB",
     .quantity = QUANTITY_LOW_GAIN_MARGIN,
     .help = "the least fall in gain that does"},
    {.name = "peak_sensitivity",
     .value = final,
     .unit = "dB",
     .quantity = QUANTITY_PEAK_SENSITIVITY,
     .help = "the peak of 1 / (1 + L), in dB"},
    {0},
};
