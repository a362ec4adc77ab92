#include "runner/signals/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/signals/constants.h"
#include "runner/signals/filter.h"

enum { MAX_DEPTH = 32, STACK_SIZE = 4 * MAX_DEPTH + 8, MAX_MEMORY = 1 << 20 };

typedef enum { UNIT_KEPT, UNIT_LOST, UNIT_COMPARED } UnitRule;

typedef struct {
  const char* name;
  int arguments;
  UnitRule rule;
  double (*apply)(double a, double b);
} Function;

// The first of a function, a filter and a signal that is set, or else a number.
struct Operation {
  const Function* function;
  const Filter* filter;
  int memory;  // where the filter's starts
  const Signal* signal;
  double number;
};

// clang-format off
static double add(double a, double b) { return a + b; }
static double subtract(double a, double b) { return a - b; }
static double multiply(double a, double b) { return a * b; }
static double divide(double a, double b) { return a / b; }
static double less(double a, double b) { return a < b; }
static double greater(double a, double b) { return a > b; }
static double at_most(double a, double b) { return a <= b; }
static double at_least(double a, double b) { return a >= b; }
static double equal(double a, double b) { return a == b; }
static double unequal(double a, double b) { return a != b; }
static double negate(double a, double b) { (void)b; return -a; }
static double absolute(double a, double b) { (void)b; return fabs(a); }
static double root(double a, double b) { (void)b; return sqrt(a); }
static double sine(double a, double b) { (void)b; return sin(a); }
static double cosine(double a, double b) { (void)b; return cos(a); }
static double exponential(double a, double b) { (void)b; return exp(a); }
static double ramp(double a, double b) { (void)b; return fmin(fmax(a, 0), 1); }
// clang-format on

static double quintic(double a, double b) {
  const double x = ramp(a, b);
  return 10 * pow(x, 3) - 15 * pow(x, 4) + 6 * pow(x, 5);
}

// By rising precedence. Each row ends with a zero entry.
static const Function operators[][7] = {
    {{"<=", 2, UNIT_COMPARED, at_most},
     {">=", 2, UNIT_COMPARED, at_least},
     {"==", 2, UNIT_COMPARED, equal},
     {"!=", 2, UNIT_COMPARED, unequal},
     {"<", 2, UNIT_COMPARED, less},
     {">", 2, UNIT_COMPARED, greater}},
    {{"+", 2, UNIT_KEPT, add},
     {"-", 2, UNIT_KEPT, subtract},
     {"−", 2, UNIT_KEPT, subtract},
     {"\u2013", 2, UNIT_KEPT, subtract}},
    {{"*", 2, UNIT_LOST, multiply}, {"/", 2, UNIT_LOST, divide}},
};

static const Function negation = {"-", 1, UNIT_KEPT, negate};
static const Function scaling = {"*", 2, UNIT_LOST, multiply};

static const Function functions[] = {
    {"abs", 1, UNIT_KEPT, absolute}, {"min", 2, UNIT_KEPT, fmin},
    {"max", 2, UNIT_KEPT, fmax},     {"hypot", 2, UNIT_KEPT, hypot},
    {"sqrt", 1, UNIT_LOST, root},    {"sin", 1, UNIT_LOST, sine},
    {"cos", 1, UNIT_LOST, cosine},   {"exp", 1, UNIT_LOST, exponential},
    {"ramp", 1, UNIT_LOST, ramp},    {"quintic", 1, UNIT_LOST, quintic},
};

// What the last operand was: 2, or pi or (1 + 2), or 2 deg.
typedef enum { LAST_OTHER, LAST_BARE, LAST_WORKED_OUT, LAST_WITH_UNIT } Last;

typedef struct {
  Expression* out;
  Signals* signals;
  Error* error;
  const char* at;
  int depth;
  bool filtered;
  int calls;        // of functions and filters, around the present place
  int dimensioned;  // units and signals so far
  Last last;
} Parser;

static bool parse_level(Unit* unit, Parser* parser, int level);

static void emit(const Parser* parser, Operation operation) {
  Expression* out = parser->out;
  out->operations = grow(out->operations, out->count, sizeof(Operation));
  out->operations[out->count++] = operation;
}

static bool take(Parser* parser, const char* token) {
  while (isspace((unsigned char)*parser->at)) parser->at++;
  if (strncmp(parser->at, token, strlen(token)) != 0) return false;
  parser->at += strlen(token);
  return true;
}

