// A notch filter: the input, less a share of what a second-order band-pass lets through.
#ifndef JCBSIM_JCB_NOTCH_H_
#define JCBSIM_JCB_NOTCH_H_

#include "jcb/fixed.h"
#include "jcb/parameters.h"

typedef struct {
  Q28 gain, first, second;  // the band-pass's coefficients
  Q16 depth;                // 0 while the filter is off
  Q16 input[2], band[2];    // the last two of each
} Notch;

// A notch_frequency of 0 turns it off. notch_width is the band between the −3 dB points.
void notch_configure(Notch* notch, const JcbConfig* config, int32_t rate_hz);

// As if `input` had always been there.
void notch_settle(Notch* notch, Q16 input);

Q16 notch_update(Notch* notch, Q16 input);

#endif  // JCBSIM_JCB_NOTCH_H_
