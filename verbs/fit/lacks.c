#include "verbs/fit/lacks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/model/overrides.h"
#include "runner/util/json.h"
#include "runner/util/linear.h"

// An effect is worth a word once it explains this share of the squared error, and its RMS is this
// share of the columns' spread. Smooth residuals that no effect explains need the third.
static const double LEAST_EXPLAINED = 0.02, LEAST_SIZE = 0.001, LEAST_SMOOTH = 0.02;
static const double NAMED_FIRST = 1.5;  // by which a shape must outdo an effect of the drive

enum { OTHER_NOISE = 100 };  // a reseeding that no twin has

typedef struct {
  const LackSearch* search;
  double* effect;  // room for one
  double least;    // that it must explain
  double most;     // that one has explained
  double score;
  Lack lack;
} Work;

// Whether it is the best so far. The caller then names it.
static bool try_effect(Work* work, double preference) {
  const Residuals* residuals = &work->search->misfit->residuals;
  const double explained = misfit_try(work->search->misfit, work->effect);
  work->most = fmax(work->most, explained);
  if (explained <= work->least || explained * preference <= work->score) return false;
  work->score = explained * preference;
  work->lack =
      (Lack){.suspected = true,
             .share = explained / mju_dot(residuals->values, residuals->values, residuals->rows)};
  return true;
}

//---------------------------------- Effects of a drive --------------------------------------------

static int fitted_index(const Problem* problem, const char* instance, const char* attribute) {
  AUTO_FREE char* name = format_text("%s.%s", instance, attribute);
  for (int i = 0; i < problem->parameters.count; i++) {
    if (!strcmp(problem->parameters.items[i].spec->name.text, name)) return i;
  }
  return -1;
}

static double fitted_value(const LackSearch* search, int index) {
  return parameter_value(&search->problem->parameters.items[index], search->best->at[index]);
}

// As fitted, or else as the first experiment has it.
static double present(const LackSearch* search, const char* instance, const char* attribute) {
  const int index = fitted_index(search->problem, instance, attribute);
  if (index >= 0) return fitted_value(search, index);
  const Model* model = &search->problem->experiments[0].run.model;
  const int id = mj_name2id(model->m, mjOBJ_PLUGIN, instance);
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    if (model_instance_of(model, i) != id) continue;
    const double value = jcbsim_number(model->m, model->d, i, attribute);

    // A breakaway that the model leaves out follows the fitted sliding friction.
    const int coulomb = fitted_index(search->problem, instance, "coulomb_friction");
    const bool follows = !strcmp(attribute, "breakaway_friction") && coulomb >= 0 &&
                         value == search->problem->parameters.items[coulomb].model;
    return follows ? fitted_value(search, coulomb) : value;
  }
  return NAN;
}

typedef struct {
  const char* attribute;
  double step;            // from the present value; for a bandwidth, the new one
  double stribeck_speed;  // to set with it, or 0
} Probe;

// The drive's `decay`, by its index.
static const char* const decays[] = {"coast", "brake"};

static const char* other_decay(const LackSearch* search, const char* instance) {
  return decays[present(search, instance, "decay") == 0];
}

static void add_setting(SourceMap* map, Pile* texts, const char* instance, const char* attribute,
                        double value) {
  source_map_add(map, pile_keep(texts, format_text("%s.%s", instance, attribute)),
                 pile_keep(texts, format_text("%.17g", value)), ON_TRIAL);
}

// Breakaway goes up with sliding friction, which it may not be below.
static void set_probe(SourceMap* map, Pile* texts, const LackSearch* search, const char* instance,
                      const Probe* probe) {
  if (!strcmp(probe->attribute, "decay")) {
    source_map_add(map, pile_keep(texts, format_text("%s.decay", instance)),
                   other_decay(search, instance), ON_TRIAL);
    return;
  }
  const bool adds = strcmp(probe->attribute, "current_bandwidth") != 0;
  add_setting(map, texts, instance, probe->attribute,
              (adds ? present(search, instance, probe->attribute) : 0) + probe->step);
  if (probe->stribeck_speed > 0) {
    add_setting(map, texts, instance, "stribeck_speed", probe->stribeck_speed);
  } else if (!strcmp(probe->attribute, "coulomb_friction")) {
    add_setting(map, texts, instance, "breakaway_friction",
                present(search, instance, "breakaway_friction") + probe->step);
  }
}

static bool is_absent(const LackSearch* search, const char* instance, const char* attribute) {
  const double value = present(search, instance, attribute);
  if (!strcmp(attribute, "breakaway_friction")) {
    return value < 1.001 * present(search, instance, "coulomb_friction") || value == 0;
  }
  return !strcmp(attribute, "decay") || isinf(value) ||
         (value == 0 && strstr(attribute, "_friction"));
}

