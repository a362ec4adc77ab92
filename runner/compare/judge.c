#include "runner/compare/judge.h"

#include <math.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "runner/base/json.h"
#include "runner/base/statistics.h"

// On each side of the interval that is shown, and that "equivalent" rests on.
static const double INTERVAL_RISK = 0.025;

// Default tolerances: of A's value but at least of the limit, or of the range between two limits.
static const double OF_VALUE = 0.1, OF_LIMIT = 0.02, OF_RANGE = 0.1;

static const char* const names[] = {"identical", "equivalent", "better", "inconclusive", "worse"};

const char* change_name(Change change) {
  return names[change];
}

Change change_of(const json_t* judged) {
  for (int i = 0; i < COUNT_OF(names); i++) {
    if (!strcmp(text_of(judged, "verdict"), names[i])) return (Change)i;
  }
  return CHANGE_INCONCLUSIVE;
}

static json_t* decide(json_t* judged, Change change, char* reason) {
  json_object_set_new(judged, "verdict", json_string(names[change]));
  json_object_set_new(judged, "reason", json_owned(reason));
  return judged;
}

static bool same(const json_t* a, const json_t* b, const char* key) {
  return json_equal(json_object_get(a, key), json_object_get(b, key));
}

//---------------------------------- Failures ------------------------------------------------------

// Of a run or of one check, over the seeds.
typedef struct {
  int seeds;
  int a, b;
  int only_a, only_b;
} Failures;

static void count_failure(Failures* failures, bool a, bool b) {
  failures->seeds++;
  failures->a += a;
  failures->b += b;
  failures->only_a += a && !b;
  failures->only_b += b && !a;
}

static bool fails(const json_t* judged) {
  return !flag_of(judged, "passed");
}

// A robot near its limits fails now and then on either build, so it takes more than a coin would
// give. Failing alone on every seed is enough: chance does that at most once in 4^seeds.
static bool fails_more(int alone, int other_alone, int seeds, double risk) {
  return seeds >= FEWEST_SEEDS && (alone == seeds || sign_test(alone, other_alone) <= risk);
}

static char* failure_reason(const Failures* failures) {
  return format_text("B fails on %d of %d seeds, A on %d", failures->b, failures->seeds,
                     failures->a);
}

//---------------------------------- Metrics -------------------------------------------------------

// Checks without a name of their own may share one, so `skipped` of that name come before it.
static const json_t* find_check(const json_t* result, const char* name, int skipped) {
  size_t i = 0;
  const json_t* check = NULL;
  json_array_foreach(json_object_get(result, "checks"), i, check) {
    if (!strcmp(text_of(check, "name"), name) && skipped-- == 0) return check;
  }
  return NULL;
}

static int namesakes_before(const json_t* result, const json_t* check) {
  int count = 0;
  while (find_check(result, text_of(check, "name"), count) != check) count++;
  return count;
}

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

static double badness(const Goal* goal, double value) {
  if (isnan(goal->low)) return value;
  return isnan(goal->high) ? -value : fabs(value - (goal->low + goal->high) / 2);
}

static double tolerance_of(const json_t* check, const Goal* goal, double value) {
  const json_t* given = json_object_get(check, "tolerance");
  if (json_is_string(given)) return INFINITY;
  if (json_is_object(given))
    return fmax(number_of(given, "amount"), number_of(given, "share") * fabs(value));
  if (!isnan(goal->high - goal->low)) return OF_RANGE * (goal->high - goal->low);
  return fmax(OF_VALUE * fabs(value), OF_LIMIT * fabs(fmax(goal->low, goal->high)));
}

// One check over the seeds. The samples have those on which both builds give a value.
typedef struct {
  Moments a, b, difference, loss;
  Failures failures;
  double tolerance;
  bool differs;
} Pairs;

