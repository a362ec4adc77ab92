// A report as one HTML file that loads nothing. Only the figures need its script.
#include <string.h>

#include "base/memory.h"
#include "runner/report/figure.h"
#include "runner/report/report.h"
#include "runner/util/json.h"
#include "runner/util/text.h"

// The build makes these from report.css and report.js.
extern const unsigned char report_css[], report_js[];

enum { FIGURE_BYTES = 4200000, PICTURE_BYTES = 1500000, MOST_THINNING = 4 };

// A cell with fewer bytes, such as a number with its unit, stays on one line.
enum { SHORT_CELL = 24 };

static const char* const classes[] = {"good", "unsure", "bad", "bad"};

//---------------------------------- Size ----------------------------------------------------------

static size_t figures_size(const json_t* section) {
  size_t size = 0;
  FOR_EACH(figure, json_object_get(section, "figures")) size += figure_size(figure);
  return size;
}

static size_t total_size(const json_t* sections) {
  size_t size = 0;
  FOR_EACH(section, sections) size += figures_size(section);
  return size;
}

// Takes each picture out of its section's figures, and makes it the section's while there is room.
// Returns the room that is left for the plots.
static size_t fit_pictures(json_t* sections) {
  size_t size = 0;
  FOR_EACH(section, sections) {
    json_t* figures = json_object_get(section, "figures");
    FOR_EACH(figure, figures) {
      if (!json_object_get(figure, "picture")) continue;
      json_object_set(section, "picture", figure);
      json_array_remove(figures, figure_at);
      break;
    }
    const size_t own = strlen(text_of(json_object_get(section, "picture"), "picture"));
    if (size + own <= PICTURE_BYTES) {
      size += own;
      continue;
    }
    json_object_set_new(
        section, "picture",
        figure_of_picture("The picture is left out to keep this page small.", "", 0));
  }
  return FIGURE_BYTES - size;
}

static void drop_figures(json_t* section, bool all) {
  json_t* figures = json_object_get(section, "figures");
  const size_t count = json_array_size(figures);
  for (size_t i = count; i-- > 0;) {
    if (all || json_object_get(json_array_get(figures, i), "minor")) json_array_remove(figures, i);
  }
  if (json_array_size(figures) < count) json_object_set_new(section, "cut", json_true());
}

// Before the figures get coarse, the minor ones go from the sections that are in order.
static void fit_figures(json_t* sections) {
  const size_t room = fit_pictures(sections);
  if (total_size(sections) > MOST_THINNING * room) {
    FOR_EACH(section, sections) {
      if (report_tone(section) == TONE_GOOD) drop_figures(section, false);
    }
  }
  const size_t factor = total_size(sections) / room + 1;
  FOR_EACH(section, sections) {
    FOR_EACH(figure, json_object_get(section, "figures")) figure_thin(figure, factor);
  }
  size_t size = 0;
  for (int tone = TONE_ERROR; tone >= TONE_GOOD; tone--) {
    FOR_EACH(section, sections) {
      if ((int)report_tone(section) != tone) continue;
      if (size + figures_size(section) > room + FIGURE_BYTES / 16) drop_figures(section, true);
      size += figures_size(section);
    }
  }
}

//---------------------------------- Text ----------------------------------------------------------

