#include "verbs/fit/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "runner/run/identity.h"
#include "runner/run/log_readers.h"

// A column has moved once it is this many times its roughness from its first value, kept within
// these shares of its greatest change.
static const double ONSET_ROUGHNESS = 3, LEAST_ONSET = 0.001, MOST_ONSET = 0.1;

enum { FEWEST_SAMPLES = 10 };

static bool same_file(const char* a, const char* b) {
  struct stat one;
  struct stat other;
  return !stat(a, &one) && !stat(b, &other) && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

void problem_add_log(Problem* problem, const char* scenario, const char* log, bool held_out) {
  for (int i = 0; held_out && log && i < problem->experiment_count; i++) {
    Experiment* own = &problem->experiments[i];
    if (!own->listed || !same_file(own->log, log)) continue;
    own->held_out = true;
    return;
  }
  Experiment* experiment = APPEND_ZERO(problem->experiments, problem->experiment_count);
  experiment->scenario = scenario;
  experiment->log = log ? format_text("%s", log) : NULL;
  experiment->held_out = held_out;
}

bool problem_add_scenario(Problem* problem, const char* path, bool held_out, Error* error) {
  AUTO(scenario_close) Scenario scenario;
  if (!scenario_open(&scenario, path, &problem->options.overrides, error)) return false;
  if (!scenario.listed_log) problem_add_log(problem, path, NULL, held_out);
  for (int i = 0; i < scenario.listed_log_count; i++) {
    const ListedLog* log = &scenario.listed_logs[i];
    problem_add_log(problem, path, log->path, false);
    problem->experiments[problem->experiment_count - 1].held_out = held_out || log->held_out;
    problem->experiments[problem->experiment_count - 1].listed = true;
  }
  return true;
}

// Those that are held out go last, and all keep their order otherwise.
static void sort_experiments(Problem* problem) {
  const size_t size = (size_t)problem->experiment_count * sizeof(Experiment);
  AUTO_FREE Experiment* given = memcpy(allocate(size, 1), problem->experiments, size);
  int count = 0;
  for (int held_out = 0; held_out < 2; held_out++) {
    for (int i = 0; i < problem->experiment_count; i++) {
      if (given[i].held_out == held_out) problem->experiments[count++] = given[i];
    }
  }
}

bool problem_open_experiment(Run* run, const Problem* problem, const Experiment* experiment,
                             const SourceMap* extra, Error* error) {
  RunOptions options = run_options_copy(&problem->options);
  source_map_append(&options.overrides, extra);
  if (experiment->log) source_map_add(&options.overrides, "log", experiment->log, experiment->log);
  const bool ok = run_open(run, experiment->scenario, &options, error);
  free(options.overrides.items);
  return ok;
}

double experiment_horizon(const Experiment* experiment, double share) {
  const double end = (double)experiment->run.duration_ns / 1e9;
  return end - (1 - share) * (end - experiment->onset);
}

int channel_count_within(const Problem* problem, const Channel* channel, double share) {
  if (share == 1) return channel->count;
  const double horizon = experiment_horizon(&problem->experiments[channel->experiment], share);
  const int count = samples_before(&channel->column->samples, horizon - channel->latest_delay) + 1 -
                    channel->first;
  return count < 0 ? 0 : count < channel->count ? count : channel->count;
}

// Only the samples that fall within the run at any delay count, so that every run has the same.
static void choose_samples(Channel* channel, const Problem* problem) {
  const LogColumn* column = channel->column;
  double earliest_delay = channel->latest_delay = column->delay;
  for (int i = 0; i < problem->parameters.count; i++) {
    const Parameter* parameter = &problem->parameters.items[i];
    if (!parameter_delays(parameter, column)) continue;
    earliest_delay = parameter->min;
    channel->latest_delay = parameter->max;
  }
  const double end = experiment_horizon(&problem->experiments[channel->experiment], 1);
  channel->first =
      samples_before(&column->samples, fmax(column->from, 0) - earliest_delay - 1e-9) + 1;
  channel->count =
      samples_before(&column->samples, end - channel->latest_delay + 1e-9) + 1 - channel->first;
}

static void measure(Channel* channel, Experiment* experiment) {
  const double* values = channel->column->samples.values + channel->first;
  const double mean = mju_sum(values, channel->count) / channel->count;
  double change = 0;
  double bends = 0;
  for (int i = 0; i < channel->count; i++) {
    channel->spread += (values[i] - mean) * (values[i] - mean) / channel->count;
    change = fmax(change, fabs(values[i] - values[0]));
    if (i > 1) bends += pow(values[i] - 2 * values[i - 1] + values[i - 2], 2) / channel->count;
  }
  channel->spread = sqrt(channel->spread);
  const double least =
      mju_clip(ONSET_ROUGHNESS * sqrt(bends), LEAST_ONSET * change, MOST_ONSET * change);
  int moved = 0;
  while (fabs(values[moved] - values[0]) < least) moved++;
  const double time =
      channel->column->samples.times[channel->first + moved] + channel->column->delay;
  if (change > 0) experiment->onset = fmin(experiment->onset, time);
}

static bool check_use(const Run* run, const LogColumn* column, Error* error) {
  const ColumnSpec* spec = column->spec;
  if (spec->matches.text) return true;
  if (spec->from.text) return FAIL_AT(error, &spec->from, "from goes with matches; add that");
  return column_command(spec) || log_readers_exist(run, column) ||
         FAIL_AT(error, &spec->where,
                 "the fit would not use this column; give it matches or ctrl, or remove it");
}

static bool add_channels(Problem* problem, int index, Error* error) {
  Experiment* experiment = &problem->experiments[index];
  const RobotLog* log = &experiment->run.log;
  const int before = problem->channel_count;
  experiment->inputs_hash = run_inputs_hash(&experiment->run);
  experiment->onset = (double)experiment->run.duration_ns / 1e9;
  for (int i = 0; i < log->count; i++) {
    if (!check_use(&experiment->run, &log->columns[i], error)) return false;
    if (!log->columns[i].simulated) continue;
    Channel* channel = APPEND_ZERO(problem->channels, problem->channel_count);
    *channel = (Channel){
        .experiment = index, .index = i, .column = &log->columns[i], .offset = problem->size};
    choose_samples(channel, problem);
    if (channel->count < FEWEST_SAMPLES) {
      return FAIL_AT(
          error, &channel->column->spec->where,
          "under %d of its rows fall within the run; check log_start, duration, delay and from",
          FEWEST_SAMPLES);
    }
    measure(channel, experiment);
    problem->size += channel->count;
  }
  if (!experiment->held_out) problem->fitted_channels = problem->channel_count;
  return problem->channel_count > before ||
         FAIL_AT(error, &experiment->run.scenario.where,
                 "there is nothing to match; give the scenario a log, and a column like "
                 "{name: angle, matches: knee/angle}");
}

// Held out, its score would flatter the fit. Fitted twice, it would narrow the uncertainties.
static bool check_repeats(const Problem* problem, Error* error) {
  const Channel* channels = problem->channels;
  for (const Channel* own = channels; own < channels + problem->channel_count; own++) {
    const Experiment* experiment = &problem->experiments[own->experiment];
    for (const Channel* other = channels;
         other->experiment < own->experiment && other < channels + problem->fitted_channels;
         other++) {
      if (own->count != other->count || own->spread == 0 ||
          (!experiment->held_out &&
           strcmp(experiment->scenario, problem->experiments[other->experiment].scenario) != 0) ||
          memcmp(own->column->samples.values + own->first,
                 other->column->samples.values + other->first,
                 (size_t)own->count * sizeof(double)) != 0) {
        continue;
      }
      return FAIL(error, "%s is fitted %s", experiment->run.log.path,
                  experiment->held_out ? "too; hold out another log" : "twice; give each log once");
    }
  }
  return true;
}

static const Parameter* parameter_named(const Problem* problem, const char* name) {
  for (int i = 0; name && i < problem->parameters.count; i++) {
    const Parameter* parameter = &problem->parameters.items[i];
    if (!strcmp(parameter->spec->name.text, name)) return parameter;
  }
  return NULL;
}

static bool check_own_settings(const Problem* problem, const ListedLog* log, Error* error) {
  for (int i = 0; log && i < log->set.count; i++) {
    const Source* key = &log->set.items[i].key;
    if (!parameter_named(problem, key->text)) continue;
    return FAIL_AT(error, key, "%s is fitted, with one value for all logs; remove it here or there",
                   key->text);
  }
  return true;
}

// What the fit would pass over.
static bool check_requests(const Problem* problem, Error* error) {
  const SourceMap* settings = &problem->options.overrides;
  bool has_own_log = false;
  for (const Experiment* experiment = problem->experiments;
       experiment < problem->experiments + problem->experiment_count; experiment++) {
    const ParameterSpec* specs = experiment->run.scenario.parameters.items;
    has_own_log |= !experiment->log;
    if (!check_own_settings(problem, experiment->run.scenario.listed_log, error)) return false;
    for (int i = 0; i < experiment->run.scenario.parameters.count; i++) {
      if (parameter_named(problem, specs[i].name.text)) continue;
      return FAIL_AT(error, &specs[i].where,
                     "this scenario is held out, so its parameter is not fitted; list it in one "
                     "that is fitted, or remove it");
    }
  }
  for (int i = 0; i < settings->count; i++) {
    const Source* key = &settings->items[i].key;
    const Parameter* parameter = parameter_named(problem, key->text);
    if (parameter && parameter->spec->start.text) {
      return FAIL_AT(error, key, "%s is fitted from its own start; change that instead", key->text);
    }
    if (!has_own_log && !strcmp(key->text, "log")) {
      return FAIL_AT(
          error, key,
          "the CSV files after the scenario, or its logs, replace its log; list it there");
    }
  }
  return true;
}

bool problem_open(Problem* problem, Error* error) {
  sort_experiments(problem);
  if (problem->experiments[0].held_out) {
    return FAIL(error, "%s: every log is held out; leave one to fit",
                problem->experiments[0].scenario);
  }
  for (Experiment* experiment = problem->experiments;
       experiment < problem->experiments + problem->experiment_count; experiment++) {
    if (!problem_open_experiment(&experiment->run, problem, experiment, &(SourceMap){0}, error) ||
        (!experiment->held_out && !parameters_add(&problem->parameters, &experiment->run, error))) {
      return false;
    }
  }
  for (int i = 0; i < problem->experiment_count; i++) {
    if (!add_channels(problem, i, error)) return false;
  }
  if (!check_repeats(problem, error) || !check_requests(problem, error)) return false;
  return problem->parameters.count ||
         FAIL_AT(
             error, &problem->experiments[0].run.scenario.where,
             "there is nothing to fit; add a line like 'parameters: [{name: gearmotor.backlash}]'");
}

void problem_close(Problem* problem) {
  parameters_free(&problem->parameters);
  for (int i = 0; i < problem->experiment_count; i++) {
    run_close(&problem->experiments[i].run);
    free(problem->experiments[i].log);
  }
  free(problem->experiments);
  free(problem->channels);
}
