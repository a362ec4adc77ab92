#include "runner/result/result_text.h"

#include <math.h>

#include "base/memory.h"
#include "runner/report/terminal.h"
#include "runner/result/result.h"
#include "runner/result/status_log.h"
#include "runner/util/json.h"
#include "runner/util/text.h"

enum { CONSOLE_LINES = 20, FAULT_LINES = 6, MARK_WIDTH = 5 };

char* summary_of_value(const json_t* check, double value) {
  FOR_EACH(named, json_object_get(check, "names")) {
    if (number_at(named, 0) != value) continue;
    AUTO_FREE char* number = display_text(check, value, 16);
    return format_text("%s (%s)", json_string_value(json_array_get(named, 1)), number);
  }
  const double scale = number_of(json_object_get(check, "display"), "scale");
  return display_text(check, value, fabs(value / scale) >= 1e5 ? 7 : 5);
}

char* summary_of_limits(const json_t* check) {
  static const char* const limits[][2] = {
      {"above", "above "}, {"below", "below "}, {"equals", ""}, {"within", " ± "}};
  Error text = {""};
  for (int i = 0; i < COUNT_OF(limits); i++) {
    const double limit = number_of(check, limits[i][0]);
    const bool margin = i == COUNT_OF(limits) - 1;
    if (isnan(limit) || (margin && limit == 0)) continue;
    AUTO_FREE char* value = summary_of_value(check, limit);
    error_append(&text, "%s%s%s", *text.text && !margin ? " and " : "", limits[i][1], value);
  }
  return format_text("%s", text.text);
}

char* summary_of_check(const json_t* check) {
  if (isnan(number_of(check, "value"))) return format_text("%s", text_of(check, "reason"));
  AUTO_FREE char* value = summary_of_value(check, number_of(check, "value"));
  AUTO_FREE char* limits = summary_of_limits(check);
  return format_text("%s, must be %s", value, limits);
}

char* summary_of_run(const json_t* result) {
  const json_t* checks = json_object_get(result, "checks");
  if (isnan(number_of(result, "simulated"))) return format_text("%s", "");
  size_t good = 0;
  size_t open = 0;
  FOR_EACH(check, checks) {
    good += flag_of(check, "passed");
    open += flag_of(check, "pending");
  }
  char rest[40] = "";
  if (open) snprintf(rest, sizeof rest, " (%zu not judged)", open);
  return format_text("%zu of %zu checks%s, %g s simulated", good, json_array_size(checks), rest,
                     number_of(result, "simulated"));
}

static void print_checks(FILE* out, const json_t* checks, bool all) {
  json_auto_t* table = table_new(NULL, 0);
  FOR_EACH(check, checks) {
    const bool passed = flag_of(check, "passed");
    if (!all && passed) continue;
    json_t* row = report_add_row(table, text_of(check, "name"));
    report_add_cell(row, summary_of_check(check));
    report_judge(row, passed ? "PASS" : "FAIL", passed ? TONE_GOOD : TONE_BAD, NULL);
    if (flag_of(check, "pending")) report_judge(row, "OPEN", TONE_UNSURE, NULL);
  }
  terminal_print_table(out, table, (TableStyle){.sides = "ll", .mark_width = MARK_WIDTH});
}

static void print_console(FILE* out, const json_t* lines) {
  const size_t count = json_array_size(lines);
  for (size_t i = 0; i < count && i < CONSOLE_LINES; i++) {
    const json_t* line = json_array_get(lines, i);
    print_terminal(out, "  %.4f s  %s: %s\n", number_of(line, "time"), text_of(line, "board"),
                   text_of(line, "text"));
  }
  if (count > CONSOLE_LINES)
    fprintf(out, "  and %zu more lines, which --out writes to console.txt\n",
            count - CONSOLE_LINES);
}

// The first that the boards raised in a run that did not pass.
static void print_faults(FILE* out, const json_t* result) {
  int count = 0;
  FOR_EACH(change, flag_of(result, "passed") ? NULL : json_object_get(result, "changes")) {
    if (strcmp(text_of(change, "of"), "fault") != 0 || number_of(change, "value") == 0) continue;
    if (++count > FAULT_LINES) continue;
    AUTO_FREE char* text = status_change_text(change);
    print_terminal(out, "  %.4f s  %s reports %s\n", number_of(change, "time"),
                   text_of(change, "board"), text);
  }
  if (count > FAULT_LINES) fprintf(out, "  and %d more faults\n", count - FAULT_LINES);
}

static void print_warnings(FILE* out, const json_t* result) {
  FOR_EACH(warning, json_object_get(result, "warnings")) {
    print_line(out, "  warning: ", json_string_value(warning));
  }
}

static void print_verdict(FILE* out, const json_t* result, const char* name, double wall_seconds) {
  static const char* const marks[] = {"PASS", "FAIL", "ERROR"};
  const Outcome outcome = result_outcome(result);
  AUTO_FREE char* tally = summary_of_run(result);
  terminal_print_mark(out, marks[outcome], MARK_WIDTH, outcome ? TONE_BAD : TONE_GOOD);
  print_terminal(out, *tally ? "%s  %s in %.2f s\n" : "%s\n", name, tally, wall_seconds);
}

void summary_print_commands(FILE* out, const json_t* result) {
  FOR_EACH(item, json_object_get(result, "reproduce")) {
    print_terminal(out, "  %s:\n    %s\n", text_of(item, "purpose"), text_of(item, "command"));
  }
}

void summary_print_run(FILE* out, const json_t* result, double wall_seconds) {
  print_line(out, "", text_of(result, "description"));
  print_console(out, json_object_get(result, "console"));
  print_faults(out, result);
  log_print(out, json_object_get(result, "log"));
  sizing_print(out, json_object_get(result, "drives"));
  print_warnings(out, result);
  print_checks(out, json_object_get(result, "checks"), true);
  print_verdict(out, result, text_of(result, "scenario"), wall_seconds);
}

void summary_print_outcome(FILE* out, const json_t* result, const char* name, double wall_seconds) {
  const char* problem = text_of(result, "problem");
  print_verdict(out, result, name, wall_seconds);
  print_warnings(out, result);
  print_line(out, "  ", problem);
  if (!flag_of(result, "passed")) print_console(out, json_object_get(result, "console"));
  print_faults(out, result);
  if (!*problem) print_checks(out, json_object_get(result, "checks"), false);
  summary_print_commands(out, result);
}
