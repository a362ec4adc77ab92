// Judges one check that both sides have, by its values and by how often it fails.
#include "verbs/compare/judge.h"

#include <math.h>

#include "runner/batch/run_report.h"
#include "runner/util/json.h"
#include "runner/util/statistics.h"

// On each side of the interval that is shown.
static const double SHOWN_RISK = 0.025;

// Default tolerances: of A's value but at least of the limit, or of the range between two limits;
// and at least of the deviation that chance gives A.
static const double OF_VALUE = 0.1, OF_LIMIT = 0.02, OF_RANGE = 0.1, OF_CHANCE = 1.0 / 3;

// B is near a limit if the next seed may lie across it with this chance. A loss under this share
// of the deviation between seeds adds a tenth to the rate of failure at most.
static const double CROSSING_RISK = 0.05, HARMLESS_SHIFT = 0.25;

// From this many seeds on, the spread is known well enough to give up on. It is also as far as
// seeds are added only to tell better from equivalent.
enum { SETTLED_SEEDS = 16 };

// What counts as better: lower, higher, or closer to the middle of the limits.
typedef struct {
  double low, high;  // NAN where there is no limit
  const char* name;
} Goal;

static Goal goal_of(const json_t* check) {
  const double equals = number_of(check, "equals");
  const double within = number_of(check, "within");
  Goal goal = {fmax(number_of(check, "above"), equals - within),
               fmin(number_of(check, "below"), equals + within), "closer"};
  if (isnan(goal.low)) goal.name = "lower";
  if (isnan(goal.high)) goal.name = "higher";
  return goal;
}

// How far a value lies beyond the nearer limit: negative where it passes.
static double badness(const Goal* goal, double value) {
  return fmax(value - goal->high, goal->low - value);
}

// One check over the seeds. The moments have those on which both builds give a value.
typedef struct {
  const json_t* check;  // whose limits and tolerance count
  Goal goal;
  Moments a, b, difference;
  Moments badness, loss;  // B's, and B's less A's
  Failures failures;
  int values_of_b;
  bool differs;
} Pairs;

// 0 if it passes, 1 if it fails, and 2 if it gives no value at all.
static int severity(Reading reading, const Goal* other_goal) {
  if (isnan(reading.value)) return 2;
  return other_goal ? badness(other_goal, reading.value) > 0 : !reading.passed;
}

// Under the limits of the side `ruling`.
static Pairs gather(const SeedRuns sides[SIDES], const Match* match, int ruling) {
  const json_t* check = json_array_get(sides[ruling].checks, (size_t)match->index[ruling]);
  Pairs pairs = {.check = check, .goal = goal_of(check)};
  const Goal* other = match->same_limits ? NULL : &pairs.goal;
  for (int run = 0; run < sides[0].count; run++) {
    const Reading a = seed_runs_reading(&sides[0], run, match->index[0]);
    const Reading b = seed_runs_reading(&sides[1], run, match->index[1]);
    failures_add(&pairs.failures, severity(a, ruling == 0 ? NULL : other),
                 severity(b, ruling == 1 ? NULL : other));
    pairs.differs |= !readings_equal(a, b);
    pairs.values_of_b += !isnan(b.value);
    if (isnan(a.value) || isnan(b.value)) continue;
    moments_add(&pairs.a, a.value);
    moments_add(&pairs.b, b.value);
    moments_add(&pairs.difference, b.value - a.value);
    moments_add(&pairs.badness, badness(&pairs.goal, b.value));
    moments_add(&pairs.loss, badness(&pairs.goal, b.value) - badness(&pairs.goal, a.value));
  }
  return pairs;
}

Failures metric_failures(const SeedRuns sides[SIDES], const Match* match) {
  return gather(sides, match, 1).failures;
}

static double tolerance_of(const Pairs* pairs) {
  const json_t* given = json_object_get(pairs->check, "tolerance");
  const Goal* goal = &pairs->goal;
  const double value = fabs(pairs->a.mean);
  if (json_is_string(given)) return INFINITY;
  if (json_is_object(given))
    return fmax(number_of(given, "amount"), number_of(given, "share") * value);

  // Scatter that both builds follow alike is not chance, and neither is what only B has.
  const double chance =
      fmin(moments_deviation(&pairs->a), moments_deviation(&pairs->difference) / M_SQRT2);
  const double usual = isnan(goal->high - goal->low)
                           ? fmax(OF_VALUE * value, OF_LIMIT * fabs(fmax(goal->low, goal->high)))
                           : OF_RANGE * (goal->high - goal->low);
  return fmax(usual, OF_CHANCE * chance);
}

// Values that come in steps can differ by the same step on every seed through chance alone, which
// Student's t would take for certainty.
static bool may_be_luck(const Pairs* pairs, const InterimTest* look) {
  return look->seeds_matter && moments_deviation(&pairs->loss) <= 1e-9 * fabs(pairs->loss.mean) &&
         pow(0.25, pairs->loss.count) > look->metric_risk;
}

static Finding judge_without_pairs(const Pairs* pairs) {
  const int seeds = pairs->failures.seeds;
  if (!pairs->differs) return finding_of(CHANGE_INCONCLUSIVE, false, "neither gives it a value");
  if (pairs->values_of_b == seeds && !pairs->loss.count)
    return finding_of(CHANGE_EQUIVALENT, false, "only B gives it a value");
  return finding_of(CHANGE_INCONCLUSIVE, pairs->loss.count || seeds < SETTLED_SEEDS,
                    "both give it a value on only %d seeds", pairs->loss.count);
}