// As other languages join conditions.
static bool starts_logic(const char* text) {
  static const char* const words[] = {"and ", "or ", "&&", "||"};
  for (int i = 0; i < COUNT_OF(words); i++) {
    if (!strncmp(text, words[i], strlen(words[i]))) return true;
  }
  return false;
}

static bool unexpected(const Parser* parser, const char* wanted) {
  if (starts_logic(parser->at)) {
    return FAIL(parser->error,
                "cannot read '%.40s'; write (a) * (b) for both, max(a, b) for either", parser->at);
  }
  if (!*parser->at) return FAIL(parser->error, "the text ends where %s should be", wanted);
  return FAIL(parser->error, "cannot read '%.40s'; %s should be there", parser->at, wanted);
}

// Applies a function to operands of the units `unit` and `other`, and leaves its own in `unit`.
static bool apply(Unit* unit, const Unit* other, const Function* function, const Parser* parser) {
  if (function->rule != UNIT_LOST && !units_agree(unit, other)) {
    return FAIL(parser->error, "'%s' joins %s and %s, which measure different things",
                function->name, unit->text, other->text);
  }
  if (!unit->known) *unit = *other;
  if (function->rule != UNIT_KEPT) *unit = (Unit){0};
  emit(parser, (Operation){.function = function});
  return true;
}

