#include "verbs/fit/fit.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "runner/util/json.h"
#include "runner/util/text.h"
#include "verbs/fit/least_squares.h"
#include "verbs/fit/parameters.h"

// A fit that leaves this share of a column's spread has not explained it. One that is worse on a
// held-out column than the start was, by this factor, does not carry over.
static const double POOR_MATCH = 0.5, WORSE = 1.1;

enum { MOST_SHOWN = 6 };  // parameters, in a line of progress

static const Extent EVERYTHING = {1, true};

// By Finding: its name, and the warning that follows the parameter's.
static const char* const findings[][2] = {
    {"determined", NULL},
    {"not excited",
     "hardly changes the run, so the logs say nothing of it; remove it, or log a motion that it "
     "matters to"},
    {"lower bound", "may be any larger, for all that the logs show"},
    {"upper bound", "may be any smaller, for all that the logs show"},
    {"at its min",
     "ends at its min; lower that, unless it is the truth or the model lacks something"},
    {"at its max",
     "ends at its max; raise that, unless it is the truth or the model lacks something"},
    {"confounded", NULL},
    {"vague", "is known only roughly; log more motion that it matters to"}};

typedef struct {
  Problem* problem;
  Search search;
  Assessment assessment;
  Point ends[2];  // the start and the result, with what is held out
  json_t* warnings;
  Fit* fit;
} Work;

//---------------------------------- The result ----------------------------------------------------

// Makes the last warning the fit's verdict, unless it has one that is as bad.
static void fail_by_last_warning(const Work* work, Outcome outcome) {
  if (work->fit->outcome >= outcome) return;
  work->fit->outcome = outcome;
  const json_t* last = json_array_get(work->warnings, json_array_size(work->warnings) - 1);
  error_set(&work->fit->reason, "%s", json_string_value(last));
}

static json_t* describe_unit(const Unit* unit) {
  return json_pack("{ss sf}", "unit", unit->text, "scale", unit->scale);
}

// NAN for one that stays as the model has it.
static double setting_of(const Work* work, int index) {
  const Parameter* parameter = &work->problem->parameters.items[index];
  if (work->assessment.findings[index] != FINDING_NOT_EXCITED) {
    return parameter_value(parameter, work->ends[1].at[index]);
  }
  return parameter->start == parameter->model ? NAN : parameter->start;
}

static double bound_of(const Work* work, int index) {
  const Finding finding = work->assessment.findings[index];
  if (finding != FINDING_AT_LEAST && finding != FINDING_AT_MOST) return NAN;
  return parameter_value(&work->problem->parameters.items[index], work->assessment.bounds[index]);
}

static json_t* describe_parameter(const Work* work, int index) {
  const Parameters* parameters = &work->problem->parameters;
  const Parameter* parameter = &parameters->items[index];
  const Finding finding = work->assessment.findings[index];
  const bool known = finding == FINDING_DETERMINED || finding == FINDING_VAGUE;
  const double spread =
      work->assessment.spreads[index] * parameter_slope(parameter, work->ends[1].at[index]);
  json_t* others = json_array();
  for (int i = 0; i < parameters->count; i++) {
    if (!assessment_confuses(&work->assessment, index, i)) continue;
    json_array_append_new(others, json_text(parameters->items[i].spec->name.text));
  }
  if (findings[finding][1])
    notes_add(work->warnings, "%s %s", parameter->spec->name.text, findings[finding][1]);
  if (finding == FINDING_NOT_EXCITED) fail_by_last_warning(work, OUTCOME_ERROR);
  return json_pack(
      "{so ss so so so so sf sf sf so so so}", "name", json_text(parameter->spec->name.text),
      "finding", findings[finding][0], "value", json_finite(known ? setting_of(work, index) : NAN),
      "uncertainty", json_finite(known ? spread : NAN), "bound", json_finite(bound_of(work, index)),
      "setting", json_finite(setting_of(work, index)), "start", parameter->start, "min",
      parameter->min, "max", parameter->max, "confused_with", others, "correlations",
      json_vector(work->assessment.correlations[index], parameters->count), "display",
      describe_unit(&parameter->unit));
}

static void warn_of_confounded(const Work* work) {
  Error names = {""};
  for (int i = 0; i < work->problem->parameters.count; i++) {
    if (work->assessment.findings[i] != FINDING_CONFOUNDED) continue;
    error_append(&names, "%s%s", *names.text ? ", " : "",
                 work->problem->parameters.items[i].spec->name.text);
  }
  if (!*names.text) return;
  notes_add(
      work->warnings,
      "other parameters can make up for %.700s; the MJCF has one set of values that matches. To "
      "find the true ones, fix one of them or log another signal",
      names.text);
}

