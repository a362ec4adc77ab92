#include "runner/run/response/measure.h"

#include <math.h>

#include "runner/run/response/tone.h"

enum { MOST_AT_BENDS = 60, MOST_AT_READINGS = 100 };

// In nepers and radians: a point this far off the line between its neighbours marks a bend.
static const double BENT = 0.15;

// The least share by which neighbours differ: at a bend, a crossing, and a peak or a dip.
static const double BEND_STEP = 0.02;
static const double CROSSING_STEP = 0.03;
static const double PEAK_STEP = 0.003;

static double gap(const Curve* curve, int i) {
  return log(curve->points[i + 1].frequency / curve->points[i].frequency);
}

static int widest_gap(const Curve* curve, int first, int last) {
  int widest = first;
  for (int i = first + 1; i < last; i++) {
    if (gap(curve, i) > gap(curve, widest)) widest = i;
  }
  return widest;
}

// Less what the errors could explain.
static double bend(const Curve* curve, int i) {
  const Point* p = curve->points + i;
  const double share = gap(curve, i - 1) / (gap(curve, i - 1) + gap(curve, i));
  const double gain = log(p[0].gain / p[-1].gain) - share * log(p[1].gain / p[-1].gain);
  const double phase = p[0].phase - p[-1].phase - share * (p[1].phase - p[-1].phase);
  return hypot(gain, phase) - p[0].error / p[0].gain -
         (p[-1].error / p[-1].gain + p[1].error / p[1].gain) / 2;
}

// These two give the gap to halve next, or −1.
static int gap_at_bend(const Curve* curve) {
  int best = -1;
  double most = BENT;
  for (int i = 1; i + 1 < curve->count; i++) {
    const int widest = widest_gap(curve, i - 1, i + 1);
    if (gap(curve, widest) < BEND_STEP || !(bend(curve, i) > most)) continue;
    most = bend(curve, i);
    best = widest;
  }
  return best;
}

static int gap_at_reading(const Curve* curve) {
  const Quantity end = curve->loop ? QUANTITIES : QUANTITY_CROSSOVER;
  for (Quantity quantity = QUANTITY_BANDWIDTH; quantity < end; quantity++) {
    const Reading reading = curve_read(curve, quantity);
    if (reading.first == reading.last) continue;
    const int widest = widest_gap(curve, reading.first, reading.last);
    const double change = fabs(log(curve->points[widest].gain / curve->points[widest + 1].gain));
    const bool sharp = quantity == QUANTITY_RESONANCE || quantity == QUANTITY_ANTIRESONANCE;
    if (gap(curve, widest) > (sharp || change > BENT ? PEAK_STEP : CROSSING_STEP)) return widest;
  }
  return -1;
}

static bool add_point(Response* response, Probe* probe, double frequency) {
  Point point;
  if (!tone_measure(&point, probe, response, frequency, &response->problem)) {
    error_prefix(&response->problem, "at %.4g Hz", frequency);
    error_append(&response->problem, "; change the amplitude or the range");
    return false;
  }
  curve_add(&response->curve, point);
  return true;
}

static bool refine(Response* response, Probe* probe, int (*next_gap)(const Curve*), int most) {
  const Curve* curve = &response->curve;
  for (int i = next_gap(curve); i >= 0 && most-- > 0; i = next_gap(curve)) {
    const double middle = sqrt(curve->points[i].frequency * curve->points[i + 1].frequency);
    if (!add_point(response, probe, middle)) return false;
  }
  return true;
}

// An unstable loop has a curve too, whose margins would mean nothing.
static bool check_quiet(Response* response, Probe* probe) {
  double rms = 0;
  if (!tone_listen(&rms, probe, response, &response->problem)) {
    return FAIL_IN(&response->problem, "even without the sine");
  }
  return !response->curve.loop || rms < response->amplitude ||
         FAIL(&response->problem,
              "without the sine the loop already swings by %.3g rms: it is unstable or has not "
              "settled, or the amplitude is too small",
              rms);
}

void response_measure(Response* response, Run* run) {
  _Static_assert(MOST_AT_BENDS + MOST_AT_READINGS <= MOST_POINTS / 2, "the curve must have room");
  Probe probe;
  probe_open(&probe, run);
  response->curve.count = 0;
  *response->problem.text = '\0';
  bool ok = check_quiet(response, &probe);
  for (int i = 0; ok && i < response->first_points; i++) {
    const double along = (double)i / (response->first_points - 1);
    ok = add_point(response, &probe, response->from * pow(response->to / response->from, along));
  }
  if (ok && refine(response, &probe, gap_at_bend, MOST_AT_BENDS)) {
    refine(response, &probe, gap_at_reading, MOST_AT_READINGS);
  }
  probe_close(&probe);
}
