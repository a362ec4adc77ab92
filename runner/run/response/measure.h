// Measures a whole frequency response: an even grid, then more points where they tell the most.
//
// Each frequency starts from the same state, and is measured in blocks that double until two agree
// within 1%. A margin must be right within 1 dB or 4°, which takes four things:
// - The integrator makes a loop look up to half a step faster than it is. Where that could take
//   half of the allowance, the loop is measured again with up to 288 steps in a cycle of the sine.
// - Points are added wherever the loop rings, and at a peak that could hold a margin until
//   neighbours differ by less than 23° or 3.5 dB.
// - Noisy points around a margin are measured for up to eight times as long.
// - Half the amplitude must give the same loop there, within 1 dB.
#ifndef JCBSIM_RUNNER_RUN_RESPONSE_MEASURE_H_
#define JCBSIM_RUNNER_RUN_RESPONSE_MEASURE_H_

#include "runner/run/response/probe.h"
#include "runner/run/response/resonance.h"
#include "runner/run/response/response.h"
#include "runner/run/run.h"

// From the run's present state, which it keeps. What goes wrong is left in Response.problem.
void response_measure(Response* response, Run* run);

typedef struct {
  double frequency, amplitude;
  int patience;  // a factor on the longest time that the blocks may take to agree
} Sine;

// Leaves the point's lead at 0. Its gain is NAN if the input did not move.
bool tone_measure(Point* point, Probe* probe, const Response* response, Sine sine, Error* error);

// The rms of the output, or of what a loop returns, about its trend and without any sine.
bool tone_listen(double* rms, Probe* probe, const Response* response, Error* error);

// Where the output goes on ringing after a sine has swept through the range.
bool tone_find_rings(Resonances* rings, Probe* probe, const Response* response, Error* error);

#endif  // JCBSIM_RUNNER_RUN_RESPONSE_MEASURE_H_
