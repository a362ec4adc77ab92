// The tables and plots of jcbsim identify.
#include <math.h>

#include "runner/report/compose.h"
#include "runner/util/json.h"
#include "verbs/analysis/identify.h"

static void add_parameters(json_t* report, const json_t* result, bool of_drive) {
  report_row(report, "parameter\tmodel\tfitted\t± 1σ\tunit\t");
  FOR_EACH(parameter, json_object_get(result, "parameters")) {
    if (flag_of(parameter, "of_drive") != of_drive) continue;
    const bool determined = flag_of(parameter, "determined");
    report_row(report, "%s%s", text_of(parameter, "name"),
               json_object_size(json_object_get(parameter, "includes")) ? "+" : "");
    report_number(
        report, fabs(number_of(parameter, "model")) < 1e-10 ? 0 : number_of(parameter, "model"), 4);
    report_number(report, number_of(parameter, "value"), 4);
    report_number(report, number_of(parameter, "uncertainty"), 2);
    report_cell(report, "%s\t%s", text_of(parameter, "unit"), determined ? "" : "not determined");
  }
}

static void add_motion(json_t* report, const json_t* motion) {
  static const char* const curves[] = {"measured", "fitted", "model"};
  report_heading(report, "Torque in %s (%s, %.4g Hz)", text_of(motion, "file"),
                 text_of(motion, "role"), number_of(motion, "rate"));
  FOR_EACH(item, json_object_get(motion, "notes")) {
    report_text(report, "%s", json_string_value(item));
  }
  report_row(report, "joint\tRMS\tthe model's error\tthe fit's error");
  FOR_EACH(item, json_object_get(motion, "joints")) {
    const char* unit = flag_of(item, "linear") ? "N" : "N·m";
    if (number_of(item, "equations") == 0) {
      report_row(report, "%s\tat rest\t-\t-", text_of(item, "name"));
      continue;
    }
    report_row(report, "%s\t%.2f %s\t%.2f%%\t%.2f%%", text_of(item, "name"),
               number_of(item, "rms_torque"), unit, 100 * number_of(item, "model_error"),
               100 * number_of(item, "error"));
    json_t* plot = report_plot(report, text_of(item, "name"), unit, "time", "s");
    for (int k = 0; k < 3; k++) {
      report_curve(plot, curves[k], json_object_get(item, "time"),
                   json_object_get(item, curves[k]));
    }
  }
  report_row(report, "all\t\t%.2f%%\t%.2f%%", 100 * number_of(motion, "model_error"),
             100 * number_of(motion, "error"));
}

static void add_payload(json_t* report, const json_t* result) {
  const json_t* payload = json_object_get(result, "payload");
  const json_t* centre = json_object_get(payload, "centre");
  const json_t* spread = json_object_get(payload, "centre_uncertainty");
  report_heading(report, "Payload at %s, beyond the %s", text_of(result, "tip"),
                 text_of(payload, "against"));
  report_text(report, "%s %.4f ± %.2g kg",
              flag_of(payload, "found") ? "mass" : "None stands out:", number_of(payload, "mass"),
              number_of(payload, "mass_uncertainty"));
  if (!flag_of(payload, "found")) return;
  report_text(report, "centre [%.2f, %.2f, %.2f] ± [%.2f, %.2f, %.2f] mm",
              1e3 * number_at(centre, 0), 1e3 * number_at(centre, 1), 1e3 * number_at(centre, 2),
              1e3 * number_at(spread, 0), 1e3 * number_at(spread, 1), 1e3 * number_at(spread, 2));
  report_code(report, "For the arm controller's console", "payload mass=%.4f centre=%.4f,%.4f,%.4f",
              number_of(payload, "mass"), number_at(centre, 0), number_at(centre, 1),
              number_at(centre, 2));
}

// What matters most comes last, where a terminal shows it.
json_t* identify_report(const json_t* result) {
  json_t* report = report_new("Identification of %s", text_of(result, "model"));
  report_heading(report, "Base parameters of the links");
  report_text(report,
              "One with a + includes others that no motion tells from it; the JSON lists them.");
  add_parameters(report, result, false);
  report_heading(report, "Drives, at the joint");
  add_parameters(report, result, true);
  FOR_EACH(motion, json_object_get(result, "motions")) add_motion(report, motion);
  add_payload(report, result);
  report_conclude(report, json_object_get(result, "warnings"), "identified",
                  "The fit leaves the torque of other motions uncertain by %.2g%%.",
                  100 * number_of(result, "torque_uncertainty"));
  return report;
}
