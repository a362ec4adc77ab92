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
  bool in_phases;           // which has three, and follows its board between the steps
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
  Error problem;  // why the curve is not whole, or empty
};

// Call response_free even on failure.
bool response_bind(Response* response, const ResponseSpec* spec, Signals* signals, Error* error);
void response_free(Response* response);

// As curve_read, but with the response's problem, if it has one.
Reading response_read(const Response* response, Quantity quantity);

#endif  // JCBSIM_RUNNER_RUN_RESPONSE_RESPONSE_H_
