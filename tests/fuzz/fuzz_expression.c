// A value or expression, with units, signals and filters.
#include <math.h>

#include "runner/signals/expression.h"
#include "runner/signals/quantity.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static Model model;
  static Signals signals;
  if (!model.m) {
    open_model(&model, "models/bench/knee.xml");
    signals_open(&signals, model.m, model.d);
  }
  char* text = text_of_input(data, size);
  const Source source = {.text = text, .file = "input"};
  Error error = {""};
  Expression expression;
  signals.memory_size = 0;
  signals.time = 0;
  const bool compiled = expression_compile_filtered(&expression, &source, &signals, &error);
  note_outcome(compiled, &error);
  double value = NAN;
  for (int step = 0; compiled && step < 4; step++) {
    signals.time = step * model.m->opt.timestep;
    value = expression_value(&expression);
  }
  expression_free(&expression);

  double constant = NAN;
  if (read_quantity(&constant, NULL, &source, &(Unit){0}, &error)) {
    insist(isfinite(constant) && constant == value, "a constant differs from its expression");
  }
  int64_t time_ns = 0;
  insist(!read_time(&time_ns, &source, &error) || time_ns >= 0, "a time below 0");
  free(text);
  return 0;
}
