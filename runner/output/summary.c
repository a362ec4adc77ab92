#include "runner/output/summary.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "plugin/base/memory.h"
#include "runner/output/result.h"
#include "runner/output/text.h"

enum { CONSOLE_LINES = 20, WIDEST_NAME = 48 };

static bool passed(const json_t* object) {
  return json_is_true(json_object_get(object, "passed"));
}

static void append_quantity(Error* text, const char* before, const json_t* check, const char* key) {
  const json_t* display = json_object_get(check, "display");
  const char* unit = text_of(display, "unit");
  const double value = number_of(check, key) / number_of(display, "scale");
  error_append(text, fabs(value) >= 1e5 ? "%s%.7g%s%s" : "%s%.5g%s%s", before, value,
               *unit ? " " : "", unit);
}

char* summary_of_check(const json_t* check) {
  static const char* const limits[][2] = {
      {"above", " above "}, {"below", " below "}, {"equals", " "}};
  if (isnan(number_of(check, "value"))) return format_text("%s", text_of(check, "reason"));
  Error text = {""};
  const char* joint = ", must be";
  append_quantity(&text, "", check, "value");
  for (int i = 0; i < COUNT_OF(limits); i++) {
    if (isnan(number_of(check, limits[i][0]))) continue;
    error_append(&text, "%s", joint);
    append_quantity(&text, limits[i][1], check, limits[i][0]);
    joint = " and";
  }
  if (number_of(check, "within") > 0) append_quantity(&text, " ± ", check, "within");
  return format_text("%s", text.text);
}

static void print_mark(FILE* out, Outcome outcome) {
  static const char* const marks[] = {"PASS ", "FAIL ", "ERROR"};
  const bool coloured = isatty(fileno(out)) && !getenv("NO_COLOR");
  if (coloured) fputs(outcome == OUTCOME_PASSED ? "\033[32m" : "\033[31m", out);
  fputs(marks[outcome], out);
  fputs(coloured ? "\033[0m " : " ", out);
}

static void print_line(FILE* out, const char* before, const char* text) {
  if (!*text) return;
  fputs(before, out);
  write_terminal(out, text);
  fputc('\n', out);
}

static void print_checks(FILE* out, const json_t* checks, bool all) {
  size_t i = 0;
  const json_t* check = NULL;
  int width = 0;
  json_array_foreach(checks, i, check) {
    const int own = text_width(text_of(check, "name"));
    if ((all || !passed(check)) && own > width && own <= WIDEST_NAME) width = own;
  }
  json_array_foreach(checks, i, check) {
    if (!all && passed(check)) continue;
    const int padding = width - text_width(text_of(check, "name"));
    char* text = summary_of_check(check);
    fputs("  ", out);
    print_mark(out, passed(check) ? OUTCOME_PASSED : OUTCOME_FAILED);
    write_terminal(out, text_of(check, "name"));
    fprintf(out, "%*s", padding > 0 ? padding : 0, "");
    print_line(out, "  ", text);
    free(text);
  }
}

static void print_console(FILE* out, const json_t* lines) {
  const size_t count = json_array_size(lines);
  for (size_t i = 0; i < count && i < CONSOLE_LINES; i++) {
    const json_t* line = json_array_get(lines, i);
    fprintf(out, "  %.4f s  ", number_of(line, "time"));
    write_terminal(out, text_of(line, "board"));
    print_line(out, ": ", text_of(line, "text"));
  }
  if (count > CONSOLE_LINES)
    fprintf(out, "  and %zu more lines in the JSON\n", count - CONSOLE_LINES);
}

static void print_warnings(FILE* out, const json_t* result) {
  size_t i = 0;
  const json_t* warning = NULL;
  json_array_foreach(json_object_get(result, "warnings"), i, warning) {
    print_line(out, "  warning: ", json_string_value(warning));
  }
}

static void print_tally(FILE* out, const json_t* result, double wall_seconds) {
  const json_t* checks = json_object_get(result, "checks");
  size_t good = 0;
  for (size_t i = 0; i < json_array_size(checks); i++) good += passed(json_array_get(checks, i));
  if (!isnan(number_of(result, "simulated"))) {
    fprintf(out, "  %zu of %zu checks, %g s simulated in %.2f s", good, json_array_size(checks),
            number_of(result, "simulated"), wall_seconds);
  }
  fputc('\n', out);
}

void summary_print_run(FILE* out, const json_t* result, double wall_seconds) {
  print_line(out, "", text_of(result, "description"));
  print_console(out, json_object_get(result, "console"));
  print_warnings(out, result);
  print_checks(out, json_object_get(result, "checks"), true);
  print_mark(out, result_outcome(result));
  write_terminal(out, text_of(result, "scenario"));
  print_tally(out, result, wall_seconds);
}

void summary_print_brief(FILE* out, const Job* job) {
  const json_t* result = job->result;
  const char* problem = text_of(result, "problem");
  char* name = job_name(job);
  print_mark(out, result_outcome(result));
  write_terminal(out, name);
  free(name);
  print_tally(out, result, job->seconds);
  print_warnings(out, result);
  print_line(out, "  ", problem);
  if (!passed(result)) print_console(out, json_object_get(result, "console"));
  if (!*problem) print_checks(out, json_object_get(result, "checks"), false);
}
