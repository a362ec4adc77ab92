// Arithmetic on numbers with units and on signals, compiled once and evaluated every step.
#ifndef JCBSIM_RUNNER_SIGNALS_EXPRESSION_H_
#define JCBSIM_RUNNER_SIGNALS_EXPRESSION_H_

#include <stdint.h>

#include "runner/input/source.h"
#include "runner/input/units.h"
#include "runner/signals/signals.h"

typedef struct Operation Operation;

typedef struct {
  Operation* operations;  // in postfix order
  int count;
  Unit unit;  // sums and comparisons check it; a product's is unknown
  Signals* signals;
  unsigned dimensions;      // a bit for each that its numbers and signals have, but for `time`
  const Signal* converted;  // the last that it reads with a written_unit, or NULL
} Expression;

// Without `signals` only numbers are allowed. Call expression_free even on failure.
bool expression_compile(Expression* expression, const Source* source, Signals* signals,
                        Error* error);

// The same, and it may use filters. The caller must then evaluate it at every step.
bool expression_compile_filtered(Expression* expression, const Source* source, Signals* signals,
                                 Error* error);
void expression_constant(Expression* expression, double value);
void expression_free(Expression* expression);

// In SI units. A NaN in any operand gives a NaN, and else NO_VALUE gives NO_VALUE.
double expression_value(const Expression* expression);

// Each signal that the expression reads, in turn; NULL past the last.
const Signal* expression_signal(const Expression* expression, int index);

// The signal, if the expression is nothing but that; else NULL.
const Signal* expression_sole_signal(const Expression* expression);

// Whether it has a filter whose value depends on all of the past.
bool expression_never_forgets(const Expression* expression);

// The last that it reads, whose values a name in it or in a limit may be one of; or NULL.
const Signal* expression_last_signal(const Expression* expression);

// False if it is made of bare numbers, or of units that cannot give this one.
bool expression_may_be_in(const Expression* expression, const Unit* unit);

// Fails if a bare number, which is SI, is held against an expression in `unit` whose signal the
// user knows in another unit.
bool expression_takes_bare(const Expression* expression, const Unit* unit, Error* error);

// Fails unless the expression's unit agrees with `expected`.
bool expression_expect(const Expression* expression, const Unit* expected, const Source* source,
                       Error* error);

#endif  // JCBSIM_RUNNER_SIGNALS_EXPRESSION_H_
