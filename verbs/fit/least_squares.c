#include "verbs/fit/least_squares.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/util/linear.h"

static const double STAGE_GROWTH = 4, FEWEST_SAMPLES = 16;
static const double FIRST_STEP = 0.1, LEAST_STEP = 1e-7, MOST_STEP = WIDE_STEP / 2;
static const double TWIN_SHARE = 0.02;  // of a step
static const double ABOVE_CHANCE = 8;   // what a difference should be, in squares, against a twin's

// A round that lowers the cost by less is a miss.
static const double EARLY_GAIN = 0.1, LAST_GAIN = 0.005;

enum { EARLY_ROUNDS = 8, LAST_ROUNDS = 30, LAST_MISSES = 2 };

// Each round tries these. The damping is per sample, so a parameter that changes the run by far
// less than its error stays where it is.
static const struct {
  double damping, length;
} trials[] = {{1e-3, 1}, {1e-3, 0.4}, {1e-3, 2}, {1, 1}};

typedef struct {
  Search* search;
  Problem* problem;
  int n;
  Extent extent;
  double* weights;
  int used;
  Point* probes;  // above and below on each axis, and the twin
} Round;

double search_share(const Search* search) {
  return pow(STAGE_GROWTH, -fmax(search->stages_left, 0));
}

Point search_origin(const Problem* problem) {
  Point point = {0};
  for (int i = 0; i < problem->parameters.count; i++) {
    const Parameter* parameter = &problem->parameters.items[i];
    point.at[i] = parameter_coordinate(parameter, parameter->start);
  }
  for (int i = 0; i < problem->parameters.count; i++) {
    point.at[i] = fmax(point.at[i], parameters_floor(&problem->parameters, i, point.at));
  }
  return point;
}

Search search_start(const Problem* problem) {
  Search search = {.best = search_origin(problem)};
  int most = 0;
  for (int i = 0; i < problem->fitted_channels; i++) {
    const Channel* channel = &problem->channels[i];
    const int moving = channel->count - channel_count_within(problem, channel, 0);
    if (moving > most) most = moving;
  }
  while (most * search_share(&search) >= STAGE_GROWTH * FEWEST_SAMPLES) search.stages_left++;
  mju_fill(search.steps, FIRST_STEP, problem->parameters.count);
  return search;
}

Point search_twin(const Problem* problem, const Point* from, const double* steps, int index) {
  Point twin = point_along(problem, from, steps, TWIN_SHARE / (index % 2 ? -index : index + 1));
  twin.reseeding = index + 1;
  return twin;
}

void put_difference(double* column, int stride, const Point* above, const Point* below,
                    const double* weights, int size) {
  for (ptrdiff_t i = 0; i < size; i++) {
    column[i * stride] = weights[i] * (above->residuals[i] - below->residuals[i]);
  }
}

// Keeps the better of the best and another point, and releases the other.
static void offer(Search* search, const Problem* problem, Point* point, double margin) {
  const double share = search_share(search);
  if (point_cost(problem, point, share) + margin < point_cost(problem, &search->best, share)) {
    const Point worse = search->best;
    search->best = *point;
    *point = worse;
  }
  points_free(point, 1);
}

// What fitted a short stretch may fit a longer one worse than the start did.
static void play_best(Search* search, Problem* problem) {
  Point points[] = {search->best, search_origin(problem)};
  evaluate(problem, points, search->round ? 1 : 2, (Extent){search_share(search), false});
  search->best = points[0];
  offer(search, problem, &points[1], 0);
}

// Where a run fails, the best point stands in for it.
static const Point* probe_at(const Round* round, int axis, int side) {
  const Point* probe = &round->probes[2 * axis + side];
  return probe->residuals ? probe : &round->search->best;
}

// A step should change the run by about as much as the run is off, and well beyond chance. Returns
// whether one was so much too long that its difference is no slope.
static bool probe(Round* round) {
  Search* search = round->search;
  const int size = round->problem->size;
  const int twin = 2 * round->n;
  points_free(round->probes, twin + 1);
  for (int i = 0; i < twin; i++) {
    round->probes[i] =
        point_beside(round->problem, &search->best, i / 2, (i % 2 ? -1 : 1) * search->steps[i / 2]);
  }
  round->probes[twin] = search_twin(round->problem, &search->best, search->steps, 0);
  evaluate(round->problem, round->probes, twin + 1, round->extent);

  const double chance =
      points_distance(&round->probes[twin], &search->best, round->weights, 0, size);
  const double wanted =
      fmax(round->used * pow(0.1, search->misses), ABOVE_CHANCE * fmin(chance, round->used));
  bool overshot = false;
  for (int i = 0; i < round->n; i++) {
    const Point* above = probe_at(round, i, 0);
    const Point* below = probe_at(round, i, 1);
    const double change = fmax(points_distance(above, &search->best, round->weights, 0, size),
                               points_distance(below, &search->best, round->weights, 0, size));
    const double factor = above == below ? 0.25 : fmin(sqrt(wanted / (4 * change)), 3);
    overshot |= factor < 0.1 && search->steps[i] > LEAST_STEP;
    search->steps[i] = fmin(fmax(search->steps[i] * factor, LEAST_STEP), MOST_STEP);
  }
  return overshot;
}