// The steps are a fair share of the friction that there is, or else of the drive's torque. A probe
// that the model refuses is passed over.
static void try_drive(Work* work, const char* instance, double torque, double speed) {
  const LackSearch* search = work->search;
  const double coulomb = present(search, instance, "coulomb_friction");
  const double step = 0.3 * fmax(coulomb, 0.03 * torque);
  const bool has_curve = present(search, instance, "stribeck_speed") > 0;
  const double lag = 2 * M_PI * search->problem->experiments[0].run.model.m->opt.timestep;
  const Probe probes[] = {
      {"current_bandwidth", 1 / (1 / present(search, instance, "current_bandwidth") + lag), 0},
      {"coulomb_friction", step, 0},
      {"viscous_friction", step / speed, 0},
      {"load_friction", fmin(step / torque, 0.1), 0},
      {"torque_offset", step, 0},
      {"friction_asymmetry", present(search, instance, "load_friction") > 0 ? 0.2 : 0, 0},
      {"decay", present(search, instance, "resistance") > 0 ? 1 : 0, 0},
      {"viscous_asymmetry", present(search, instance, "viscous_friction") > 0 ? 0.3 : 0, 0},
      {"breakaway_friction", step, has_curve ? 0 : 0.1 * speed},
      {"breakaway_friction", has_curve ? 0 : step, 0.6 * speed},
      {"backlash", 0.5 * present(search, instance, "backlash"), 0},
      {"stiffness", -0.3 * present(search, instance, "stiffness"), 0}};
  Point points[COUNT_OF(probes)];
  SourceMap settings[COUNT_OF(probes)] = {0};
  const Probe* tried[COUNT_OF(probes)];
  Pile texts = {0};
  int count = 0;
  for (const Probe* probe = probes; probe < probes + COUNT_OF(probes); probe++) {
    const bool fitted = fitted_index(search->problem, instance, probe->attribute) >= 0;
    if (!isnormal(probe->step) || (fitted && probe->stribeck_speed == 0)) continue;
    set_probe(&settings[count], &texts, search, instance, probe);
    points[count] = point_beside(search->problem, search->best, 0, 0);
    points[count].reseeding = OTHER_NOISE;
    points[count].settings = &settings[count];
    tried[count++] = probe;
  }
  evaluate_aside(search->problem, points, count, (Extent){1, false}, &(Error){""});
  for (int k = 0; k < count; k++) {
    free(settings[k].items);
    if (!points[k].residuals) continue;
    for (int i = 0; i < search->misfit->residuals.rows; i++) {
      work->effect[i] = search->weights[i] * points[k].residuals[i] - search->reference[i];
    }
    const double score = work->score;
    const Lack before = work->lack;
    if (!try_effect(work, NAMED_FIRST)) continue;

    // The run has too much of it, and the drive can have no less.
    if (search->misfit->size > 0 && is_absent(search, instance, tried[k]->attribute)) {
      work->score = score;
      work->lack = before;
      work->lack.suspected = true;
      continue;
    }
    error_set(&work->lack.effect, "%s.%s%s", instance, tried[k]->attribute,
              tried[k]->stribeck_speed > 0 ? " with a stribeck_speed" : "");
    error_set(&work->lack.remedy, "try fitting that too");
    if (!strcmp(tried[k]->attribute, "decay"))
      error_set(&work->lack.remedy, "try setting it to %s", other_decay(search, instance));
  }
  points_free(points, count);
  pile_free(&texts);
}

static bool has_fitted_parameter(const Problem* problem, const char* instance) {
  for (int i = 0; i < problem->parameters.count; i++) {
    if (!strcmp(problem->parameters.items[i].owner, instance)) return true;
  }
  return false;
}

//---------------------------------- Shapes that follow the motion ---------------------------------

enum {
  SHAPE_OFFSET,
  SHAPE_GAIN,
  SHAPE_DELAY,
  SHAPE_SQUARE,
  SHAPE_CUBE,
  SHAPE_SIDE,
  SHAPE_SPEED,
  SHAPE_DRAG,
  SHAPE_BEND,
  SHAPES
};