static void warn_of_lack(const Work* work) {
  const Lack* lack = &work->assessment.lack;
  if (!lack->found) return;
  Error hint = {"Look at the plots of the errors"};
  if (*lack->effect.text) {
    error_set(&hint, "%.0f%% of the squared error looks like %s; %s", 100 * lack->share,
              lack->effect.text, lack->remedy.text);
  }
  notes_add(work->warnings,
            "the model does not fit: its errors are more than noise, so the values imitate "
            "something that it lacks, and their σ is widened for that. %s",
            hint.text);
}

static double error_of(const Work* work, const Channel* channel, int end) {
  return mju_norm(work->ends[end].residuals + channel->offset, channel->count) /
         sqrt(channel->count);
}

// Over all the held-out logs that have it, since the start may suit one of many by luck.
static bool is_worse_held_out(const Work* work, const char* name) {
  const Problem* problem = work->problem;
  double sum = 0;
  for (int i = problem->fitted_channels; i < problem->channel_count; i++) {
    const Channel* channel = &problem->channels[i];
    if (strcmp(channel->column->spec->name.text, name) != 0) continue;
    sum += log((error_of(work, channel, 1) + 1e-30) / (WORSE * error_of(work, channel, 0) + 1e-30));
  }
  return sum > 0;
}

static json_t* describe_channel(const Work* work, const Channel* channel) {
  const Experiment* experiment = &work->problem->experiments[channel->experiment];
  const char* name = channel->column->spec->name.text;
  const double errors[] = {error_of(work, channel, 0), error_of(work, channel, 1)};
  if (experiment->held_out && errors[1] > WORSE * errors[0] && is_worse_held_out(work, name)) {
    notes_add(work->warnings,
              "the fit makes '%s' of the held-out %s worse; fit that log too, to see why", name,
              experiment->run.log.path);
    fail_by_last_warning(work, OUTCOME_FAILED);
  } else if (errors[1] > POOR_MATCH * channel->spread) {
    notes_add(
        work->warnings,
        "the fit does not explain '%s' of %s; look at its plot, and check its sign, unit and delay",
        name, experiment->run.log.path);
    fail_by_last_warning(work, OUTCOME_FAILED);
  }
  const Unit unit = column_unit(channel->column);
  return json_pack("{so si sf sf sf so}", "name", json_text(name), "samples", channel->count,
                   "spread", channel->spread, "before", errors[0], "after", errors[1], "display",
                   describe_unit(&unit));
}

// Its improvement is the geometric mean of its columns'.
static json_t* describe_experiment(const Work* work, int index) {
  const Experiment* experiment = &work->problem->experiments[index];
  json_t* columns = json_array();
  double sum = 0;
  for (int i = 0; i < work->problem->channel_count; i++) {
    if (work->problem->channels[i].experiment != index) continue;
    json_t* column = describe_channel(work, &work->problem->channels[i]);
    sum += log((number_of(column, "before") + 1e-30) / (number_of(column, "after") + 1e-30));
    json_array_append_new(columns, column);
  }
  return json_pack("{so so sb sO so so}", "file", json_text(experiment->run.log.path), "scenario",
                   json_text(experiment->scenario), "held_out", experiment->held_out, "notes",
                   experiment->run.log.notes, "improvement",
                   json_finite(exp(sum / (double)json_array_size(columns))), "columns", columns);
}

static json_t* describe(const Work* work, const char* mjcf) {
  const Problem* problem = work->problem;
  json_t* parameters = json_array();
  json_t* logs = json_array();
  for (int i = 0; i < problem->parameters.count; i++) {
    json_array_append_new(parameters, describe_parameter(work, i));
  }
  warn_of_confounded(work);
  warn_of_lack(work);
  for (int i = 0; i < problem->experiment_count; i++)
    json_array_append_new(logs, describe_experiment(work, i));
  if (!work->search.settled) {
    notes_add(work->warnings,
              "the fit was still improving when it stopped; start again from these values");
    fail_by_last_warning(work, OUTCOME_FAILED);
  }
  return json_pack("{si so sb so so sO si si so}", "format", FIT_FORMAT, "parameters", parameters,
                   "model_fits", !work->assessment.lack.found, "logs", logs, "mjcf",
                   json_text(mjcf), "warnings", work->warnings, "runs", problem->runs,
                   "failed_runs", problem->failed_runs, "first_failure",
                   json_text(problem->failed_runs ? problem->first_failure.text : NULL));
}

