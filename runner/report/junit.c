// A report as JUnit XML: a suite for each section, with a case for the whole and one for each row.
#include <math.h>

#include "runner/base/json.h"
#include "runner/base/text.h"
#include "runner/report/report.h"

typedef struct {
  size_t by_tone[TONE_ERROR + 1];
  double seconds;
} Tally;

static double seconds_of(const json_t* section) {
  return fmax(0, number_of(section, "seconds"));
}

// The rows that have a verdict. The caller releases the list.
static json_t* cases_of(const json_t* section) {
  json_t* cases = json_array();
  size_t i = 0;
  const json_t* table = NULL;
  json_array_foreach(json_object_get(section, "tables"), i, table) {
    size_t j = 0;
    json_t* row = NULL;
    json_array_foreach(json_object_get(table, "rows"), j, row) {
      if (*text_of(row, "verdict")) json_array_append(cases, row);
    }
  }
  return cases;
}

static void tally_add(Tally* tally, const json_t* section) {
  json_t* cases = cases_of(section);
  tally->by_tone[report_tone(json_object_get(section, "problem"))]++;
  tally->seconds += seconds_of(section);
  for (size_t i = 0; i < json_array_size(cases); i++) {
    tally->by_tone[report_tone(json_array_get(cases, i))]++;
  }
  json_decref(cases);
}

static void print_attribute(FILE* out, const char* name, const char* value) {
  fprintf(out, " %s=\"", name);
  write_xml(out, value);
  fputc('"', out);
}

static void print_head(FILE* out, const char* tag, const char* name, const Tally* tally) {
  const size_t* counts = tally->by_tone;
  fputs(tag, out);
  print_attribute(out, "name", name);
  fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
          counts[TONE_GOOD] + counts[TONE_UNSURE] + counts[TONE_BAD] + counts[TONE_ERROR],
          counts[TONE_BAD], counts[TONE_ERROR], counts[TONE_UNSURE], tally->seconds);
}

// `part` is a row, a section's problem, or NULL.
static void print_case(FILE* out, const json_t* section, const char* name, double seconds,
                       const json_t* part) {
  static const char* const tags[] = {"system-out", "skipped", "failure", "error"};
  const Tone tone = report_tone(part);
  const char* message = text_of(part, "summary");
  fputs("    <testcase", out);
  print_attribute(out, "classname", text_of(section, "name"));
  print_attribute(out, "name", name);
  fprintf(out, " time=\"%.3f\">", seconds);
  if (*message || tone != TONE_GOOD) {
    fprintf(out, "<%s", tags[tone]);
    if (tone != TONE_GOOD) print_attribute(out, "message", message);
    fputc('>', out);
    write_xml(out, message);
    size_t i = 0;
    const json_t* command = NULL;
    json_array_foreach(tone >= TONE_BAD ? json_object_get(section, "commands") : NULL, i, command) {
      fputc('\n', out);
      write_xml(out, text_of(command, "text"));
    }
    fprintf(out, "</%s>", tags[tone]);
  }
  fputs("</testcase>\n", out);
}

static void print_suite(FILE* out, const json_t* section) {
  Tally tally = {0};
  tally_add(&tally, section);
  print_head(out, "  <testsuite", text_of(section, "name"), &tally);
  print_case(out, section, "runs to the end", seconds_of(section),
             json_object_get(section, "problem"));
  json_t* cases = cases_of(section);
  for (size_t i = 0; i < json_array_size(cases); i++) {
    const json_t* row = json_array_get(cases, i);
    print_case(out, section, text_of(row, "name"), 0, row);
  }
  json_decref(cases);
  fputs("  </testsuite>\n", out);
}

void report_print_junit(FILE* out, json_t* report) {
  const json_t* sections = json_object_get(report, "sections");
  Tally tally = {0};
  for (size_t i = 0; i < json_array_size(sections); i++) {
    tally_add(&tally, json_array_get(sections, i));
  }
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
  print_head(out, "<testsuites", "jcbsim", &tally);
  for (size_t i = 0; i < json_array_size(sections); i++) {
    print_suite(out, json_array_get(sections, i));
  }
  fputs("</testsuites>\n", out);
}