// Of the reference run's value in a channel, about the log's mean.
static void put_shape(double* effect, const LackSearch* search, const Channel* channel, int shape) {
  const double* logged = channel->column->samples.values + channel->first;
  const double* times = channel->column->samples.times + channel->first;
  const double weight = search->weights[channel->offset];
  const double mean = mju_sum(logged, channel->count) / channel->count;
  for (int i = 1; i + 1 < channel->count; i++) {
    double y[3];
    for (int k = 0; k < 3; k++) {
      y[k] = logged[i + k - 1] + search->reference[channel->offset + i + k - 1] / weight - mean;
    }
    const double rate = (y[2] - y[0]) / (times[i + 1] - times[i - 1]);
    const double bend =
        (y[2] - y[1]) / (times[i + 1] - times[i]) - (y[1] - y[0]) / (times[i] - times[i - 1]);
    const double shapes[SHAPES] = {1,
                                   y[1],
                                   rate,
                                   y[1] * y[1],
                                   y[1] * y[1] * y[1],
                                   fabs(y[2] - y[0]) > 1e-9 * channel->spread ? mju_sign(rate) : 0,
                                   fabs(rate),
                                   rate * fabs(rate),
                                   bend};
    effect[channel->offset + i] = weight * shapes[shape];
  }
}

// A column of one name has the same shape in every log.
static void try_shapes(Work* work, int first) {
  static const char* const named[][2] = {{"an offset in", "check its zero"},
                                         {"a gain in", "check its scale"},
                                         {"a delay in", "try fitting that too"}};
  const Problem* problem = work->search->problem;
  const char* name = problem->channels[first].column->spec->name.text;
  for (int shape = 0; shape < SHAPES; shape++) {
    mju_zero(work->effect, work->search->misfit->residuals.rows);
    for (int i = 0; i < problem->fitted_channels; i++) {
      if (strcmp(problem->channels[i].column->spec->name.text, name) != 0) continue;
      if (i < first) return;
      put_shape(work->effect, work->search, &problem->channels[i], shape);
    }
    if (!try_effect(work, 1) || shape >= COUNT_OF(named)) continue;
    error_set(&work->lack.effect, "%s '%s'", named[shape][0], name);
    error_set(&work->lack.remedy, "%s", named[shape][1]);
  }
}

// Parameters that drift within a log, or differ from log to log.
static void try_drift(Work* work, int unknown, bool between_logs) {
  const Misfit* misfit = work->search->misfit;
  const Problem* problem = work->search->problem;
  const int last = problem->channels[problem->fitted_channels - 1].experiment;
  if (between_logs && last == 0) return;
  for (const Channel* channel = problem->channels;
       channel < problem->channels + problem->fitted_channels; channel++) {
    for (int i = 0, row = channel->offset; i < channel->count; i++, row++) {
      const double when =
          between_logs ? (double)channel->experiment / last : (double)i / channel->count;
      work->effect[row] = (when - 0.5) * ROW(misfit->slopes, row, misfit->unknowns)[unknown];
    }
  }
  if (!try_effect(work, 1 / NAMED_FIRST)) return;
  error_set(&work->lack.effect, "parameters that change %s",
            between_logs ? "from log to log" : "with time");
  error_set(&work->lack.remedy, "%s",
            between_logs ? "check each log's settings" : "see whether the robot was warming up");
}

//---------------------------------- All -----------------------------------------------------------

static bool has_smooth_channel(const LackSearch* search, double chance) {
  const Problem* problem = search->problem;
  for (int i = 0; i < problem->fitted_channels; i++) {
    const Channel* channel = &problem->channels[i];
    const double* own = search->misfit->residuals.values + channel->offset;
    const double squares = mju_dot(own, own, channel->count);
    const double least = LEAST_SMOOTH * channel->spread * search->weights[channel->offset];
    if (squares > fmax(2 * chance, least * least * channel->count) &&
        residuals_are_smooth(own, channel->count)) {
      return true;
    }
  }
  return false;
}

Lack lack_find(const LackSearch* search, const json_t* duties, double chance) {
  const Problem* problem = search->problem;
  const int rows = search->misfit->residuals.rows;
  AUTO_FREE double* effect = matrix_new(1, rows);
  Work work = {.search = search, .effect = effect, .least = INFINITY};
  for (int i = 0; i < problem->fitted_channels; i++) {
    const Channel* channel = &problem->channels[i];
    const double least = LEAST_SIZE * channel->spread * search->weights[channel->offset];
    work.least = fmin(work.least, least * least * channel->count);
  }
  work.least = fmax(work.least, LEAST_EXPLAINED * rows);

  FOR_EACH(duty, duties) {
    const char* instance = text_of(duty, "instance");
    if (json_array_size(duties) > 1 && !has_fitted_parameter(problem, instance)) continue;
    try_drive(&work, instance, number_of(duty, "torque"), number_of(duty, "speed"));
  }
  for (int i = 0; i < problem->fitted_channels; i++) try_shapes(&work, i);
  for (int i = 0; i < 2 * search->misfit->unknowns; i++) try_drift(&work, i / 2, i % 2);

  // In a run that rattles, a search can stop at a point from which almost any change helps.
  work.lack.found = work.most > fmax(work.least, chance) || has_smooth_channel(search, chance);
  work.lack.suspected |= work.lack.found;
  return work.lack;
}
