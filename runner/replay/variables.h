// Follows the variables that two builds of a board have in common, to tell which differ since when.
#ifndef JCBSIM_RUNNER_REPLAY_VARIABLES_H_
#define JCBSIM_RUNNER_REPLAY_VARIABLES_H_

#include <jansson.h>

#include "plugin/tap.h"
#include "runner/signals/dwarf.h"

typedef struct {
  const Scalar *recorded, *replayed;
  int64_t since_call, since_tick;  // since_call is 0 while they agree
} VariablePair;

typedef struct {
  Scalars recorded, replayed;
  VariablePair* pairs;
  int count;
} Variables;

// Pairs them by name, less the I/O block. Without debug information there are no pairs.
void variables_open(Variables* variables, const JcbsimFirmware* recorded,
                    const JcbsimFirmware* replayed);
void variables_close(Variables* variables);

// After each call, with both builds' RAM.
void variables_update(Variables* variables, const uint8_t* recorded, const uint8_t* replayed,
                      int64_t call, int64_t tick);

// Those that differ now, the one that has done so longest first.
json_t* variables_differing(Variables* variables, const uint8_t* recorded, const uint8_t* replayed);

#endif  // JCBSIM_RUNNER_REPLAY_VARIABLES_H_
