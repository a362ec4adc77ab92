#include "jcb/alignment.h"

#include "jcb/protocol.h"

enum { TURN_TICKS = 512, STRIDE = 128 };

// A rotor that follows keeps its distance to the field within this, as the field turns one way.
#define MOST_SLIP (QUARTER_TURN / 3)

AlignmentState alignment_tick(Alignment* alignment, Turn encoder) {
  const uint16_t leg = alignment->ticks / TURN_TICKS;
  if (leg % 2) {
    const Turn distance = (Turn)(encoder - alignment->field);
    if (alignment->ticks == TURN_TICKS) alignment->first = distance;
    const int32_t change = jcb_signed((Turn)(distance - alignment->first));
    if (leg == 1 && fixed_abs(change) > (int32_t)MOST_SLIP) return ALIGNMENT_FAILED;
    alignment->sum += change;
  }
  alignment->field = (Turn)(leg < 2 ? alignment->field + STRIDE : alignment->field - STRIDE);
  if (++alignment->ticks < 4 * TURN_TICKS) return ALIGNMENT_RUNNING;
  alignment->mean = (Turn)(alignment->first + alignment->sum / (2 * (int32_t)TURN_TICKS));
  return ALIGNMENT_DONE;
}
