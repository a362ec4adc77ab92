#include "verbs/fit/evaluate.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "runner/batch/batch.h"
#include "runner/model/overrides.h"
#include "runner/result/result.h"
#include "runner/run/identity.h"
#include "runner/util/json.h"
#include "runner/util/linear.h"

// No channel counts as matched better than this share of its spread, lest one without noise
// outweigh all others.
static const double FINEST_MATCH = 1e-4;

//---------------------------------- One run, in its own process -----------------------------------

typedef struct {
  Problem* problem;
  const Point* point;
  int experiment;
  double share;
  double* residuals;  // in memory that the process shares with its parent
  Run* run;
  Pile texts;
} FitRun;

// Takes over `value`.
static void add_setting(FitRun* fit_run, SourceMap* map, const char* key, char* value) {
  source_map_add(map, key, pile_keep(&fit_run->texts, value), ON_TRIAL);
}

static bool open_at_point(FitRun* fit_run, SourceMap* settings, Error* error) {
  const Parameters* parameters = &fit_run->problem->parameters;
  const Experiment* experiment = &fit_run->problem->experiments[fit_run->experiment];
  Coordinates values = {0};
  for (int i = 0; i < parameters->count; i++) {
    const Parameter* parameter = &parameters->items[i];
    values[i] = parameter_value(parameter, fit_run->point->at[i]);
    if (parameter->is_delay) continue;
    add_setting(fit_run, settings, parameter->spec->name.text, format_text("%.17g", values[i]));
  }
  for (int i = 0; i < parameters->follower_count; i++) {
    const Follower* follower = &parameters->followers[i];
    add_setting(fit_run, settings,
                pile_keep(&fit_run->texts, format_text("%s.armature", follower->actuator)),
                format_text("%.17g", follower_armature(follower, parameters, values)));
  }
  if (fit_run->point->settings) source_map_append(settings, fit_run->point->settings);
  Run* run = fit_run->run;
  if (!problem_open_experiment(run, fit_run->problem, experiment, settings, error)) return false;
  if (run_inputs_hash(run) != experiment->inputs_hash) {
    return FAIL(error, "%s, its model, its log or the firmware has changed; fit it anew",
                experiment->scenario);
  }
  run->log.duration = -1;  // a delay on trial may take a check beyond the log, and none is judged
  jcbsim_set_seed(run->model.m, run->model.d, run->seed + (uint64_t)fit_run->point->reseeding);
  for (int i = 0; i < run->log.count; i++) {
    LogColumn* column = &run->log.columns[i];
    for (int j = 0; j < parameters->count; j++) {
      if (parameter_delays(&parameters->items[j], column)) column->delay = values[j];
    }
  }
  return true;
}

static bool play(void* argument, Error* error) {
  FitRun* fit_run = argument;
  const Problem* problem = fit_run->problem;
  Run* run = fit_run->run;
  const int64_t end_ns =
      llround(1e9 * experiment_horizon(&problem->experiments[fit_run->experiment], fit_run->share));
  while (!run->complete && run->time_ns <= end_ns + run->step_ns) {
    if (!run_step(run, error)) return false;
  }
  for (int i = 0; i < problem->channel_count; i++) {
    const Channel* channel = &problem->channels[i];
    if (channel->experiment != fit_run->experiment) continue;
    const LogColumn* column = &run->log.columns[channel->index];
    const int count = channel_count_within(problem, channel, fit_run->share);
    for (int j = 0, sample = channel->first; j < count; j++, sample++) {
      const double residual = column->simulated[sample] - column->samples.values[sample];
      fit_run->residuals[channel->offset + j] = residual;
      if (fabs(residual) < 1e100) continue;
      return FAIL_AT(error, &column->spec->matches,
                     "this is no number at %g s; check the expression",
                     column->samples.times[sample] + column->delay);
    }
  }
  return true;
}

static json_t* describe_duties(const Run* run) {
  const mjModel* m = run->model.m;
  json_t* duties = json_array();
  for (int i = 0; i < run->sizing.count; i++) {
    const Duty* duty = &run->sizing.duties[i];
    const int instance = model_instance_of(&run->model, run->sizing.gauges[i].device);
    json_array_append_new(
        duties,
        json_pack("{so so so}", "instance", json_text(mj_id2name(m, mjOBJ_PLUGIN, instance)),
                  "torque", json_finite(sqrt(duty->squares[LOAD_TORQUE] / duty->samples)), "speed",
                  json_finite(sqrt(duty->squares[LOAD_SPEED] / duty->samples))));
  }
  return duties;
}

static json_t* play_job(const Job* job) {
  signal(SIGINT, SIG_IGN);  // or the run would count as one that failed
  AUTO(run_close) Run run = {0};
  FitRun fit_run = *(const FitRun*)job->context;
  fit_run.run = &run;
  SourceMap settings = {0};
  Error error;
  const bool ok = open_at_point(&fit_run, &settings, &error) && model_guard(play, &fit_run, &error);
  free(settings.items);
  pile_free(&fit_run.texts);
  return json_pack("{sb so so}", "played", ok, "problem", json_text(ok ? NULL : error.text),
                   "duties", ok && fit_run.problem->duties ? describe_duties(&run) : json_null());
}

//---------------------------------- Many ----------------------------------------------------------

static void keep_duty(json_t* duties, json_t* duty) {
  FOR_EACH(kept, duties) {
    if (strcmp(text_of(kept, "instance"), text_of(duty, "instance")) != 0) continue;
    for (int i = 0; i < 2; i++) {
      const char* key = i ? "speed" : "torque";
      json_object_set_new(kept, key, json_finite(fmax(number_of(kept, key), number_of(duty, key))));
    }
    return;
  }
  json_array_append(duties, duty);
}

