// Simulation costs the most, so it comes last. A scenario is simulated only if it runs an image
// whose code has changed, and if a replay of its recording shows another output or cannot decide.
// The cheapest go first, and an image is built only when one of them needs it.
#include "verbs/mutate/trial.h"

#include <sys/resource.h>

#include "runner/replay/replay.h"
#include "runner/result/result.h"
#include "runner/util/json.h"
#include "verbs/mutate/build_copy.h"
#include "verbs/mutate/line_reach.h"
#include "verbs/mutate/programs.h"

const char* const fate_names[FATE_COUNT] = {"killed",    "unchecked",        "no_effect",
                                            "unreached", "does_not_compile", "same_code"};

// The plugin stops a call that hangs, but a mutant may also crawl through thousands of calls. It
// may take this many times the CPU of the unchanged firmware, and these seconds more.
static const double SLOWEST_FACTOR = 10;
static const rlim_t SPARE_SECONDS = 5;

typedef enum { CODE_UNBUILT, CODE_SAME, CODE_OTHER, CODE_BROKEN } Code;

typedef struct {
  const Suite* suite;
  BuildCopy copy;
  Code* codes;  // by step
  bool has_other_code;
  json_t* effect;  // the most telling so far, or NULL
} Trial;

// The worst among the scenario's images.
static Code build_for(Trial* trial, const SuiteScenario* scenario) {
  const CmakeBuild* build = &trial->suite->build;
  const BuildCopy base = {.build = build, .folder = trial->suite->base};
  Code worst = CODE_SAME;
  for (int i = 0; i < scenario->image_count && worst != CODE_BROKEN; i++) {
    const BuildStep* step = &build->steps[scenario->images[i]];
    Code* code = &trial->codes[scenario->images[i]];
    if (!*code && !build_copy_make(&trial->copy, step, &(Error){""})) *code = CODE_BROKEN;
    if (!*code) {
      const bool same =
          build_copy_code_hash(&trial->copy, step) == build_copy_code_hash(&base, step);
      *code = same ? CODE_SAME : CODE_OTHER;
    }
    if (*code > worst) worst = *code;
  }
  return worst;
}

typedef struct {
  const Trial* trial;
  const SuiteScenario* scenario;
  json_t* (*run)(const Suite*, const SuiteScenario*, const char*);
} Attempt;

static json_t* run_attempt(const Job* job) {
  const Attempt* attempt = job->context;
  const rlim_t seconds = (rlim_t)(SLOWEST_FACTOR * attempt->scenario->seconds) + SPARE_SECONDS;
  setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  return attempt->run(attempt->trial->suite, attempt->scenario, attempt->trial->copy.folder);
}

// A mutant may write anywhere, so each attempt has a process of its own.
static json_t* attempt(const Trial* trial, const SuiteScenario* scenario,
                       json_t* (*run)(const Suite*, const SuiteScenario*, const char*)) {
  Job job = {.scenario = scenario->path,
             .task = run_attempt,
             .context = &(Attempt){trial, scenario, run},
             .skips_exit_handlers = true};
  batch_run(&(Batch){.workers = 1}, &job, 1);

  // The batch takes a task that has crashed for a run that was still loading.
  const char* problem = text_of(job.result, "problem");
  if (!strncmp(problem, "the run crashed (", 17)) {
    json_object_set_new(job.result, "problem",
                        json_owned(format_text("%.*s)", (int)strcspn(problem, ")"), problem)));
  }
  return job.result;
}

static bool differs_in(const json_t* a, const json_t* b, const char* key) {
  const json_t* own = json_object_get(a, key);
  return own && !json_equal(own, json_object_get(b, key));
}

static void note_effect(Trial* trial, const SuiteScenario* scenario, const json_t* replay,
                        const json_t* result) {
  const bool moves = differs_in(result, scenario->result, "trajectory_hash");
  if (trial->effect && (!moves || flag_of(trial->effect, "moves"))) return;
  const json_t* first = json_array_get(json_object_get(replay, "differences"), 0);
  const char* seen = moves                                              ? "the motion"
                     : differs_in(result, scenario->result, "bus_hash") ? "a bus frame"
                     : differs_in(result, scenario->result, "console")  ? "what is printed"
                     : differs_in(result, scenario->result, "checks")   ? "what a check measures"
                                                                        : NULL;
  if (!first && !seen) return;
  char* reason = first ? format_text("%s's %s at %.4g s", text_of(first, "board"),
                                     text_of(first, "output"), number_of(first, "time"))
                       : format_text("%s", seen);
  json_decref(trial->effect);
  trial->effect =
      json_pack("{ss so so sb}", "outcome", fate_names[FATE_UNCHECKED], "scenario",
                json_text(scenario->path), "reason", json_owned(reason), "moves", moves);
}

static json_t* describe_fate(Fate fate) {
  return json_pack("{ss}", "outcome", fate_names[fate]);
}

// The mutant's fate, or NULL if this scenario leaves it open.
static json_t* try_scenario(Trial* trial, const SuiteScenario* scenario, Reach reach) {
  const Code code = build_for(trial, scenario);
  if (code != CODE_OTHER) return code == CODE_BROKEN ? describe_fate(FATE_DOES_NOT_COMPILE) : NULL;
  trial->has_other_code = true;
  json_auto_t* replay = scenario->recording ? attempt(trial, scenario, suite_replay) : NULL;
  if (flag_of(replay, "identical") && (scenario->replay_decides || reach == REACH_NEVER))
    return NULL;

  json_auto_t* result = attempt(trial, scenario, suite_simulate);
  if (result_outcome(result) == OUTCOME_PASSED) {
    note_effect(trial, scenario, replay, result);
    return NULL;
  }
  return json_pack("{ss so so}", "outcome", fate_names[FATE_KILLED], "scenario",
                   json_text(scenario->path), "reason", json_owned(suite_failure(result)));
}

// Lines are counted in a build without optimisation, whose timing may differ. So a mutant that
// has survived is also replayed in the scenarios that were skipped.
static json_t* try_scenarios(Trial* trial) {
  const SuiteScenario* end = trial->suite->scenarios + trial->suite->count;
  Reach most = REACH_UNKNOWN;
  for (int skipped = 0; skipped < 2; skipped++) {
    for (const SuiteScenario* scenario = trial->suite->scenarios; scenario < end; scenario++) {
      const Reach reach = line_reach_of(scenario, trial->copy.mutant);
      if (reach > most) most = reach;
      json_t* fate =
          (reach == REACH_NEVER) == skipped ? try_scenario(trial, scenario, reach) : NULL;
      if (fate) return fate;
    }
  }
  if (trial->effect) return json_incref(trial->effect);
  if (!trial->has_other_code) return describe_fate(FATE_SAME_CODE);
  return describe_fate(most == REACH_NEVER ? FATE_UNREACHED : FATE_NO_EFFECT);
}

json_t* trial_run(const Suite* suite, const Mutant* mutant, const char* folder) {
  const CmakeBuild* build = &suite->build;
  AUTO_FREE Code* codes = allocate((size_t)build->step_count, sizeof(Code));
  for (const int* image = suite->images; image < suite->images + suite->image_count; image++) {
    if (!build_copy_affects(build, &build->steps[*image], mutant)) codes[*image] = CODE_SAME;
  }
  Trial trial = {suite, {build, folder, .mutant = mutant, .base = suite->base}, .codes = codes};
  json_t* fate = try_scenarios(&trial);
  json_decref(trial.effect);
  folder_remove(folder);
  return fate;
}