static json_t* gather(Pairs* pairs, const json_t* a, const json_t* b, const json_t* check,
                      int skipped) {
  const Goal goal = goal_of(check);
  json_t* values = json_pack("{s[] s[]}", "a", "b");
  for (size_t i = 0; i < json_array_size(a); i++) {
    const json_t* of_a = find_check(json_array_get(a, i), text_of(check, "name"), skipped);
    const json_t* of_b = find_check(json_array_get(b, i), text_of(check, "name"), skipped);
    const double x = number_of(of_a, "value");
    const double y = number_of(of_b, "value");
    json_array_append_new(json_object_get(values, "a"), json_finite(x));
    json_array_append_new(json_object_get(values, "b"), json_finite(y));
    count_failure(&pairs->failures, fails(of_a), fails(of_b));
    pairs->differs |= x != y && !(isnan(x) && isnan(y));
    if (isnan(x) || isnan(y)) continue;
    moments_add(&pairs->a, x);
    moments_add(&pairs->b, y);
    moments_add(&pairs->difference, y - x);
    moments_add(&pairs->loss, badness(&goal, y) - badness(&goal, x));
  }
  pairs->tolerance = tolerance_of(check, &goal, pairs->a.mean);
  return values;
}

// What a scenario's verdict takes from its metrics.
typedef struct {
  int counts[CHANGE_WORSE + 1];
  int may_be_worse;  // of the inconclusive
} Tally;

static char* undecided_reason(const Pairs* pairs, bool no_worse) {
  if (pairs->failures.b > pairs->failures.a) return failure_reason(&pairs->failures);
  if (pairs->failures.seeds < FEWEST_SEEDS) return format_text("too few seeds");
  if (pairs->loss.count < FEWEST_SEEDS) {
    return format_text("it has a value on only %d seeds", pairs->loss.count);
  }
  return format_text("%s", no_worse ? "no worse, and perhaps better" : "it may be worse");
}

static void judge_pairs(json_t* metric, Tally* tally, const Pairs* pairs, const Family* family) {
  const double alarm_risk = FALSE_ALARM_RATE / 2 / family->metrics / family->looks;
  const Failures* failures = &pairs->failures;
  const double loss = pairs->loss.mean;
  const double margin = moments_margin(&pairs->loss, INTERVAL_RISK);
  const bool enough = pairs->loss.count >= FEWEST_SEEDS;
  const bool beyond =
      enough && fabs(loss) - moments_margin(&pairs->loss, alarm_risk) > pairs->tolerance;
  const bool no_worse = enough && loss + margin <= pairs->tolerance && failures->b <= failures->a;

  if (fails_more(failures->only_b, failures->only_a, failures->seeds, 0)) {
    decide(metric, CHANGE_WORSE, failure_reason(failures));
  } else if (fails_more(failures->only_a, failures->only_b, failures->seeds, 0) &&
             !(beyond && loss > 0)) {
    decide(metric, CHANGE_BETTER, failure_reason(failures));
  } else if (beyond && (loss > 0 || no_worse)) {
    decide(metric, loss > 0 ? CHANGE_WORSE : CHANGE_BETTER, format_text("beyond the tolerance"));
  } else if (no_worse && loss - margin >= -pairs->tolerance) {
    const bool crossed = fabs(pairs->difference.mean) > pairs->tolerance;
    decide(metric, pairs->differs ? CHANGE_EQUIVALENT : CHANGE_IDENTICAL,
           format_text("%s", crossed ? "as close to the middle, from the other side"
                                     : "within the tolerance"));
  } else {
    tally->may_be_worse += !no_worse;
    decide(metric, CHANGE_INCONCLUSIVE, undecided_reason(pairs, no_worse));
  }
}

static bool same_definition(const json_t* a, const json_t* b) {
  static const char* const keys[] = {"signal", "target", "metric", "after", "from", "to"};
  for (int i = 0; i < COUNT_OF(keys); i++) {
    if (!same(a, b, keys[i])) return false;
  }
  return true;
}

