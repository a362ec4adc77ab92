#include "runner/batch/run_report.h"

#include <math.h>

#include "base/memory.h"
#include "runner/batch/summary.h"
#include "runner/result/result.h"
#include "runner/util/json.h"

enum { CONSOLE_BYTES = 4000 };

static const Tone tones[] = {TONE_GOOD, TONE_BAD, TONE_ERROR};

// The limits are only named, so that a check stays the same test case when they are tuned.
char* report_check_definition(const json_t* check) {
  static const char* const texts[] = {"target", "after"};
  static const char* const times[] = {"from", "to"};
  static const char* const limits[] = {"above", "below", "equals"};
  Error text;
  error_set(&text, "%s of %s", text_of(check, "metric"), text_of(check, "signal"));
  for (int i = 0; i < COUNT_OF(texts); i++) {
    if (*text_of(check, texts[i]))
      error_append(&text, ", %s %s", texts[i], text_of(check, texts[i]));
  }
  for (int i = 0; i < COUNT_OF(times); i++) {
    const double time = number_of(check, times[i]);
    if (time > 0) error_append(&text, ", %s %.9g s", times[i], time);
  }
  for (int i = 0; i < COUNT_OF(limits); i++) {
    if (!isnan(number_of(check, limits[i]))) error_append(&text, ", %s", limits[i]);
  }
  return format_text("%s", text.text);
}

static void add_checks(json_t* section, const json_t* checks) {
  static const char* const columns[] = {"Check", "Value", "Must be", "Metric"};
  json_t* table = json_array_size(checks) ? report_add_table(section, columns, 4) : NULL;
  FOR_EACH(check, checks) {
    json_t* row = report_add_row(table, text_of(check, "name"));
    report_qualify(row, report_check_definition(check));
    json_object_set(row, "failed_at", json_object_get(check, "failed_at"));
    if (flag_of(check, "pending")) {
      report_judge(row, "not judged", TONE_UNSURE, summary_of_check(check));
    } else {
      const Outcome outcome = flag_of(check, "passed") ? OUTCOME_PASSED : OUTCOME_FAILED;
      report_judge(row, outcome_name(outcome), tones[outcome], summary_of_check(check));
    }
    const double value = number_of(check, "value");
    report_add_cell(row, isnan(value) ? summary_of_check(check) : summary_of_value(check, value));
    report_add_cell(row, summary_of_limits(check));
    report_add_cell(row,
                    format_text("%s of %s%s", text_of(check, "metric"), text_of(check, "signal"),
                                *text_of(check, "target") ? " less its target" : ""));
  }
}

static void add_console(json_t* section, const json_t* lines) {
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  size_t i = 0;
  for (; i < json_array_size(lines) && ftell(out) < CONSOLE_BYTES; i++) {
    const json_t* line = json_array_get(lines, i);
    fprintf(out, "%.4f s  %s: %s\n", number_of(line, "time"), text_of(line, "board"),
            text_of(line, "text"));
  }
  if (i < json_array_size(lines)) {
    fprintf(out, "and %zu more lines in the JSON", json_array_size(lines) - i);
  }
  fclose(out);
  json_object_set_new(section, "console", json_owned(text));
}

// It was told to stop early, and nothing had failed by then.
static bool is_incomplete(const json_t* result) {
  return result_outcome(result) == OUTCOME_PASSED && !flag_of(result, "complete");
}

static void add_job(json_t* report, const Job* job) {
  const json_t* result = job->result;
  const Outcome outcome = result_outcome(result);
  AUTO_FREE char* name = job_name(job);
  json_t* section = report_add_section(report, name, text_of(result, "description"));
  report_judge(section, outcome_name(outcome), tones[outcome], summary_of_run(result));
  json_object_set_new(section, "seconds", json_real(job->seconds));
  const char* problem = text_of(result, "problem");
  if (*problem) report_set_problem(section, tones[outcome], problem);
  if (is_incomplete(result)) {
    report_judge(section, "incomplete", TONE_UNSURE, summary_of_run(result));
    report_set_problem(section, TONE_UNSURE, "it was stopped before its end");
  }
  add_checks(section, json_object_get(result, "checks"));
  log_report(section, json_object_get(result, "log"));
  sizing_report(section, json_object_get(result, "drives"));
  add_console(section, json_object_get(result, "console"));

  FOR_EACH(item, json_object_get(result, "warnings")) {
    report_add_note(section, "Warning: %s.", json_string_value(item));
  }
  FOR_EACH(item, json_object_get(result, "reproduce")) {
    report_add_command(section, text_of(item, "purpose"), text_of(item, "command"));
  }
  FOR_EACH(item, job->figures) report_add_figure(section, json_deep_copy(item));
}

void report_add_machine(json_t* report, const json_t* result) {
  const json_t* versions = json_object_get(result, "versions");
  const json_t* machine = json_object_get(result, "machine");
  if (!versions) return;
  report_add_fact(report, "Simulator", "jcbsim %s (%s), MuJoCo %s", text_of(versions, "jcbsim"),
                  text_of(versions, "compiler"), text_of(versions, "mujoco"));
  report_add_fact(report, "Machine", "%s, %s, %s", text_of(machine, "cpu"),
                  text_of(machine, "architecture"), text_of(versions, "libc"));
}

static void add_images(json_t* report, const Job* jobs, int count) {
  json_auto_t* images = json_object();
  for (int i = 0; i < count; i++)
    json_object_update(images, json_object_get(jobs[i].result, "images"));
  FOR_EACH_KEY(name, images) {
    const json_t* image = json_object_get(images, name);
    report_add_fact(report, name, "%s, hash %s", text_of(image, "path"), text_of(image, "hash"));
  }
}

json_t* report_of_jobs(const char* title, const Job* jobs, int count) {
  json_t* report = report_new("%s", title);
  Outcome worst = OUTCOME_PASSED;
  int passed = 0;
  bool incomplete = false;
  const json_t* ran = NULL;
  for (int i = 0; i < count; i++) {
    const Outcome outcome = result_outcome(jobs[i].result);
    if (outcome > worst) worst = outcome;
    passed += outcome == OUTCOME_PASSED;
    incomplete |= is_incomplete(jobs[i].result);
    if (json_object_get(jobs[i].result, "versions")) ran = jobs[i].result;
    add_job(report, &jobs[i]);
  }
  incomplete &= worst == OUTCOME_PASSED;
  report_judge(
      report, incomplete ? "incomplete" : outcome_name(worst),
      incomplete ? TONE_UNSURE : tones[worst],
      count == 1 ? format_text("%s", "") : format_text("%d of %d runs passed.", passed, count));
  if (count == 1 && ran) report_add_fact(report, "Seed", "%.0f", number_of(ran, "seed"));
  report_add_machine(report, ran);
  add_images(report, jobs, count);
  return report;
}
