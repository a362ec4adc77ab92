// How well the logs tell each parameter.
//
// Encoders, noise and stiction make a run rough in its parameters, and a slope taken from that
// roughness would pass for knowledge. So a change counts only as far as it exceeds the scatter
// between twins, which are runs that differ by chance alone. The covariance comes from steps along
// the principal directions, each taken twice, less what differs between the two. It is widened for
// correlated errors, for how far other noise would move the result, and for what the model lacks.
#include "verbs/fit/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/util/linear.h"

// In squares: against a twin's change, and against the error that remains.
static const double ABOVE_CHANCE = 2, LEAST_CHANGE = 0.05;
static const double NOISE_MARGIN = 0.5;  // by which a mean of two differences must exceed its noise

// Other noise moves a squared error by about twice the root of its own change. This is three times
// that.
static const double LUCK = 6;

static const double NEAR_BOUND = 0.01;                // of a wide step, or of a narrower range
static const double VAGUE = 0.25, VAGUE_SHARE = 0.2;  // as a coordinate, and of the range
static const double CONFUSED = 0.95, RELATED = 0.3;   // correlations

// A long log shows a smaller change: one of this many σ.
static const double PLAIN_CHANGE = 10;

enum { TWINS = 4 };

static const double SOFT_FROM = 1.5;  // in RMS errors; see soften

typedef struct {
  Assessment* assessment;
  Search* search;
  Problem* problem;
  double* weights;
  int used;
  RowSeries* series;  // by fitted channel
  double* errors;     // the best point's weighted residuals
  Point twins[TWINS];
  json_t* duties;
  double chance;              // their mean distance
  int axes[MOST_PARAMETERS];  // the parameters that get a covariance
  int n;
} Work;

// A rattle that happens in one run and not in another would outweigh all the rest. So a large
// residual counts only by its logarithm.
static void soften(const Work* work, Point* point) {
  for (int i = 0; point->residuals && i < work->problem->size; i++) {
    const double scale = work->weights[i] / SOFT_FROM;
    if (scale > 0) point->residuals[i] = asinh(point->residuals[i] * scale) / scale;
  }
}

// A softened residual as it was, with its weight.
static double hardened(const Work* work, const Point* point, int row) {
  return SOFT_FROM * sinh(point->residuals[row] * work->weights[row] / SOFT_FROM);
}

static void play(const Work* work, Point* points, int count) {
  evaluate(work->problem, points, count, (Extent){1, false});
  for (int i = 0; i < count; i++) soften(work, &points[i]);
}

static Residuals residuals_of(const Work* work, const double* values) {
  return (Residuals){values, work->used, work->series, work->problem->fitted_channels};
}

// The least sum of squares at which a change of this shape counts, over `count` rows.
static double least_change(const Residuals* errors, const double* change, int count) {
  const double squares = mju_dot(change, change, errors->rows);
  const double variance = squares > 0 ? fmax(residuals_variance(errors, change) / squares, 1) : 1;
  return fmin(LEAST_CHANGE * count, PLAIN_CHANGE * PLAIN_CHANGE * variance);
}

//---------------------------------- One at a time -------------------------------------------------

// How much more a point's squared error is than the best's, in a channel.
static double worsening(const Work* work, const Point* point, const Channel* channel) {
  const double* own = point->residuals + channel->offset;
  const double* best = work->search->best.residuals + channel->offset;
  return (mju_dot(own, own, channel->count) - mju_dot(best, best, channel->count)) *
         pow(work->weights[channel->offset], 2);
}

// Whether a point changes a channel more than chance does, or matches it plainly worse.
static bool shows_in(const Work* work, const Point* point, const Channel* channel) {
  const Point* best = &work->search->best;
  double chance = 0;
  double luck = 0;
  for (const Point* twin = work->twins; twin < work->twins + TWINS; twin++) {
    if (!twin->residuals) continue;
    chance +=
        points_distance(twin, best, work->weights, channel->offset, channel->count) / (double)TWINS;
    luck = fmax(luck, worsening(work, twin, channel));
  }
  luck += LUCK * sqrt(fmin(chance, channel->count));
  AUTO_FREE double* change = matrix_new(1, channel->count);
  mju_sub(change, point->residuals + channel->offset, best->residuals + channel->offset,
          channel->count);
  const Residuals errors = {work->errors + channel->offset, channel->count,
                            &(RowSeries){.count = channel->count}, 1};
  const double least = least_change(&errors, change, channel->count);
  return points_distance(point, best, work->weights, channel->offset, channel->count) >
             least + ABOVE_CHANCE * chance ||
         worsening(work, point, channel) > least + luck;
}

