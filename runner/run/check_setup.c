// From a check's text to a check that can take samples.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/run/check.h"
#include "runner/run/response/response.h"
#include "runner/signals/constants.h"
#include "runner/signals/quantity.h"

// Case is free, and a hyphen or a space may stand for an underscore.
static bool names_metric(const char* typed, const char* name) {
  for (; *typed && *name; typed++, name++) {
    const int letter = *typed == '-' || *typed == ' ' ? '_' : tolower((unsigned char)*typed);
    if (letter != *name) return false;
  }
  return !*typed && !*name;
}

static bool bind_metric(Check* check, Error* error) {
  const CheckSpec* spec = check->spec;
  Suggestion suggestion = {.typed = spec->metric.text ? spec->metric.text : ""};
  for (check->metric = metrics; check->metric->name; check->metric++) {
    if (names_metric(suggestion.typed, check->metric->name)) return true;
    suggestion_offer(&suggestion, check->metric->name);
  }
  if (spec->metric.text) {
    error_set(error, "unknown metric '%s'", spec->metric.text);
  } else {
    error_set(error, "the check has no metric");
  }
  suggestion_append(error, &suggestion, "see docs/scenarios.md");
  return LOCATE(error, spec->metric.text ? &spec->metric : &spec->where);
}

static bool bind_signals(Check* check, Signals* signals, Error* error) {
  const CheckSpec* spec = check->spec;
  if (!spec->signal.text) {
    return FAIL_AT(error, &spec->where,
                   "the check has no signal; add one like 'signal: knee/angle'");
  }
  if (check->metric->quantity) return true;
  if (!expression_compile(&check->signal, &spec->signal, signals, error)) return false;
  if (spec->target.text &&
      (!expression_compile(&check->target, &spec->target, signals, error) ||
       !expression_expect(&check->target, &check->signal.unit, &spec->target, error))) {
    return false;
  }
  if (spec->target.text && !expression_may_be_in(&check->target, &check->signal.unit) &&
      (expression_signal(&check->target, 0) || expression_value(&check->target) != 0) &&
      !expression_takes_bare(&check->signal, &check->signal.unit, error)) {
    return LOCATE(error, &spec->target);
  }
  if (spec->target.text && !strcmp(spec->target.text, spec->signal.text)) {
    return FAIL_AT(error, &spec->target,
                   "the signal is its own target; name what it should follow");
  }
  return spec->target.text || !check->metric->needs_target ||
         FAIL_AT(error, &spec->metric, "%s needs a target: add the value that the signal goes to",
                 check->metric->name);
}

static bool bind_window(Check* check, const Events* events, Error* error) {
  const CheckSpec* spec = check->spec;
  if (spec->after.text) {
    check->after = events_find(events, events->count, &spec->after, error);
    if (!check->after) return false;
  }
  if (!read_time(&check->from_ns, &spec->from, error) ||
      !read_time(&check->to_ns, &spec->to, error)) {
    return false;
  }
  return check->from_ns <= check->to_ns ||
         FAIL_AT(error, &spec->to, "the window ends before it starts; make 'to' later than 'from'");
}

static bool is_percentage(const Unit* unit) {
  return !strcmp(unit->text, "%");
}

// A bare number is SI, but an overshoot of 5 is meant in percent, and a phase of 45 in degrees.
static bool check_bare(const Check* check, const Source* source, Error* error) {
  const char* unit = check->metric->unit ? check->metric->unit : "";
  const bool share = !strcmp(unit, "%");
  double value = 0;
  Unit written = {0};
  if (!source->text || (!share && strcmp(unit, "deg") != 0) ||
      !read_quantity(&value, &written, source, &(Unit){0}, error)) {
    return true;
  }
  return written.known || fabs(value) < (share ? 1 : M_PI) || strstr(source->text, unit) ||
         FAIL_AT(error, source, "without a unit this is %g %s; write '%s %s'",
                 value / unit_named(unit).scale, unit, source->text, unit);
}

// Nor is one meant in SI if its signal is sent in another unit.
static bool check_bare_for_signal(const Check* check, const Source* source, const Unit* unit,
                                  Error* error) {
  double value = 0;
  Unit written = {0};
  return !source->text || check->metric->unit ||
         !read_quantity(&value, &written, source, &(Unit){0}, error) || written.known ||
         value == 0 ||
         (expression_takes_bare(&check->signal, unit, error) &&
          expression_takes_bare(&check->target, unit, error)) ||
         LOCATE(error, source);
}

// A distance: not negative, and either in the unit given or in percent.
static bool read_margin(double* value, Unit* written, const Source* source, const Unit* unit,
                        Error* error) {
  if (!read_quantity(value, written, source, &(Unit){0}, error) ||
      (!is_percentage(written) && !read_quantity(value, written, source, unit, error))) {
    return false;
  }
  if (!is_percentage(written) && strchr(source->text, '%')) {
    return FAIL_AT(
        error, source,
        "this could be a share or a size; put the arithmetic in brackets, as in (2 * 5)%%");
  }
  return *value >= 0 || FAIL_AT(error, source, "a margin cannot be negative; give 0 or more");
}

static bool bind_band(Check* check, const Unit* unit, Error* error) {
  const Source* band = &check->spec->band;
  Unit written = unit_named("%");
  check->series.band = 0.02;
  if (band->text && strcmp(check->metric->name, "settling_time") != 0) {
    return FAIL_AT(error, band, "only settling_time has a band; use within, below or above");
  }
  if (band->text && !read_margin(&check->series.band, &written, band, unit, error)) return false;
  if (!written.known && unit->known && *unit->text && check->series.band >= 1) {
    return FAIL_AT(error, band, "without a unit this is %s %s; write that, or '%s %%'", band->text,
                   unit->text, band->text);
  }
  check->series.band_is_share = is_percentage(&written);
  return true;
}