static bool starts_word(char c) {
  return isalpha((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static size_t word_length(const char* text, const char* also) {
  size_t length = 0;
  while (text[length] && (starts_word(text[length]) || isdigit((unsigned char)text[length]) ||
                          strchr(also, text[length]))) {
    length++;
  }
  return length;
}

static bool unknown_unit(const Parser* parser, size_t length) {
  Unit near;
  error_set(parser->error, "unknown unit '%.*s'; ", (int)length, parser->at);
  if (length == 1 && *parser->at == 'K') {
    error_append(parser->error, "write temperatures and their differences in °C");
  } else if (unit_in_other_case(&near, parser->at, length)) {
    error_append(parser->error, "letter case matters: did you mean '%s'?", near.text);
  } else {
    error_append(parser->error, "write one like s, ms, mm, deg, rad/s, N, N·m, Nm, Hz or %%");
  }
  return false;
}

// What follows the digits in 0,5 or 1 000 or 1'000 or 1_000. In a call, a comma parts arguments.
static bool has_separator(const Parser* parser, const char* end) {
  return *end && strchr(parser->calls ? " '_" : " '_,", *end) && isdigit((unsigned char)end[1]);
}

static bool starts_unit(const char* text) {
  return starts_word(*text) && !starts_logic(text) && strncmp(text, "−", strlen("−")) != 0 &&
         strncmp(text, "\u2013", strlen("\u2013")) != 0;
}

// A share has a bit of its own, and an unknown unit may be any.
static unsigned dimensions_of(const Unit* unit) {
  unsigned bits = unit->known ? 0 : ~0U;
  for (int i = 0; i < DIMENSIONS; i++) bits |= (unsigned)(unit->power[i] != 0) << i;
  return bits ? bits : 1U << DIMENSIONS;
}

// Leaves the unit unknown if none follows.
static bool parse_unit(Unit* unit, Parser* parser) {
  parser->at += strspn(parser->at, " \t");
  *unit = (Unit){0};
  if (!starts_unit(parser->at) && *parser->at != '%') return true;
  size_t length = word_length(parser->at, "%./^");
  while (parser->at[length] == ' ' && starts_unit(parser->at + length + 1)) {
    length += 1 + word_length(parser->at + length + 1, "./^");
  }
  if (!unit_parse(unit, parser->at, length)) return unknown_unit(parser, length);
  parser->at += length;
  parser->dimensioned++;
  parser->out->dimensions |= dimensions_of(unit);
  return true;
}

static bool parse_number(Unit* unit, Parser* parser) {
  char* end = NULL;
  const double number = strtod(parser->at, &end);
  if (end == parser->at) return unexpected(parser, "a number");
  if (has_separator(parser, end)) {
    return FAIL(parser->error, "%s in a number; write a decimal point, and no separators",
                *end == ',' ? "a comma" : "a separator");
  }
  if (!isfinite(number)) return FAIL(parser->error, "the number is not finite; give a smaller one");
  parser->at = end;
  if (!parse_unit(unit, parser)) return false;
  emit(parser, (Operation){.number = unit->known ? number * unit->scale : number});
  parser->last = unit->known ? LAST_WITH_UNIT : number != 0 ? LAST_BARE : LAST_OTHER;
  return true;
}

// Bare numbers in brackets may have a unit after them, as in (1/2) deg.
static bool parse_brackets(Unit* unit, Parser* parser) {
  const int dimensioned = parser->dimensioned;
  if (!parse_level(unit, parser, 0)) return false;
  if (!take(parser, ")")) return unexpected(parser, "')'");
  parser->last = LAST_OTHER;
  if (parser->dimensioned != dimensioned) return true;
  if (!parse_unit(unit, parser)) return false;
  parser->last = unit->known ? LAST_WITH_UNIT : LAST_WORKED_OUT;
  if (!unit->known) return true;
  emit(parser, (Operation){.number = unit->scale});
  emit(parser, (Operation){.function = &scaling});
  return true;
}

// A filter's time is fixed, since it sizes the memory.
static bool parse_filter_time(double* seconds, Parser* parser, const Filter* filter) {
  Expression* out = parser->out;
  const int start = out->count;
  const Unit second = unit_named("s");
  Unit unit = {0};
  if (!parse_level(&unit, parser, 0)) return false;
  const Expression tail = {out->operations + start, out->count - start, .signals = out->signals};
  *seconds = expression_signal(&tail, 0) ? NAN : expression_value(&tail);
  return (*seconds > 0 && units_agree(&unit, &second)) ||
         FAIL(parser->error, "%s needs a fixed time above 0, as in %s(x, 20 ms)", filter->name,
              filter->name);
}

static bool parse_filter(Unit* unit, Parser* parser, const Filter* filter) {
  if (!parser->filtered) {
    return FAIL(parser->error, "%s remembers the past; give it a name under signals, and use that",
                filter->name);
  }
  double seconds = 0;
  if (!parse_level(unit, parser, 0)) return false;
  if (filter->second != SECOND_NONE) {
    if (!take(parser, ",")) return unexpected(parser, "a comma and a second argument");
    if (filter->second == SECOND_TIME ? !parse_filter_time(&seconds, parser, filter)
                                      : !parse_level(&(Unit){0}, parser, 0)) {
      return false;
    }
  }
  if (!take(parser, ")")) return unexpected(parser, "')'");

  Signals* signals = parser->signals;
  const double size = signals->memory_size + filter_size(filter, seconds, signals->m->opt.timestep);
  if (size > (double)MAX_MEMORY) {
    return FAIL(parser->error, "the windows hold over a million samples; use lowpass instead");
  }
  emit(parser, (Operation){.filter = filter, .memory = signals->memory_size});
  while (signals->memory_size < size) {
    signals->memory = grow(signals->memory, signals->memory_size++, sizeof(double));
  }
  if (!filter->keeps_unit) *unit = (Unit){0};
  return true;
}

static bool parse_call(Unit* unit, Parser* parser, const char* name) {
  Suggestion suggestion = {.typed = name};
  for (const Function* function = functions; function < functions + COUNT_OF(functions);
       function++) {
    suggestion_offer(&suggestion, function->name);
    if (strcmp(function->name, name) != 0) continue;
    Unit second = {0};
    if (!parse_level(unit, parser, 0)) return false;
    if (function->arguments == 2) {
      if (!take(parser, ",")) return unexpected(parser, "a comma and a second argument");
      if (!parse_level(&second, parser, 0)) return false;
    }
    return take(parser, ")") ? apply(unit, &second, function, parser) : unexpected(parser, "')'");
  }
  for (const Filter* filter = filters; filter->name; filter++) {
    if (!strcmp(filter->name, name)) return parse_filter(unit, parser, filter);
    suggestion_offer(&suggestion, filter->name);
  }
  error_set(parser->error, "unknown function '%s'", name);
  suggestion_append(parser->error, &suggestion, "see docs/scenarios.md");
  return false;
}

static bool use_signal(Unit* unit, Parser* parser, const char* name) {
  if (parser->signals && !signals_find(parser->signals, name)) {
    const Signal* last = expression_last_signal(parser->out);
    const Enumeration names = constant_enum(parser->signals, last, name);
    if (names.count) {
      *unit = (Unit){0};
      emit(parser, (Operation){.number = enumeration_find(&names, name)->value});
      return true;
    }
    if (constant_is_ambiguous(parser->signals, last, name, parser->error)) return false;
  }
  const Signal* signal = NULL;
  if (parser->signals) {
    signal = signals_require(parser->signals, name, parser->error);
  } else {
    error_set(parser->error, "'%s' is no number; write one like 0.5 or 20 ms", name);
  }
  if (!signal && unit_named(name).known) {
    error_append(parser->error, " (if it is part of a unit, join it with a dot, as in N.m)");
  }
  if (!signal) return false;
  *unit = unit_named(signal->unit);
  parser->dimensioned++;
  if (signal->source != &parser->signals->time) parser->out->dimensions |= dimensions_of(unit);
  if (signal->written_unit) parser->out->converted = signal;
  emit(parser, (Operation){.signal = signal});
  return true;
}

// A function, pi, or a signal, whose name may stand in single quotes.
static bool parse_name(Unit* unit, Parser* parser, bool quoted) {
  size_t length = quoted ? strcspn(parser->at, "'") : word_length(parser->at, "./:[]#");
  if (!quoted && !strncmp(parser->at, "pi/", 3) && !starts_word(parser->at[3])) length = 2;
  char* name = format_text("%.*s", (int)length, parser->at);
  bool ok = true;
  parser->at += length;
  if (quoted) {
    ok = take(parser, "'") ? use_signal(unit, parser, name) : unexpected(parser, "a closing quote");
  } else if (take(parser, "(")) {
    parser->calls++;
    ok = parse_call(unit, parser, name);
    parser->calls--;
  } else if (!strcmp(name, "pi")) {
    *unit = (Unit){0};
    emit(parser, (Operation){.number = M_PI});
  } else {
    ok = use_signal(unit, parser, name);
  }
  parser->last = !quoted && !strcmp(name, "pi") ? LAST_WORKED_OUT : LAST_OTHER;
  free(name);
  return ok;
}

static bool parse_operand(Unit* unit, Parser* parser) {
  bool ok = false;
  if (++parser->depth > MAX_DEPTH) {
    error_set(parser->error, "nested too deep; name a part of it under signals");
  } else if (take(parser, "-") || take(parser, "−") || take(parser, "\u2013")) {
    ok = parse_operand(unit, parser) && apply(unit, &(Unit){0}, &negation, parser);
  } else if (take(parser, "(")) {
    ok = parse_brackets(unit, parser);
  } else if (take(parser, "'")) {
    ok = parse_name(unit, parser, true);
  } else if (starts_word(*parser->at)) {
    ok = parse_name(unit, parser, false);
  } else {
    ok = parse_number(unit, parser);
  }
  parser->depth--;
  return ok;
}

// People mean the unit of 1/2 deg or 90 - 5 deg for the whole, and that of 1 / 20 ms for the last
// number. 2 * pi / 20 ms and 1 + 5% can mean only one thing.
static bool check_unit_reach(const Parser* parser, const Function* function, Last before,
                             const Unit* right) {
  if (parser->last != LAST_WITH_UNIT || !right->known || right->scale == 1) return true;
  const Unit second = unit_named("s");
  const Unit share = unit_named("1");
  const bool is_bare = before == LAST_BARE;
  if (function->apply == divide &&
      (is_bare || (before == LAST_WORKED_OUT && !units_agree(right, &second)))) {
    return FAIL(parser->error,
                "'%s' may belong to the fraction or to its divisor; write (a / b) %s or a / (b %s)",
                right->text, right->text, right->text);
  }
  return function->rule != UNIT_KEPT || !is_bare || units_agree(right, &share) ||
         FAIL(parser->error,
              "'%s' may belong to both sides of the '%s' or to one; give each its unit",
              right->text, function->name);
}

static bool parse_level(Unit* unit, Parser* parser, int level) {
  const int dimensioned = parser->dimensioned;
  if (level == COUNT_OF(operators)) return parse_operand(unit, parser);
  if (!parse_level(unit, parser, level + 1)) return false;
  for (bool again = false;; again = true) {
    const Function* function = operators[level];
    while (function->name && !take(parser, function->name)) function++;
    if (!function->name) return true;
    if (again && function->rule == UNIT_COMPARED) {
      return FAIL(parser->error, "comparisons do not chain; write (a < x) * (x < b) for both");
    }
    Unit right = {0};
    const bool mixed_sum = function->rule == UNIT_KEPT && parser->dimensioned != dimensioned;
    const Last before = mixed_sum ? LAST_OTHER : parser->last;
    const int between = parser->dimensioned;
    if (!parse_level(&right, parser, level + 1) ||
        !check_unit_reach(parser, function, before, &right)) {
      return false;
    }
    const bool bare_left = between == dimensioned && before != LAST_OTHER;
    const bool bare_right = between == parser->dimensioned && parser->last != LAST_OTHER;
    if ((function->rule != UNIT_LOST && bare_left != bare_right &&
         !expression_takes_bare(parser->out, bare_left ? &right : unit, parser->error)) ||
        !apply(unit, &right, function, parser)) {
      return false;
    }
  }
}

static bool compile(Expression* expression, const Source* source, Signals* signals, bool filtered,
                    Error* error) {
  Parser parser = {expression, signals, error, source->text, 0, filtered, 0, 0, LAST_OTHER};
  *expression = (Expression){.signals = signals};

  // A signal alone needs no quotes, whatever its name.
  if (signals && signals_find(signals, source->text)) {
    return use_signal(&expression->unit, &parser, source->text);
  }
  if (!parse_level(&expression->unit, &parser, 0) ||
      (*parser.at && !unexpected(&parser, "an operator"))) {
    return LOCATE(error, source);
  }
  return true;
}

bool expression_compile(Expression* expression, const Source* source, Signals* signals,
                        Error* error) {
  return compile(expression, source, signals, false, error);
}

bool expression_compile_filtered(Expression* expression, const Source* source, Signals* signals,
                                 Error* error) {
  return compile(expression, source, signals, true, error);
}

void expression_constant(Expression* expression, double value) {
  *expression = (Expression){0};
  emit(&(Parser){.out = expression}, (Operation){.number = value});
}

void expression_free(Expression* expression) {
  free(expression->operations);
  *expression = (Expression){0};
}

double expression_value(const Expression* expression) {
  double stack[STACK_SIZE];
  double top = NAN;
  int below = 0;
  for (int i = 0; i < expression->count; i++) {
    const Operation* operation = &expression->operations[i];
    const Function* function = operation->function;
    if (operation->filter) {
      const Signals* signals = expression->signals;
      const double value = operation->filter->second != SECOND_NONE && below ? stack[--below] : top;
      top = is_no_value(value) || is_no_value(top)
                ? nan_of(value, top)
                : filter_apply(operation->filter, signals->memory + operation->memory,
                               signals->time, signals->m->opt.timestep, value, top);
      continue;
    }
    if (!function) {
      stack[below++] = top;
      top = operation->signal ? signal_value(operation->signal) : operation->number;
      continue;
    }
    const double a = function->arguments == 2 && below ? stack[--below] : top;
    top = isnan(a) || isnan(top) ? nan_of(a, top) : function->apply(a, top);
  }
  return top;
}

const Signal* expression_signal(const Expression* expression, int index) {
  for (int i = 0; i < expression->count; i++) {
    if (expression->operations[i].signal && index-- == 0) return expression->operations[i].signal;
  }
  return NULL;
}

bool expression_never_forgets(const Expression* expression) {
  for (int i = 0; i < expression->count; i++) {
    const Filter* filter = expression->operations[i].filter;
    if (filter && filter->never_forgets) return true;
  }
  return false;
}

const Signal* expression_last_signal(const Expression* expression) {
  for (int i = expression->count - 1; i >= 0; i--) {
    if (expression->operations[i].signal) return expression->operations[i].signal;
  }
  return NULL;
}

const Signal* expression_sole_signal(const Expression* expression) {
  return expression->count == 1 ? expression->operations->signal : NULL;
}

bool expression_may_be_in(const Expression* expression, const Unit* unit) {
  return expression->unit.known || !(dimensions_of(unit) & ~expression->dimensions);
}

bool expression_takes_bare(const Expression* expression, const Unit* unit, Error* error) {
  const Signal* signal = expression->converted;
  const Unit own = unit_named(signal ? signal->unit : NULL);
  return !signal || !unit->known || !units_agree(unit, &own) ||
         FAIL(error, "'%s' is sent in %s, and a bare number is SI; write the unit, as in 20 %s",
              signal->name, signal->written_unit, signal->written_unit);
}

bool expression_expect(const Expression* expression, const Unit* expected, const Source* source,
                       Error* error) {
  return units_agree(&expression->unit, expected) ||
         FAIL_AT(error, source,
                 "'%s' is in %s, which is the wrong kind of unit here; give it in %s", source->text,
                 expression->unit.text, expected->text);
}
