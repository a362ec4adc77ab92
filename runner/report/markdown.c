// A report as GitHub's Markdown, short enough for a comment on a pull request.
#include <stdlib.h>

#include "runner/base/json.h"
#include "runner/base/text.h"
#include "runner/report/report.h"

// A comment holds 65,536 characters. Sections are left out once this many bytes are written.
enum { ENOUGH = 45000, MOST_LISTED = 100 };

static const char* const marks[] = {"✅", "⚠️", "❌", "❌"};

static void print_cell(FILE* out, const char* text) {
  fputc(' ', out);
  write_markdown(out, text);
  fputs(" |", out);
}

static void print_verdict(FILE* out, const json_t* part) {
  const char* verdict = text_of(part, "verdict");
  fprintf(out, "| %s%s%s |", *verdict ? marks[report_tone(part)] : "", *verdict ? " " : "",
          verdict);
}

static void print_table(FILE* out, const json_t* table) {
  const json_t* columns = json_object_get(table, "columns");
  fputs("\n| |", out);
  for (size_t i = 0; i < json_array_size(columns); i++) {
    print_cell(out, json_string_value(json_array_get(columns, i)));
  }
  fputs("\n|---|", out);
  for (size_t i = 0; i < json_array_size(columns); i++) fputs("---|", out);
  fputc('\n', out);
  size_t i = 0;
  const json_t* row = NULL;
  json_array_foreach(json_object_get(table, "rows"), i, row) {
    size_t j = 0;
    const json_t* cell = NULL;
    print_verdict(out, row);
    print_cell(out, text_of(row, "name"));
    json_array_foreach(json_object_get(row, "cells"), j, cell)
        print_cell(out, json_string_value(cell));
    fputc('\n', out);
  }
}

// Indented code ends only with a line that is not indented, so no text can break out of it.
static void print_code(FILE* out, const char* label, const char* text) {
  fprintf(out, "\n%s:\n\n", label);
  write_indented(out, "    ", text);
}

static void print_section(FILE* out, const json_t* section, bool open) {
  fprintf(out, "\n<details%s><summary>%s ", open ? " open" : "", marks[report_tone(section)]);
  write_inline_html(out, text_of(section, "name"));
  fputs("</summary>\n", out);
  const char* problem = text_of(json_object_get(section, "problem"), "summary");
  if (*problem) print_code(out, "Problem", problem);
  size_t i = 0;
  const json_t* item = NULL;
  json_array_foreach(json_object_get(section, "tables"), i, item) print_table(out, item);
  json_array_foreach(json_object_get(section, "notes"), i, item) {
    fputs("\nNote: ", out);
    write_markdown(out, json_string_value(item));
    fputc('\n', out);
  }
  json_array_foreach(json_object_get(section, "commands"), i, item) {
    print_code(out, text_of(item, "label"), text_of(item, "text"));
  }
  fputs("\n</details>\n", out);
}

// The worst first.
static void print_sections(FILE* out, const json_t* sections, bool in_full) {
  size_t shown = 0;
  for (int tone = TONE_ERROR; tone >= TONE_GOOD; tone--) {
    size_t i = 0;
    const json_t* section = NULL;
    json_array_foreach(sections, i, section) {
      if ((int)report_tone(section) != tone || shown == MOST_LISTED || ftell(out) > ENOUGH)
        continue;
      shown++;
      if (in_full) {
        print_section(out, section, tone != TONE_GOOD || json_array_size(sections) == 1);
        continue;
      }
      print_verdict(out, section);
      print_cell(out, text_of(section, "name"));
      print_cell(out, text_of(section, "summary"));
      fputc('\n', out);
    }
  }
  if (shown < json_array_size(sections)) {
    fprintf(out, "\nAnd %zu more in the HTML report.\n", json_array_size(sections) - shown);
  }
}

void report_print_markdown(FILE* out, json_t* report) {
  char* text = NULL;
  size_t size = 0;
  FILE* page = open_memstream(&text, &size);  // which knows its length, as a pipe does not
  const json_t* sections = json_object_get(report, "sections");
  fprintf(page, "## %s ", marks[report_tone(report)]);
  write_markdown(page, text_of(report, "name"));
  fprintf(page, ": %s\n\n", text_of(report, "verdict"));
  write_markdown(page, text_of(report, "summary"));
  fputc('\n', page);
  if (json_array_size(sections) > 1) {
    fputs("\n| | Scenario | |\n|---|---|---|\n", page);
    print_sections(page, sections, false);
  }
  print_sections(page, sections, true);
  fputc('\n', page);
  size_t i = 0;
  const json_t* fact = NULL;
  json_array_foreach(json_object_get(report, "facts"), i, fact) {
    if (ftell(page) > ENOUGH + 10000) break;
    fputs("- **", page);
    write_markdown(page, text_of(fact, "label"));
    fputs(":** ", page);
    write_markdown(page, text_of(fact, "text"));
    fputc('\n', page);
  }
  fclose(page);
  fwrite(text, 1, size, out);
  free(text);
}