static Finding judge_values(const Pairs* pairs, const InterimTest* look) {
  const int seeds = pairs->failures.seeds;
  const double tolerance = tolerance_of(pairs);
  if (look->identical) return finding_of(CHANGE_IDENTICAL, false, "within the tolerance");
  if (seeds < FEWEST_SEEDS) return finding_of(CHANGE_INCONCLUSIVE, true, "too few seeds");
  if (pairs->loss.count < FEWEST_SEEDS) return judge_without_pairs(pairs);
  if (!pairs->differs) return finding_of(CHANGE_IDENTICAL, false, "within the tolerance");

  const double loss = pairs->loss.mean;
  const double margin = moments_margin(&pairs->loss, look->pass_risk);
  if (fabs(loss) - moments_margin(&pairs->loss, look->metric_risk) > tolerance &&
      !may_be_luck(pairs, look)) {
    return finding_of(loss > 0 ? CHANGE_WORSE : CHANGE_BETTER, false, "beyond the tolerance");
  }
  if (loss + margin > tolerance) {
    // More seeds may decide if the last round's interval would be of the tolerance's size, or if
    // the loss already leans to one side.
    const double last_margin = margin * sqrt((double)seeds / look->most_seeds);
    if (seeds < SETTLED_SEEDS || last_margin < 2 * tolerance || fabs(loss - tolerance) > margin / 2)
      return finding_of(CHANGE_INCONCLUSIVE, true, "it may be worse");
    return finding_of(CHANGE_INCONCLUSIVE, false, "it varies too much for so small a tolerance");
  }
  if (loss < -tolerance)
    return finding_of(CHANGE_EQUIVALENT, seeds < SETTLED_SEEDS, "no worse, and perhaps better");
  return finding_of(CHANGE_EQUIVALENT, false, "%s",
                    fabs(pairs->difference.mean) > tolerance
                        ? "as close to the middle, from the other side"
                        : "within the tolerance");
}

// Whether a loss within the tolerance could still make B fail much more often.
static bool is_near_limit(const Pairs* pairs, const InterimTest* look) {
  const Moments* own = &pairs->badness;
  if (own->count < FEWEST_SEEDS) return false;
  const double reach = moments_margin(own, CROSSING_RISK) * sqrt(own->count + 1);
  return fabs(own->mean) < reach &&
         pairs->loss.mean + moments_margin(&pairs->loss, look->pass_risk) >
             HARMLESS_SHIFT * moments_deviation(own);
}

static Finding judge_pairs(const Pairs* pairs, const InterimTest* look) {
  const Finding values = judge_values(pairs, look);
  const Finding failures = failures_judge(&pairs->failures, is_near_limit(pairs, look), look);
  Finding finding =
      failures.change != CHANGE_EQUIVALENT && failures.change >= values.change ? failures : values;
  finding.wants_seeds = values.wants_seeds || failures.wants_seeds;
  return finding;
}

static json_t* describe_values(const SeedRuns* runs, int check) {
  json_t* values = json_array();
  for (int run = 0; run < runs->count; run++)
    json_array_append_new(values, json_finite(seed_runs_reading(runs, run, check).value));
  return values;
}

// The name of the value, if it has one and every seed gave it.
static json_t* describe_name(const SeedRuns* runs, int check) {
  FOR_EACH(named, json_object_get(json_array_get(runs->checks, (size_t)check), "names")) {
    int same = 0;
    for (int run = 0; run < runs->count; run++)
      same += seed_runs_reading(runs, run, check).value == number_at(named, 0);
    if (same && same == runs->count) return json_incref(json_array_get(named, 1));
  }
  return json_null();
}

static json_t* describe(const Pairs* pairs, const SeedRuns sides[SIDES], const Match* match) {
  const double known = pairs->a.count ? 0 : NAN;
  const double difference = known + pairs->difference.mean;
  const double margin = moments_margin(&pairs->difference, SHOWN_RISK);
  return json_pack(
      "{so ss so so so s[oo] so si s{si si} s{so so} s{so so} sO?}", "name",
      json_text(text_of(pairs->check, "name")), "goal", pairs->goal.name, "a",
      json_finite(known + pairs->a.mean), "b", json_finite(known + pairs->b.mean), "difference",
      json_finite(difference), "interval", json_finite(difference - margin),
      json_finite(difference + margin), "tolerance", json_finite(tolerance_of(pairs)), "pairs",
      pairs->a.count, "failures", "a", pairs->failures.a, "b", pairs->failures.b, "values", "a",
      describe_values(&sides[0], match->index[0]), "b", describe_values(&sides[1], match->index[1]),
      "names", "a", describe_name(&sides[0], match->index[0]), "b",
      describe_name(&sides[1], match->index[1]), "display",
      json_object_get(pairs->check, "display"));
}

Finding metric_judge(json_t* list, const SeedRuns sides[SIDES], const Match* match,
                     const InterimTest* look) {
  const Pairs pairs = gather(sides, match, 1);
  Finding finding = judge_pairs(&pairs, look);
  if (match->redefined) {
    finding = finding_of(CHANGE_INCONCLUSIVE, false, "the two sides define it differently");
  } else if (!match->same_limits && finding.change <= CHANGE_BETTER) {
    const Pairs as_before = gather(sides, match, 0);
    const Finding before = judge_pairs(&as_before, look);
    if (before.change > CHANGE_BETTER) {
      finding = finding_of(CHANGE_INCONCLUSIVE, before.change != CHANGE_WORSE && before.wants_seeds,
                           "it is %s by A's limits and tolerance, which B changes",
                           change_name(before.change));
    }
  }
  json_t* metric = describe(&pairs, sides, match);
  finding_describe(metric, &finding);
  json_object_set_new(metric, "definition", json_owned(report_check_definition(pairs.check)));
  json_array_append_new(list, metric);
  return finding;
}
