#include "runner/signals/filter.h"

#include <math.h>
#include <stdint.h>

// Places in the memory. BEFORE holds what the last sample left, NOW what this one leaves.
enum { COUNT, TIME, BEFORE, NOW, INPUT_BEFORE, INPUT_NOW, WINDOW };

struct Sample {
  double* memory;
  double value, second, period;
  bool first;
};

static double window_length(double seconds, double period) {
  return fmax(1, round(seconds / period));
}

// The ring has a spare slot, so that the sample that leaves survives a second call.
static double average(Sample* s) {
  const int64_t length = (int64_t)window_length(s->second, s->period);
  const int64_t count = (int64_t)s->memory[COUNT];
  double* ring = s->memory + WINDOW;
  ring[count % (length + 1)] = s->value;
  s->memory[NOW] = s->memory[BEFORE] + (s->value - ring[(count + 1) % (length + 1)]);
  return s->memory[NOW] / (double)(count < length ? count : length);
}

static double lowpass(Sample* s) {
  const double last = s->first ? s->value : s->memory[BEFORE];
  return s->memory[NOW] = last - expm1(-s->period / s->second) * (s->value - last);
}

static double integral(Sample* s) {
  const double area = s->first ? 0 : s->period * (s->value + s->memory[INPUT_BEFORE]) / 2;
  return s->memory[NOW] = s->memory[BEFORE] + area;
}

static double rate(Sample* s) {
  return s->first ? 0 : (s->value - s->memory[INPUT_BEFORE]) / s->period;
}

// A NaN stays, whichever side it is on.
static double highest(Sample* s) {
  const bool higher = s->first || isnan(s->value) || s->value > s->memory[BEFORE];
  return s->memory[NOW] = higher ? s->value : s->memory[BEFORE];
}

static double hold(Sample* s) {
  if (isnan(s->second)) return s->memory[NOW] = NAN;
  return s->memory[NOW] = s->second != 0 && !s->first ? s->memory[BEFORE] : s->value;
}

const Filter filters[] = {
    {"average", SECOND_TIME, true, true, false, average, "`average(x, 20 ms)`: a moving mean"},
    {"lowpass", SECOND_TIME, true, false, false, lowpass, "`lowpass(x, 20 ms)`: first order"},
    {"integral", SECOND_NONE, false, false, true, integral, "from the start"},
    {"rate", SECOND_NONE, false, false, false, rate, "the change over the last step, per second"},
    {"highest", SECOND_NONE, true, false, true, highest, "the greatest value so far"},
    {"hold", SECOND_CONDITION, true, false, false, hold,
     "`hold(x, condition)`: follows x, but stands still while the condition holds"},
    {0},
};

double filter_size(const Filter* filter, double second, double period) {
  const double window = filter->keeps_window ? window_length(second, period) + 1 : 0;
  return (double)WINDOW + window;
}

double filter_apply(const Filter* filter, double* memory, double time, double period, double value,
                    double second) {
  if (memory[COUNT] == 0 || memory[TIME] != time) {
    memory[COUNT]++;
    memory[TIME] = time;
    memory[BEFORE] = memory[NOW];
    memory[INPUT_BEFORE] = memory[INPUT_NOW];
  }
  memory[INPUT_NOW] = value;
  return filter->apply(&(Sample){memory, value, second, period, memory[COUNT] == 1});
}
