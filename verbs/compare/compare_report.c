// A comparison in words.
#include "verbs/compare/compare.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "runner/batch/run_report.h"
#include "runner/replay/replay.h"
#include "runner/report/terminal.h"
#include "runner/result/result.h"
#include "runner/util/json.h"
#include "runner/util/text.h"
#include "verbs/compare/verdict.h"

enum { COLUMNS = 8, VARIABLES_NAMED = 3, VERDICT_WIDTH = 12 };

static const char SELF_NOTE[] = "Both sides run the same images and input, so nothing can differ.";

static const Tone tones[] = {TONE_GOOD, TONE_GOOD, TONE_GOOD, TONE_GOOD, TONE_UNSURE, TONE_BAD};

// To be no worse at failing is not shown as good.
static void judge_as(json_t* part, const json_t* judged, bool b_fails, char* summary) {
  const Change change = change_of(judged);
  const Tone tone = tones[change] == TONE_GOOD && b_fails ? TONE_UNSURE : tones[change];
  report_judge(part, change_name(change), tone, summary);
  if (change == CHANGE_INCONCLUSIVE) report_insist(part);
}

static const json_t* side_list(const json_t* judged, const char* list, const char* side) {
  return json_object_get(json_object_get(judged, list), side);
}

static bool both_fail(const json_t* scenario) {
  return json_array_size(side_list(scenario, "failed", "a")) &&
         json_array_size(side_list(scenario, "failed", "b"));
}

//---------------------------------- Metrics -------------------------------------------------------

static char* format_value(const json_t* metric, const char* key) {
  const double value = number_of(metric, key);
  const char* name = text_of(json_object_get(metric, "names"), key);
  if (*name) return format_text("%s (%.0f)", name, value);
  return isnan(value) ? format_text("none") : display_text(metric, value, 4);
}

static char* format_difference(const json_t* metric) {
  const double scale = number_of(json_object_get(metric, "display"), "scale");
  const double difference = number_of(metric, "difference");
  const double margin = number_at(json_object_get(metric, "interval"), 1) - difference;
  if (isnan(difference)) return format_text("none");
  if (difference == 0 && margin == 0) return format_text("0");
  if (isnan(margin)) return format_text("%+.3g", difference / scale);
  return format_text("%+.3g ± %.2g", difference / scale, margin / scale);
}

// Returns whether both builds fail it.
static bool add_metric(json_t* table, const json_t* metric) {
  json_t* row = report_add_row(table, text_of(metric, "name"));
  const double share = number_of(metric, "difference") / fabs(number_of(metric, "a"));
  char* cells[] = {
      format_value(metric, "a"),
      format_value(metric, "b"),
      format_difference(metric),
      isfinite(share) && share != 0 ? format_text("%+.1f%%", 100 * share) : format_text("%s", ""),
      format_value(metric, "tolerance"),
      format_text("%s", text_of(metric, "goal"))};
  const json_t* failures = json_object_get(metric, "failures");
  const char* reason = text_of(metric, "reason");
  const bool shared = number_of(failures, "a") > 0 && number_of(failures, "b") > 0;
  const bool usual =
      !strcmp(reason, "within the tolerance") || !strcmp(reason, "beyond the tolerance");
  Error remark;
  error_set(&remark, "%s", usual ? "" : reason);
  if (shared && !strstr(reason, "B fails on")) {
    error_append(&remark, "%sboth fail it: A on %.0f and B on %.0f of %zu seeds", usual ? "" : "; ",
                 number_of(failures, "a"), number_of(failures, "b"),
                 json_array_size(side_list(metric, "values", "a")));
  }
  judge_as(row, metric, shared,
           format_text("A %s, B %s, difference %s, tolerance %s: %s", cells[0], cells[1], cells[2],
                       cells[4], *remark.text ? remark.text : reason));
  report_qualify(row, format_text("%s", text_of(metric, "definition")));
  for (int i = 0; i < COUNT_OF(cells); i++) report_add_cell(row, cells[i]);
  report_add_cell(row, format_text("%s", remark.text));
  return shared;
}

//---------------------------------- Scenarios -----------------------------------------------------

