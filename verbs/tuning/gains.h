// PID gains: the rules that propose them, and the console line that sets them.
//
//   Terms  Ziegler–Nichols: Kp, Ti, Td   Gentle
//   P      0.5·Ku                        0.25·Ku
//   PI     0.45·Ku, Tu/1.2               Ku/3.2, 2.2·Tu
//   PD     0.8·Ku, none, Tu/8            Ku/2.2, none, Tu/6.3
//   PID    0.6·Ku, Tu/2, Tu/8            Ku/2.2, 2.2·Tu, Tu/6.3
//
// The gentle PI and PID are the Tyreus–Luyben rules, and the gentle P and PD are ours.
#ifndef JCBSIM_VERBS_TUNING_GAINS_H_
#define JCBSIM_VERBS_TUNING_GAINS_H_

#include "runner/input/source.h"

// output = kp·e + ki·∫e + kd·de/dt
typedef struct {
  double kp, ki, kd;
} Gains;

// The terms that a controller has beside P, as bits.
enum { TERM_I = 1, TERM_D = 2 };

typedef enum { RULE_ZIEGLER_NICHOLS, RULE_GENTLE } Rule;

// From the gain at which P alone oscillates steadily, and the period of that.
Gains gains_by_rule(Rule rule, int terms, double ultimate_gain, double ultimate_period);

// A pattern is text in which each {expression} of kp, ki and kd stands for its value, or for 0 if
// that is not finite. Returns the text, which the caller frees, or NULL with an error. `terms` gets
// those that the pattern uses.
char* gains_fill(int* terms, const Source* pattern, Gains gains, Error* error);

#endif  // JCBSIM_VERBS_TUNING_GAINS_H_