// `tag` may have attributes. Empty text gives nothing.
static void print_element(FILE* out, const char* tag, const char* text) {
  if (!*text) return;
  fprintf(out, "<%s>", tag);
  write_xml(out, text);
  fprintf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static void print_cell(FILE* out, const char* tag, const char* text) {
  print_element(out, tag, *text ? text : " ");
}

static void print_data(FILE* out, const char* text) {
  print_cell(out, strlen(text) < SHORT_CELL ? "td" : "td class=\"long\"", text);
}

static void print_verdict(FILE* out, const json_t* part) {
  if (!*text_of(part, "verdict")) return;
  fprintf(out, "<span class=\"verdict %s\">%s</span> ", classes[report_tone(part)],
          text_of(part, "verdict"));
}

static void print_table(FILE* out, const json_t* table) {
  fputs("<div class=\"scroll\"><table><tr><th></th>", out);
  FOR_EACH(item, json_object_get(table, "columns")) {
    print_cell(out, "th", json_string_value(item));
  }
  FOR_EACH(item, json_object_get(table, "rows")) {
    fputs("</tr><tr><td>", out);
    print_verdict(out, item);
    fputs("</td>", out);
    print_data(out, text_of(item, "name"));
    FOR_EACH(cell, json_object_get(item, "cells")) {
      print_data(out, json_string_value(cell));
    }
  }
  fputs("</tr></table></div>\n", out);
}

// Nothing in a script element may look like a tag.
static void print_figures(FILE* out, const json_t* figures) {
  if (!json_array_size(figures)) return;
  AUTO_FREE char* text = json_dumps(figures, JSON_COMPACT);
  fputs("<div class=\"figures\"><script type=\"application/json\">", out);
  for (const char* at = text; *at; at++) {
    if (*at == '<') {
      fputs("\\u003c", out);
    } else {
      fputc(*at, out);
    }
  }
  fputs("</script></div>\n", out);
}

static void print_picture(FILE* out, const json_t* figure) {
  if (!*text_of(figure, "picture")) {
    print_element(out, "p class=\"quiet\"", text_of(figure, "title"));
    return;
  }
  fprintf(out, "<figure class=\"picture\"><img alt=\"The robot\" src=\"data:image/png;base64,%s\">",
          text_of(figure, "picture"));
  print_element(out, "figcaption class=\"quiet\"", text_of(figure, "title"));
  fputs("</figure>\n", out);
}

static void print_section(FILE* out, const json_t* section, size_t number, bool open) {
  fprintf(out, "<details class=\"section\" id=\"s%zu\"%s><summary>", number, open ? " open" : "");
  print_verdict(out, section);
  print_element(out, "b", text_of(section, "name"));
  print_element(out, "span class=\"quiet\"", text_of(section, "summary"));
  fputs("</summary>\n", out);
  fputs("<div class=\"opening\"><div>\n", out);
  print_element(out, "p", text_of(section, "description"));
  print_element(out, "pre class=\"problem\"",
                text_of(json_object_get(section, "problem"), "summary"));
  const json_t* tables = json_object_get(section, "tables");
  if (json_array_size(tables)) print_table(out, json_array_get(tables, 0));
  fputs("</div>", out);
  print_picture(out, json_object_get(section, "picture"));
  fputs("</div>\n", out);
  for (size_t i = 1; i < json_array_size(tables); i++) print_table(out, json_array_get(tables, i));
  FOR_EACH(item, json_object_get(section, "notes")) {
    print_element(out, "p class=\"quiet\"", json_string_value(item));
  }
  FOR_EACH(item, json_object_get(section, "commands")) {
    print_element(out, "p class=\"quiet\"", text_of(item, "label"));
    print_element(out, "pre", text_of(item, "text"));
  }
  if (*text_of(section, "console")) {
    fputs("<details><summary>Console</summary>", out);
    print_element(out, "pre", text_of(section, "console"));
    fputs("</details>\n", out);
  }
  if (json_array_size(json_object_get(section, "figures"))) {
    print_element(out, "p class=\"quiet\"", text_of(section, "caption"));
  }
  print_figures(out, json_object_get(section, "figures"));
  if (json_object_get(section, "cut")) {
    print_element(out, "p class=\"quiet\"",
                  "Plots are left out to keep this page small. Run the scenario alone to see all.");
  }
  fputs("</details>\n", out);
}

// The first line of its problem, or else its worst row: of several, the first to fail, since the
// others may follow from it. The caller frees it.
static char* cause_of(const json_t* section) {
  const char* problem = text_of(json_object_get(section, "problem"), "summary");
  if (*problem) return format_text("%.*s", (int)strcspn(problem, "\n"), problem);
  const json_t* worst = NULL;
  int count = 0;
  FOR_EACH(table, json_object_get(section, "tables")) {
    FOR_EACH(row, json_object_get(table, "rows")) {
      if (report_tone(row) > report_tone(worst)) {
        worst = row;
        count = 0;
      }
      if (report_tone(row) != report_tone(worst)) continue;
      if (number_of(row, "failed_at") < number_of(worst, "failed_at")) worst = row;
      count++;
    }
  }
  if (!worst) return format_text("%s", "");
  char others[40] = "";
  if (count > 1) snprintf(others, sizeof others, " (and %d more)", count - 1);
  return format_text("%s: %s%s", text_of(worst, "name"), text_of(worst, "summary"), others);
}

// For a suite: a row for each section that has a verdict, the worst first.
static void print_overview(FILE* out, const json_t* sections) {
  int judged = 0;
  FOR_EACH(section, sections) judged += *text_of(section, "verdict") != '\0';
  if (judged < 2) return;
  fputs(
      "<div class=\"scroll\"><table class=\"overview\">"
      "<tr><th></th><th>Scenario</th><th>Result</th><th>Why</th></tr>\n",
      out);
  for (int tone = TONE_ERROR; tone >= TONE_GOOD; tone--) {
    FOR_EACH(section, sections) {
      if ((int)report_tone(section) != tone || !*text_of(section, "verdict")) continue;
      AUTO_FREE char* cause = cause_of(section);
      fputs("<tr><td>", out);
      print_verdict(out, section);
      fprintf(out, "</td><td class=\"long\"><a href=\"#s%zu\">", section_at);
      print_with(write_xml, out, "%s</a></td>", text_of(section, "name"));
      print_data(out, text_of(section, "summary"));
      print_data(out, strcmp(cause, text_of(section, "summary")) != 0 ? cause : "");
      fputs("</tr>\n", out);
    }
  }
  fputs("</table></div>\n", out);
}

void report_print_html(FILE* out, json_t* report) {
  json_t* sections = json_object_get(report, "sections");
  fit_figures(sections);
  fputs(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta name=\"generator\" content=\"jcbsim " JCBSIM_VERSION
      "\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
      "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>",
      out);
  if (*text_of(report, "verdict")) fprintf(out, "%s: ", text_of(report, "verdict"));
  write_xml(out, text_of(report, "name"));
  fprintf(out, "</title>\n<style>\n%s</style></head>\n<body><h1>", (const char*)report_css);
  print_verdict(out, report);
  print_with(write_xml, out, "%s</h1>\n", text_of(report, "name"));
  print_element(out, "p class=\"lead\"", text_of(report, "summary"));
  print_overview(out, sections);

  // The worst first, and open.
  for (int tone = TONE_ERROR; tone >= TONE_GOOD; tone--) {
    FOR_EACH(item, sections) {
      if ((int)report_tone(item) != tone) continue;
      print_section(
          out, item, item_at,
          tone != TONE_GOOD || json_array_size(sections) == 1 || !*text_of(item, "verdict"));
    }
  }
  fputs("<dl>\n", out);
  FOR_EACH(item, json_object_get(report, "facts")) {
    print_element(out, "dt", text_of(item, "label"));
    print_cell(out, "dd", text_of(item, "text"));
  }
  fprintf(out, "</dl>\n<script>\n%s</script>\n</body></html>\n", (const char*)report_js);
}