static void add_difference(json_t* section, const json_t* difference) {
  AUTO_FREE char* place = replay_place(difference);
  AUTO_FREE char* a = replay_value(difference, "recorded");
  AUTO_FREE char* b = replay_value(difference, "replayed");
  Error text;
  error_set(&text, "On the same inputs they first differ at %s is %s in A and %s in B.", place, a,
            b);
  const json_t* variables = json_object_get(difference, "variables");
  for (size_t i = 0; i < json_array_size(variables) && i < VARIABLES_NAMED; i++) {
    error_append(&text, "%s%s", i ? ", " : " Variables that differ: ",
                 text_of(json_array_get(variables, i), "name"));
  }
  if (json_array_size(variables))
    error_append(&text, json_array_size(variables) > VARIABLES_NAMED ? " and more." : ".");
  report_add_note(section, "%s", text.text);
}

static void add_side_notes(json_t* section, const json_t* scenario, const char* key, char side) {
  FOR_EACH(item, side_list(scenario, "unmatched", key)) {
    report_add_note(section, "Only %c has the check '%s', so it is not compared.", side,
                    json_string_value(item));
  }
  FOR_EACH(item, side_list(scenario, "failed", key)) {
    if (!*text_of(item, "problem")) continue;
    report_add_note(section, "%c stops on seed %.0f: %s", side, number_of(item, "seed"),
                    text_of(item, "problem"));
    break;
  }
  const bool alike =
      json_equal(side_list(scenario, "warnings", "a"), side_list(scenario, "warnings", "b"));
  FOR_EACH(item, alike && side == 'A' ? NULL : side_list(scenario, "warnings", key)) {
    const char* text = json_string_value(item);
    report_add_note(section, "Warning%s: %s.",
                    alike         ? ""
                    : side == 'A' ? " for A"
                                  : " for B",
                    text);
  }
}

static void add_notes(json_t* section, const json_t* scenario) {
  if (number_of(scenario, "seeds") > 1 && change_of(scenario) != CHANGE_IDENTICAL &&
      json_array_size(json_object_get(scenario, "metrics")) && !flag_of(scenario, "seeds_matter")) {
    report_add_note(section,
                    "Every seed gives the same values, so the verdict is about this one run. "
                    "To tell a change from luck, give the scenario noise or scatter.");
  }
  if (flag_of(scenario, "more_seeds_may_tell"))
    report_add_note(section, "More seeds may tell: see --seeds and --max-seeds.");
  if (flag_of(scenario, "scenario_differs"))
    report_add_note(section, "Each side runs its own version of the scenario.");
  add_side_notes(section, scenario, "a", 'A');
  add_side_notes(section, scenario, "b", 'B');
  const json_t* difference = json_object_get(scenario, "first_difference");
  if (json_is_object(difference)) add_difference(section, difference);
}

static void add_scenario(json_t* report, json_t* scenario, double first_seed, bool is_self) {
  static const char* const columns[COLUMNS] = {"Metric", "A",         "B",         "B − A (95%)",
                                               "",       "Tolerance", "Better is", ""};
  json_t* section =
      report_add_section(report, text_of(scenario, "scenario"), text_of(scenario, "description"));
  const double seeds = number_of(scenario, "seeds");
  const Change change = change_of(scenario);
  Error text;
  error_set(&text, "%s", text_of(scenario, "reason"));
  const size_t failed_in_a = json_array_size(side_list(scenario, "failed", "a"));
  const size_t failed = json_array_size(side_list(scenario, "failed", "b"));
  if (both_fail(scenario) && change <= CHANGE_BETTER) {
    error_append(&text, ", and both fail: A on %zu and B on %zu", failed_in_a, failed);
  }
  if (failed && change > CHANGE_BETTER && !strstr(text.text, "B ")) {
    error_append(&text, "; B fails on %zu seeds, A on %zu", failed, failed_in_a);
  }
  if (seeds > 0) error_append(&text, " (seeds %.0f..%.0f)", first_seed, first_seed + seeds - 1);
  judge_as(section, scenario, both_fail(scenario), format_text("%s", text.text));

  const json_t* judged = json_object_get(scenario, "metrics");
  json_t* table = json_array_size(judged) ? report_add_table(section, columns, COLUMNS) : NULL;
  bool explained = report_tone(section) == TONE_GOOD;
  FOR_EACH(item, judged) {
    const bool shared = add_metric(table, item);
    explained |= change > CHANGE_BETTER ? change_of(item) == change : shared;
  }
  if (!explained) {
    json_t* problem = report_set_problem(section, report_tone(section), text.text);
    if (change == CHANGE_INCONCLUSIVE) report_insist(problem);
  }

  if (is_self) report_add_note(section, "%s", SELF_NOTE);
  add_notes(section, scenario);
  if (change == CHANGE_WORSE || failed) {
    report_add_command(section, "Run B", text_of(json_object_get(scenario, "commands"), "b"));
  }
  FOR_EACH(item, json_object_get(scenario, "figures"))
    report_add_figure(section, json_incref(item));
  json_object_set_new(section, "caption", json_sprintf("The plots are of seed %.0f.", first_seed));
  json_object_del(scenario, "figures");
}

