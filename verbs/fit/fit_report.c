// The tables and plots of jcbsim fit.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runner/report/compose.h"
#include "runner/util/json.h"
#include "runner/util/linear.h"
#include "verbs/fit/fit.h"

static double shown(const json_t* item, const char* key) {
  return number_of(item, key) / number_of(json_object_get(item, "display"), "scale");
}

static const char* unit_of(const json_t* item) {
  const char* unit = text_of(json_object_get(item, "display"), "unit");
  return strcmp(unit, "1") ? unit : "";
}

static void add_plots(json_t* report, const Channel* channel, const Point ends[2]) {
  const LogColumn* column = channel->column;
  const Unit unit = column_unit(column);
  const Samples logged = {column->samples.times + channel->first,
                          column->samples.values + channel->first, channel->count};
  Samples run = {logged.times, matrix_new(1, channel->count), channel->count};
  json_t* values = report_plot(report, column->spec->name.text, unit.text, "time", "s");
  json_t* errors = report_plot(report, column->spec->name.text, unit.text, "time", "s");
  json_object_set_new(errors, "subtitle", json_string("run less log"));
  for (int end = 1; end >= 0; end--) {
    const char* name = end ? "fitted" : "at the start";
    mju_copy(run.values, ends[end].residuals + channel->offset, run.count);
    samples_draw(errors, name, &run, column->delay, unit.scale);
    mju_addTo(run.values, logged.values, run.count);
    samples_draw(values, name, &run, column->delay, unit.scale);
  }
  samples_draw(values, "log", &logged, column->delay, unit.scale);
  free(run.values);
}

static void add_log(json_t* report, const json_t* log) {
  report_heading(report, "%s (%s)", text_of(log, "file"),
                 flag_of(log, "held_out") ? "held out" : "fitted");
  FOR_EACH(item, json_object_get(log, "notes")) {
    report_text(report, "Note: %s.", json_string_value(item));
  }
  report_row(report, "column\tsamples\tits spread\tRMS error at the start\tfitted\tunit");
  FOR_EACH(item, json_object_get(log, "columns")) {
    report_row(report, "%s\t%.0f", text_of(item, "name"), number_of(item, "samples"));
    report_number(report, shown(item, "spread"), 3);
    report_number(report, shown(item, "before"), 3);
    report_number(report, shown(item, "after"), 3);
    report_cell(report, "%s", unit_of(item));
  }
}

static void add_parameter(json_t* report, const json_t* parameter) {
  const char* finding = text_of(parameter, "finding");
  const json_t* others = json_object_get(parameter, "confused_with");
  const char* name = text_of(parameter, "name");
  const size_t owner = (size_t)(strrchr(name, '.') + 1 - name);
  report_row(report, "%s", name);
  report_number(report, shown(parameter, "start"), 4);
  if (isnan(number_of(parameter, "bound"))) {
    report_number(report, shown(parameter, strstr(finding, "at its") ? "setting" : "value"), 4);
  } else {
    report_cell(report, "%s %.3g", strstr(finding, "lower") ? ">" : "<", shown(parameter, "bound"));
  }
  report_number(report, shown(parameter, "uncertainty"), 2);
  Error remark;
  error_set(&remark, "%s", finding);
  for (size_t i = 0; i < json_array_size(others); i++) {
    const char* other = json_string_value(json_array_get(others, i));
    const bool same_owner = !strncmp(other, name, owner);
    error_append(&remark, "%s%s", i ? ", " : "; goes with ", other + (same_owner ? owner : 0));
  }
  report_cell(report, "%s\t%s", unit_of(parameter), remark.text);
}

static void add_parameters(json_t* report, const json_t* result, const Parameters* parameters) {
  const json_t* list = json_object_get(result, "parameters");
  report_heading(report, "Parameters");
  report_row(report, "parameter\tstart\tfitted\t± 1σ\tunit\tfinding");
  for (int i = 0; i < parameters->count; i++) {
    const json_t* parameter = json_array_get(list, (size_t)i);
    add_parameter(report, parameter);
    if (!parameters->items[i].is_delay || isnan(number_of(parameter, "setting"))) continue;
    report_text(report, "The column of %s needs 'delay: %.4g ms' in the scenario.",
                parameters->items[i].owner, 1e3 * number_of(parameter, "setting"));
  }
  if (number_of(result, "failed_runs") > 0) {
    report_text(report,
                "%.0f of %.0f runs failed, and the fit kept away from their values. The first: %s",
                number_of(result, "failed_runs"), number_of(result, "runs"),
                text_of(result, "first_failure"));
  }
  report_code(report, "To use these values, include this file in the model", "%s",
              text_of(result, "mjcf"));
}

json_t* fit_report(const json_t* result, const Problem* problem, const Point ends[2]) {
  json_t* report = report_new("Fit of %s", problem->experiments[0].scenario);
  add_parameters(report, result, &problem->parameters);
  double sums[2] = {0};
  int counts[2] = {0};
  for (int i = 0; i < problem->experiment_count; i++) {
    const json_t* experiment = json_array_get(json_object_get(result, "logs"), (size_t)i);
    sums[problem->experiments[i].held_out] += log(number_of(experiment, "improvement"));
    counts[problem->experiments[i].held_out]++;
    add_log(report, experiment);
    for (int j = 0; j < problem->channel_count; j++) {
      if (problem->channels[j].experiment == i) add_plots(report, &problem->channels[j], ends);
    }
  }
  const json_t* warnings = json_object_get(result, "warnings");
  const double fitted = 100 * exp(-sums[0] / counts[0]);
  if (counts[1]) {
    report_conclude(
        report, warnings, "fitted",
        "The error is %.3g%% of the start's on what was fitted, and %.3g%% on what was held out.",
        fitted, 100 * exp(-sums[1] / counts[1]));
  } else {
    report_conclude(
        report, warnings, "fitted",
        "The error is %.3g%% of the start's. To see whether that carries over, give a --holdout.",
        fitted);
  }
  return report;
}
