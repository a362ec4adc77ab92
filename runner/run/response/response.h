// A frequency response: where a sine goes in, what is watched, and what was measured.
#ifndef JCBSIM_RUNNER_RUN_RESPONSE_RESPONSE_H_
#define JCBSIM_RUNNER_RUN_RESPONSE_RESPONSE_H_

#include "runner/input/scenario.h"
#include "runner/run/response/curve.h"
#include "runner/signals/expression.h"

// Where the sine is added.
typedef struct {
  double* place;            // in ctrl, qfrc_applied or a drive; or NULL
  const Signal* variable;   // or else in a firmware
  const double* commanded;  // of a drive
} Injection;

typedef struct Response Response;

struct Response {
  const ResponseSpec* spec;
  Injection injection;
  Expression output, input, returned;  // each may be empty
  double amplitude, from, to;
  double timestep;
  int first_points;
  bool checked;  // a check reads it

  Curve curve;
  Error problem;                   // why the curve is not whole, or empty
  bool no_effect;                  // that is because the sine did nothing
  const char* doubts[QUANTITIES];  // why a margin that the curve shows may be wrong, or NULL
  double finest_timestep;          // at which a point was measured
};

// Call response_free even on failure.
bool response_bind(Response* response, const ResponseSpec* spec, Signals* signals, Error* error);
void response_free(Response* response);

// As curve_read, but with the response's problem or doubt, if it has one.
Reading response_read(const Response* response, Quantity quantity);

#endif  // JCBSIM_RUNNER_RUN_RESPONSE_RESPONSE_H_