static void add_side(json_t* report, const char* label, const json_t* side) {
  Error text;
  const char* name = text_of(side, "name");
  error_set(&text, "%s%s%s", name, *name ? ": " : "", text_of(side, "build"));
  if (*text_of(side, "tree")) error_append(&text, ", in %s", text_of(side, "tree"));
  FOR_EACH(item, json_object_get(side, "set")) error_append(&text, ", %s", json_string_value(item));
  report_add_fact(report, label, "%s", text.text);
}

static void add_images(json_t* report, const json_t* a, const json_t* b) {
  FOR_EACH_KEY(name, json_object_get(b, "images")) {
    const char* hash = result_image_hash(b, name);
    const char* other = result_image_hash(a, name);
    if (!strcmp(hash, other)) {
      report_add_fact(report, name, "%s on both sides", hash);
    } else {
      report_add_fact(report, name, "A %s, B %s", *other ? other : "none", hash);
    }
  }
}

// Whether A is compared with itself, or with a copy.
static bool is_self_comparison(const json_t* a, const json_t* b) {
  return json_object_size(json_object_get(b, "images")) && !result_images_differ(b, a) &&
         !*text_of(a, "tree") && !*text_of(b, "tree") &&
         json_equal(json_object_get(a, "set"), json_object_get(b, "set"));
}

static void sum_up(json_t* report, const json_t* comparison, bool is_self) {
  int counts[CHANGE_WORSE + 1] = {0};
  int shared = 0;
  FOR_EACH(scenario, json_object_get(comparison, "scenarios")) {
    counts[change_of(scenario)]++;
    shared += both_fail(scenario);
  }
  Error text = {"B against A:"};
  const char* joint = " ";
  for (int change = CHANGE_WORSE; change >= CHANGE_NEW; change--) {
    if (!counts[change]) continue;
    error_append(&text, "%s%d %s", joint, counts[change], change_name((Change)change));
    joint = ", ";
  }
  error_append(&text, ".");
  if (shared)
    error_append(&text, " Both builds fail %d scenario%s.", shared, shared > 1 ? "s" : "");
  if (change_of(comparison) == CHANGE_INCONCLUSIVE)
    error_append(&text, " B is not shown to be no worse.");
  if (is_self) error_append(&text, " %s", SELF_NOTE);
  judge_as(report, comparison, shared || is_self, format_text("%s", text.text));
}

json_t* report_of_comparison(json_t* comparison) {
  json_t* report = report_new("jcbsim compare");
  const bool is_self =
      is_self_comparison(json_object_get(comparison, "a"), json_object_get(comparison, "b"));
  sum_up(report, comparison, is_self);
  FOR_EACH(scenario, json_object_get(comparison, "scenarios")) {
    add_scenario(report, scenario, number_of(comparison, "first_seed"), is_self);
  }
  add_side(report, "A", json_object_get(comparison, "a"));
  add_side(report, "B", json_object_get(comparison, "b"));
  add_images(report, json_object_get(comparison, "a"), json_object_get(comparison, "b"));
  report_add_machine(report, comparison);
  return report;
}

//---------------------------------- Terminal ------------------------------------------------------

static void print_verdict(FILE* out, const json_t* part) {
  terminal_print_mark(out, text_of(part, "verdict"), VERDICT_WIDTH, report_tone(part));
}

void comparison_print(FILE* out, const json_t* report) {
  // The goals are left to the other reports, to keep the lines short.
  const TableStyle style = {.sides = "llllll-l", .mark_width = VERDICT_WIDTH};
  FOR_EACH(section, json_object_get(report, "sections")) {
    print_verdict(out, section);
    print_terminal(out, "%s  %s\n", text_of(section, "name"), text_of(section, "summary"));
    const bool brief = change_of(section) <= CHANGE_IDENTICAL && report_tone(section) == TONE_GOOD;
    FOR_EACH(item, brief ? NULL : json_object_get(section, "tables"))
      terminal_print_table(out, item, style);
    FOR_EACH(item, json_object_get(section, "notes"))
      write_indented(out, "  ", json_string_value(item));
    FOR_EACH(item, json_object_get(section, "commands"))
      print_line(out, "  Run B: ", text_of(item, "text"));
    if (!brief) fputc('\n', out);
  }
  print_verdict(out, report);
  print_line(out, "", text_of(report, "summary"));
}