// For a limit that is no quantity, as `error` says.
static bool read_constant(double* limit, const Expression* expression, const Source* source,
                          Error* error) {
  const Signal* signal = expression_last_signal(expression);
  if (!signal) return false;
  const Enumeration names = constant_enum(expression->signals, signal, source->text);
  if (names.count) {
    *limit = enumeration_find(&names, source->text)->value;
    return true;
  }
  Error why;
  if (constant_is_ambiguous(expression->signals, signal, source->text, &why))
    return FAIL_AT(error, source, "%s", why.text);
  if (isalpha((unsigned char)*source->text) && !strchr(source->text, ' ')) {
    constant_suggest(expression->signals, signal, source->text, error);
  }
  return false;
}

static bool read_limit(double* limit, Check* check, const Source* source, const Unit* unit,
                       Error* error) {
  Unit written = {0};
  *limit = NAN;
  if (!source->text) return true;
  if (!read_quantity(limit, &written, source, unit, error))
    return read_constant(limit, &check->signal, source, error);
  if (written.known) check->shown = written;
  return true;
}

// A percentage is of the first build's value, unless the metric is a percentage itself.
static bool bind_tolerance(Check* check, const Unit* unit, Error* error) {
  const Source* source = &check->spec->tolerance;
  Unit written = {0};
  check->tolerance = source->text ? INFINITY : NAN;
  if (!source->text || !strcmp(source->text, "none")) return true;
  if (!read_margin(&check->tolerance, &written, source, unit, error)) return false;
  check->tolerance_is_share = is_percentage(&written) && !is_percentage(unit);
  return true;
}

static bool bind_limits(Check* check, const Unit* signal_unit, Error* error) {
  const CheckSpec* spec = check->spec;
  const Unit unit = check->metric->unit ? unit_named(check->metric->unit) : *signal_unit;
  check->shown = unit;
  if (!spec->below.text && !spec->above.text && !spec->equals.text) {
    return FAIL_AT(error, &spec->where, "the check has no limit; give it below, above or equals");
  }
  const Source* const numbers[] = {&spec->above, &spec->below, &spec->equals, &spec->within,
                                   &spec->tolerance};
  for (int i = 0; i < COUNT_OF(numbers); i++) {
    if (!check_bare(check, numbers[i], error) ||
        !check_bare_for_signal(check, numbers[i], &unit, error))
      return false;
  }
  if (!read_limit(&check->above, check, &spec->above, &unit, error) ||
      !read_limit(&check->below, check, &spec->below, &unit, error) ||
      !read_limit(&check->equals, check, &spec->equals, &unit, error) ||
      !bind_tolerance(check, &unit, error)) {
    return false;
  }
  if (check->above >= check->below) {
    return FAIL_AT(error, &spec->above, "no value is above %s and below %s; swap them",
                   spec->above.text, spec->below.text);
  }
  if (!spec->within.text) return true;
  if (!spec->equals.text) return FAIL_AT(error, &spec->within, "within goes with equals; add that");

  // A percentage is of the expected value, unless the metric is a percentage itself.
  Unit written = {0};
  if (!read_margin(&check->within, &written, &spec->within, &unit, error)) return false;
  if (is_percentage(&written) && !is_percentage(&unit)) check->within *= fabs(check->equals);
  return true;
}

static int trend_of(const Metric* metric) {
  static const char* const rising[] = {"max", "peak", "peak_to_peak", "overshoot"};
  for (int i = 0; i < COUNT_OF(rising); i++) {
    if (!strcmp(metric->name, rising[i])) return 1;
  }
  return strcmp(metric->name, "min") ? 0 : -1;
}

bool check_bind(Check* check, const CheckSpec* spec, const Events* events, Error* error) {
  *check = (Check){.spec = spec, .to_ns = INT64_MAX, .bad_ns = NOT_YET, .crossed_ns = NOT_YET};
  if (!bind_metric(check, error) || !bind_signals(check, events->signals, error)) return false;
  const Unit* unit = check->signal.unit.known ? &check->signal.unit : &check->target.unit;
  check->trend = spec->printed.text ? 1 : trend_of(check->metric);
  check->series.period = events->signals->m->opt.timestep;
  check->series.keeps_samples = check->metric->needs_samples;
  return bind_window(check, events, error) && bind_band(check, unit, error) &&
         bind_limits(check, unit, error);
}

bool check_bind_response(Check* check, Response* responses, int count, Error* error) {
  const CheckSpec* spec = check->spec;
  const char* metric = check->metric->name;
  if (spec->target.text || spec->after.text || spec->from.text || spec->to.text) {
    return FAIL_AT(error, &spec->where,
                   "%s reads a whole response; remove target, after, from and to", metric);
  }
  Suggestion suggestion = {.typed = spec->signal.text};
  for (Response* response = responses; response < responses + count; response++) {
    const char* name = response->spec->name.text;
    if (name) suggestion_offer(&suggestion, name);
    if (!name || strcmp(name, spec->signal.text) != 0) continue;
    check->response = response;
    response->checked = true;
    return response->curve.loop || check->metric->quantity < QUANTITY_CROSSOVER ||
           FAIL_AT(error, &spec->metric, "only a loop has a %s; remove the output of '%s'", metric,
                   name);
  }
  error_set(error, "%s reads a response, and none is named '%s'", metric, spec->signal.text);
  suggestion_append(error, &suggestion, "list it under responses");
  return LOCATE(error, &spec->signal);
}

void check_free(Check* check) {
  expression_free(&check->signal);
  expression_free(&check->target);
  series_free(&check->series);
}
