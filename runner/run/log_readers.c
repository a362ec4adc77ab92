#include "runner/run/log_readers.h"

#include <stdlib.h>

#include "base/memory.h"
#include "runner/log/columns.h"

// How an expression reads a column: an integral, say, keeps its present value for good.
typedef enum { NOT_READ, READ, KEPT } Use;

typedef struct {
  const Run* run;
  const LogColumn* column;
  Use* through;  // by signal of the scenario
} Reading;

static Use reads(const Reading* reading, const Expression* expression) {
  const Run* run = reading->run;
  const Signal* signal = NULL;
  Use use = NOT_READ;
  for (int i = 0; (signal = expression_signal(expression, i)); i++) {
    const size_t derived = ((uintptr_t)signal->source - (uintptr_t)run->derived) / sizeof(Derived);
    Use own = signal->source == reading->column ? READ : NOT_READ;
    if (derived < (size_t)run->scenario.signals.count) own = reading->through[derived];
    if (own > use) use = own;
  }
  return use && expression_never_forgets(expression) ? KEPT : use;
}

// The caller frees `through`.
static Reading reading_of(const Run* run, const LogColumn* column) {
  Reading reading = {run, column, allocate((size_t)run->scenario.signals.count, sizeof(Use))};
  for (int i = 0; i < run->scenario.signals.count; i++) {
    reading.through[i] = reads(&reading, &run->derived[i].expression);
  }
  return reading;
}

// The least use by which a column's present value reaches the check; above KEPT once it is over.
static int use_that_counts(const Check* check, int64_t time_ns) {
  const int64_t origin = check->after ? check->after->fired_ns : 0;
  if (origin == NOT_YET || time_ns - origin < check->from_ns) return KEPT;
  return time_ns - origin <= check->to_ns ? READ : KEPT + 1;
}

// Also in the step in which it fires.
static bool is_waiting(const Event* event, int64_t time_ns) {
  const int64_t origin = event->after ? event->after->fired_ns : 0;
  return origin != NOT_YET && time_ns - origin >= event->at_ns &&
         (event->fired_ns == NOT_YET || event->fired_ns == time_ns);
}

static const Source* reading_check(const Reading* reading, bool now) {
  const Run* run = reading->run;
  for (const Check* check = run->checks; check < run->checks + run->scenario.checks.count;
       check++) {
    const int least = now ? use_that_counts(check, run->time_ns) : READ;
    if ((int)reads(reading, &check->signal) >= least ||
        (int)reads(reading, &check->target) >= least) {
      return &check->spec->where;
    }
  }
  return NULL;
}

static const Source* reading_event(const Reading* reading, bool now) {
  const Run* run = reading->run;
  const Events* events = &run->events;
  for (const Event* event = events->items; event < events->items + events->count; event++) {
    bool found = (!now || is_waiting(event, run->time_ns)) && reads(reading, &event->when);
    for (int i = 0; i < event->control_count; i++) {
      const Control* control = &event->controls[i];
      found |= (!now || events->controls[control->ctrl] == &control->value) &&
               reads(reading, &control->value);
    }
    const Send* send = event->send;
    for (int i = 0; send && i < send->field_count; i++) {
      const bool due =
          send->state.next_ns != NOT_YET && send->state.next_ns < run->time_ns + run->step_ns;
      found |= (!now || due) && reads(reading, &send->fields[i].expression);
    }
    if (found) return &event->spec->where;
  }
  return NULL;
}

bool log_readers_check(const Run* run, Error* error) {
  const RobotLog* log = &run->log;
  const double time = run->signals.time;
  for (int i = 0; i < log->count && time <= log->duration; i++) {
    const LogColumn* column = &log->columns[i];
    if (coverage_has(column, time)) continue;
    const Reading reading = reading_of(run, column);
    const Source* check = reading_check(&reading, true);
    const Source* reader = check ? check : reading_event(&reading, true);
    free(reading.through);
    if (!reader) continue;
    error_set(error, "this %s reads the log at %.6g s, but ", check ? "check" : "event", time);
    coverage_explain(error, log, column, time, check);
    return LOCATE(error, reader);
  }
  return true;
}

bool log_readers_exist(const Run* run, const LogColumn* column) {
  const Reading reading = reading_of(run, column);
  bool found = reading_check(&reading, false) || reading_event(&reading, false);
  for (int i = 0; i < run->log.count; i++) found |= reads(&reading, &run->log.columns[i].matches);
  for (int i = 0; i < run->scenario.initial.count; i++) {
    found |= log_column_named(&run->log, run->scenario.initial.items[i].value.text) == column;
  }
  free(reading.through);
  return found;
}