static void count_job(const Job* job) {
  Problem* problem = ((const FitRun*)job->context)->problem;
  problem->runs++;
  FOR_EACH(duty, json_object_get(job->result, "duties")) keep_duty(problem->duties, duty);
  if (problem->shows_progress) fprintf(stderr, "  run %d\r", problem->runs);
  if (flag_of(job->result, "played") || problem->failed_runs++) return;
  if (result_outcome(job->result) == OUTCOME_FAILED && !json_object_get(job->result, "played")) {
    error_set(&problem->first_failure, "%s: the run crashed; see what jcbsim run says of it",
              job->scenario);
  } else {
    error_set(&problem->first_failure, "%s", text_of(job->result, "problem"));
  }
}

void evaluate(Problem* problem, Point* points, int count, Extent extent) {
  int each = 0;  // experiments at each point
  while (each < problem->experiment_count &&
         (extent.with_held_out || !problem->experiments[each].held_out)) {
    each++;
  }
  const int runs = count * each;
  if (!runs) return;
  const size_t point_size = (size_t)problem->size * sizeof(double);
  const size_t size = (size_t)count * point_size;
  double* residuals = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (residuals == MAP_FAILED) {
    problem->failed_runs++;
    error_set(&problem->first_failure, "there is not enough memory; fit a shorter log");
    return;
  }
  AUTO_FREE FitRun* fit_runs = allocate((size_t)runs, sizeof(FitRun));
  AUTO_FREE Job* jobs = allocate((size_t)runs, sizeof(Job));
  for (int i = 0; i < runs; i++) {
    fit_runs[i] = (FitRun){.problem = problem,
                           .point = &points[i / each],
                           .experiment = i % each,
                           .share = extent.share,
                           .residuals = ROW(residuals, i / each, problem->size)};
    jobs[i] = (Job){.scenario = problem->experiments[i % each].scenario,
                    .task = play_job,
                    .skips_exit_handlers = true,
                    .context = &fit_runs[i]};
  }
  batch_run(&(Batch){.workers = problem->workers, .report = count_job}, jobs, runs);
  if (problem->shows_progress) fputs("\033[K", stderr);
  for (int i = 0; i < count; i++) {
    bool played = true;
    for (int j = i * each; j < (i + 1) * each; j++) {
      played &= flag_of(jobs[j].result, "played");
      job_free(&jobs[j]);
    }
    if (played)
      points[i].residuals =
          memcpy(allocate(point_size, 1), fit_runs[(ptrdiff_t)i * each].residuals, point_size);
  }
  munmap(residuals, size);
}

void evaluate_aside(Problem* problem, Point* points, int count, Extent extent, Error* error) {
  const Error earlier = problem->first_failure;
  const int failed = problem->failed_runs;
  problem->failed_runs = 0;
  evaluate(problem, points, count, extent);
  *error = problem->first_failure;
  problem->first_failure = earlier;
  problem->failed_runs = failed;
}

void points_free(Point* points, int count) {
  for (int i = 0; i < count; i++) {
    free(points[i].residuals);
    points[i].residuals = NULL;
  }
}

//---------------------------------- Comparing -----------------------------------------------------

Point point_along(const Problem* problem, const Point* from, const double* direction,
                  double distance) {
  Point point = {0};
  for (int i = 0; i < problem->parameters.count; i++) {
    point.at[i] =
        parameter_clamp(&problem->parameters.items[i], from->at[i] + distance * direction[i]);
  }

  // A parameter moves with its floor, so that one which rests there does not block the other.
  for (int i = 0; i < problem->parameters.count; i++) {
    const double floor = parameters_floor(&problem->parameters, i, point.at);
    const double rise = floor - parameters_floor(&problem->parameters, i, from->at);
    point.at[i] = fmax(parameter_clamp(&problem->parameters.items[i], point.at[i] + rise), floor);
  }
  return point;
}

Point point_beside(const Problem* problem, const Point* from, int axis, double distance) {
  Coordinates direction = {0};
  direction[axis] = 1;
  return point_along(problem, from, direction, distance);
}

static double mean_square(const Channel* channel, const Point* point, int count) {
  const double* residuals = point->residuals + channel->offset;
  return mju_dot(residuals, residuals, count) / fmax(count, 1) +
         pow(FINEST_MATCH * channel->spread, 2) + 1e-30;
}

double point_cost(const Problem* problem, const Point* point, double share) {
  if (!point->residuals) return INFINITY;
  double sum = 0;
  int used = 0;
  for (int i = 0; i < problem->fitted_channels; i++) {
    const int count = channel_count_within(problem, &problem->channels[i], share);
    sum += count * log(mean_square(&problem->channels[i], point, count));
    used += count;
  }
  return sum / fmax(used, 1);
}

double* point_weights(int* used, const Problem* problem, const Point* point, double share) {
  double* weights = allocate((size_t)problem->size, sizeof(double));
  *used = 0;
  for (int i = 0; i < problem->fitted_channels; i++) {
    const Channel* channel = &problem->channels[i];
    const int count = channel_count_within(problem, channel, share);
    mju_fill(weights + channel->offset, 1 / sqrt(mean_square(channel, point, count)), count);
    *used += count;
  }
  return weights;
}

double points_distance(const Point* a, const Point* b, const double* weights, int first,
                       int count) {
  if (!a->residuals || !b->residuals) return INFINITY;
  double sum = 0;
  for (int i = first; i < first + count; i++) {
    const double difference = weights[i] * (a->residuals[i] - b->residuals[i]);
    sum += difference * difference;
  }
  return sum;
}
