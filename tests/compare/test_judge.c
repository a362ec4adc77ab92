// The verdicts and their error rates, on made-up results whose truth is known.
#include "plugin/base/memory.h"
#include "runner/base/json.h"
#include "runner/base/statistics.h"
#include "runner/compare/judge.h"
#include "tests/support/command.h"

// From the printed tables.
TEST(students_t_and_the_sign_test_match_their_tables) {
  static const double rows[][3] = {{0.025, 1, 12.706}, {0.025, 2, 4.303},  {0.025, 3, 3.182},
                                   {0.025, 15, 2.131}, {0.05, 10, 1.812},  {0.0005, 3, 12.924},
                                   {0.001, 7, 4.785},  {0.025, 120, 1.980}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    assert_near(student_quantile(rows[i][0], (int)rows[i][1]), rows[i][2], 0.0005);
  }
  assert_near(sign_test(8, 2), 56.0 / 1024, 1e-12);
  assert_near(sign_test(0, 0), 1, 1e-12);
}

typedef struct {
  json_t* results[2];
} Runs;

static Runs runs_new(void) {
  return (Runs){{json_array(), json_array()}};
}

// `limits` is JSON, and the first check alone decides `passed`.
static void add_run(Runs* runs, int side, const char* limits, const double* values, int count,
                    bool passed) {
  json_t* checks = json_array();
  json_t* shared = parse_json(limits);
  json_object_update_new(shared, json_pack("{sn sn sn sn sn sn}", "signal", "target", "metric",
                                           "after", "from", "to"));
  for (int i = 0; i < count; i++) {
    json_t* check = json_pack("{so so sb}", "name", json_sprintf("m%d", i), "value",
                              json_finite(values[i]), "passed", passed || i > 0);
    json_object_update(check, shared);
    json_array_append_new(checks, check);
  }
  json_decref(shared);
  json_array_append_new(runs->results[side], json_pack("{si sb so}", "trajectory_hash", side,
                                                       "passed", passed, "checks", checks));
}

static void runs_free(Runs* runs) {
  json_decref(runs->results[0]);
  json_decref(runs->results[1]);
}

static Change verdict_of(const Runs* runs, int metrics, int looks) {
  json_t* judged = judge_scenario(runs->results[0], runs->results[1], &(Family){1, metrics, looks});
  const Change change = change_of(judged);
  json_decref(judged);
  return change;
}

static Change shifted(const char* limits, double from, double to, int seeds) {
  Runs runs = runs_new();
  for (int i = 0; i < seeds; i++) {
    add_run(&runs, 0, limits, &(double){from + 1e-3 * i}, 1, true);
    add_run(&runs, 1, limits, &(double){to + 1e-3 * (i ^ 1)}, 1, true);
  }
  const Change change = verdict_of(&runs, 1, 1);
  runs_free(&runs);
  return change;
}

TEST(limits_give_the_direction_and_tolerances_the_size) {
  static const struct {
    const char* limits;
    double from, to;
    Change change;
  } cases[] = {
      {"{\"below\": 20}", 10, 10.9, CHANGE_EQUIVALENT},
      {"{\"below\": 20}", 10, 11.1, CHANGE_WORSE},
      {"{\"below\": 20}", 10, 8.9, CHANGE_BETTER},
      {"{\"below\": 20}", 0, 0.39, CHANGE_EQUIVALENT},
      {"{\"below\": 20}", 0, 0.41, CHANGE_WORSE},
      {"{\"above\": 5}", 10, 11.1, CHANGE_BETTER},
      {"{\"above\": -20}", -10, -11.1, CHANGE_WORSE},
      {"{\"equals\": 10, \"within\": 5}", 10, 8.9, CHANGE_WORSE},
      {"{\"equals\": 10, \"within\": 5}", 12, 10.9, CHANGE_BETTER},
      {"{\"equals\": 10, \"within\": 5}", 8, 12, CHANGE_EQUIVALENT},
      {"{\"above\": 5, \"below\": 15}", 10, 10.9, CHANGE_EQUIVALENT},
      {"{\"below\": 20, \"tolerance\": {\"amount\": 3}}", 10, 12.9, CHANGE_EQUIVALENT},
      {"{\"below\": 20, \"tolerance\": {\"share\": 0.01}}", 10, 10.2, CHANGE_WORSE},
      {"{\"below\": 20, \"tolerance\": \"none\"}", 10, 19, CHANGE_EQUIVALENT},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    require(shifted(cases[i].limits, cases[i].from, cases[i].to, 4) == cases[i].change,
            cases[i].limits);
    assert_int_equal(shifted(cases[i].limits, cases[i].from, cases[i].to, 3), CHANGE_INCONCLUSIVE);
  }
}