static bool shows(const Work* work, const Point* point) {
  for (int i = 0; point->residuals && i < work->problem->fitted_channels; i++) {
    if (shows_in(work, point, &work->problem->channels[i])) return true;
  }
  return !point->residuals;
}

// `probes` are a wide step up, one down, and the start, which matters only if one does not show.
static Finding judge_alone(const Work* work, int index, const Point* probes) {
  const Parameter* parameter = &work->problem->parameters.items[index];
  const double at = work->search->best.at[index];
  const double near = NEAR_BOUND * fmin(WIDE_STEP, parameter->high - parameter->low);
  const bool from_start = shows(work, &probes[2]);
  const bool up = shows(work, &probes[0]) || (from_start && probes[2].at[index] > at);
  const bool down = shows(work, &probes[1]) || (from_start && probes[2].at[index] < at);
  if (!up && !down) return FINDING_NOT_EXCITED;
  if (at < parameter->low + near) return FINDING_AT_MIN;
  if (at > parameter->high - near) return FINDING_AT_MAX;
  return !up ? FINDING_AT_LEAST : !down ? FINDING_AT_MOST : FINDING_DETERMINED;
}

static void judge_each(Work* work, const Point* origin) {
  const Point* best = &work->search->best;
  for (int i = 0; i < work->problem->parameters.count; i++) {
    Point probes[] = {point_beside(work->problem, best, i, WIDE_STEP),
                      point_beside(work->problem, best, i, -WIDE_STEP),
                      point_beside(work->problem, best, i, origin->at[i] - best->at[i])};
    play(work, probes, 2);
    if (!shows(work, &probes[0]) || !shows(work, &probes[1])) play(work, &probes[2], 1);
    const Finding finding = work->assessment->findings[i] = judge_alone(work, i, probes);
    const Point* side = &probes[finding == FINDING_AT_LEAST];
    work->assessment->bounds[i] = (shows(work, side) ? side : &probes[2])->at[i];
    work->assessment->spreads[i] = NAN;
    if (finding != FINDING_NOT_EXCITED) work->axes[work->n++] = i;
    points_free(probes, COUNT_OF(probes));
  }
}

//---------------------------------- Together ------------------------------------------------------

// The change of the run along each of n directions.
typedef struct {
  double* directions;  // n × n, one in each row
  double* lengths;     // of the step either way
  double* spans;       // n × n: row k goes from the lower point to the upper
  double* changes;     // size × n
  double* hard;        // the same, not softened
} Differences;

static Differences differences_new(const Work* work) {
  return (Differences){matrix_new(work->n, work->n), matrix_new(work->n, 1),
                       matrix_new(work->n, work->n), matrix_new(work->problem->size, work->n),
                       matrix_new(work->used, work->n)};
}

static void differences_free(Differences* differences) {
  free(differences->directions);
  free(differences->lengths);
  free(differences->spans);
  free(differences->changes);
  free(differences->hard);
}

// It stops short of a bound, where a clipped point would leave its direction.
static Point point_towards(const Work* work, const double* direction, double distance) {
  const Point* best = &work->search->best;
  Coordinates whole = {0};
  double share = 1;
  for (int i = 0; i < work->n; i++) {
    const int axis = work->axes[i];
    const double wanted = whole[axis] = distance * direction[i];
    const double room =
        parameter_clamp(&work->problem->parameters.items[axis], best->at[axis] + wanted) -
        best->at[axis];
    if (fabs(direction[i]) > 0.1) share = fmin(share, fabs(room / wanted));
  }
  return point_along(work->problem, best, whole, share);
}

// What a difference should come to, in squares.
static double wanted_change(const Work* work) {
  return fmax(work->used, 4 * work->chance);
}

