// The names and values of a C++ firmware's variables, as each build of objects/ describes them.
#include "runner/signals/expression.h"
#include "tests/support/probe.h"

static const char* const BUILDS[] = {"firmware=objects", "firmware=objects_dwarf4",
                                     "firmware=objects_lto"};

static Sim* run_build(int build) {
  Sim* sim = sim_rig_with((Rig){0}, "%s" ANCHOR("b"), instance_xml("board", "b", BUILDS[build]));
  sim_run(sim, 0.01);
  return sim;
}

TEST(each_variable_has_its_own_name_and_its_value) {
  static const struct {
    const char *typed, *own;
    double value;
  } cases[] = {{"b:hip::limit", "b:hip.limit", 1},
               {"b:knee.limit", NULL, 2},
               {"b:hip.only", "b:only", 3},
               {"b:objects.limit", NULL, 4},
               {"b:left/pid.gain", NULL, 5},
               {"b:right/pid.c.gain", "b:right/pid.gain", 6},
               {"b:hidden", NULL, 7},
               {"b:Pump.count", NULL, 8},
               {"b:Brake::count", "b:Brake.count", 9},
               {"b:Pump.step.calls", NULL, 10},
               {"b:Brake.step.calls", NULL, 11},
               {"b:Filter<12>.taps", NULL, 12},
               {"b:Filter<13>.taps", NULL, 13},
               {"b:diamonds[1].shared", NULL, 14},
               {"b:left.shared", NULL, 14},
               {"b:diamonds[0].Left.side", NULL, 15},
               {"b:diamonds[1].Right::side", "b:diamonds[1].Right.side", 16},
               {"b:diamonds[0].Left.hides", NULL, 17},
               {"b:diamonds[0].hides", NULL, 18},
               {"b:diamonds[0].low", NULL, 19},
               {"b:pid.gain", NULL, 20},
               {"b:bits.wide", NULL, -21},
               {"b:extended", NULL, 22.5},
               {"b:split.sum", NULL, 24},
               {"b:split.last", NULL, 25},
               {"b:mode", NULL, 27},
               {"b:twice.seen#1", NULL, 28},
               {"b:twice.seen#2", NULL, 29},
               {"b:cube[19][99][98]", NULL, 30},
               {"b:motor.angle", NULL, 11},
               {"b:fast.angle", NULL, 1},
               {"b:fast.spare[1].angle", NULL, 1}};
  for (int build = 0; build < COUNT_OF(BUILDS); build++) {
    Sim* sim = run_build(build);
    for (int i = 0; i < COUNT_OF(cases); i++) {
      Error error;
      const Signal* signal = signals_require(&sim->signals, cases[i].typed, &error);
      require(signal, error.text);
      assert_string_equal(signal->name, cases[i].own ? cases[i].own : cases[i].typed);
      require(signal_value(signal) == cases[i].value, signal->name);
    }
    assert_near(sim_get(sim, "b:triple[2]"), 23, 0);
    sim_free(sim);
  }
}

TEST(a_name_that_is_not_one_numbers_is_refused_with_the_cause) {
  static const char* const cases[][2] = {
      {"b:limit", "write one of 'hip.limit', 'knee.limit', 'objects.limit'"},
      {"b:gain", "'left/pid.gain'"},
      {"b:step.calls", "'Pump.step.calls', 'Brake.step.calls'"},
      {"b:diamonds[1].side", "'diamonds[1].Left.side', 'diamonds[1].Right.side'"},
      {"b:cube[19][100][0]", "give an index from 0 to 99"},
      {"b:cube[1]", "is an array"},
      {"b:motor", "name one of its members"},
      {"b:pointer", "is a pointer"},
      {"b:peripherals[0].kind", "is not in RAM"},
      {"b:motor.angel", "did you mean 'b:motor.angle'"}};
  Sim* sim = run_build(0);
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error;
    assert_null(signals_require(&sim->signals, cases[i][0], &error));
    assert_contains(error.text, cases[i][1]);
  }
  sim_free(sim);
}

static int count_matches(Sim* sim, const char* pattern) {
  int count = 0;
  for (int cursor = 0; signals_match(&sim->signals, pattern, &cursor);) count++;
  return count;
}

TEST(patterns_reach_every_variable_once) {
  Sim* sim = run_build(0);
  assert_int_equal(count_matches(sim, "b:*limit"), 3);
  assert_int_equal(count_matches(sim, "*:diamonds[1].*"), 7);
  assert_int_equal(count_matches(sim, "b:cube[19][99]*"), 100);
  assert_int_equal(count_matches(sim, "b:pid.*"), 1);
  assert_int_equal(count_matches(sim, "b:Pump::*"), 2);
  assert_int_equal(count_matches(sim, "b:limit"), 0);
  sim_free(sim);
}

RUN_TESTS(CASE(each_variable_has_its_own_name_and_its_value),
          CASE(a_name_that_is_not_one_numbers_is_refused_with_the_cause),
          CASE(patterns_reach_every_variable_once))
