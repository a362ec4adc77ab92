#include "runner/run/response/curve.h"

#include <math.h>
#include <stddef.h>

// A peak or a dip must stand out by 3 dB, and turn the phase by this many radians for each unit of
// the frequency's logarithm. A second-order pair turns it by one over its damping ratio.
static const double PROMINENCE = M_SQRT2;
static const double LEAST_TURN = 1;

double decibels(double ratio) {
  return 20 * log10(ratio);
}

static double wrapped(double angle) {
  return remainder(angle, 2 * M_PI);
}

// The size of 1 + L.
static double distance(const Point* point) {
  return hypot(1 + point->gain * cos(point->phase), point->gain * sin(point->phase));
}

double point_closed_gain(const Point* point) {
  return point->gain / distance(point);
}

// Without damping the phase jumps by half a turn: with a little, it would rise in a dip and fall at
// a peak. A loop starts with a lag of up to 315°.
static void unwrap(Curve* curve) {
  Point* p = curve->points;
  const double middle = curve->loop ? -0.75 * M_PI : -0.25 * M_PI;
  p[0].phase = middle + wrapped(p[0].phase - middle);
  for (int i = 1; i < curve->count; i++) {
    double turn = wrapped(p[i].phase - p[i - 1].phase);
    if (fabs(turn) > 0.8 * M_PI && i > 1 && i + 1 < curve->count) {
      const bool dip = p[i - 1].gain * p[i].gain < p[i - 2].gain * p[i + 1].gain;
      if (dip != (turn > 0)) turn += dip ? 2 * M_PI : -2 * M_PI;
    }
    p[i].phase = p[i - 1].phase + turn;
  }
}

void curve_add(Curve* curve, Point point) {
  int i = curve->count++;
  for (; i > 0 && curve->points[i - 1].frequency > point.frequency; i--) {
    curve->points[i] = curve->points[i - 1];
  }
  curve->points[i] = point;
  unwrap(curve);
}

// That share of the way from `a` to the next point, as on a Bode plot.
static Point between(const Point* a, double share) {
  const Point* b = a + 1;
  return (Point){.frequency = a->frequency * pow(b->frequency / a->frequency, share),
                 .gain = a->gain * pow(b->gain / a->gain, share),
                 .phase = a->phase + share * (b->phase - a->phase)};
}

static Reading missing(const char* why) {
  return (Reading){NAN, why, 0, 0};
}

// A value that lies between point `i` and the next.
static Reading found(const Curve* curve, int i, double value) {
  const Point* p = curve->points + i;
  if (p[0].error <= TRUSTED_ERROR * p[0].gain && p[1].error <= TRUSTED_ERROR * p[1].gain) {
    return (Reading){value, NULL, i, i + 1};
  }
  return (Reading){NAN, "the measurement is too uncertain there; raise the amplitude", i, i + 1};
}

//---------------------------------- Crossings -----------------------------------------------------

static double passed_gain(const Curve* curve, int i) {
  return curve->loop ? point_closed_gain(&curve->points[i])
                     : curve->points[i].gain / curve->points[0].gain;
}

static Reading bandwidth(const Curve* curve) {
  for (int i = 0; i + 1 < curve->count && passed_gain(curve, i) >= M_SQRT1_2; i++) {
    const double here = passed_gain(curve, i);
    const double next = passed_gain(curve, i + 1);
    if (next >= M_SQRT1_2) continue;
    const double share = log(M_SQRT1_2 / here) / log(next / here);
    return found(curve, i, between(curve->points + i, share).frequency);
  }
  return missing("the gain does not fall through −3 dB; widen the range");
}

// Of all frequencies with a gain of 1, the one where the least shift, either way, reaches −1.
static Reading unity_gain(const Curve* curve, bool margin) {
  Reading worst = missing("the gain does not cross 0 dB; widen the range");
  double least = INFINITY;
  for (int i = 0; i + 1 < curve->count; i++) {
    const Point* p = curve->points + i;
    if ((p[0].gain > 1) == (p[1].gain > 1)) continue;
    const Point at = between(p, log(p[0].gain) / log(p[0].gain / p[1].gain));
    const double shift = fabs(wrapped(at.phase + M_PI));
    if (!(shift < least)) continue;
    least = shift;
    worst = found(curve, i, margin ? shift : at.frequency);
  }
  return worst;
}