static json_t* judge_metric(Tally* tally, const json_t* a, const json_t* b, const json_t* check,
                            const json_t* of_a, int skipped, const Family* family) {
  Pairs pairs = {0};
  json_t* values = gather(&pairs, a, b, check, skipped);
  const double known = pairs.a.count ? 0 : NAN;
  const double difference = known + pairs.difference.mean;
  const double margin = moments_margin(&pairs.difference, INTERVAL_RISK);
  json_t* metric = json_pack(
      "{so ss so so so s[oo] so si s{si si} so sO?}", "name", json_text(text_of(check, "name")),
      "goal", goal_of(check).name, "a", json_finite(known + pairs.a.mean), "b",
      json_finite(known + pairs.b.mean), "difference", json_finite(difference), "interval",
      json_finite(difference - margin), json_finite(difference + margin), "tolerance",
      json_finite(pairs.tolerance), "pairs", pairs.a.count, "failures", "a", pairs.failures.a, "b",
      pairs.failures.b, "values", values, "display", json_object_get(check, "display"));
  if (same_definition(of_a, check)) {
    judge_pairs(metric, tally, &pairs, family);
  } else {
    decide(metric, CHANGE_INCONCLUSIVE, format_text("the two sides define it differently"));
    tally->may_be_worse++;
  }
  tally->counts[change_of(metric)]++;
  return metric;
}

// A run whose process died has no checks to show.
static const json_t* first_with_checks(const json_t* results) {
  size_t i = 0;
  const json_t* result = NULL;
  json_array_foreach(results, i, result) {
    if (json_array_size(json_object_get(result, "checks"))) return result;
  }
  return NULL;
}

// The names of the checks that `other` lacks.
static json_t* unmatched(const json_t* own, const json_t* other) {
  json_t* list = json_array();
  size_t i = 0;
  const json_t* check = NULL;
  json_array_foreach(json_object_get(own, "checks"), i, check) {
    if (find_check(other, text_of(check, "name"), namesakes_before(own, check))) continue;
    json_array_append(list, json_object_get(check, "name"));
  }
  return list;
}

// B's limits and tolerances count.
static void judge_metrics(json_t* scenario, Tally* tally, const json_t* a, const json_t* b,
                          const Family* family) {
  const json_t* first_a = first_with_checks(a);
  const json_t* first_b = first_with_checks(b);
  json_t* metrics = json_array();
  size_t i = 0;
  const json_t* check = NULL;
  json_array_foreach(json_object_get(first_b, "checks"), i, check) {
    const int skipped = namesakes_before(first_b, check);
    const json_t* of_a = find_check(first_a, text_of(check, "name"), skipped);
    if (of_a)
      json_array_append_new(metrics, judge_metric(tally, a, b, check, of_a, skipped, family));
  }
  json_object_update_new(scenario,
                         json_pack("{so s{so so}}", "metrics", metrics, "unmatched", "a",
                                   unmatched(first_a, first_b), "b", unmatched(first_b, first_a)));
}

//---------------------------------- Scenarios -----------------------------------------------------

static bool same_run(const json_t* a, const json_t* b) {
  static const char* const keys[] = {"trajectory_hash", "bus_hash", "console", "status"};
  for (int i = 0; i < COUNT_OF(keys); i++) {
    if (!same(a, b, keys[i])) return false;
  }

  // A check may read a variable that nothing else shows.
  size_t i = 0;
  const json_t* check = NULL;
  json_array_foreach(json_object_get(b, "checks"), i, check) {
    const json_t* other = find_check(a, text_of(check, "name"), namesakes_before(b, check));
    if (other && same_definition(check, other) && !same(check, other, "value")) return false;
  }
  return true;
}

bool judge_identical(const json_t* a, const json_t* b) {
  for (size_t i = 0; i < json_array_size(a); i++) {
    if (!same_run(json_array_get(a, i), json_array_get(b, i))) return false;
  }
  return true;
}