// Mends the steps that took the run much further than was wanted, or not far enough, and says
// whether there were any.
static bool take_differences(Differences* differences, const Work* work, int reseeding) {
  const int n = work->n;
  const int size = work->problem->size;
  const Point* best = &work->search->best;
  AUTO_FREE Point* points = allocate(2 * (size_t)n, sizeof(Point));
  for (int i = 0; i < 2 * n; i++) {
    points[i] = point_towards(work, ROW(differences->directions, i / 2, n),
                              (i % 2 ? -1 : 1) * differences->lengths[i / 2]);
    points[i].reseeding = reseeding;
  }
  play(work, points, 2 * n);
  bool mended = false;
  for (int k = 0; k < n; k++) {
    const Point* pair = points + 2 * (ptrdiff_t)k;
    const Point* above = pair[0].residuals ? &pair[0] : best;
    const Point* below = pair[1].residuals ? &pair[1] : best;
    put_difference(differences->changes + k, n, above, below, work->weights, size);
    for (int row = 0; row < work->used; row++) {
      ROW(differences->hard, row, n)[k] = hardened(work, above, row) - hardened(work, below, row);
    }
    for (int i = 0; i < n; i++) {
      ROW(differences->spans, k, n)[i] = above->at[work->axes[i]] - below->at[work->axes[i]];
    }
    const double excess = fmax(points_distance(above, best, work->weights, 0, size),
                               points_distance(below, best, work->weights, 0, size)) /
                          wanted_change(work);
    const double shortfall =
        wanted_change(work) / points_distance(above, below, work->weights, 0, size);
    double* length = &differences->lengths[k];
    if (excess <= 4 && (shortfall <= 2 || *length >= WIDE_STEP)) continue;
    *length = excess > 4 ? *length / sqrt(excess) : fmin(*length * fmin(shortfall, 4), WIDE_STEP);
    mended = true;
  }
  points_free(points, 2 * n);
  return mended;
}

// The principal directions of the slopes along the axes, each with a step that shows well. A
// combination that hardly matters gets a wide step of its own, and is not a small difference of two
// large ones.
static void choose_directions(Differences* principal, const Work* work) {
  const int n = work->n;
  const int size = work->problem->size;
  AUTO(differences_free) Differences axial = differences_new(work);
  mju_eye(axial.directions, n);
  for (int i = 0; i < n; i++) axial.lengths[i] = work->search->steps[work->axes[i]];
  take_differences(&axial, work, 0);
  for (int i = 0; i < size * n; i++) {
    axial.changes[i] /= fmax(ROW(axial.spans, i % n, n)[i % n], 1e-12);
  }
  AUTO_FREE double* triangle = matrix_new(n, n);
  matrix_triangle(triangle, axial.changes, size, n);
  matrix_svd(principal->lengths, NULL, principal->directions, triangle, n, n);
  for (int k = 0; k < n; k++) {
    principal->lengths[k] =
        fmin(sqrt(wanted_change(work)) / (2 * principal->lengths[k]), WIDE_STEP);
  }
}

// Takes the differences again, with other noise and a little shorter. The changes become the mean
// of the two, and what is returned, half their difference, is as large as chance has left in that.
static double* repeat_differences(Differences* first, const Work* work) {
  const int n = work->n;
  const int size = work->problem->size;
  AUTO(differences_free) Differences second = differences_new(work);
  mju_copy(second.directions, first->directions, n * n);
  for (int k = 0; k < n; k++) second.lengths[k] = 0.45 * mju_norm(ROW(first->spans, k, n), n);
  take_differences(&second, work, 1);
  double* noise = matrix_new(size, n);
  for (int k = 0; k < n; k++) {
    const double scale =
        mju_norm(ROW(first->spans, k, n), n) / fmax(mju_norm(ROW(second.spans, k, n), n), 1e-12);
    for (int row = 0; row < size; row++) {
      double* change = &ROW(first->changes, row, n)[k];
      ROW(noise, row, n)[k] = (*change - scale * ROW(second.changes, row, n)[k]) / 2;
      *change -= ROW(noise, row, n)[k];
    }
  }
  return noise;
}