// Of all frequencies with a phase of −180°, the one that the least change of gain in `direction`
// brings to −1.
static Reading half_turn(const Curve* curve, int direction, bool margin) {
  Reading worst =
      missing(direction > 0 ? "the phase does not cross −180° below 0 dB; widen the range"
                            : "the phase does not cross −180° above 0 dB");
  double least = INFINITY;
  for (int i = 0; i + 1 < curve->count; i++) {
    const Point* p = curve->points + i;
    const double level =
        M_PI + 2 * M_PI * floor((fmax(p[0].phase, p[1].phase) - M_PI) / (2 * M_PI));
    if (level <= fmin(p[0].phase, p[1].phase)) continue;
    const Point at = between(p, (level - p[0].phase) / (p[1].phase - p[0].phase));
    const double change = -direction * decibels(at.gain);
    if (!(change >= 0 && change < least)) continue;
    least = change;
    worst = found(curve, i, margin ? change : at.frequency);
  }
  return worst;
}

//---------------------------------- Peaks and dips ------------------------------------------------

static Reading around(const Curve* curve, int i, double value) {
  return (Reading){value, NULL, i > 0 ? i - 1 : i, i + 1 < curve->count ? i + 1 : i};
}

static double own_gain(const Point* point) {
  return point->gain;
}

static double sensitivity(const Point* point) {
  return 1 / distance(point);
}

static Reading highest(const Curve* curve, double (*gain)(const Point*)) {
  int best = 0;
  for (int i = 1; i < curve->count; i++) {
    if (gain(&curve->points[i]) > gain(&curve->points[best])) best = i;
  }
  const double level = decibels(gain(&curve->points[best]));
  return isfinite(level) ? around(curve, best, level) : missing("the output does not respond");
}

// At an end of the range it may go on rising.
static Reading peak_sensitivity(const Curve* curve) {
  const Reading peak = highest(curve, sensitivity);
  return peak.last - peak.first == 1 ? missing("it is highest at an end; widen the range") : peak;
}

// By how much a peak (`sign` 1) or a dip (−1) surely stands out from the points to one side of it,
// up to the first that outdoes it.
static double standing(const Curve* curve, int at, int sign, int side) {
  const Point* own = &curve->points[at];
  double most = 0;
  for (int i = at + side; i >= 0 && i < curve->count; i += side) {
    const Point* other = &curve->points[i];
    if (sign * (other->gain - own->gain) > 0) break;
    const double ratio = sign > 0 ? (own->gain - own->error) / (other->gain + other->error)
                                  : (other->gain - other->error) / (own->gain + own->error);
    most = fmax(most, ratio);
  }
  return most;
}

// Near a second-order pair the square of the gain is a parabola, or the inverse of one.
static double vertex(const Point* p, int sign) {
  const double left = p[-1].frequency - p[0].frequency;
  const double right = p[1].frequency - p[0].frequency;
  const double falls = (pow(p[-1].gain / p[0].gain, -2 * sign) - 1) / left;
  const double rises = (pow(p[1].gain / p[0].gain, -2 * sign) - 1) / right;
  const double shift = (left - falls * (right - left) / (rises - falls)) / 2;
  return p[0].frequency + (shift > left && shift < right ? shift : 0);
}

// The valley between a falling slope and a peak is no antiresonance: the phase does not turn there.
static Reading most_prominent(const Curve* curve, int sign) {
  Reading best = missing(sign > 0 ? "no peak stands out by 3 dB" : "no dip stands out by 3 dB");
  double most = PROMINENCE;
  for (int i = 1; i + 1 < curve->count; i++) {
    const Point* p = curve->points + i;
    const double prominence = fmin(standing(curve, i, sign, -1), standing(curve, i, sign, 1));
    if (!(prominence > most)) continue;
    const double span = log(p[1].frequency / p[-1].frequency);
    if (-sign * (p[1].phase - p[-1].phase) < LEAST_TURN * span) continue;
    most = prominence;
    best = around(curve, i, vertex(p, sign));
  }
  return best;
}

Reading curve_read(const Curve* curve, Quantity quantity) {
  if (curve->count < 2) return missing("it has not been measured");
  switch (quantity) {
    case QUANTITY_BANDWIDTH:
      return bandwidth(curve);
    case QUANTITY_PEAK_GAIN:
      return highest(curve, curve->loop ? point_closed_gain : own_gain);
    case QUANTITY_RESONANCE:
      return most_prominent(curve, 1);
    case QUANTITY_ANTIRESONANCE:
      return most_prominent(curve, -1);
    case QUANTITY_CROSSOVER:
    case QUANTITY_PHASE_MARGIN:
      return unity_gain(curve, quantity == QUANTITY_PHASE_MARGIN);
    case QUANTITY_PHASE_CROSSOVER:
    case QUANTITY_GAIN_MARGIN:
      return half_turn(curve, 1, quantity == QUANTITY_GAIN_MARGIN);
    case QUANTITY_LOW_GAIN_MARGIN:
      return half_turn(curve, -1, true);
    default:
      return peak_sensitivity(curve);
  }
}
