// Keeps the manual's reference tables in step with the code, and its examples running.
#include <stdio.h>

#include "jcb/parameters.h"
#include "tests/support/command.h"

// The text from `start` up to `end`, or to the page's end. The caller frees it.
static char* part_of(const char* page, const char* start, const char* end) {
  char* path = format_text("%s/docs/%s", SOURCE_DIR, page);
  char* text = read_file(path);
  const char* from = strstr(text, start);
  require(from, start);
  from += strlen(start);
  const char* to = strstr(from, end);
  char* part = format_text("%.*s", (int)(to ? to - from : (ptrdiff_t)strlen(from)), from);
  free(text);
  free(path);
  return part;
}

static char* section_of(const char* page, const char* heading) {
  return part_of(page, heading, "\n## ");
}

// Rows that start with a name in code font.
static int count_rows(const char* section) {
  int count = 0;
  for (const char* at = strstr(section, "\n| `"); at; at = strstr(at + 1, "\n| `")) count++;
  return count;
}

static void expect_row(const char* section, const char* name, const char* cells) {
  char* row = format_text("\n| `%s` |%s", name, cells);
  require(strstr(section, row), row);
  free(row);
}

TEST(help_gives_units_defaults_and_meanings) {
  assert_contains(jcbsim("help drive")->out, "\n  torque_constant (1 N·m/A)         at the motor");
  assert_contains(jcbsim("help uart")->out, "parity (none or even or odd; by default none)\n");
  assert_contains(jcbsim("help jcbsim.uart --table")->out, "`parity` (**none** or even or odd)");
  assert_contains(jcbsim("help checks --table")->out, "| `target` | an expression to subtract |");
  assert_contains(jcbsim("help checks")->out, "from which 'from' and 'to' count\n");
  assert_contains(jcbsim("help sweep")->out, "Usage: jcbsim sweep");
  assert_contains(jcbsim("help")->out, " fields");
  assert_int_equal(jcbsim("help encodr")->status, 2);
  assert_contains(jcbsim("help encodr")->err, "did you mean 'encoder'");
}

TEST(bash_completes_commands_and_their_own_options) {
  write_file(
      "complete.sh", "%s%s", jcbsim("completion bash")->out,
      "try() { COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1)); _jcbsim; echo ${COMPREPLY[*]}; }\n"
      "try jcbsim sw; try jcbsim sweep --sh; try jcbsim info --sh; try jcbsim run sc\n"
      "try jcbsim help sc; try jcbsim help sw; try jcbsim completion z; try jcbsim help --t\n");
  assert_string_equal(shell("bash complete.sh")->out,
                      "sweep\n--shard\n\n\nscenario\nsweep\nzsh\n--table\n");
  assert_contains(jcbsim("completion fish")->out, "is sweep' -l shard -r");
  assert_int_equal(jcbsim("completion csh")->status, 2);
}

TEST(every_parameter_is_in_the_jcb_page) {
  static const struct {
    const char* name;
    int mode, variants, scale, lowest, highest, initial;
  } rows[] = {
#define ROW(mode, name, ...) {#name, mode, __VA_ARGS__},
      JCB_PARAMETERS(ROW)
#undef ROW
  };
  char* section = section_of("jcb.md", "## Parameters\n");
  for (int i = 0; i < COUNT_OF(rows); i++) {
    char boards[6] = "";
    for (int bit = 0, used = 0; bit < 5; bit++) {
      if (rows[i].variants & 1 << bit) boards[used++] = "ptdsf"[bit];
    }
    AUTO_FREE char* initial = format_text(" (%d)", rows[i].initial);
    char* cells = format_text(" %d | %s | %d | %d…%d%s |", rows[i].mode, boards, rows[i].scale,
                              rows[i].lowest, rows[i].highest, rows[i].initial ? initial : "");
    expect_row(section, rows[i].name, cells);
    free(cells);
  }
  assert_int_equal(count_rows(section), COUNT_OF(rows));
  free(section);
}

TEST(the_examples_run) {
  char* model = part_of("mjcf.md", "```xml\n", "```");
  write_file("example.xml", "%s", model);
  assert_contains(jcbsim("info example.xml")->out, "knee_encoder");
  free(model);

  char* scenario = part_of("scenarios.md", "```yaml\n", "```");
  write_file("example.yaml", "%s", scenario);
  assert_contains(jcbsim("run example.yaml")->out, "PASS  example.yaml");
  free(scenario);

  scenario = part_of("servo.md", "```yaml\n", "```");
  write_file("margins.yaml", "%s", scenario);
  assert_contains(jcbsim("run margins.yaml")->out, "PASS  margins.yaml");
  free(scenario);

  scenario = part_of("faults.md", "```yaml\n", "```");
  write_file("faults.yaml", "model: models/bench/knee.xml\nduration: 4 s\ninitial: {knee: 1.1}\n%s",
             scenario);
  assert_contains(jcbsim("run faults.yaml")->out, "PASS  faults.yaml");
  free(scenario);
}

RUN_TESTS(CASE(help_gives_units_defaults_and_meanings),
          CASE(bash_completes_commands_and_their_own_options),
          CASE(every_parameter_is_in_the_jcb_page), CASE(the_examples_run))
