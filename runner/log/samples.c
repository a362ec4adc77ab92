#include "runner/log/samples.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/report/figure.h"
#include "runner/util/json.h"

enum { MOST_DRAWN = 20000 };

bool samples_read(Samples* samples, json_t* notes, const CsvTable* table, int column,
                  const Timeline* timeline, Error* error) {
  *samples = (Samples){allocate((size_t)table->count, sizeof(double)),
                       table_numbers(table, column, NULL, error), 0};
  if (!samples->values) return false;
  int empty = 0;
  for (int i = 0; i < table->count; i++) {
    empty += isnan(samples->values[i]) != 0;
    if (isnan(samples->values[i])) continue;
    if (samples->count && samples->times[samples->count - 1] == timeline->times[i])
      samples->count--;
    samples->times[samples->count] = timeline->times[i];
    samples->values[samples->count++] = samples->values[i];
  }
  const char* name = table->headings[column].name;
  if (empty) {
    notes_add(notes, "column %d, '%s', is empty in %d row%s", column + 1, name, empty,
              empty > 1 ? "s" : "");
  }
  return samples->count >= 2 || FAIL(error, "%s: column %d, '%s', has no numbers; name another",
                                     table->path, column + 1, name);
}

void samples_free(Samples* samples) {
  free(samples->times);
  free(samples->values);
  *samples = (Samples){0};
}

int samples_before(const Samples* samples, double time) {
  const double* times = samples->times;
  const int last = samples->count - 1;

  // Most logs are evenly spaced, and a run asks several times in each step.
  if (last > 0 && time >= times[0] && time < times[last]) {
    const int guess = (int)((time - times[0]) / (times[last] - times[0]) * last);
    for (int i = guess > 0 ? guess - 1 : 0; i <= guess + 1 && i < last; i++) {
      if (times[i] <= time && time < times[i + 1]) return i;
    }
  }
  int low = -1;
  for (int high = samples->count; high - low > 1;) {
    const int middle = low + (high - low) / 2;
    *(times[middle] <= time ? &low : &high) = middle;
  }
  return low;
}

double samples_at(const Samples* samples, double time) {
  const int i = samples_before(samples, time);
  if (i < 0 || i + 1 == samples->count) return samples->values[i < 0 ? 0 : i];
  const double share = (time - samples->times[i]) / (samples->times[i + 1] - samples->times[i]);
  return samples->values[i] + share * (samples->values[i + 1] - samples->values[i]);
}

// Of many samples, the lowest and highest in each step, so that no peak is lost.
static void draw_ranges(json_t* figure, const char* name, const Samples* samples, double delay,
                        double scale) {
  const double first = samples->times[0];
  const double step = (samples->times[samples->count - 1] - first) / (MOST_DRAWN - 1);
  AUTO_FREE float* ranges = allocate(MOST_DRAWN, 2 * sizeof(float));
  for (int i = 0; i < 2 * MOST_DRAWN; i++) ranges[i] = NAN;
  for (int i = 0; i < samples->count; i++) {
    const double value = samples->values[i] / scale;
    float* range = ranges + 2 * lround((samples->times[i] - first) / step);
    if (!(fabs(value) < 1e38)) continue;
    range[0] = fminf(range[0], (float)value);
    range[1] = fmaxf(range[1], (float)value);
  }
  figure_add_ranges(figure, name, first + delay, step, ranges, MOST_DRAWN);
}

void samples_draw(json_t* figure, const char* name, const Samples* samples, double delay,
                  double scale) {
  if (samples->count > 2 * MOST_DRAWN) {
    draw_ranges(figure, name, samples, delay, scale);
    return;
  }
  const double gap = GAP_INTERVALS * median_interval(samples->times, samples->count);
  AUTO_FREE double* x = allocate((size_t)samples->count, 2 * sizeof(double));
  AUTO_FREE double* y = allocate((size_t)samples->count, 2 * sizeof(double));
  size_t count = 0;
  for (int i = 0; i < samples->count; i++) {
    if (i && samples->times[i] - samples->times[i - 1] > gap) {
      x[count] = x[count - 1];
      y[count++] = NAN;
    }
    x[count] = samples->times[i] + delay;
    y[count++] = samples->values[i] / scale;
  }
  figure_add_points(figure, name, x, y, count);
}