// Whether any metric of one side changes with the seed.
static bool seeds_matter(const json_t* results) {
  const json_t* first = json_object_get(json_array_get(results, 0), "checks");
  for (size_t i = 1; i < json_array_size(results); i++) {
    const json_t* checks = json_object_get(json_array_get(results, i), "checks");
    for (size_t j = 0; j < json_array_size(first); j++) {
      if (!same(json_array_get(first, j), json_array_get(checks, j), "value")) return true;
    }
  }
  return false;
}

static json_t* decide_by_metrics(json_t* scenario, const Tally* tally, const Failures* failures) {
  const int* counts = tally->counts;
  const size_t all = json_array_size(json_object_get(scenario, "metrics"));
  if (!all) {
    return decide(scenario, CHANGE_INCONCLUSIVE,
                  format_text("the runs differ, and no check measures both"));
  }
  if (failures->seeds < FEWEST_SEEDS) {
    return decide(scenario, CHANGE_INCONCLUSIVE,
                  format_text("it takes at least %d seeds to tell", FEWEST_SEEDS));
  }
  if (failures->b > failures->a)
    return decide(scenario, CHANGE_INCONCLUSIVE, failure_reason(failures));
  if (counts[CHANGE_BETTER] && !tally->may_be_worse) {
    return decide(
        scenario, CHANGE_BETTER,
        format_text("better in %d of %zu metrics, and worse in none", counts[CHANGE_BETTER], all));
  }
  if (counts[CHANGE_INCONCLUSIVE]) {
    return decide(scenario, CHANGE_INCONCLUSIVE,
                  format_text("%d of %zu metrics are undecided", counts[CHANGE_INCONCLUSIVE], all));
  }
  return decide(scenario, CHANGE_EQUIVALENT,
                format_text("no metric is better or worse by its tolerance"));
}

json_t* judge_scenario(const json_t* a, const json_t* b, const Family* family) {
  Failures failures = {0};
  Failures stops = {0};
  json_t* failed[] = {json_array(), json_array()};
  for (size_t i = 0; i < json_array_size(a); i++) {
    const json_t* runs[] = {json_array_get(a, i), json_array_get(b, i)};
    count_failure(&failures, fails(runs[0]), fails(runs[1]));
    count_failure(&stops, *text_of(runs[0], "problem"), *text_of(runs[1], "problem"));
    for (int side = 0; side < 2; side++) {
      if (!fails(runs[side])) continue;
      json_array_append_new(failed[side],
                            json_pack("{sO? sO?}", "seed", json_object_get(runs[side], "seed"),
                                      "problem", json_object_get(runs[side], "problem")));
    }
  }
  json_t* scenario =
      json_pack("{si s{so so}}", "seeds", failures.seeds, "failed", "a", failed[0], "b", failed[1]);
  json_object_set_new(scenario, "seeds_matter", json_boolean(seeds_matter(a) || seeds_matter(b)));
  Tally tally = {0};
  judge_metrics(scenario, &tally, a, b, family);

  const double risk = FALSE_ALARM_RATE / 2 / family->scenarios / family->looks;
  if (judge_identical(a, b)) {
    return decide(scenario, CHANGE_IDENTICAL,
                  format_text("%s", failures.b ? "bit for bit, and both fail" : "bit for bit"));
  }
  if (stops.b && !stops.a) {
    return decide(scenario, CHANGE_WORSE,
                  format_text("B does not run to the end on %d of %d seeds", stops.b, stops.seeds));
  }
  if (fails_more(failures.only_b, failures.only_a, failures.seeds, risk)) {
    return decide(scenario, CHANGE_WORSE, failure_reason(&failures));
  }
  if (tally.counts[CHANGE_WORSE]) {
    return decide(scenario, CHANGE_WORSE,
                  format_text("worse in %d of %zu metrics", tally.counts[CHANGE_WORSE],
                              json_array_size(json_object_get(scenario, "metrics"))));
  }
  if (fails_more(failures.only_a, failures.only_b, failures.seeds, risk)) {
    return decide(scenario, CHANGE_BETTER, failure_reason(&failures));
  }
  return decide_by_metrics(scenario, &tally, &failures);
}