// Turns the changes into the slopes along the axes, less all that chance could have made.
static double* slopes_of(const Differences* differences, const double* noise, const Work* work) {
  const int n = work->n;
  const int size = work->problem->size;
  const double margin = NOISE_MARGIN + 2 * LUCK / sqrt(work->used);
  AUTO_FREE double* square = matrix_new(n, n);
  AUTO_FREE double* vt = matrix_new(n, n);
  AUTO_FREE double* values = matrix_new(n, 1);
  AUTO_FREE double* filter = matrix_new(n, n);
  AUTO_FREE double* change = matrix_new(1, work->used);
  const Residuals errors = residuals_of(work, work->errors);
  matrix_triangle(square, differences->changes, size, n);
  matrix_svd(values, NULL, vt, square, n, n);
  mju_mulMatTMat(square, noise, noise, size, n, n);
  for (int k = 0; k < n; k++) {
    const double energy = values[k] * values[k];
    const double chance = mju_mulVecMatVec(ROW(vt, k, n), square, ROW(vt, k, n), n);
    mju_mulMatVec(change, differences->changes, ROW(vt, k, n), work->used, n);
    const bool real = energy > (1 + margin) * chance + least_change(&errors, change, work->used);
    const double kept = real ? sqrt(1 - chance / energy) : 0;
    for (int i = 0; i < n; i++)
      mju_addToScl(ROW(filter, i, n), ROW(vt, k, n), kept * ROW(vt, k, n)[i], n);
  }

  // changes = slopes · spansᵀ. A direction without room has no change either.
  mju_copy(square, differences->spans, n * n);
  for (int k = 0; k < n; k++)
    mju_addToScl(ROW(square, k, n), ROW(differences->directions, k, n), 1e-12, n);
  if (!matrix_solve(filter, square, n, n)) mju_zero(filter, n * n);
  double* slopes = matrix_new(size, n);
  mju_mulMatMatT(slopes, differences->changes, filter, size, n, n);
  return slopes;
}

// The best point suits the noise that it met. Each twin's pull shows how far other noise would move
// it.
static void add_twins_pulls(double* sum, const Work* work, const double* slopes) {
  const int n = work->n;
  for (const Point* twin = work->twins; twin < work->twins + TWINS; twin++) {
    Coordinates pull = {0};
    for (int row = 0; twin->residuals && row < work->problem->size; row++) {
      mju_addToScl(pull, ROW(slopes, row, n), work->weights[row] * twin->residuals[row], n);
    }
    for (int i = 0; i < n; i++) mju_addToScl(ROW(sum, i, n), pull, pull[i] / (double)TWINS, n);
  }
}

// What noise leaves uncertain. Beforehand, each parameter is known to half its range. `lacking`
// gains the variances to add if the model does not fit.
static void find_covariance(double* lacking, const Work* work, const double* slopes) {
  const int n = work->n;
  AUTO_FREE double* gains = matrix_new(1, work->used);
  const Residuals residuals = residuals_of(work, work->errors);
  AUTO_FREE double* information = matrix_new(n, n);
  AUTO_FREE double* plain = matrix_new(n, n);
  AUTO_FREE double* pulls = matrix_new(n, n);
  mju_mulMatTMat(information, slopes, slopes, work->problem->size, n, n);
  add_twins_pulls(pulls, work, slopes);
  for (int i = 0; i < n; i++) {
    const Parameter* parameter = &work->problem->parameters.items[work->axes[i]];
    const double known = pow((parameter->high - parameter->low) / 2, -2);
    ROW(information, i, n)[i] += known;
    ROW(pulls, i, n)[i] += known;
  }
  mju_eye(plain, n);
  if (!matrix_solve(plain, information, n, n)) mju_fill(plain, NAN, n * n);
  for (int i = 0; i < n; i++) {
    const double* row = ROW(plain, i, n);
    mju_mulMatVec(gains, slopes, row, work->used, n);
    const double variance =
        residuals_variance(&residuals, gains) + mju_mulVecMatVec(row, pulls, row, n);
    work->assessment->spreads[work->axes[i]] = sqrt(fmax(row[i], variance));
    for (int k = 0; k < residuals.series_count; k++) {
      const RowSeries* series = &work->series[k];
      lacking[i] += mju_dot(gains + series->first, gains + series->first, series->count) *
                    misfit_allowance(work->errors + series->first, series->count);
    }
    for (int j = 0; j < n; j++) {
      work->assessment->correlations[work->axes[i]][work->axes[j]] =
          row[j] / sqrt(row[i] * ROW(plain, j, n)[j]);
    }
  }
}

