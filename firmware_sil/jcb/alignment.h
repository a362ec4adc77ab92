// Finds the encoder's count at which the magnets lie along phase a.
//
// A field drags the rotor two electrical turns forwards and two back. The second turn of each way
// is measured, so that friction and cogging cancel. A load on the joint does not.
#ifndef JCBSIM_JCB_ALIGNMENT_H_
#define JCBSIM_JCB_ALIGNMENT_H_

#include "jcb/vector.h"

typedef enum { ALIGNMENT_RUNNING, ALIGNMENT_DONE, ALIGNMENT_FAILED } AlignmentState;

// All zero is the start.
typedef struct {
  uint16_t ticks;
  Turn field;   // where to put it next
  Turn first;   // the first measured angle from the field to the encoder's
  int32_t sum;  // of the others, less the first
  Turn mean;    // once it is done
} Alignment;

// One tick, with the electrical angle that the encoder gives. It fails unless the rotor follows the
// field, as with a jam, a wrong number of poles or two phases swapped.
AlignmentState alignment_tick(Alignment* alignment, Turn encoder);

#endif  // JCBSIM_JCB_ALIGNMENT_H_
