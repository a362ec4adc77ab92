// The functions of an expression that remember the past. Their memory is a run of plain doubles, so
// that it can be saved with the rest of a run.
#ifndef JCBSIM_RUNNER_SIGNALS_FILTER_H_
#define JCBSIM_RUNNER_SIGNALS_FILTER_H_

#include <stdbool.h>

typedef enum { SECOND_NONE, SECOND_TIME, SECOND_CONDITION } SecondArgument;

typedef struct Sample Sample;

typedef struct {
  const char* name;
  SecondArgument second;
  bool keeps_unit;
  bool keeps_window;  // stores every sample of the time that its second argument gives
  bool never_forgets;
  double (*apply)(Sample* sample);
  const char* help;
} Filter;

// Ends with a zero entry.
extern const Filter filters[];

// The doubles of memory that one use of the filter takes. They start at zero.
double filter_size(const Filter* filter, double second, double period);

// Takes in the sample at `time` and returns the output. Samples must come one `period` apart; a
// second call for the same time replaces the first.
double filter_apply(const Filter* filter, double* memory, double time, double period, double value,
                    double second);

#endif  // JCBSIM_RUNNER_SIGNALS_FILTER_H_
