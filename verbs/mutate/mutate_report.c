// The survivors by their kind, and the score.
#include "runner/report/compose.h"
#include "runner/util/json.h"
#include "verbs/mutate/mutate.h"
#include "verbs/mutate/trial.h"

static const struct {
  const char *heading, *advice;
} KINDS[] = {
    [FATE_UNCHECKED] = {"Unchecked",
                        "These change an output, and every check passes. Add or tighten a check."},
    [FATE_NO_EFFECT] =
        {"No effect",
         "These change no output. Add a scenario in which they would, if there is one."},
    [FATE_UNREACHED] = {"Unreached", "No scenario runs these lines. Add one that does."},
};

static void add_survivor(json_t* report, const json_t* mutant) {
  const char* from = text_of(mutant, "from");
  const char* to = text_of(mutant, "to");
  report_row(report, "%s:%.0f:%.0f", text_of(mutant, "file"), number_of(mutant, "line"),
             number_of(mutant, "column"));
  if (!strcmp(to, ";")) {
    report_cell(report, "statement removed");
  } else {
    report_cell(report, *to ? "'%s' to '%s'" : "'%s' removed%s", from, to);
  }
  if (json_object_get(mutant, "scenario")) {
    report_cell(report, "%s in %s",
                flag_of(mutant, "moves") ? "the motion" : text_of(mutant, "reason"),
                text_of(mutant, "scenario"));
  }
  AUTO_FREE char* code = format_text("%s", text_of(mutant, "code"));
  for (char* tab = strchr(code, '\t'); tab; tab = strchr(tab, '\t')) *tab = ' ';
  report_cell(report, "%s", code);
}

bool mutation_passes(const json_t* result, int least) {
  return 100 * number_of(result, "killed") >= least * number_of(result, "total");
}

json_t* mutation_report(const json_t* result, int least) {
  json_t* report = report_new("jcbsim mutate %s", text_of(result, "build"));
  const json_t* outcomes = json_object_get(result, "outcomes");
  for (int fate = FATE_UNCHECKED; fate <= FATE_UNREACHED; fate++) {
    const double count = number_of(outcomes, fate_names[fate]);
    if (count == 0) continue;
    AUTO_FREE char* heading = format_text("%s: %.0f", KINDS[fate].heading, count);
    report_judge(report_add_section(report, heading, KINDS[fate].advice), "", TONE_UNSURE,
                 format_text("%s", ""));
    report_row(report, "Place\tChange\t%sCode", fate == FATE_UNCHECKED ? "It changes\t" : "");
    FOR_EACH(mutant, json_object_get(result, "survivors")) {
      if (!strcmp(text_of(mutant, "outcome"), fate_names[fate])) add_survivor(report, mutant);
    }
  }
  const double killed = number_of(result, "killed");
  const double total = number_of(result, "total");
  if (total == 0) {
    report_conclude(report, json_object_get(result, "warnings"), "measured",
                    "There are no mutants: what differs from %s is no code that they can change.",
                    text_of(result, "since"));
    return report;
  }
  AUTO_FREE char* summary = format_text(
      "The scenarios kill %.0f of %.0f mutants (%.1f%%), and %.0f of the %.0f that change an "
      "output.\n"
      "Seed %.0f drew them from %.0f. Not counted: %.0f that do not compile, and %.0f with the "
      "same code.",
      killed, total, 100 * killed / total, killed,
      killed + number_of(outcomes, fate_names[FATE_UNCHECKED]), number_of(result, "seed"),
      number_of(result, "possible"), number_of(outcomes, fate_names[FATE_DOES_NOT_COMPILE]),
      number_of(outcomes, fate_names[FATE_SAME_CODE]));
  report_conclude(report, json_object_get(result, "warnings"), "measured", "%s", summary);
  if (!mutation_passes(result, least)) {
    report_judge(report, "failed", TONE_BAD,
                 format_text("%s\nThat is under the %d%% of --min-score.", summary, least));
  }
  return report;
}