TEST(the_interval_is_that_of_the_paired_differences) {
  // The extra sleep of ten patients under two drugs, from Student's paper of 1908.
  static const double hours[2][10] = {{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0},
                                      {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}};
  Runs runs = runs_new();
  for (int i = 0; i < 20; i++)
    add_run(&runs, i % 2, "{\"below\": 9}", &hours[i % 2][i / 2], 1, true);
  json_t* judged = judge_scenario(runs.results[0], runs.results[1], &(Family){1, 1, 1});
  const json_t* metric = json_array_get(json_object_get(judged, "metrics"), 0);
  const json_t* interval = json_object_get(metric, "interval");
  assert_near(number_of(metric, "a"), 0.75, 1e-12);
  assert_near(number_of(metric, "b"), 2.33, 1e-12);
  assert_near(json_number_value(json_array_get(interval, 0)), 0.7001, 1e-4);
  assert_near(json_number_value(json_array_get(interval, 1)), 2.4599, 1e-4);
  json_decref(judged);
  runs_free(&runs);
}

// One letter a seed: who fails on it, with = for both.
static Change with_failures(const char* seeds) {
  Runs runs = runs_new();
  for (; *seeds; seeds++) {
    add_run(&runs, 0, "{\"below\": 9}", &(double){1}, 1, !strchr("A=", *seeds));
    add_run(&runs, 1, "{\"below\": 9}", &(double){1}, 1, !strchr("B=", *seeds));
  }
  const Change change = verdict_of(&runs, 1, 1);
  runs_free(&runs);
  return change;
}

TEST(more_failures_are_never_equivalent_and_worse_once_they_are_no_chance) {
  assert_int_equal(with_failures("BBBB"), CHANGE_WORSE);
  assert_int_equal(with_failures("AAAA"), CHANGE_BETTER);
  assert_int_equal(with_failures("B..............."), CHANGE_INCONCLUSIVE);
  assert_int_equal(with_failures("BBBBB..........."), CHANGE_INCONCLUSIVE);
  assert_int_equal(with_failures("BBBBBB.........."), CHANGE_WORSE);
  assert_int_equal(with_failures("BBBBBBAAA......."), CHANGE_INCONCLUSIVE);
  assert_int_equal(with_failures("B=A............."), CHANGE_EQUIVALENT);
}

static double normal(uint32_t* seed) {
  const double radius = sqrt(-2 * log(random_between(seed, 1e-12, 1)));
  return radius * cos(random_between(seed, 0, 2 * M_PI));
}

// The share of comparisons that end in `wanted`, as seeds are added. The tolerance is 1,
// and the judge is told of `counted` metrics.
static double share_of(Change wanted, int metrics, int counted, double shift, double deviation) {
  enum { TRIALS = 200, MOST_METRICS = 20 };
  uint32_t seed = 6;
  int count = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    Runs runs = runs_new();
    Change change = CHANGE_INCONCLUSIVE;
    for (int seeds = 1; seeds <= 16 && change == CHANGE_INCONCLUSIVE; seeds++) {
      for (int side = 0; side < 2; side++) {
        double values[MOST_METRICS];
        for (int i = 0; i < metrics; i++) values[i] = side * shift + deviation * normal(&seed);
        add_run(&runs, side, "{\"below\": 99, \"tolerance\": {\"amount\": 1}}", values, metrics,
                true);
      }
      if (seeds == 4 || seeds == 8 || seeds == 16) change = verdict_of(&runs, counted, 3);
    }
    count += change == wanted;
    runs_free(&runs);
  }
  return count / (double)TRIALS;
}

TEST(twenty_metrics_on_the_edge_of_their_tolerance_seldom_raise_an_alarm) {
  assert_between(share_of(CHANGE_WORSE, 20, 20, 1, 0.3), 0, FALSE_ALARM_RATE);
  assert_between(share_of(CHANGE_WORSE, 20, 1, 1, 0.3), 0.2, 1);  // each judged as if alone
}

TEST(a_regression_is_found_or_left_open_and_not_passed_off) {
  assert_between(share_of(CHANGE_WORSE, 1, 1, 2, 0.3), 0.99, 1);
  assert_between(share_of(CHANGE_EQUIVALENT, 1, 1, 1.001, 0.3), 0, 0.1);
  assert_between(share_of(CHANGE_EQUIVALENT, 1, 1, 2, 3), 0, 0);
  assert_between(share_of(CHANGE_INCONCLUSIVE, 1, 1, 0, 3), 0.95, 1);
  assert_between(share_of(CHANGE_EQUIVALENT, 1, 1, 0, 0.3), 0.99, 1);
}

RUN_TESTS(CASE(students_t_and_the_sign_test_match_their_tables),
          CASE(limits_give_the_direction_and_tolerances_the_size),
          CASE(the_interval_is_that_of_the_paired_differences),
          CASE(more_failures_are_never_equivalent_and_worse_once_they_are_no_chance),
          CASE(twenty_metrics_on_the_edge_of_their_tolerance_seldom_raise_an_alarm),
          CASE(a_regression_is_found_or_left_open_and_not_passed_off))
