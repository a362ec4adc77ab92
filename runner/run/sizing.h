// How hard each drive works in a run, against its ratings.
#ifndef JCBSIM_RUNNER_RUN_SIZING_H_
#define JCBSIM_RUNNER_RUN_SIZING_H_

#include <jansson.h>
#include <stdio.h>

#include "plugin/jcbsim.h"

enum { LOAD_TORQUE, LOAD_SPEED, LOAD_CURRENT, LOAD_TEMPERATURE, LOADS };

// Plain numbers, so that a snapshot can copy them.
typedef struct {
  double samples;
  double peak[LOADS], squares[LOADS];
} Duty;

typedef struct {
  int device;
  const double* sources[LOADS];
} Gauge;

typedef struct {
  const mjModel* m;
  mjData* d;
  Gauge* gauges;  // one for each drive
  Duty* duties;
  int count;
} Sizing;

void sizing_open(Sizing* sizing, const mjModel* m, mjData* d);
void sizing_close(Sizing* sizing);

// After each mj_forward.
void sizing_sample(Sizing* sizing);

// The "drives" of result.json. Adds to `warnings` each rating that was exceeded.
json_t* sizing_result(json_t* warnings, const Sizing* sizing);

// Adds the table of drives to a report's section.
void sizing_report(json_t* section, const json_t* drives);

// One line on the drive that came nearest to a rating; nothing if none has any.
void sizing_print(FILE* out, const json_t* drives);

#endif  // JCBSIM_RUNNER_RUN_SIZING_H_
