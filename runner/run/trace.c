#include "runner/run/trace.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/signals/quantity.h"
#include "runner/util/decimal.h"
#include "runner/util/text.h"

static void add_column(Trace* trace, const Signal* signal) {
  if (!strcmp(signal->name, "time")) return;
  for (int i = 0; i < trace->count; i++) {
    if (trace->columns[i] == signal) return;
  }
  APPEND(trace->columns, trace->count, signal);
}

static void add_operands(Trace* trace, const Expression* expression) {
  for (int i = 0; expression_signal(expression, i); i++) {
    add_column(trace, expression_signal(expression, i));
  }
}

static bool add_pattern(Trace* trace, Signals* signals, const Source* pattern, Error* error) {
  int cursor = 0;
  const Signal* signal = signals_match(signals, pattern->text, &cursor);
  if (!signal && strchr(pattern->text, '*')) {
    return FAIL_AT(error, pattern, "no signal matches '%s'; 'jcbsim info MODEL' lists them",
                   pattern->text);
  }
  if (!signal) signal = signals_require(signals, pattern->text, error);
  if (!signal) return LOCATE(error, pattern);
  for (; signal; signal = signals_match(signals, pattern->text, &cursor)) add_column(trace, signal);
  return true;
}

bool trace_bind(Trace* trace, const Scenario* scenario, Signals* signals, const Check* checks,
                Error* error) {
  for (int i = 0; i < scenario->record.count; i++) {
    if (!add_pattern(trace, signals, &scenario->record.items[i], error)) return false;
  }
  for (int i = 0; !scenario->record.items && i < scenario->checks.count; i++) {
    add_operands(trace, &checks[i].signal);
    add_operands(trace, &checks[i].target);
  }
  return read_time(&trace->every_ns, &scenario->record_every, error);
}

void trace_free(Trace* trace) {
  output_abandon(&trace->file);
  free((void*)trace->columns);
  *trace = (Trace){0};
}

bool trace_open(Trace* trace, const char* path, Error* error) {
  if (!output_open(&trace->file, path, error)) return false;
  fputs("time", trace->file.stream);
  for (int i = 0; i < trace->count; i++) {
    fputc(',', trace->file.stream);
    write_csv(trace->file.stream, trace->columns[i]->name);
  }
  fputc('\n', trace->file.stream);
  return true;
}

bool trace_is_due(const Trace* trace, int64_t* next_ns, int64_t time_ns) {
  if (time_ns < *next_ns) return false;
  if (trace->every_ns) *next_ns = (time_ns / trace->every_ns + 1) * trace->every_ns;
  return true;
}

void trace_sample(Trace* trace, int64_t time_ns) {
  FILE* out = trace->file.stream;
  if (!out || !trace_is_due(trace, &trace->next_ns, time_ns)) return;

  // Time is whole nanoseconds below 10^6 s, so fifteen digits are all that it has.
  char row[64 * DECIMAL_SIZE];
  char* end = decimal_write(row, (double)time_ns / 1e9, 15);
  for (int i = 0; i < trace->count; i++) {
    if (end + 2 + DECIMAL_SIZE > row + sizeof row) {
      fwrite(row, 1, (size_t)(end - row), out);
      end = row;
    }
    *end++ = ',';
    end = decimal_write(end, signal_value(trace->columns[i]), 17);
  }
  *end++ = '\n';
  fwrite(row, 1, (size_t)(end - row), out);
}