// Averaging the runs at the best point takes out much of their own noise.
static void allow_for_lack(const Work* work, const Differences* principal, const double* lacking) {
  const int n = work->n;
  const Point* best = &work->search->best;
  const Point* reference = work->twins[0].residuals ? &work->twins[0] : best;
  AUTO_FREE double* mean = matrix_new(1, work->used);
  AUTO_FREE double* other = matrix_new(1, work->used);
  for (int row = 0; row < work->used; row++) {
    other[row] = hardened(work, reference, row);
    for (int i = 0; i < TWINS; i++) {
      const Point* twin = i && work->twins[i].residuals ? &work->twins[i] : best;
      mean[row] += hardened(work, twin, row) / (double)TWINS;
    }
  }
  const Residuals residuals = residuals_of(work, mean);
  AUTO(misfit_close) Misfit misfit = misfit_open(&residuals, principal->hard, n);
  const LackSearch search = {work->problem, best, work->weights, other, &misfit};
  work->assessment->lack = lack_find(&search, work->duties, work->chance);

  AUTO_FREE double* shifts = matrix_new(n, n);
  misfit_widen(shifts, &misfit);
  for (int i = 0; i < n; i++) {
    Coordinates spans;
    for (int k = 0; k < n; k++) spans[k] = ROW(principal->spans, k, n)[i];
    double* spread = &work->assessment->spreads[work->axes[i]];
    *spread = sqrt(*spread * *spread + mju_mulVecMatVec(spans, shifts, spans, n) +
                   (work->assessment->lack.suspected ? lacking[i] : 0));
  }
}

static bool is_vague(const Work* work, int axis) {
  const Parameter* parameter = &work->problem->parameters.items[axis];
  const double most = fmin(VAGUE, VAGUE_SHARE * (parameter->high - parameter->low));
  return work->assessment->findings[axis] == FINDING_DETERMINED &&
         !(work->assessment->spreads[axis] < most);
}

static void judge_together(const Work* work) {
  Assessment* assessment = work->assessment;
  AUTO(differences_free) Differences principal = differences_new(work);
  choose_directions(&principal, work);
  for (int tries = 0; take_differences(&principal, work, 0) && tries < 3; tries++) continue;
  AUTO_FREE double* noise = repeat_differences(&principal, work);
  AUTO_FREE double* slopes = slopes_of(&principal, noise, work);
  Coordinates lacking = {0};
  find_covariance(lacking, work, slopes);
  for (int i = 0; i < work->n; i++) {
    const int axis = work->axes[i];
    const bool vague = is_vague(work, axis);
    for (int j = 0; vague && j < work->n; j++) {
      if (j != i && fabs(assessment->correlations[axis][work->axes[j]]) > RELATED) {
        assessment->findings[axis] = FINDING_CONFOUNDED;
      }
    }
  }
  allow_for_lack(work, &principal, lacking);
  for (int i = 0; i < work->n; i++) {
    if (is_vague(work, work->axes[i])) assessment->findings[work->axes[i]] = FINDING_VAGUE;
  }
}

bool assessment_confuses(const Assessment* assessment, int one, int other) {
  const double least = assessment->findings[one] == FINDING_CONFOUNDED ? RELATED : CONFUSED;
  return one != other && fabs(assessment->correlations[one][other]) > least;
}

void assess(Assessment* assessment, Search* search, Problem* problem) {
  const Point origin = search_origin(problem);
  AUTO_FREE RowSeries* series = allocate((size_t)problem->fitted_channels, sizeof(RowSeries));
  AUTO_FREE double* errors = matrix_new(1, problem->size);
  json_auto_t* duties = json_array();
  Work work = {.assessment = assessment,
               .search = search,
               .problem = problem,
               .series = series,
               .errors = errors,
               .duties = duties};
  work.weights = point_weights(&work.used, problem, &search->best, 1);
  soften(&work, &search->best);
  for (int i = 0; i < work.used; i++) errors[i] = work.weights[i] * search->best.residuals[i];
  for (int i = 0; i < problem->fitted_channels; i++) {
    const Channel* channel = &problem->channels[i];
    series[i] = (RowSeries){channel->offset, channel->count, channel->experiment};
  }
  for (int i = 0; i < TWINS; i++)
    work.twins[i] = search_twin(problem, &search->best, search->steps, i);
  problem->duties = duties;
  play(&work, work.twins, TWINS);
  problem->duties = NULL;
  for (const Point* twin = work.twins; twin < work.twins + TWINS; twin++) {
    if (!twin->residuals) continue;
    work.chance +=
        points_distance(twin, &search->best, work.weights, 0, problem->size) / (double)TWINS;
  }
  judge_each(&work, &origin);
  if (work.n) judge_together(&work);
  for (int i = 0; i < problem->parameters.count; i++) {
    if (assessment->findings[i] == FINDING_NOT_EXCITED) search->best.at[i] = origin.at[i];
  }
  points_free(&search->best, 1);
  points_free(work.twins, TWINS);
  free(work.weights);
}
