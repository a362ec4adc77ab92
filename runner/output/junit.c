#include "runner/output/junit.h"

#include <stdlib.h>

#include "runner/output/result.h"
#include "runner/output/summary.h"
#include "runner/output/text.h"

typedef struct {
  size_t tests, failures, errors;
  double seconds;
} Tally;

static void tally_add(Tally* tally, const Job* job) {
  const json_t* checks = json_object_get(job->result, "checks");
  const bool stopped = *text_of(job->result, "problem");
  const bool error = result_outcome(job->result) == OUTCOME_ERROR;
  tally->tests += 1 + json_array_size(checks);
  tally->errors += error;
  tally->failures += stopped && !error;
  tally->seconds += job->seconds;
  for (size_t i = 0; i < json_array_size(checks); i++) {
    tally->failures += !json_is_true(json_object_get(json_array_get(checks, i), "passed"));
  }
}

static void print_attribute(FILE* out, const char* name, const char* value) {
  fprintf(out, " %s=\"", name);
  write_xml(out, value);
  fputc('"', out);
}

static void print_head(FILE* out, const char* tag, const char* name, const Tally* tally) {
  fputs(tag, out);
  print_attribute(out, "name", name);
  fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", tally->tests,
          tally->failures, tally->errors, tally->seconds);
}

// `tag` is "failure", "error" or, for a case that passed, "system-out".
static void print_case(FILE* out, const char* scenario, const char* name, double seconds,
                       const char* tag, const char* message) {
  fputs("    <testcase", out);
  print_attribute(out, "classname", scenario);
  print_attribute(out, "name", name);
  fprintf(out, " time=\"%.3f\">", seconds);
  if (*message) {
    fprintf(out, "<%s", tag);
    if (tag[0] != 's') print_attribute(out, "message", message);
    fputc('>', out);
    write_xml(out, message);
    fprintf(out, "</%s>", tag);
  }
  fputs("</testcase>\n", out);
}

static void print_suite(FILE* out, const Job* job) {
  const json_t* checks = json_object_get(job->result, "checks");
  char* scenario = job_name(job);
  Tally tally = {0};
  tally_add(&tally, job);
  print_head(out, "  <testsuite", scenario, &tally);
  print_case(out, scenario, "runs to the end", job->seconds, tally.errors ? "error" : "failure",
             text_of(job->result, "problem"));
  for (size_t i = 0; i < json_array_size(checks); i++) {
    const json_t* check = json_array_get(checks, i);
    const bool passed = json_is_true(json_object_get(check, "passed"));
    char* message = summary_of_check(check);
    print_case(out, scenario, text_of(check, "name"), 0, passed ? "system-out" : "failure",
               message);
    free(message);
  }
  fputs("  </testsuite>\n", out);
  free(scenario);
}

void junit_print(FILE* out, const Job* jobs, int count) {
  Tally tally = {0};
  for (int i = 0; i < count; i++) tally_add(&tally, &jobs[i]);
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
  print_head(out, "<testsuites", "jcbsim", &tally);
  for (int i = 0; i < count; i++) print_suite(out, &jobs[i]);
  fputs("</testsuites>\n", out);
}