static bool conclude(Fit* fit, const Work* work, const char* folder, Error* error) {
  Coordinates values;
  const char* remarks[MOST_PARAMETERS];
  for (int i = 0; i < work->problem->parameters.count; i++) {
    const Finding finding = work->assessment.findings[i];
    values[i] = setting_of(work, i);
    remarks[i] = finding == FINDING_DETERMINED ? NULL : findings[finding][0];
  }
  AUTO_FREE char* mjcf = mjcf_save(folder, &work->problem->parameters, values, remarks, error);
  if (!mjcf) return false;
  fit->result = describe(work, mjcf);
  fit->report = fit_report(fit->result, work->problem, work->ends);
  return true;
}

//---------------------------------- The work ------------------------------------------------------

static Outcome play(Point* point, Problem* problem, Extent extent, const char* when, Error* error) {
  evaluate_aside(problem, point, 1, extent, error);
  if (point->residuals) return OUTCOME_PASSED;
  error_prefix(error, "with the parameters %s", when);
  return OUTCOME_FAILED;
}

static void show_round(const Work* work, double share) {
  const Problem* problem = work->problem;
  fprintf(stderr, "%5d runs, on %5.3g%% of the motion:", problem->runs, 100 * share);
  for (int i = 0; i < problem->parameters.count && i < MOST_SHOWN; i++) {
    const Parameter* parameter = &problem->parameters.items[i];
    fprintf(stderr, " %9.4g",
            parameter_value(parameter, work->search.best.at[i]) / parameter->unit.scale);
  }
  fprintf(stderr, "  error %.3g%% of the start's\n",
          100 * exp((work->search.cost - point_cost(problem, &work->ends[0], share)) / 2));
}

static Outcome search(Work* work, const char* checkpoint, Error* error) {
  Problem* problem = work->problem;
  if (!access(checkpoint, F_OK)) {
    if (!checkpoint_read(&work->search, checkpoint, problem, error)) return OUTCOME_ERROR;
    print_line(stderr, "Resuming from ", checkpoint);
  }
  for (int i = 0; i < problem->parameters.count && i < MOST_SHOWN; i++) {
    print_terminal(stderr, i ? ", %s" : "Fitting %s", problem->parameters.items[i].spec->name.text);
  }
  fputs(problem->parameters.count > MOST_SHOWN ? " and more.\n" : ".\n", stderr);
  while (work->search.stages_left >= 0) {
    const double share = search_share(&work->search);
    if (!search_round(&work->search, problem)) {
      *error = problem->first_failure;
      return OUTCOME_FAILED;
    }
    if (!checkpoint_write(checkpoint, &work->search, problem, error)) return OUTCOME_ERROR;
    show_round(work, share);
  }
  return play(&work->search.best, problem, (Extent){1, false}, "as fitted", error);
}

Outcome fit_problem(Fit* fit, Problem* problem, const char* folder, Error* error) {
  AUTO_FREE Work* work = allocate(1, sizeof *work);
  *fit = (Fit){.outcome = OUTCOME_PASSED};
  work->fit = fit;
  work->problem = problem;
  work->search = search_start(problem);
  work->ends[0] = search_origin(problem);
  work->warnings = json_array();
  Outcome outcome = play(&work->ends[0], problem, EVERYTHING, "at their start", error);
  AUTO_FREE char* checkpoint = outcome == OUTCOME_PASSED ? checkpoint_path(folder, problem) : NULL;
  if (checkpoint) outcome = search(work, checkpoint, error);
  if (outcome == OUTCOME_PASSED) {
    fputs("Finding how well the logs tell each parameter.\n", stderr);
    assess(&work->assessment, &work->search, problem);
    work->ends[1] = work->search.best;
    outcome = play(&work->ends[1], problem, EVERYTHING, "as fitted", error);
  }
  if (outcome == OUTCOME_PASSED && !conclude(fit, work, folder, error)) outcome = OUTCOME_ERROR;
  if (outcome == OUTCOME_PASSED) remove(checkpoint);
  points_free(&work->search.best, 1);
  points_free(work->ends, 2);
  json_decref(work->warnings);
  return outcome;
}