// [J −r], reduced to a triangle with n + 1 columns.
static double* linearize(const Round* round) {
  const int size = round->problem->size;
  const int width = round->n + 1;
  AUTO_FREE double* system = matrix_new(size, width);
  for (int i = 0; i < round->n; i++) {
    const Point* above = probe_at(round, i, 0);
    const Point* below = probe_at(round, i, 1);
    const double span = above->at[i] - below->at[i];
    if (span <= 0) continue;
    put_difference(system + i, width, above, below, round->weights, size);
    for (int row = 0; row < size; row++) ROW(system, row, width)[i] /= span;
  }
  for (int row = 0; row < size; row++) {
    ROW(system, row, width)[round->n] = -round->weights[row] * round->search->best.residuals[row];
  }
  double* triangle = matrix_new(width, width);
  matrix_triangle(triangle, system, size, width);
  return triangle;
}

// A parameter that presses against its bound is taken out, so that the others allow for that.
static void solve(double* move, const Round* round, const double* triangle, double damping) {
  const int width = round->n + 1;
  const double scale = 1 / sqrt(damping * round->used);
  AUTO_FREE double* system = matrix_new(width, width);
  AUTO_FREE double* covariance = matrix_new(round->n, round->n);
  for (int i = 0; i < width * width; i++)
    system[i] = triangle[i] * (i % width < round->n ? scale : 1);
  for (int pass = 0, pressed = 1; pressed && pass < width; pass++) {
    least_squares(move, covariance, system, width, round->n);
    pressed = 0;
    for (int i = 0; i < round->n; i++) {
      const Parameters* parameters = &round->problem->parameters;
      const double* at = round->search->best.at;
      const double room =
          at[i] - (move[i] > 0 ? parameters->items[i].high : parameters_floor(parameters, i, at));
      if (fabs(move[i]) < 1e-12 || fabs(room) > 1e-9) continue;
      pressed++;
      for (int row = 0; row < width; row++) ROW(system, row, width)[i] = 0;
    }
  }
  double longest = WIDE_STEP;
  for (int i = 0; i < round->n; i++) longest = fmax(longest, scale * fabs(move[i]));
  mju_scl(move, move, scale * WIDE_STEP / longest, round->n);
}

static void try_moves(const Round* round) {
  Search* search = round->search;
  AUTO_FREE double* triangle = linearize(round);
  Point points[COUNT_OF(trials)];
  for (int i = 0; i < COUNT_OF(trials); i++) {
    Coordinates move;
    solve(move, round, triangle, trials[i].damping);
    points[i] = point_along(round->problem, &search->best, move, trials[i].length);
  }
  evaluate(round->problem, points, COUNT_OF(points), round->extent);
  for (int i = 0; i < COUNT_OF(points); i++) offer(search, round->problem, &points[i], 0);
  for (int i = 0; i < 2 * round->n; i++)
    offer(search, round->problem, &round->probes[i], EARLY_GAIN);
}

bool search_round(Search* search, Problem* problem) {
  if (!search->best.residuals) play_best(search, problem);
  if (!search->best.residuals) return false;
  const int n = problem->parameters.count;
  const double share = search_share(search);
  const double before = point_cost(problem, &search->best, share);
  Round round = {
      search, problem, n, {share, false}, NULL, 0, allocate(2 * (size_t)n + 1, sizeof(Point))};
  round.weights = point_weights(&round.used, problem, &search->best, share);
  for (int tries = 0; probe(&round) && tries < 3; tries++) continue;
  try_moves(&round);
  points_free(round.probes, 2 * n + 1);
  free(round.probes);
  free(round.weights);

  const bool last = search->stages_left == 0;
  search->cost = point_cost(problem, &search->best, share);
  search->misses = before - search->cost < (last ? LAST_GAIN : EARLY_GAIN) ? search->misses + 1 : 0;
  search->settled = search->misses >= (last ? LAST_MISSES : 1);
  if (++search->round >= (last ? LAST_ROUNDS : EARLY_ROUNDS) || search->settled) {
    search->stages_left--;
    search->round = search->misses = 0;
    points_free(&search->best, 1);
  }
  return true;
}
