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
} Expression;

// Without `signals` only numbers are allowed. Call expression_free even on failure.
bool expression_compile(Expression* expression, const Source* source, Signals* signals,
                        Error* error);

// The same, and it may use filters. The caller must then evaluate it at every step.
bool expression_compile_filtered(Expression* expression, const Source* source, Signals* signals,
                                 Error* error);
void expression_free(Expression* expression);

// In SI units. A NaN in any operand gives a NaN.
double expression_value(const Expression* expression);

// Each signal that the expression reads, in turn; NULL past the last.
const Signal* expression_signal(const Expression* expression, int index);

// Whether it has a filter whose value depends on all of the past.
bool expression_never_forgets(const Expression* expression);

// Fails unless the expression's unit agrees with `expected`.
bool expression_expect(const Expression* expression, const Unit* expected, const Source* source,
                       Error* error);

#endif  // JCBSIM_RUNNER_SIGNALS_EXPRESSION_H_
